"""What all parts of one run share."""

import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
SERVER_CORE = 0
# wrk, the upstream, the counter's store and this program.
LOAD_CORE = 1
COMMAND_SECONDS = 900


class Failure(Exception):
    """A wrong reply or a broken program, after which a figure would mean nothing."""


@dataclass(frozen=True)
class Run:
    folder: Path
    seconds: float
    rounds: int
    soak_seconds: float
    only: str

    @property
    def dist(self) -> Path:
        """A copy of dist/, so that a build during the run cannot change what is timed."""
        return self.folder / "dist"

    @property
    def short_seconds(self) -> float:
        """The length of a run in the parts that have many."""
        return self.seconds / 3

    def wants(self, name: str) -> bool:
        return self.only.lower() in name.lower()

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.folder))


def program(name: str) -> str:
    if found := shutil.which(name) or shutil.which(name, path=ROOT / ".tools/bin"):
        return found
    raise Failure(f"{name} is missing; `make bench` installs it")


def output(*command: str | Path) -> str:
    """What a command prints. It must succeed."""
    done = subprocess.run(command, capture_output=True, text=True, timeout=COMMAND_SECONDS)
    if done.returncode:
        raise Failure(f"`{' '.join(map(str, command))}` ended with status {done.returncode}: {done.stderr[-1000:]}")
    return (done.stdout or done.stderr).strip()
