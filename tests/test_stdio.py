"""`porthole serve --stdio`, with the official clients and line by line."""

import json
import os
import threading

import pytest

from harness import MODERN, Response, eventually, official
from harness.client import message
from harness.hosts import DEFAULT_CATALOG
from harness.native import ENDLESS_SQL, PORTHOLE, Stdio, catalog_in, command, settings

CALL = ("get_contract", {"pk": 7})
COMMAND = [PORTHOLE, "serve", DEFAULT_CATALOG, "--stdio", "--env-file", os.devnull]
MIB = 1024 * 1024
PING = json.dumps(message("ping")).encode()


@pytest.fixture
def stdio(tmp_path, upstream):
    with Stdio(catalog_in(tmp_path), **settings(upstream)) as server:
        yield server


@pytest.mark.parametrize(
    ("client", "choice", "version"),
    [
        # The first TypeScript client does not tell the version over stdio.
        (official.typescript_over_stdio, {"client": "1"}, None),
        (official.typescript_over_stdio, {"client": "2-legacy"}, "2025-11-25"),
        (official.typescript_over_stdio, {"client": "2-modern"}, MODERN),
        (official.python_over_stdio, {"mode": "legacy"}, "2025-11-25"),
        (official.python_over_stdio, {"mode": "auto"}, MODERN),
    ],
)
def test_the_official_clients_read_the_demo(demo, client, choice, version):
    seen = client(COMMAND, {"SWAPPS_API_BASE_URL": demo.url, "SWAPPS_API_TOKEN": demo.token}, *CALL, **choice)
    assert seen["version"] == version
    assert "list_clients" in seen["tools"]
    assert json.loads(seen["result"]["content"][0]["text"]) == demo.request("contracts/7/").json


def test_only_protocol_goes_to_standard_output(demo):
    call = message("tools/call", {"name": "contracts_retrieve", "arguments": {"id": 7}}, id="a")
    lines = [{"jsonrpc": "2.0", "method": "notifications/initialized"}, call]
    text = "".join(json.dumps(line) + "\n" for line in lines)
    done = command("serve", f"{demo.url}/schema/", "--stdio", input=text, **settings(demo, API_BASE_URL=demo.origin))
    [reply] = map(json.loads, done.stdout.splitlines())
    assert (reply["id"], json.loads(reply["result"]["content"][0]["text"])["id"]) == ("a", 7)
    events = [json.loads(line) for line in done.stderr.splitlines() if "mcp_request" in line]
    assert {event["user"] for event in events} == {"local"}
    assert "contracts_retrieve" in [event.get("tool") for event in events]


def test_access_settings_and_the_hourly_limit_do_not_apply(tmp_path, upstream):
    env = settings(upstream, RATE_LIMIT_PER_HOUR="1", EDGE_TOKENS="odd")
    done = command("serve", catalog_in(tmp_path), "--stdio", input=(PING.decode() + "\n") * 400, **env)
    assert [json.loads(line)["result"] for line in done.stdout.splitlines()] == [{}] * 400


def test_a_waiting_call_does_not_hold_up_a_ping_and_is_answered_after_the_end_of_input(stdio, upstream):
    answer = threading.Event()
    upstream.script(lambda _: answer.wait(60) and Response([1]))
    stdio.send("tools/call", {"name": "list_rows"}, id="slow")
    assert eventually(lambda: upstream.requests)
    stdio.send("ping", id="quick")
    assert stdio.receive()["id"] == "quick"
    stdio.process.stdin.close()
    assert not eventually(lambda: stdio.process.poll() is not None, 0.3)
    answer.set()
    assert stdio.receive()["result"]["content"][0]["text"] == "[1]"
    assert (stdio.receive(), stdio.process.wait(10)) == (None, 0)


def test_a_call_in_flight_is_answered_after_sigterm(stdio, upstream):
    answer = threading.Event()
    upstream.script(lambda _: answer.wait(60) and Response([1]))
    stdio.send("tools/call", {"name": "list_rows"})
    assert eventually(lambda: upstream.requests)
    stdio.process.terminate()
    assert not eventually(lambda: stdio.process.poll() is not None, 0.3)
    answer.set()
    assert stdio.receive()["result"]["content"][0]["text"] == "[1]"
    assert (stdio.process.wait(10), "mcp_request" in stdio.stderr) == (0, True)


