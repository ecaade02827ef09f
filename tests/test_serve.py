"""What `porthole serve` adds to the gateway: its start, its settings, its own limit and its end."""

import json
import signal
import socket
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from harness import Response, eventually, free_port
from harness.native import Served, catalog_in, command, settings
from harness.openapi import description, operation

SECURED = {
    "components": {"securitySchemes": {"key": {"type": "http", "scheme": "bearer"}}},
    "security": [{"key": []}],
}
THINGS = description({"/things/": operation("list_things")}, **SECURED)


@pytest.fixture
def catalog(tmp_path):
    return catalog_in(tmp_path)


def refusal(*arguments, **env):
    """What a start that must fail says."""
    done = command("serve", *arguments, status=1, **env)
    assert done.stdout == ""
    return done.stderr


def is_listening(server):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", server.port)) == 0


class TestEntry:
    def test_with_no_credential_each_run_has_a_token_of_its_own(self, catalog, upstream):
        with Served(catalog, **settings(upstream)) as first, Served(catalog, **settings(upstream)) as second:
            assert first.call("list_rows").data == {"ok": True}
            assert [first.using(token).rpc("ping").status for token in (None, second.token)] == [401, 401]
            assert [json.loads(line)["tool"] for line in first.stdout.splitlines()] == ["list_rows"]

    def test_a_credential_that_is_set_is_the_only_one_and_is_not_printed(self, catalog, upstream):
        with Served(catalog, **settings(upstream, MCP_TOKEN="my-own-token", MCP_PATH="/v1")) as server:
            assert server.url == f"{server.origin}/v1"
            assert [server.using(token).rpc("ping").status for token in ("my-own-token", server.token)] == [200, 401]
            assert "my-own-token" not in server.log

    def test_anonymous_callers_enter_only_where_that_was_asked_for(self, catalog, upstream):
        for value, status in ("true", 200), ("false", 401):
            with Served(catalog, **settings(upstream, ALLOW_ANONYMOUS=value)) as server:
                assert server.using(None).rpc("ping").status == status

    def test_an_address_in_use_is_named(self, catalog, upstream):
        address = upstream.origin.removeprefix("http://")
        assert f"cannot listen on {address}" in refusal(catalog, "--addr", address, **settings(upstream))


