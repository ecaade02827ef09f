"""`porthole doctor`, against deployments with one fault each."""

import pytest

from harness import DIST, ROOT, TOKEN, Gateway, Response, free_port, pack
from harness.packages import run


def doctor(url, *options, status=1, token=TOKEN):
    printed = run(DIST / "porthole", "doctor", url, *options, cwd=ROOT, status=status, MCP_TOKEN=token)
    assert TOKEN not in printed
    return printed


def test_a_working_gateway(demo_gateway):
    printed = doctor(demo_gateway.origin, status=0)
    assert [line[:2] for line in printed.splitlines()] == ["ok"] * 4
    assert "19 tools" in printed
    assert "list_clients read from the API" in printed


def test_a_named_tool(serve, upstream):
    doctor(serve().url, "--tool", "get_task", "--arguments", '{"pk": 4}', status=0)
    assert upstream.only.target == "/api/tasks/4/"


def test_a_catalog_behind_search(serve, upstream, tmp_path):
    tools = """version = 1
        server.search = true
        tool = [
            { name = "users_orders", description = "One user's orders.", path = "users/{id}/orders/" },
            { name = "orders", description = "Lists orders.", path = "orders/" },
        ]"""
    doctor(serve(component=pack(tools, tmp_path)).url, status=0)
    assert upstream.only.target == "/api/orders/"


def catalog(paths, auth=""):
    tools = "".join(f'[[tool]]\nname = "{name}"\ndescription = "Reads."\npath = "{path}"\n' for name, path in paths)
    return f"version = 1\n{auth}\n{tools}"


def test_a_large_catalog_whose_names_no_search_would_guess(serve, upstream, tmp_path):
    paths = [(f"list_gizmo{n}", f"gizmo{n}/") for n in range(45)]
    assert "read from the API" in doctor(serve(component=pack(catalog(paths), tmp_path)).url, status=0)
    assert "/api/gizmo0/" in upstream.targets


def guard(upstream, status, words):
    """The API answers paths under open/ to anyone, and takes no credential for the others."""
    upstream.script(lambda request: Response([]) if "/open/" in request.path else Response({"detail": words}, status))


@pytest.mark.parametrize(
    ("paths", "status", "words"),
    [
        ([("list_emoji", "open/emoji"), ("list_orders", "orders")], 401, "No."),
        ([("list_emoji", "open/emoji"), ("list_orders", "orders")], 403, "No."),
        ([*((f"list_{n}", f"open/{n}") for n in range(30)), ("list_orders", "orders")], 403, "Invalid token."),
        ([*((f"list_{n}", f"open/{n}") for n in range(30)), ("list_orders", "orders"), ("ping", "open/p")], 401, "No."),
        ([("get_version", "open/version"), ("get_order", "orders/{id}")], 401, "No."),
    ],
    ids=["401", "403", "many public tools", "one that sounds public last", "only with an argument"],
)
def test_a_public_tool_does_not_pass_a_wrong_credential(serve, upstream, tmp_path, paths, status, words):
    guard(upstream, status, words)
    assert "The API refuses the upstream credential" in doctor(serve(component=pack(catalog(paths), tmp_path)).url)


def test_one_forbidden_tool_among_several_is_a_note(serve, upstream, tmp_path):
    guard(upstream, 403, "Staff only.")
    paths = [("list_salaries", "salaries"), ("list_orders", "open/orders"), ("list_items", "open/items")]
    assert "note  list_salaries failed" in doctor(serve(component=pack(catalog(paths), tmp_path)).url, status=0)


def test_only_public_tools_prove_nothing(serve, tmp_path):
    gateway = serve(component=pack(catalog([("get_health", "health")]), tmp_path))
    assert "credential is unproven" in doctor(gateway.url, status=0)


def test_a_credential_that_the_catalog_never_sends(serve, tmp_path):
    component = pack(catalog([("list_orders", "orders")], 'upstream.auth = "none"'), tmp_path)
    assert "API_TOKEN is set, but the catalog sends no credential" in doctor(serve(component=component).url, status=0)
    assert "note" not in doctor(serve(component=component, API_TOKEN=None).url, status=0)


def test_a_limit_with_no_store(serve):
    assert "RATE_LIMIT_PER_HOUR has no effect" in doctor(serve(RATE_LIMIT_PER_HOUR=5).url, status=0)


def test_nothing_listens():
    assert "is unreachable" in doctor(f"http://127.0.0.1:{free_port()}")


def test_something_else_listens(upstream):
    upstream.reply("<html>\x1b[2J", type="text/html")
    printed = doctor(upstream.origin)
    assert "Check that the URL is a Porthole endpoint" in printed
    assert "\x1b" not in printed


def test_a_wrong_path_or_token(serve):
    gateway = serve()
    assert "The endpoint is /mcp" in doctor(f"{gateway.origin}/sse")
    assert "The token is wrong or expired" in doctor(gateway.url, token="wrong")
    assert "needs a token" in doctor(gateway.url, token="")


def test_a_missing_setting(serve):
    printed = doctor(serve(SWAPPS_API_TOKEN=None).url)
    assert "SWAPPS_API_TOKEN is not set" in printed
    assert "That setting is missing" in printed


@pytest.mark.parametrize("name", ["MAX_RESULT_CHARS", "RATE_LIMIT_URL"])
def test_a_malformed_setting(serve, name):
    printed = doctor(serve(**{name: "plenty"}).url)
    assert f"{name} must" in printed
    assert "Correct the setting" in printed


def test_the_api_refuses_the_credential(demo):
    with Gateway(demo, SWAPPS_API_TOKEN="not-the-demos-token") as gateway:
        assert "The API refuses the upstream credential" in doctor(gateway.url)


def test_a_base_url_without_its_path(demo):
    with Gateway(demo, SWAPPS_API_BASE_URL=demo.origin) as gateway:
        assert "The API has no such path" in doctor(gateway.url)


def test_spin_does_not_allow_the_host(serve, upstream, elsewhere):
    assert "set the variable api_origin" in doctor(serve(host="spin", API_ORIGIN=elsewhere.origin).url)
    assert upstream.requests == []
