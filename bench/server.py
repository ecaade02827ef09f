"""A program on one core and one loopback port, and what /proc says that it costs."""

import contextlib
import os
import signal
import socket
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Self

from bench.run import Failure, program

# A first start compiles a component or installs a Worker's packages, on one core.
START_SECONDS = 300
# Variables with these names would change how a host behaves.
HOST_SETTINGS = ("SPIN_", "WASMTIME_", "RUST_LOG")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


class Server:
    """It leads a process group, so that its children are measured and stopped with it."""

    def __init__(
        self, command: Sequence[str | Path], port: int, core: int, folder: Path, env: Mapping[str, str] | None = None
    ) -> None:
        self.port = port
        self.origin = f"http://127.0.0.1:{port}"
        self.stdout, self.stderr = folder / f"{port}.out", folder / f"{port}.err"
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(HOST_SETTINGS)}
        self.started = time.monotonic()
        with self.stdout.open("wb") as out, self.stderr.open("wb") as err:
            self.process = subprocess.Popen(
                [program("taskset"), "--cpu-list", str(core), *command],
                env={**inherited, **(env or {})},
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
                process_group=0,
            )
        try:
            while not self._listens():
                if self.process.poll() is not None or time.monotonic() > self.started + START_SECONDS:
                    raise Failure(f"{command[0]} did not start: {self.stderr.read_text()[-1000:]}")
                time.sleep(0.002)
        except BaseException:
            self.stop()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> None:
        if self.process.returncode is None:
            self.send(signal.SIGKILL)
            self.process.wait()
        self.stdout.unlink(missing_ok=True)

    def send(self, number: signal.Signals) -> None:
        os.killpg(self.process.pid, number)

    def cpu_seconds(self) -> float:
        """User and system time so far, of all threads."""
        return sum(int(stat[11]) + int(stat[12]) for _, stat in self._members()) / os.sysconf("SC_CLK_TCK")

    def memory(self) -> int:
        """Resident bytes."""
        return self._status_bytes("VmRSS:")

    def peak_memory(self) -> int:
        """The most resident bytes since the start, or since `forget_peak`."""
        return self._status_bytes("VmHWM:")

    def forget_peak(self) -> None:
        for folder, _ in self._members():
            (folder / "clear_refs").write_text("5")

    def settle(self) -> None:
        """Waits a little for abandoned requests to end, so that they do not slow the next run."""
        for _ in range(100):
            before = self.cpu_seconds()
            time.sleep(0.025)
            if self.cpu_seconds() == before:
                return

    def _listens(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def _members(self) -> Iterator[tuple[Path, list[str]]]:
        """Each process of the group, with the fields of its stat file that follow its name."""
        for folder in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(FileNotFoundError, ProcessLookupError):
                if os.getpgid(int(folder.name)) == self.process.pid:
                    yield folder, (folder / "stat").read_text().rpartition(")")[2].split()

    def _status_bytes(self, label: str) -> int:
        lines = (line for folder, _ in self._members() for line in (folder / "status").read_text().splitlines())
        return sum(int(line.split()[1]) * 1024 for line in lines if line.startswith(label))
