"""Time and memory for one very large upstream reply, read one request at a time."""

from typing import Any

from bench import bodies, hosts, report, standard, upstream
from bench.run import Failure, Run
from bench.server import Server
from bench.workload import Workload, block, call

NAME = "Large replies"
# Replies of 3 MB and 30 MB.
ROW_COUNTS = 7_400, 74_000
MEMORY_GOAL = 3
RESULTS = {"Cut to the default budget": {}, "Whole": {"MAX_RESULT_CHARS": "100000000"}}


def measure(run: Run) -> None:
    report.text(f"### {NAME}")
    rows = bodies.rows(max(ROW_COUNTS))
    replies = {str(count): bodies.as_json(bodies.page(rows[:count])) for count in ROW_COUNTS}
    sizes = [len(body) for body in replies.values()]
    table = []
    with upstream.serve(run, replies) as api:
        for result, budget in RESULTS.items():
            for mode, flags in ("New", ()), ("Reused", hosts.REUSE):
                report.progress(f"{NAME}: {result}, {mode}")
                costs = []
                for count in ROW_COUNTS:
                    with hosts.wasmtime(run, hosts.settings(api) | budget, flags) as server:
                        costs.append(cost(run, server, reading(rows[:count], whole=bool(budget))))
                growths = "", report.growth(costs[1][0] / costs[0][0], sizes[1] / sizes[0])
                for size, (seconds, memory), growth in zip(sizes, costs, growths, strict=True):
                    share = f"{memory / size:.1f}x"
                    if size == sizes[-1]:
                        share += f" ({report.verdict(memory <= size * MEMORY_GOAL, f'{MEMORY_GOAL}x')})"
                    cells = [report.number(seconds * 1e3), growth, report.number(memory / 1e6), share]
                    table.append([result, mode, report.size(size), *cells])
    report.text("One request at a time. Memory is the rise in the host's peak resident size, its own buffers included.")
    report.table(["Result", "Instance", "Reply", "CPU ms", "Growth", "MB", "Of the reply"], table, labels=3)


def reading(rows: list[dict[str, Any]], whole: bool) -> Workload:
    def is_right(reply: Any) -> bool:
        shown = len(rows) if whole else block(reply, 1)["shown"]
        return shown > 0 and block(reply)["results"] == rows[:shown]

    return Workload(call("api_request", path=str(len(rows))), is_right)


def cost(run: Run, server: Server, workload: Workload) -> tuple[float, int]:
    """The mean CPU seconds of a request, and the most memory that they added."""
    standard.LIST.check(server)
    server.forget_peak()
    idle = server.memory()
    length = workload.check(server)
    before, requests = server.cpu_seconds(), 0
    while requests < run.rounds or server.cpu_seconds() - before < run.short_seconds:
        if len(body := workload.send(server)) != length:
            raise Failure(f"a reply unlike the checked one: {body[:300]!r}")
        requests += 1
    return (server.cpu_seconds() - before) / requests, server.peak_memory() - idle
