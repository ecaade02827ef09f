"""The GET that a call becomes: what is sent, where it may go, and what happens when it fails."""

import gzip
import json
import socket
import zlib
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import unquote

import pytest

from harness import TOKEN, UPSTREAM_TOKEN, Gateway, Response, pack
from harness.client import message

MIB = 1024 * 1024
ROWS = json.dumps([{"id": n, "city": "Bogotá"} for n in range(200)], ensure_ascii=False).encode()


@pytest.fixture(scope="module")
def impatient(host, shared_upstream):
    with Gateway(shared_upstream, host=host, SWAPPS_API_TIMEOUT_SECONDS=1) as gateway:
        yield gateway


def redirect(location, status=302):
    return Response(status=status, headers={"Location": location})


class TestRequest:
    def test_it_is_a_get_with_the_catalogs_headers(self, gateway, upstream):
        assert gateway.call("get_contract", pk=7).data == {"ok": True}
        request = upstream.only
        assert (request.method, request.target) == ("GET", "/api/contracts/7/")
        assert request.headers["Authorization"] == f"Token {UPSTREAM_TOKEN}"
        assert request.headers["Accept"] == "application/json"
        assert request.headers["User-Agent"] == "swapps-mcp/1.0"
        assert "Transfer-Encoding" not in request.headers

    def test_the_callers_headers_stay_behind(self, gateway, upstream):
        headers = {"Cookie": "s=1", "X-MCP-Token": TOKEN, "X-HTTP-Method-Override": "DELETE"}
        gateway.rpc("tools/call", {"name": "list_clients"}, headers)
        assert not any(name in upstream.only.headers for name in headers)
        assert TOKEN not in str(upstream.only.headers)

    def test_params_become_the_query_and_stay_text(self, gateway, upstream):
        gateway.call("list_clients", params={"q": "a&b=c #é+%41", "a b&": "", "n": 2.5, "on": True, "no": None})
        assert upstream.only.params == {"q": "a&b=c #é+%41", "a b&": "", "n": "2.5", "on": "true"}

    @pytest.mark.parametrize("pk", [12, 12.0, "12"])
    def test_an_integer_is_sent_as_one(self, gateway, upstream, pk):
        gateway.call("get_client", pk=pk)
        assert upstream.targets == ["/api/clients/12/"]

    def test_the_base_url_may_end_in_slashes_and_the_user_agent_can_be_set(self, serve, upstream):
        serve(f"{upstream.url}//", SWAPPS_API_USER_AGENT="allowed-by-firewall/2").call("list_clients")
        assert (upstream.only.target, upstream.only.headers["User-Agent"]) == ("/api/clients/", "allowed-by-firewall/2")

    @pytest.mark.parametrize(
        ("name", "value"),
        [
            ("SWAPPS_API_TOKEN", None),
            ("SWAPPS_API_TOKEN", ""),
            ("SWAPPS_API_TOKEN", "odd-value\r\nX-Injected: 1"),
            ("SWAPPS_API_BASE_URL", "odd-value"),
            ("SWAPPS_API_USER_AGENT", "odd-value\nX-Injected: 1"),
            ("SWAPPS_API_TIMEOUT_SECONDS", "odd-value"),
            ("MAX_RESULT_CHARS", "odd-value"),
        ],
    )
    def test_a_missing_or_malformed_setting_is_named_and_nothing_is_sent(self, serve, upstream, name, value):
        gateway = serve(**{name: value})
        error = gateway.call("list_clients").error
        assert error.startswith(f"Error: {name} ")
        assert gateway.logs(name)
        assert "odd-value" not in error + gateway.log
        assert upstream.requests == []