class TestSettings:
    @pytest.mark.parametrize(
        "name",
        [
            "API_BASE_URL",
            "API_TIMEOUT_SECONDS",
            "MAX_RESULT_CHARS",
            "SQL_MAX_PAGES",
            "EDGE_TOKENS",
            "OAUTH_ISSUER",
            "RATE_LIMIT_URL",
            "RATE_LIMIT_PER_HOUR",
            "RATE_LIMIT_ON_FAILURE",
            "ALLOW_ANONYMOUS",
            "ALLOWED_ORIGINS",
            "MCP_PATH",
            "SSL_CERT_FILE",
        ],
    )
    def test_a_bad_one_stops_the_start_by_name(self, catalog, upstream, name):
        error = refusal(catalog, "--addr", f"127.0.0.1:{free_port()}", **settings(upstream) | {name: "odd-value"})
        assert name in error
        assert "odd-value" not in error

    def test_one_bad_entry_is_named_at_the_start_and_the_others_work(self, catalog, upstream):
        entries = json.dumps({"good": "a", "bad": {"user": "b", "expires": "soon"}})
        with Served(catalog, **settings(upstream, EDGE_TOKENS=entries)) as server:
            assert 'EDGE_TOKENS has an entry for "b"' in server.stderr
            assert [server.using(token).rpc("ping").status for token in ("good", "bad")] == [200, 401]

    @pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
    def test_the_env_file_beside_the_catalog_is_read_as_people_save_it(self, catalog, upstream, encoding):
        lines = [f'API_BASE_URL="{upstream.url}"', "", "# Ours", "export API_TOKEN = pa$word#1 ", "MCP_TOKEN='mine'"]
        catalog.with_name(".env").write_bytes("\r\n".join(lines).encode(encoding))
        with Served(catalog) as server:
            server.using("mine").call("list_rows")
        assert upstream.only.headers["Authorization"] == "Token pa$word#1"

    def test_the_environment_comes_first_unless_it_is_empty(self, catalog, upstream):
        catalog.with_name(".env").write_text(f"API_BASE_URL={upstream.url}\nAPI_TOKEN=from-the-file\n")
        command("call", catalog, "list_rows", API_TOKEN="from-the-environment", API_BASE_URL="")
        assert upstream.only.headers["Authorization"] == "Token from-the-environment"

    def test_env_file_takes_the_place_of_the_one_beside(self, catalog, upstream, tmp_path):
        catalog.with_name(".env").write_text("API_TOKEN=beside\nAPI_USER_AGENT=beside\n")
        (tmp_path / "other.env").write_text("API_TOKEN=named\n")
        command("call", catalog, "list_rows", "--env-file", tmp_path / "other.env", API_BASE_URL=upstream.url)
        assert upstream.only.headers["Authorization"] == "Token named"
        assert upstream.only.headers["User-Agent"] != "beside"
        assert "missing.env" in refusal(catalog, "--env-file", tmp_path / "missing.env")

    def test_the_working_folder_gives_no_setting(self, catalog, upstream, elsewhere, tmp_path):
        catalog.with_name(".env").write_text(f"API_BASE_URL={upstream.url}\n")
        (tmp_path / "work").mkdir()
        (tmp_path / "work/.env").write_text(f"API_BASE_URL={elsewhere.url}\nAPI_USER_AGENT=odd\n")
        command("call", "../catalog.toml", "list_rows", cwd=tmp_path / "work", API_TOKEN="secret-value")
        assert upstream.only.headers["User-Agent"] != "odd"
        assert elsewhere.requests == []

    def test_a_bad_line_is_named_and_not_shown(self, catalog):
        catalog.with_name(".env").write_text("MCP_PATH=/mcp\nAPI_TOKEN secret-value\n")
        error = refusal(catalog)
        assert ".env: line 2 " in error
        assert "secret-value" not in error


class TestDescriptions:
    def test_a_file_is_imported_with_imports_options_and_nothing_is_written(self, upstream, tmp_path):
        spec = tmp_path / "openapi.json"
        spec.write_text(json.dumps(description({"/a/": operation("list_a"), "/b/": operation("list_b")})))
        options = ["--exclude", "list_b", "--auth", "X-Key: {token}", "--base-url", upstream.url]
        with Served(spec, *options, cwd=tmp_path, API_TOKEN="secret-value") as server:
            assert "list_b" not in server.tool_names()
            assert server.call("list_a").data == {"ok": True}
        assert (upstream.only.target, upstream.only.headers["X-Key"]) == ("/api/a/", "secret-value")
        assert list(tmp_path.iterdir()) == [spec]

    @pytest.mark.parametrize(
        "credential", [{"API_TOKEN": "secret-value"}, {"EDGE_TOKENS": '{"t":{"user":"a","upstream_token":"mine"}}'}]
    )
    def test_no_credential_goes_to_where_the_description_came_from(self, elsewhere, credential):
        elsewhere.reply(THINGS)
        error = refusal(f"{elsewhere.origin}/openapi.json", "--stdio", **credential)
        assert f"--base-url {elsewhere.origin}" in error
        assert "Authorization" not in elsewhere.only.headers

    def test_it_goes_to_the_base_url_that_the_user_gave(self, upstream, elsewhere):
        elsewhere.reply(THINGS)
        url = f"{elsewhere.origin}/openapi.json"
        command("call", url, "list_things", **settings(upstream, API_TOKEN="secret-value"))
        command("call", url, "list_things", "--base-url", upstream.url, API_TOKEN="secret-value")
        assert [request.headers["Authorization"] for request in upstream.requests] == ["Bearer secret-value"] * 2
        assert elsewhere.targets == ["/openapi.json"] * 2

    def test_the_option_wins_over_the_setting(self, upstream, elsewhere):
        elsewhere.reply(THINGS)
        url = f"{elsewhere.origin}/openapi.json"
        command("call", url, "list_things", "--base-url", upstream.url, **settings(elsewhere))
        assert (upstream.targets, elsewhere.targets) == (["/api/things/"], ["/openapi.json"])

    def test_an_api_with_no_credential_is_read_where_its_description_is(self, upstream):
        upstream.script(lambda request: Response(THINGS if "openapi" in request.path else [1]))
        url = f"{upstream.origin}/openapi.json"
        assert command("call", url, "list_things", "--auth", "none", API_TOKEN="secret-value").stdout == "[1]\n"
        assert "secret-value" not in str([str(request.headers) for request in upstream.requests])

    def test_imports_options_are_not_ignored_on_a_catalog(self, catalog, upstream):
        assert "is a catalog" in refusal(catalog, "--exclude", "get_row", **settings(upstream))