def test_long_queries_do_not_hold_up_a_ping(stdio):
    for number in range(6):
        stdio.send("tools/call", {"name": "run_sql", "arguments": {"sql": ENDLESS_SQL}}, id=number)
    for id in "abc":
        stdio.send("ping", id=id)
        assert stdio.receive()["id"] == id


def cancel(stdio, id):
    notification = {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": id}}
    stdio.write(json.dumps(notification).encode() + b"\n")


def assert_ends_with_no_reply(stdio):
    """The process waits for its calls, so it ends soon only if they have stopped."""
    stdio.process.stdin.close()
    assert (stdio.process.wait(10), stdio.receive()) == (0, None)


def test_cancelled_queries_stop_whether_they_run_or_wait_their_turn(stdio):
    for number in range(40):
        stdio.send("tools/call", {"name": "run_sql", "arguments": {"sql": ENDLESS_SQL}}, id=number)
    stdio.send("ping", id="after")
    assert stdio.receive()["id"] == "after"
    for number in range(40):
        cancel(stdio, number)
    assert_ends_with_no_reply(stdio)
    assert stdio.stderr.count('"tool":"run_sql"') == 40


@pytest.mark.parametrize(
    ("name", "arguments", "is_told_to_wait"),
    [
        ("list_rows", {}, False),
        ("run_sql", {"sql": "SELECT * FROM list_rows"}, False),
        ("run_sql", {"sql": "SELECT * FROM list_rows"}, True),
    ],
)
def test_a_cancelled_call_stops_waiting_for_the_api(stdio, upstream, name, arguments, is_told_to_wait):
    later = Response({}, status=429, headers={"Retry-After": "40"})
    upstream.script(lambda _: later if is_told_to_wait else upstream.pause(60) or Response([1]))
    stdio.send("tools/call", {"name": name, "arguments": arguments}, id="slow")
    assert eventually(lambda: upstream.requests)
    assert not eventually(lambda: "mcp_request" in stdio.stderr, 0.3)
    cancel(stdio, "slow")
    assert_ends_with_no_reply(stdio)
    assert len(upstream.requests) == 1


def test_cancelling_another_id_leaves_a_call_alone(stdio, upstream):
    answer = threading.Event()
    upstream.script(lambda _: answer.wait(60) and Response([1]))
    stdio.send("tools/call", {"name": "list_rows"}, id=7)
    for other in "7", 8, None:
        cancel(stdio, other)
    stdio.send("ping", id="after")
    assert stdio.receive()["id"] == "after"
    answer.set()
    assert stdio.receive()["result"]["content"][0]["text"] == "[1]"


@pytest.mark.parametrize(
    ("line", "code"),
    [(b"{oops", -32700), (b'"\xff"', -32700), (b"[]", -32600), (b"[" * (3 * MIB), -32600), (b"[" * (MIB + 1), -32600)],
    ids=["not JSON", "not UTF-8", "empty batch", "far too long", "just too long"],
)
def test_a_bad_line_gets_one_error_and_the_next_is_served(stdio, line, code):
    stdio.write(line + b"\n")
    assert stdio.receive()["error"]["code"] == code
    stdio.send("ping")
    assert stdio.receive()["result"] == {}


def test_lines_are_read_however_they_end(stdio):
    stdio.write(b"\xef\xbb\xbf" + PING + b"\r\n\r\n \n" + PING.rjust(MIB) + b"\r\n" + PING)
    stdio.process.stdin.close()
    assert [reply["result"] for reply in iter(stdio.receive, None)] == [{}] * 3


def test_a_bad_setting_stops_the_start(tmp_path, upstream):
    done = command("serve", catalog_in(tmp_path), "--stdio", status=1, **settings(upstream, MAX_RESULT_CHARS="odd"))
    assert (done.stdout, "MAX_RESULT_CHARS" in done.stderr) == ("", True)
