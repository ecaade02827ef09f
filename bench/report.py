"""Markdown on standard output, and progress on standard error."""

import os
import platform
import re
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from bench.run import Run, output, program


def progress(message: str) -> None:
    print(f"bench: {message}", file=sys.stderr, flush=True)


def text(paragraph: str) -> None:
    print(paragraph, end="\n\n", flush=True)


def table(head: Sequence[str], rows: Iterable[Sequence[str]], labels: int = 1) -> None:
    """The first `labels` columns are words, and the others figures."""
    rule = ["---"] * labels + ["---:"] * (len(head) - labels)
    text("\n".join(f"| {' | '.join(cells)} |" for cells in [head, rule, *rows]))


def number(value: float) -> str:
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


def size(count: float) -> str:
    unit, name = (1e6, "MB") if count >= 1e6 else (1e3, "KB")
    return f"{count / unit:.3g} {name}"


def verdict(is_met: bool, goal: str) -> str:
    return f"goal {goal}" if is_met else f"**misses** {goal}"


def growth(factor: float, of_input: float) -> str:
    return f"{factor:.2f}x" if factor <= of_input else f"**{factor:.2f}x**"


def machine(run: Run) -> None:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    # wrk prints its version only as part of a usage error.
    wrk = subprocess.run([program("wrk"), "--version"], capture_output=True, text=True).stdout.split()[:2]
    versions = [
        output(run.dist / "porthole", "--version"),
        output(program("wasmtime"), "--version"),
        " ".join(wrk),
        output(program("nginx"), "-v").removeprefix("nginx version: "),
    ]
    text(
        f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, {memory / 2**30:.0f} GiB, "
        f"Linux {platform.release()}; load average {os.getloadavg()[0]:.1f} at the start. {', '.join(versions)}."
    )
