"""Routes, the transport rules, origins, and the limits on a request."""

import json
from contextlib import closing
from datetime import UTC, datetime
from http.client import HTTPConnection

import pytest

from harness import fetch
from harness.client import message

MIB = 1024 * 1024
PREFLIGHT = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization,content-type"}


def listed(header):
    return {item.strip().lower() for item in header.split(",")}


def test_health_needs_no_token(gateway):
    reply = fetch("GET", f"{gateway.origin}/health")
    assert reply.status == 200
    assert list(reply.json) == ["status", "ts"]
    assert reply.json["status"] == "OK"
    assert abs(datetime.fromisoformat(reply.json["ts"]) - datetime.now(UTC)).total_seconds() < 300


@pytest.mark.parametrize("first_status", [200, 401])
def test_a_connection_goes_on_after_the_first_request_of_an_instance(serve, host, first_status):
    """An instance does not drop the handles of its first request, and no host may wait for them."""
    gateway = serve(host=host)
    call = json.dumps(message("tools/call", {"name": "list_clients"})).encode()
    with closing(HTTPConnection(gateway.origin.removeprefix("http://"), timeout=20)) as connection:
        for status in first_status, 200, 200:
            token = gateway.token if status == 200 else "stranger"
            headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
            connection.request("POST", "/mcp", call, headers)
            reply = connection.getresponse()
            assert (reply.status, b"isError" in reply.read()) == (status, False)


@pytest.mark.parametrize("path", ["/", "/mcpx", "/mcp/tools", "/api/clients/", "/.well-known/oauth-protected-resource"])
def test_other_paths_are_not_found(gateway, upstream, path):
    assert fetch("GET", gateway.origin + path, headers={"Authorization": f"Bearer {gateway.token}"}).status == 404
    assert upstream.requests == []


@pytest.mark.parametrize("path", ["/mcp/", "/mcp?client=x"])
def test_the_endpoint_takes_a_trailing_slash_or_a_query(gateway, path):
    headers = {"Authorization": f"Bearer {gateway.token}", "Content-Type": "application/json"}
    assert fetch("POST", gateway.origin + path, json.dumps(message("ping")), headers).result == {}


def test_the_endpoint_can_be_moved(serve):
    gateway = serve(MCP_PATH="/agents/v1")
    assert gateway.rpc("ping").result == {}
    assert fetch("POST", f"{gateway.origin}/mcp").status == 404


@pytest.mark.parametrize("method", ["GET", "DELETE", "PUT", "PATCH"])
def test_only_post_is_allowed(gateway, method):
    reply = gateway.request(method, headers={"Accept": "text/event-stream"})
    assert (reply.status, reply.headers["Allow"]) == (405, "POST")


@pytest.mark.parametrize("accept", ["application/json", "*/*", None, "application/*", "text/event-stream, */*;q=0.1"])
def test_any_accept_that_allows_json_gets_json(gateway, accept):
    reply = gateway.rpc("tools/list", headers={"Accept": accept})
    assert len(reply.result["tools"]) == 19
    assert reply.headers.get_content_type() == "application/json"


@pytest.mark.parametrize("accept", ["text/html", "text/event-stream", "application/json;q=0"])
def test_an_accept_that_rules_out_json_is_refused(gateway, accept):
    assert gateway.rpc("ping", headers={"Accept": accept}).status == 406


@pytest.mark.parametrize("type", ["application/json; charset=utf-8", "Application/JSON"])
def test_json_is_known_however_its_type_is_written(gateway, type):
    assert gateway.rpc("ping", headers={"Content-Type": type}).result == {}


def test_a_bare_curl_post_works(gateway):
    reply = gateway.rpc("tools/list", headers={"Accept": "*/*", "Content-Type": "application/x-www-form-urlencoded"})
    assert len(reply.result["tools"]) == 19


@pytest.mark.parametrize("type", ["text/plain", "application/xml"])
def test_a_body_of_another_type_is_refused(gateway, type):
    assert gateway.rpc("ping", headers={"Content-Type": type}).status == 415