class TestConfinement:
    @pytest.mark.parametrize("path", ["contracts/7/hours/", "/contracts/7/hours/"])
    def test_a_path_is_appended_to_the_base_url(self, gateway, upstream, path):
        gateway.call("api_request", path=path)
        assert upstream.targets == ["/api/contracts/7/hours/"]

    def test_a_query_in_the_path_is_more_params(self, gateway, upstream):
        gateway.call("api_request", path="tasks/?status=open&q=a%26b", params={"page": 2})
        assert (upstream.only.path, upstream.only.params) == (
            "/api/tasks/",
            {"status": "open", "q": "a&b", "page": "2"},
        )

    @pytest.mark.parametrize(
        "path",
        [
            "..",
            "../admin/",
            "clients/../../admin/",
            "%2e%2e/admin/",
            ".%2E/admin/",
            "..%2fadmin/",
            "%252e%252e/admin/",
            "..\\admin/",
            "..%5cadmin/",
            "..;/admin/",
            "{elsewhere}/api/clients/",
            "{upstream}/admin/",
        ],
    )
    def test_a_way_out_is_refused(self, gateway, upstream, elsewhere, path):
        path = path.format(elsewhere=elsewhere.origin, upstream=upstream.origin)
        assert gateway.call("api_request", path=path).error.startswith("Error: ")
        assert upstream.requests == elsewhere.requests == []

    @pytest.mark.parametrize(
        "path",
        ["//{other}/x", "@{other}/x", "\\\\{other}/x", ".\t./admin/", "x HTTP/1.1\r\nX-Injected: 1", "x#y", "\0"],
    )
    def test_an_odd_path_is_refused_or_stays_under_the_base_url(self, gateway, upstream, elsewhere, path):
        result = gateway.call("api_request", path=path.format(other=elsewhere.origin.removeprefix("http://")))
        assert len(upstream.requests) == (0 if result.is_error else 1)
        assert elsewhere.requests == []
        for request in upstream.requests:
            assert request.path.startswith("/api/")
            assert ".." not in unquote(request.path).split("/")
            assert "X-Injected" not in request.headers


class TestRedirects:
    @pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
    @pytest.mark.parametrize("location", ["/api/moved/?a=1", "{url}/moved/?a=1", "../moved/?a=1"])
    def test_one_under_the_base_url_is_followed(self, gateway, upstream, status, location):
        moved = redirect(location.format(url=upstream.url), status)
        upstream.script(lambda request: Response([1]) if "moved" in request.path else moved)
        assert gateway.call("list_clients").data == [1]
        assert upstream.targets == ["/api/clients/", "/api/moved/?a=1"]
        assert upstream.requests[1].headers["Authorization"] == f"Token {UPSTREAM_TOKEN}"

    @pytest.mark.parametrize(
        "location",
        ["http://{other}/api/x/", "//{other}/api/x/", "/login/", "/api-admin/", "/api/../x/", "/api/%2e%2e/x/"],
    )
    def test_any_other_is_an_error_that_names_the_status(self, gateway, upstream, elsewhere, location):
        upstream.script(lambda _: redirect(location.format(other=elsewhere.origin.removeprefix("http://"))))
        assert "302" in gateway.call("list_clients").error
        assert (upstream.targets, elsewhere.targets) == (["/api/clients/"], [])

    def test_a_loop_ends_after_three(self, gateway, upstream):
        upstream.script(lambda request: redirect(request.path + "x/"))
        assert "3 redirects" in gateway.call("list_clients").error
        assert len(upstream.requests) == 4