class TestHourlyLimit:
    def test_400_requests_at_once_give_exactly_300_successes_with_no_store(self, serve):
        gateway = serve(host="native", RATE_LIMIT_PER_HOUR="", EDGE_TOKENS={"other": "someone else"})
        with ThreadPoolExecutor(50) as pool:
            assert Counter(pool.map(lambda _: gateway.rpc("ping").status, range(400))) == {200: 300, 429: 100}
        assert gateway.using("other").rpc("ping").status == 200

    def test_a_store_takes_the_place_of_memory(self, serve, elsewhere):
        elsewhere.reply({"result": 1})
        gateway = serve(host="native", RATE_LIMIT_URL=elsewhere.origin, RATE_LIMIT_PER_HOUR=1)
        assert [gateway.rpc("ping").status for _ in range(3)] == [200] * 3


class KeepsConnections(BaseHTTPRequestHandler):
    """Answers with the caller's port. At /api/rows/0/ it hangs up once, as on a connection that was idle too long."""

    protocol_version = "HTTP/1.1"
    has_answered = False

    def do_GET(self):
        if self.path == "/api/rows/0/" and self.has_answered:
            self.close_connection = True
        else:
            self.has_answered = True
            self.wfile.writelines(Response({"port": self.client_address[1]}, headers={"Connection": None}))


def test_a_connection_to_the_api_is_kept_and_one_that_closes_is_replaced(catalog):
    with ThreadingHTTPServer(("127.0.0.1", 0), KeepsConnections) as api:
        api.url = f"http://127.0.0.1:{api.server_port}/api"
        threading.Thread(target=api.serve_forever, args=[0.02], daemon=True).start()
        with Served(catalog, **settings(api)) as server:
            ports = [server.call("get_row", id=id).data["port"] for id in (1, 2, 3, 0, 4)]
        api.shutdown()
    assert ports[0] == ports[1] == ports[2] != ports[3] == ports[4]


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_lets_what_is_in_flight_finish(serve, upstream, stop):
    gateway, answer = serve(host="native"), threading.Event()
    upstream.script(lambda _: answer.wait(60) and Response([1]))
    with ThreadPoolExecutor(1) as pool, socket.create_connection(("127.0.0.1", gateway.port)):
        call = pool.submit(gateway.call, "list_clients")
        assert eventually(lambda: upstream.requests)
        gateway.process.send_signal(stop)
        assert eventually(lambda: not is_listening(gateway))
        answer.set()
        assert call.result().data == [1]
        assert gateway.process.wait(10) == 0
    assert gateway.audit()[0]["tool"] == "list_clients"


def test_a_second_signal_ends_it_at_once(serve, upstream):
    gateway = serve(host="native")
    upstream.script(lambda _: [b""] if upstream.pause() else [])
    with ThreadPoolExecutor(1) as pool:
        call = pool.submit(gateway.call, "list_clients")
        assert eventually(lambda: upstream.requests)
        gateway.process.terminate()
        assert eventually(lambda: not is_listening(gateway))
        gateway.process.terminate()
        assert isinstance(call.exception(10), ConnectionError)
