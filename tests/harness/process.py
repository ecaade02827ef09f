"""Programs that a test starts: each has a deadline, a captured log, and ends with the test."""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
DIST = ROOT / "dist"
PATH = f"{ROOT / '.tools/bin'}{os.pathsep}{os.environ['PATH']}"
# A first start compiles the component, perhaps on a busy machine.
START_SECONDS = 120


def program(name):
    return shutil.which(name, path=PATH) or pytest.fail(f"{name} is missing; `make test-tools` installs it")


def environment(**variables):
    """Nothing else is inherited, so a developer's own settings and proxies cannot reach a test."""
    return {"PATH": PATH, "HOME": str(Path.home()), **variables}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(condition, seconds=10):
    """Returns the first true value of `condition()`, or its last one."""
    deadline = time.monotonic() + seconds
    while not (value := condition()) and time.monotonic() < deadline:
        time.sleep(0.02)
    return value


class Server:
    """A program that listens on a loopback port. It leads a process group, so its children end with it."""

    def __init__(self, command, port, env=None, cwd=ROOT):
        self.port = port
        self.origin = f"http://127.0.0.1:{port}"
        self._logs = Path(tempfile.mkdtemp(prefix="porthole-log-"))
        with open(self._logs / "out", "wb") as out, open(self._logs / "err", "wb") as err:
            self.process = subprocess.Popen(
                [str(part) for part in command],
                env=environment(**env or {}),
                cwd=cwd,
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
                start_new_session=True,
            )
        try:
            eventually(lambda: self._listens() or self.process.poll() is not None, START_SECONDS)
            assert self._listens(), f"{command[0]} did not start:\n{self.log}"
        except BaseException:
            self.stop()
            raise

    def _listens(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    @property
    def stdout(self):
        return (self._logs / "out").read_text(errors="replace")

    @property
    def stderr(self):
        return (self._logs / "err").read_text(errors="replace")

    @property
    def log(self):
        return self.stdout + self.stderr

    def logs(self, text):
        """Whether `text` is on standard error, or arrives there soon."""
        return eventually(lambda: text in self.stderr)

    def stop(self):
        if self._logs.exists():
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
            shutil.rmtree(self._logs)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
