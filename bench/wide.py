"""What each feature costs, and how that grows with its input."""

from contextlib import ExitStack

from bench import counter, features, hosts, large, load, operations, report, upstream
from bench.features import Case
from bench.run import Run
from bench.server import Server
from bench.workload import Workload

# By case, a new instance for each request and then instance reuse.
Results = list[tuple[load.Figures, load.Figures]]


def measure(run: Run) -> None:
    report.text("## Features")
    rows = []
    with counter.store(run) as rate_limit:
        cases = [case for case in features.cases(rate_limit) if run.wants(case.feature)]
        with upstream.serve(run, {path: body for case in cases for path, body in case.replies.items()}) as api:
            for feature in dict.fromkeys(case.feature for case in cases):
                sizes = [case for case in cases if case.feature == feature]
                rows += as_rows(sizes, compare(run, api, sizes))
    if rows:
        report.text(
            f"{load.method(run.short_seconds, run.rounds)} Microseconds are the host's CPU time for one request. "
            "Growth is from the row above, in bold where it is more than the input's. The rows on access send `ping`."
        )
        head = ["Feature", "Input", "µs", "Growth", "A second", "µs, reuse", "Growth", "A second"]
        report.table(head, rows, labels=2)
    if run.wants(large.NAME):
        large.measure(run)


def compare(run: Run, api: Server, sizes: list[Case]) -> Results:
    """All sizes of a feature take turns, since it is their ratio that matters."""
    with ExitStack() as stack:
        entrants = []
        for case in sizes:
            component = operations.component(run, case.tools) if case.tools else None
            for flags in (), hosts.REUSE:
                server = stack.enter_context(
                    hosts.wasmtime(run, {**hosts.settings(api), **case.settings}, flags, component)
                )
                entrants.append(
                    (server, case.workload if isinstance(case.workload, Workload) else case.workload(server))
                )
        # Compiled code needs no warm-up beyond its first run, which the median leaves out.
        figures = load.compare(sizes[0].feature, entrants, run.short_seconds, run.rounds, warm_up=0)
    return list(zip(figures[::2], figures[1::2], strict=True))


def as_rows(sizes: list[Case], results: Results) -> list[list[str]]:
    def growth(index: int, mode: int) -> str:
        if index == 0:
            return ""
        factor = results[index][mode].cpu_microseconds / results[index - 1][mode].cpu_microseconds
        if goal := sizes[index].goal:
            return f"{factor:.2f}x ({report.verdict(factor <= goal, f'{goal}x')})"
        return report.growth(factor, sizes[index].scale / sizes[index - 1].scale)

    rows = []
    for index, case in enumerate(sizes):
        cells = ["" if index else case.feature, case.label]
        for mode, figures in enumerate(results[index]):
            cells += [report.number(figures.cpu_microseconds), growth(index, mode), report.number(figures.per_second)]
        rows.append(cells)
    return rows
