"""Time and memory of the commands, from start to exit, on an input and one ten times larger."""

import json
import re
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median

import yaml

from bench import bodies, hosts, operations, queries, report, standard, upstream
from bench.run import SERVER_CORE, Failure, Run, on_core, output, program
from bench.workload import block


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_memory: float


def timed(
    run: Run,
    arguments: list[str | Path],
    is_right: Callable[[str], bool],
    settings: Mapping[str, str] | None = None,
    stdin: str = "",
    writes: Path | None = None,
) -> Cost:
    """The medians of a command's runs after the first. Each run's output is checked, and what it wrote is removed."""
    # Linux starts a child's peak at its parent's size, so a small program has to be the parent.
    peak = run.folder / "peak"
    command = on_core(SERVER_CORE, program("time"), "--format=%M", f"--output={peak}", run.dist / "porthole")
    seconds, memory = [], []
    for _ in range(1 + run.rounds):
        started = time.perf_counter()
        printed = output(*command, *arguments, settings=settings, stdin=stdin)
        seconds.append(time.perf_counter() - started)
        memory.append(int(peak.read_text()) * 1024)
        if not is_right(printed):
            raise Failure(f"`porthole {' '.join(map(str, arguments))}` gave a wrong result: {printed[:300]}")
        if writes:
            writes.unlink()
    return Cost(median(seconds[1:]), median(memory[1:]))


def call(run: Run, rows: int) -> Cost:
    page = bodies.page(bodies.rows(rows))
    with upstream.files(run, {"invoices/": bodies.as_json(page)}) as api:
        settings = hosts.settings(api) | hosts.WHOLE_RESULTS
        return timed(run, ["call", run.catalog, "list_invoices"], lambda printed: json.loads(printed) == page, settings)


def sql(run: Run, rows: int) -> Cost:
    with upstream.paged(run, rows) as api:
        totals = queries.sums_by_status(upstream.rows_of(api, "invoices/"))
        arguments: list[str | Path] = ["sql", run.catalog, queries.SUM_BY_STATUS, "--json"]
        return timed(run, arguments, lambda printed: queries.has_totals(printed, totals), hosts.settings(api))


def stdio(run: Run, calls: int) -> Cost:
    """All calls are written at once, and the command ends when it has answered them."""
    lines = "".join(f"{json.dumps(standard.ROW_CALL | {'id': number})}\n" for number in range(calls))

    def is_right(printed: str) -> bool:
        replies = sorted((json.loads(line) for line in printed.splitlines()), key=lambda reply: reply["id"])
        return [(reply["id"], block(reply)) for reply in replies] == [(n, standard.ROW) for n in range(calls)]

    with standard.api(run) as api:
        return timed(run, ["serve", run.catalog, "--stdio"], is_right, hosts.settings(api), lines)


def has_tools(catalog: Path, count: int) -> bool:
    return len(re.findall(r"^\[\[tool]]$", catalog.read_text(), re.MULTILINE)) == count


def importing(run: Run, description: Path, tools: int) -> Cost:
    catalog = run.new_folder() / "catalog.toml"
    return timed(run, ["import", description, "-o", catalog], lambda _: has_tools(catalog, tools), writes=catalog)


def import_json(run: Run, tools: int) -> Cost:
    return importing(run, operations.description(run, tools), tools)


def import_yaml(run: Run, tools: int) -> Cost:
    file = run.folder / f"api-{tools}.yaml"
    file.write_text(yaml.safe_dump(operations.openapi(tools)))
    return importing(run, file, tools)


def import_files(run: Run, tools: int) -> Cost:
    return importing(run, operations.in_many_files(run, tools), tools)


def import_numbers(run: Run, kilobytes: int, ending: str) -> Cost:
    """A description of two tools that is mostly a table of numbers, in an extension."""
    description = operations.openapi(2)
    row = json.dumps([(number + 0.5) / 7 for number in range(2000)])
    rows = [row] * (kilobytes * 1000 // len(row))
    file = run.new_folder() / f"api.{ending}"
    if ending == "json":
        file.write_text(f'{json.dumps(description)[:-1]}, "x-samples": [{",".join(rows)}]}}')
    else:
        file.write_text(f"{yaml.safe_dump(description)}x-samples:\n" + "".join(f"- {row}\n" for row in rows))
    return importing(run, file, 2)


def pack(run: Run, tools: int) -> Cost:
    component, packed = run.dist / "porthole.wasm", run.new_folder() / "packed.wasm"
    arguments: list[str | Path] = ["pack", operations.catalog(run, tools), "--component", component, "-o", packed]
    return timed(run, arguments, lambda _: b"billing_accounts_list" in packed.read_bytes(), writes=packed)


@dataclass(frozen=True)
class Command:
    cost: Callable[[Run, int], Cost]
    # The size of the larger input, and what it counts.
    size: int
    unit: str


COMMANDS = {
    "`call`": Command(call, 5_000, "rows"),
    "`sql`, sum by group": Command(sql, queries.INVOICES, "rows"),
    "`serve --stdio`": Command(stdio, 10_000, "calls"),
    "`import` of JSON": Command(import_json, 2_000, "tools"),
    "`import` of YAML": Command(import_yaml, 2_000, "tools"),
    "`import` of many files": Command(import_files, 2_000, "tools"),
    "`import` of numbers in JSON": Command(partial(import_numbers, ending="json"), 60_000, "KB"),
    "`import` of numbers in YAML": Command(partial(import_numbers, ending="yaml"), 60_000, "KB"),
    "`pack`": Command(pack, 2_000, "tools"),
}


def measure(run: Run) -> None:
    report.text("## The command")
    head = ["Command", "Inputs", "Milliseconds", "Growth", "Peak MB", "Growth"]
    report.measured_table(head, filter(run.wants, COMMANDS), partial(row, run))


def row(run: Run, name: str) -> list[str]:
    command = COMMANDS[name]
    size = run.scaled(command.size)
    small, large = command.cost(run, size // 10), command.cost(run, size)
    return [
        f"{size // 10:,} / {size:,} {command.unit}",
        *report.growth_cells(small.seconds * 1e3, large.seconds * 1e3),
        *report.growth_cells(small.peak_memory / 1e6, large.peak_memory / 1e6),
    ]