def test_a_body_of_exactly_the_limit_is_served(gateway):
    assert gateway.post(json.dumps(message("ping")).encode().ljust(MIB)).result == {}


def test_a_body_over_the_limit_is_refused_by_name(gateway):
    reply = gateway.post(json.dumps(message("ping")).encode().ljust(MIB + 1))
    assert reply.status == 413
    assert "1 MiB" in reply.text


def test_a_chunked_body_is_read_and_bounded(gateway):
    body = json.dumps(message("ping")).encode()
    assert gateway.request("POST", iter([body[:9], body[9:]])).result == {}
    assert gateway.request("POST", iter([body, b" " * MIB])).status == 413


def test_no_session_is_issued_and_one_that_is_sent_is_ignored(gateway):
    reply = gateway.rpc("initialize", {"protocolVersion": "2025-11-25"}, {"Mcp-Session-Id": "from-another-server"})
    assert reply.result["protocolVersion"] == "2025-11-25"
    assert "Mcp-Session-Id" not in reply.headers


@pytest.mark.parametrize("origin", ["http://localhost:6274", "http://127.0.0.1:3000", "http://[::1]:8080"])
def test_loopback_origins_are_allowed_by_default(gateway, origin):
    reply = gateway.rpc("ping", headers={"Origin": origin})
    assert (reply.status, reply.headers["Access-Control-Allow-Origin"]) == (200, origin)
    assert "origin" in listed(reply.headers["Vary"])


@pytest.mark.parametrize(
    "origin",
    ["https://site.example", "null", "http://localhost.site.example", "http://127.0.0.1.site.example:80"],
)
def test_other_origins_are_forbidden_even_with_a_token(gateway, upstream, origin):
    for reply in (
        gateway.rpc("tools/call", {"name": "list_clients"}, {"Origin": origin}),
        gateway.request("OPTIONS", headers={"Origin": origin} | PREFLIGHT),
    ):
        assert reply.status == 403
        assert "Access-Control-Allow-Origin" not in reply.headers
    assert upstream.requests == []


def test_a_preflight_is_answered_before_authentication(gateway):
    reply = gateway.using(None).request("OPTIONS", headers={"Origin": "http://localhost:6274"} | PREFLIGHT)
    assert (reply.status, reply.body) == (204, b"")
    assert reply.headers["Access-Control-Allow-Origin"] == "http://localhost:6274"
    assert "post" in listed(reply.headers["Access-Control-Allow-Methods"])
    assert {"authorization", "content-type"} <= listed(reply.headers["Access-Control-Allow-Headers"])


def test_a_preflight_allows_the_headers_of_the_stateless_era(gateway):
    wanted = "mcp-protocol-version,mcp-method,mcp-name,x-mcp-token"
    asking = {"Origin": "http://localhost:6274", **PREFLIGHT, "Access-Control-Request-Headers": wanted}
    assert listed(wanted) <= listed(gateway.request("OPTIONS", headers=asking).headers["Access-Control-Allow-Headers"])


def test_a_browser_can_read_why_it_was_refused(gateway):
    reply = gateway.using(None).rpc("ping", headers={"Origin": "http://localhost:6274"})
    assert (reply.status, reply.headers["Access-Control-Allow-Origin"]) == (401, "http://localhost:6274")
    assert "www-authenticate" in listed(reply.headers["Access-Control-Expose-Headers"])


def test_listed_origins_replace_the_default(serve):
    gateway = serve(ALLOWED_ORIGINS="https://app.example, https://admin.example:8443")
    expected = {
        "https://app.example": 200,
        "https://admin.example:8443": 200,
        "https://admin.example": 403,
        "http://app.example": 403,
        "https://app.example.org": 403,
        "http://localhost:6274": 403,
        None: 200,
    }
    assert {origin: gateway.rpc("ping", headers={"Origin": origin}).status for origin in expected} == expected
