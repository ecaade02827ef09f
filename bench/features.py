"""Each feature that users call, with a small input and larger ones."""

import csv
import gzip
import io
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from bench import bodies, credentials, hosts, report
from bench.server import Server
from bench.workload import Workload, block, call, request, returning

PING = request("ping")
ROW_CALL = call("get_contract", pk=1)


@dataclass(frozen=True)
class Case:
    """The cases of one feature are in order of `scale`, the size of their input."""

    feature: str
    label: str
    scale: float
    # A function where the request depends on an earlier reply.
    workload: Workload | Callable[[Server], Workload]
    settings: Mapping[str, str] = field(default_factory=dict)
    # What the upstream serves, by path.
    replies: Mapping[str, bytes] = field(default_factory=dict)
    # The size of a generated catalog to serve, in place of the default one.
    tools: int | None = None
    # The most that the cost may grow from the case before, if less than the input does.
    goal: float | None = None


def cases(rate_limit: Mapping[str, str]) -> list[Case]:
    return [*protocol(), *access(rate_limit), *catalogs(), *paging(), *formats()]


def is_pong(reply: Any) -> bool:
    return bool(reply["result"] == {})


def protocol() -> Iterator[Case]:
    yield Case("`ping`", "the least work", 1, Workload(PING, is_pong))
    for count in 10, 100:
        capabilities = {"experimental": {f"extension-{n}": {"enabled": True} for n in range(count)}}
        client = {"name": "bench", "version": "1"}
        message = request("initialize", protocolVersion="2025-11-25", capabilities=capabilities, clientInfo=client)
        workload = Workload(message, lambda reply: reply["result"]["protocolVersion"] == "2025-11-25")
        yield Case("`initialize`", f"{count} capabilities", count, workload)


def access(rate_limit: Mapping[str, str]) -> Iterator[Case]:
    for length in 50, 500:
        refused = Workload(PING, lambda reply: reply == {"error": "unauthorized"}, token="x" * length, status=401)
        yield Case("401", f"token of {length} B", length, refused)
    for count in 1, 100, 1000:
        yield Case("Token entries", f"{count:,}", count, Workload(PING, is_pong), credentials.edge_tokens(count))
    for algorithm in "RS256", "ES256", "EdDSA":
        issuer = credentials.Issuer(algorithm)
        for groups in 10, 100:
            signed = Workload(PING, is_pong, token=issuer.token(groups))
            yield Case(f"JWT, {algorithm}", f"{groups} groups", groups, signed, issuer.settings())
    batch = Workload([PING | {"id": n} for n in range(10)], lambda replies: sum(map(is_pong, replies)) == 10)
    yield Case("Rate limit, Redis", "1 message", 1, Workload(PING, is_pong), rate_limit)
    yield Case("Rate limit, Redis", "batch of 10", 10, batch, rate_limit)


def catalogs() -> Iterator[Case]:
    question = call("search_operations", query="which fuel accounts are open")
    search = Workload(question, lambda reply: block(reply)[0]["name"] == "list_fuel_accounts")
    for tools in 55, 550:
        yield Case("Search", f"{tools} tools", tools, search, tools=tools)
    row = bodies.row(1)
    replies = {"contracts/1/": bodies.as_json(row)}
    direct = returning(ROW_CALL, row)
    # A client of a large catalog sees only the search tools, so it calls through one of them.
    forwarded = returning(call("call_operation", name="get_contract", arguments={"pk": 1}), row)
    for feature, workload, fewest in ("A call by name", direct, 18), ("`call_operation`", forwarded, 55):
        for tools in fewest, 550:
            yield Case(feature, f"{tools} tools", tools, workload, replies=replies, tools=tools, goal=1.1)


def reading(
    feature: str, path: str, body: bytes, is_right: Callable[[Any], bool], plain_size: int = 0, **arguments: object
) -> Case:
    """A call that returns all of one upstream reply."""
    workload = Workload(call("api_request", path=path, **arguments), is_right)
    size = plain_size or len(body)
    return Case(feature, report.size(size), size, workload, hosts.WHOLE_RESULTS, {path: body})


def equals(expected: object) -> Callable[[Any], bool]:
    return lambda reply: bool(block(reply) == expected)


def paging() -> Iterator[Case]:
    for count in 50, 500:
        rows = bodies.rows(count)
        kept = bodies.page([{"id": row["id"], "owner": {"name": row["owner"]["name"]}} for row in rows])
        body = bodies.as_json(bodies.page(rows))
        yield reading("`fields`", f"fields-{count}", body, equals(kept), fields=["id", "owner.name"])
    for count in 500, 5000:
        yield from cut_pages(bodies.rows(count))


def cut_pages(rows: list[dict[str, Any]]) -> Iterator[Case]:
    path, body = f"cut-{len(rows)}", bodies.as_json(bodies.page(rows))

    def is_cut_from(start: int) -> Callable[[Any], bool]:
        return lambda reply: (
            block(reply)["results"] == rows[start : start + block(reply, 1)["shown"]] != []
            and "next_cursor" in block(reply, 1)
        )

    first = Workload(call("api_request", path=path), is_cut_from(0))

    def second(server: Server) -> Workload:
        note = block(first.verified(first.send(server)), 1)
        return Workload(call("api_request", path=path, cursor=note["next_cursor"]), is_cut_from(note["shown"]))

    yield Case("First page, cut to the budget", report.size(len(body)), len(body), first, replies={path: body})
    yield Case("`cursor`, second page", report.size(len(body)), len(body), second, replies={path: body})


def formats() -> Iterator[Case]:
    for scale in 1, 10:
        rows = bodies.rows(50 * scale)
        page = bodies.page(rows)
        for feature, value, indent in (
            ("Plain rows", page, None),
            ("Already indented", page, 4),
            ("Non-ASCII strings", bodies.non_ascii_rows(5 * scale), None),
            ("Numbers", bodies.number_rows(28 * scale), None),
        ):
            yield reading(feature, f"{feature.split()[0]}-{scale}", bodies.as_json(value, indent), equals(value))
        plain = bodies.as_json(page)
        yield reading("gzip", f"{scale}.gz", gzip.compress(plain), equals(page), plain_size=len(plain))
        table = bodies.as_csv(rows)
        yield reading("CSV", f"{scale}.csv", table, has_cells(table.decode()))


def has_cells(table: str) -> Callable[[Any], bool]:
    def cells(text: str) -> list[list[str]]:
        return list(csv.reader(io.StringIO(text)))

    return lambda reply: cells(reply["result"]["content"][0]["text"]) == cells(table)
