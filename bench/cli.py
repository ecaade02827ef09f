"""Time and memory of `import`, `pack` and `check`."""

import json
import re
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import yaml

from bench import operations, report
from bench.run import SHARED, Failure, Run, output, program

OPERATION_COUNTS = 200, 2000
COMMANDS = "import", "pack", "check"
# For `import` and `pack` together.
SECONDS_GOAL, MEMORY_GOAL = 2, 500e6


@dataclass(frozen=True)
class Cost:
    seconds: float
    memory: float


def measure(run: Run) -> None:
    report.text("## The command")
    rows = []
    for suffix in filter(lambda suffix: run.wants(f"generated.{suffix}"), ["json", "yaml"]):
        small, large = (generated(run, count, suffix) for count in OPERATION_COUNTS)
        before, after = (costs(run, *each) for each in zip((small, large), OPERATION_COUNTS, strict=True))
        scale = large.stat().st_size / small.stat().st_size
        growths = (
            f"{report.growth(new.seconds / old.seconds, scale)} / {report.growth(new.memory / old.memory, scale)}"
            for old, new in zip(before[1], after[1], strict=True)
        )
        rows += [row(small, *before), row(large, *after), ["Growth", f"{scale:.2f}x", "", *growths, ""]]
    public = sorted(spec for spec in (SHARED / "specs").glob("*") if spec.suffix in (".json", ".yaml"))
    rows += [row(spec, *costs(run, spec)) for spec in public if run.wants(spec.name)]
    report.text(f"Milliseconds / peak MB on one core, median of {run.rounds} runs.")
    goal = f"Import and pack within {SECONDS_GOAL} s and {report.size(MEMORY_GOAL)}"
    report.table(["File", "Size", "Tools", *(f"`{name}`" for name in COMMANDS), goal], rows)
    if not public:
        report.text("../shared/specs is absent, so only generated files were timed.")


def generated(run: Run, count: int, suffix: str) -> Path:
    file, description = run.folder / f"generated-{count}.{suffix}", operations.openapi(count)
    file.write_text(json.dumps(description, indent=2) if suffix == "json" else yaml.safe_dump(description))
    return file


def costs(run: Run, spec: Path, expected_tools: int | None = None) -> tuple[int, list[Cost]]:
    """The number of tools that a description gives, and the cost of each command."""
    report.progress(f"importing {spec.name}")
    folder = run.new_folder()
    catalog, packed, gateway = folder / "catalog.toml", folder / "packed.wasm", run.dist / "porthole.wasm"
    _, importing = timed(run, "import", spec, "-o", catalog, "--force")
    _, packing = timed(run, "pack", catalog, "--component", gateway, "-o", packed)
    listing, checking = timed(run, "check", catalog)
    tools = len(re.findall(r"^\S+ +GET ", listing, re.MULTILINE))
    if not tools or expected_tools not in (None, tools) or packed.read_bytes() == gateway.read_bytes():
        raise Failure(f"{spec.name} gave {tools} tools, or they were not packed: {listing[-300:]}")
    return tools, [importing, packing, checking]


def timed(run: Run, *arguments: str | Path) -> tuple[str, Cost]:
    # Linux starts a child's peak at its parent's size, so a small program has to be the parent.
    peak = run.folder / "peak"
    seconds, memory = [], []
    for _ in range(run.rounds):
        started = time.perf_counter()
        printed = output(program("time"), "--format=%M", f"--output={peak}", run.dist / "porthole", *arguments)
        seconds.append(time.perf_counter() - started)
        memory.append(int(peak.read_text()) * 1024)
    return printed, Cost(median(seconds), median(memory))


def row(spec: Path, tools: int, each: list[Cost]) -> list[str]:
    importing, packing, _ = each
    is_met = (
        importing.seconds + packing.seconds <= SECONDS_GOAL and max(importing.memory, packing.memory) <= MEMORY_GOAL
    )
    cells = (f"{cost.seconds * 1e3:,.0f} / {cost.memory / 1e6:.0f}" for cost in each)
    return [spec.name, report.size(spec.stat().st_size), f"{tools:,}", *cells, "yes" if is_met else "**no**"]
