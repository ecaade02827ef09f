"""Times the built gateway and command on loopback. Tables go to standard output, progress to standard error."""

import argparse
import os
import shutil
import signal
import sys
import tempfile
import time
from pathlib import Path

from bench import cli, flags, headline, report, soak, spin, wide
from bench.run import LOAD_CORE, ROOT, SERVER_CORE, Failure, Run

PARTS = {
    "headline": headline.measure,
    "wide": wide.measure,
    "cli": cli.measure,
    "flags": flags.measure,
    "spin": spin.measure,
    "soak": soak.measure,
}


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)} (default: all but soak)")
    parser.add_argument("--seconds", type=float, default=2, help="length of a headline run; others take a third (2)")
    parser.add_argument("--rounds", type=int, default=3, help="runs of which the median is shown (3)")
    parser.add_argument("--soak-seconds", type=float, default=60, help="length of each soak (60)")
    parser.add_argument("--only", default="", metavar="TEXT", help="only workloads, features or files so named")
    given = parser.parse_args()
    if unknown := [part for part in given.parts if part not in PARTS]:
        parser.error(f"unknown part {unknown[0]!r}; choose from {', '.join(PARTS)}")
    if not (0 < given.seconds <= 600 and 0 < given.soak_seconds <= 3600 and given.rounds > 0):
        parser.error("--seconds must be in (0, 600], --soak-seconds in (0, 3600], and --rounds at least 1")
    return given


def main() -> int:
    given = arguments()
    if sys.platform != "linux" or not {SERVER_CORE, LOAD_CORE} <= os.sched_getaffinity(0):
        sys.exit(f"bench: this needs Linux, and cores {SERVER_CORE} and {LOAD_CORE}")
    if not (ROOT / "dist/porthole.wasm").exists():
        sys.exit("bench: dist/porthole.wasm is missing; `make build` makes it")
    os.sched_setaffinity(0, {LOAD_CORE})
    # Leaving by an exception stops every server that was started.
    for ending in signal.SIGTERM, signal.SIGHUP:
        signal.signal(ending, lambda number, _: sys.exit(128 + number))

    failed = False
    with tempfile.TemporaryDirectory(prefix="porthole-bench-") as folder:
        run = Run(Path(folder), given.seconds, given.rounds, given.soak_seconds, given.only)
        shutil.copytree(ROOT / "dist", run.dist, ignore=shutil.ignore_patterns("*.tar.gz*"))
        report.machine(run)
        for part in given.parts or [part for part in PARTS if part != "soak"]:
            started = time.monotonic()
            try:
                PARTS[part](run)
            except Failure as failure:
                failed = True
                report.text(f"**{part} failed:** {failure}")
            report.progress(f"{part} took {time.monotonic() - started:.0f} s")
    return int(failed)


try:
    sys.exit(main())
except Failure as failure:
    sys.exit(f"bench: {failure}")
except KeyboardInterrupt:
    sys.exit(128 + signal.SIGINT)
