"""The audit line: who read which path, and nothing that they read."""

import itertools
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest

from harness import Gateway
from harness.client import message

AWKWARD = 'a "b"\n{"evt":"mcp_request","user":"forged"}\r\\\u2028\x1b[2J'
USERS = [f"user-{n}" for n in range(16)]
turns = itertools.cycle(USERS)


@pytest.fixture(scope="module")
def audited(host, shared_upstream):
    entries = {f"key-of-{user}": user for user in USERS} | {"key-of-awkward": AWKWARD}
    with Gateway(shared_upstream, host=host, EDGE_TOKENS=entries) as gateway:
        yield gateway


@pytest.fixture
def user():
    """A user with no lines yet, so that tests can share a gateway."""
    return next(turns)


@pytest.fixture
def client(audited, user):
    return audited.using(f"key-of-{user}")


def test_a_call_writes_one_line_with_its_path_and_outcome(audited, upstream, client, user):
    upstream.reply({"detail": "private-result"}, 404)
    client.call("get_contract", pk=7, params={"search": "private-query"})
    [line] = audited.audit(user)
    assert datetime.fromisoformat(line["ts"]).tzinfo
    assert line["ms"] >= 0
    assert line["path"].endswith("contracts/7/")
    expected = {"evt": "mcp_request", "method": "POST", "rpc": "tools/call", "tool": "get_contract"}
    assert line.items() >= (expected | {"status": 200, "upstream_status": 404}).items()
    assert "private-" not in audited.log
    assert "key-of" not in audited.log


def test_a_query_inside_a_path_stays_out(audited, upstream, client, user):
    client.call("api_request", path="clients/?search=private-query")
    [line] = audited.audit(user)
    assert line["path"].endswith("clients/")
    assert "private-query" not in audited.log


def test_refused_requests_are_written_too(audited, client, user):
    for count, (send, method, status) in enumerate(
        [
            (lambda: client.request("GET"), "GET", 405),
            (lambda: client.post(b"{"), "POST", 400),
            (lambda: client.rpc("ping", headers={"Content-Type": "text/plain"}), "POST", 415),
            (lambda: client.modern("ping"), "POST", 404),
            (lambda: client.post(message("notifications/initialized", id=None)), "POST", 202),
        ],
        start=1,
    ):
        assert send().status == status
        lines = audited.audit(user, count)
        assert (len(lines), lines[-1]["method"], lines[-1]["status"]) == (count, method, status)


def test_each_message_of_a_batch_has_its_line(audited, upstream, client, user):
    client.post([message("ping"), message("tools/call", {"name": "list_users"}, id=2), message("tools/list", id=3)])
    lines = audited.audit(user, 3)
    assert [line["rpc"] for line in lines] == ["ping", "tools/call", "tools/list"]
    assert ["path" in line for line in lines] == [False, True, False]


def test_a_stranger_writes_no_line(audited, client, user):
    audited.using("guessed-token").rpc("from/a-stranger")
    client.rpc("ping")
    assert len(audited.audit(user)) == 1
    assert "a-stranger" not in audited.log
    assert "guessed-token" not in audited.log


def test_no_text_can_break_or_forge_a_line(audited, upstream):
    client = audited.using("key-of-awkward")
    client.rpc(AWKWARD)
    client.rpc("tools/call", {"name": AWKWARD})
    client.call("api_request", path=AWKWARD)
    assert len(audited.audit(AWKWARD, 3)) == 3
    assert audited.audit("forged", 0) == []
    assert not {"\r", "\x1b"} & set("".join(line for line in audited.stdout.split("\n") if "mcp_request" in line))


def test_a_long_name_does_not_make_a_long_line(audited, client, user):
    client.rpc("tools/call", {"name": "x" * 500_000})
    [line] = audited.audit(user)
    assert len(str(line)) < 4096


@pytest.mark.parametrize(
    "batch",
    [
        [message("ping")],
        [message("ping", id=n) for n in range(100)],
        [message("tools/call", {"name": "api_request", "arguments": {"path": "long/" * 2500}})],
    ],
    ids=["one message", "100 messages", "long path"],
)
def test_lines_of_concurrent_requests_do_not_mix(audited, upstream, client, user, batch):
    with ThreadPoolExecutor(16) as pool:
        assert {reply.status for reply in pool.map(client.post, [batch] * 200)} == {200}
    assert len(audited.audit(user, 200 * len(batch))) == 200 * len(batch)
