"""Porthole against two Workers and a bare component, on the four standard workloads."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial

from bench import baselines, hosts, load, report, standard
from bench.run import Run
from bench.server import Server
from bench.workload import Workload

PORTHOLE, PORTHOLE_REUSE = "Porthole", "Porthole, instance reuse"
BARE, BARE_REUSE = "Bare component", "Bare component, instance reuse"
SDK, PLAIN = "SDK Worker", "Plain Worker"

SPEED_GOALS: dict[tuple[str, str], dict[str, float]] = {
    (PORTHOLE, SDK): {"list": 5, "row": 2, "page": 2, "big": 2},
    (PORTHOLE_REUSE, PLAIN): {"list": 2, "row": 0.75, "page": 1.25, "big": 3},
}
MEMORY_GOAL = 0.5
SIZE_GOAL = 1_500_000
# The SDK Worker is slow until V8 has optimised it. This many runs' worth of load gets it there.
WORKER_WARM_UP_RUNS = 2

# The bare component has no catalog, and answers with padding of about a tool list's size.
BARE_LIST = Workload(standard.LIST.message, lambda reply: bool(reply["result"]["pad"]))

Results = dict[str, dict[str, load.Figures]]


def measure(run: Run) -> None:
    report.text("## Headline")
    with ExitStack() as stack:
        api = stack.enter_context(standard.api(run))
        workloads = standard.workloads(run, api)
        report.progress("starting with no compile cache")
        with hosts.wasmtime(run, hosts.settings(api), ["-Ccache=n"]) as cold:
            cold_start = first_reply(cold)
        servers, starts = {}, {}
        for name, start in starters(run, api).items():
            servers[name] = stack.enter_context(start())
            starts[name] = first_reply(servers[name])
            servers[name].forget_peak()
        for worker in (servers[name] for name in (SDK, PLAIN) if name in servers):
            load.apply(worker, standard.LIST, standard.LIST.check(worker), run.seconds * WORKER_WARM_UP_RUNS)

        results: Results = {}
        for title, workload in workloads.items():
            entrants = [
                (server, BARE_LIST if title == "list" and name in (BARE, BARE_REUSE) else workload)
                for name, server in servers.items()
            ]
            figures = load.compare(title, entrants, run.seconds, run.rounds, warm_up=run.seconds / 2)
            results[title] = dict(zip(servers, figures, strict=True))
        peaks = {name: server.peak_memory() for name, server in servers.items()}

    report.text(f"{load.method(run.seconds, run.rounds)} Instance reuse is `{' '.join(hosts.REUSE)}`.")
    load.rates_table(results, peaks)
    if SDK in servers:
        print_ratios(results, peaks)
    else:
        report.text("../shared/baselines is absent, so Porthole was timed alone.")
    print_latencies(results, starts)
    size = (run.dist / "porthole.wasm").stat().st_size
    report.text(
        "The first reply is timed once, from the start of the process, with wasmtime's compile cache warm. "
        f"With no cache, Porthole's takes {cold_start:.1f} s. "
        f"The component is {size:,} bytes ({report.verdict(size <= SIZE_GOAL, f'{SIZE_GOAL:,}')})."
    )


def starters(run: Run, api: Server) -> dict[str, Callable[[], Server]]:
    """How to start each server. Every component has been started once, which fills the compile cache."""
    porthole = partial(hosts.wasmtime, run, hosts.settings(api) | hosts.WHOLE_RESULTS)
    porthole().stop()
    ours: dict[str, Callable[[], Server]] = {PORTHOLE: porthole, PORTHOLE_REUSE: partial(porthole, hosts.REUSE)}
    if not baselines.FOLDER.is_dir():
        return ours
    bare = partial(porthole, component=baselines.bare_component())
    bare().stop()
    return ours | {
        SDK: partial(baselines.worker, run, "sdk", api),
        PLAIN: partial(baselines.worker, run, "plain", api),
        BARE: bare,
        BARE_REUSE: partial(bare, hosts.REUSE),
    }


def first_reply(server: Server) -> float:
    standard.LIST.send(server)
    return time.monotonic() - server.started


def print_ratios(results: Results, peaks: dict[str, int]) -> None:
    rows = []
    for ours, theirs in [*SPEED_GOALS, (PORTHOLE, BARE), (PORTHOLE_REUSE, BARE_REUSE)]:
        cells = [ours, theirs]
        for title, figures in results.items():
            ratio = figures[ours].per_second / figures[theirs].per_second
            goal = SPEED_GOALS.get((ours, theirs), {}).get(title)
            cells.append(f"{ratio:.2f}x" + (f" ({report.verdict(ratio >= goal, f'{goal}x')})" if goal else ""))
        rows.append(cells)
    report.table(["Speed of", "Against", *results], rows, labels=2)
    share = max(peaks[PORTHOLE], peaks[PORTHOLE_REUSE]) / peaks[SDK]
    report.text(
        f"Porthole's higher peak of memory is {share:.2f} of the SDK Worker's "
        f"({report.verdict(share <= MEMORY_GOAL, str(MEMORY_GOAL))}). "
        f"The Workers ran on workerd {baselines.workerd_version()}."
    )


def print_latencies(results: Results, starts: dict[str, float]) -> None:
    def cell(figures: load.Figures) -> str:
        return f"{report.number(figures.p50_milliseconds)} / {report.number(figures.p99_milliseconds)}"

    rows = (
        [name, *(cell(figures[name]) for figures in results.values()), f"{seconds * 1e3:,.0f}"]
        for name, seconds in starts.items()
    )
    report.table(["Milliseconds, p50 / p99", *results, "First reply"], rows)