class TestFailures:
    @pytest.mark.parametrize("status", [400, 401, 403, 404, 500, 503])
    def test_an_error_has_its_status_url_and_body_as_it_came(self, gateway, upstream, status):
        body = '{"status": ["Pick one of: on, off."]}'
        upstream.reply(body, status)
        error = gateway.call("list_tasks", params={"status": "x"}).error
        assert error == f"HTTP {status} error for {upstream.url}/tasks/?status=x: {body}"

    def test_a_429_passes_on_when_to_retry(self, gateway, upstream):
        upstream.reply({"detail": "Throttled."}, 429, {"Retry-After": "1789"})
        result = gateway.call("list_clients")
        assert result.error.startswith("HTTP 429 error for ")
        assert "1789" in "".join(result.blocks)

    def test_a_refused_connection_is_a_tool_error(self, serve, host):
        with socket.socket() as deaf:
            deaf.bind(("127.0.0.1", 0))
            error = serve(f"http://127.0.0.1:{deaf.getsockname()[1]}/api", host=host).call("list_clients").error
        assert error.startswith("Error: ")
        assert "refused" in error

    @pytest.mark.parametrize("sent", [b"", b"HTTP/1.1 200", b"SSH-2.0-Server\r\n"])
    def test_a_reply_that_is_not_http_is_a_tool_error(self, gateway, upstream, sent):
        upstream.script(lambda _: [sent])
        assert gateway.call("list_clients").error.startswith("Error: ")

    @pytest.mark.parametrize(
        "response",
        [
            Response(b"[1,2]", headers={"Content-Length": 500}),
            Response(b"id\n1\n", headers={"Content-Length": 500}, type="text/csv"),
            Response(b"5\r\n[1,2]\r\n", headers={"Content-Length": None, "Transfer-Encoding": "chunked"}),
            Response(b'[{"id":1},{"id', headers={"Content-Length": None}),
            Response(gzip.compress(ROWS)[:-30], headers={"Content-Encoding": "gzip"}),
        ],
        ids=["length", "text", "chunked", "unframed", "gzip"],
    )
    def test_a_body_that_ends_early_is_not_data(self, gateway, upstream, response):
        upstream.script(lambda _: response)
        assert gateway.call("list_clients").error.startswith("Error: ")

    @pytest.mark.parametrize("fault", ["stall", "drip", "slow redirects"])
    def test_one_deadline_covers_the_whole_exchange(self, impatient, upstream, fault):
        def respond(request):
            if fault == "stall":
                upstream.pause()
            elif fault == "drip":
                yield Response(headers={"Content-Length": MIB}).head
                while upstream.pause(0.1):
                    yield b" "
            else:
                upstream.pause(0.6)
                yield from Response([1]) if request.path.endswith("x/x/") else redirect(request.path + "x/")

        upstream.script(respond)
        error = impatient.call("list_clients").error
        assert error.startswith("Error: ")
        assert "timed out after 1 second" in error
        upstream.reply([2])
        assert impatient.call("list_clients").data == [2]

    def test_no_reply_goes_to_the_wrong_caller_while_others_fail(self, gateway, upstream):
        def respond(request):
            pk = int(request.path.split("/")[-2])
            upstream.pause(pk % 5 / 100)
            return Response({"id": pk}, headers={} if pk % 3 else {"Content-Length": 500})

        upstream.script(respond)
        with ThreadPoolExecutor(12) as pool:
            results = list(pool.map(lambda pk: gateway.call("get_task", pk=pk), range(60)))
        seen = [None if result.is_error else result.data["id"] for result in results]
        assert seen == [pk if pk % 3 else None for pk in range(60)]

    def test_a_batch_shares_one_deadline(self, impatient, upstream):
        def stall(_):
            upstream.pause()
            return []

        upstream.script(stall)
        replies = impatient.post([message("tools/call", {"name": "list_clients"}, id=n) for n in range(20)]).json
        assert [reply["result"]["isError"] for reply in replies] == [True] * 20
        assert len(upstream.requests) <= 2


