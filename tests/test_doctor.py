"""`porthole doctor`, against deployments with one fault each."""

import pytest

from harness import DIST, ROOT, TOKEN, Gateway, free_port, pack
from harness.packages import run


def doctor(url, *options, status=1, token=TOKEN):
    printed = run(DIST / "porthole", "doctor", url, *options, cwd=ROOT, status=status, MCP_TOKEN=token)
    assert TOKEN not in printed
    return printed


def test_a_working_gateway(demo_gateway):
    printed = doctor(demo_gateway.origin, status=0)
    assert [line[:2] for line in printed.splitlines()] == ["ok"] * 4
    assert "18 tools" in printed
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