class TestBodies:
    @pytest.mark.parametrize(
        ("encoding", "body"),
        [("gzip", gzip.compress(ROWS)), ("deflate", zlib.compress(ROWS)), ("deflate", zlib.compress(ROWS, wbits=-15))],
        ids=["gzip", "deflate", "raw deflate"],
    )
    def test_a_compressed_body_is_inflated(self, gateway, upstream, encoding, body):
        upstream.reply(body, headers={"Content-Encoding": encoding})
        assert gateway.call("list_clients").data == json.loads(ROWS)

    @pytest.mark.parametrize("encoding", [None, "gzip"])
    def test_a_body_over_the_limit_is_refused_by_name(self, gateway, upstream, encoding):
        body = b"[]".ljust(32 * MIB + 1)
        upstream.reply(gzip.compress(body, 1) if encoding else body, headers={"Content-Encoding": encoding})
        assert "32 MiB" in gateway.call("list_clients").error

    @pytest.mark.parametrize(
        ("charset", "text"), [("iso-8859-1", "Bogotá"), ("windows-1252", "5 € – net"), ("utf-16", "Kraków 東京")]
    )
    def test_every_body_is_read_in_its_declared_charset(self, gateway, upstream, charset, text):
        upstream.reply(f"city\n{text}\n".encode(charset), type=f"text/csv; charset={charset}")
        assert gateway.call("list_clients").text == f"city\n{text}\n"
        upstream.reply(f'["{text}"]'.encode(charset), type=f'application/json; charset="{charset.upper()}"')
        assert gateway.call("list_clients").data == [text]
        upstream.reply(text.encode(charset), 500, type=f"text/plain; charset={charset}")
        assert gateway.call("list_clients").error.endswith(f": {text}")

    def test_a_byte_order_mark_is_dropped(self, gateway, upstream):
        upstream.reply("[1]".encode("utf-8-sig"))
        assert gateway.call("list_clients").data == [1]

    @pytest.mark.parametrize("status", [200, 204])
    def test_an_empty_body_is_null(self, gateway, upstream, status):
        upstream.reply(b"", status)
        assert gateway.call("list_clients").text == "null"

    def test_a_binary_body_is_described(self, gateway, upstream):
        upstream.reply(b"%PDF-1.7" + bytes(range(256)) * 40, type="application/pdf")
        result = gateway.call("list_clients")
        assert "application/pdf" in result.blocks[0]
        assert "%PDF" not in result.blocks[0]
        assert result.size < 500

    @pytest.mark.parametrize("body", [b"bare-key\n", b"code-one\ncode-two\n", b"a\nb\xff"])
    def test_a_download_is_described_even_if_it_is_text(self, gateway, upstream, body):
        upstream.reply(body, type="application/octet-stream")
        assert "The reply is binary" in gateway.call("list_clients").blocks[0]

    def test_a_login_page_is_an_error(self, gateway, upstream):
        upstream.reply("<!DOCTYPE html><title>Sign in</title><form></form>", type="text/html; charset=utf-8")
        assert "HTML" in gateway.call("list_clients").error

    @pytest.mark.parametrize("body", ['{"a":1,}', "[1] [2]", '["\\x"]', "[01]", "[" * 200 + "]" * 200], ids=range(5))
    def test_broken_or_too_deep_json_is_an_error(self, gateway, upstream, body):
        upstream.reply(body)
        assert gateway.call("list_clients").error.startswith("Error: ")


class TestCredential:
    @pytest.mark.parametrize(
        "response",
        [
            Response({"echo": f"Token {UPSTREAM_TOKEN}"}),
            Response({UPSTREAM_TOKEN: 1}),
            Response(f'["{UPSTREAM_TOKEN}"]'.replace("-", "\\u002d")),
            Response({"detail": f"{UPSTREAM_TOKEN} has expired"}, 401),
            Response(f"<pre>HTTP_AUTHORIZATION: Token {UPSTREAM_TOKEN}</pre>", 500, type="text/html"),
            Response(f"seen\n{UPSTREAM_TOKEN}\n", type="text/csv"),
            Response(f'{{"{UPSTREAM_TOKEN}'),
            redirect(f"/login/{UPSTREAM_TOKEN}/?token={UPSTREAM_TOKEN}"),
        ],
        ids=["value", "key", "escaped", "error", "debug page", "text", "broken", "redirect"],
    )
    def test_an_echo_of_it_reaches_no_result_or_log(self, gateway, upstream, response):
        upstream.script(lambda _: response)
        assert "7f3a9c" not in "".join(gateway.call("list_clients").blocks)
        assert "7f3a9c" not in gateway.log

    def test_a_query_key_reaches_no_result_cursor_or_log(self, serve, upstream, tmp_path):
        catalog = """
            version = 1
            upstream = { auth = "?key={token}" }
            tool = [{ name = "list_rows", description = "Rows.", path = "rows/", args = { params = "object" } }]
        """
        gateway = serve(component=pack(catalog, tmp_path), API_TOKEN="7f3a9c/+=secret")

        def pages(request):
            more = None if "page" in request.params else f"{upstream.origin}{request.target}&page=2"
            return Response({"next": more, "results": [{"id": request.params.get("page", "1")}]})

        upstream.script(pages)
        results = gateway.walk("list_rows")
        assert [result.rows for result in results] == [[{"id": "1"}], [{"id": "2"}]]
        upstream.script(lambda request: Response({"detail": f"no route for {request.target}"}, 404))
        results += [gateway.call("list_rows"), gateway.call("list_rows", params={"key": "mine"})]
        assert {request.params["key"] for request in upstream.requests} == {"7f3a9c/+=secret"}
        assert "7f3a9c" not in str([result.blocks for result in results]) + gateway.log
