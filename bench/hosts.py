"""Starts a component on wasmtime."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from bench.run import SERVER_CORE, Run, program
from bench.server import Server, free_port
from bench.workload import TOKEN

REUSE = ("--max-instance-reuse-count", "1000")
# The Workers return every row, so the gateway must too.
WHOLE_RESULTS = {"MAX_RESULT_CHARS": "4000000"}


def settings(api: Server) -> dict[str, str]:
    return {
        "EDGE_TOKENS": json.dumps({TOKEN: "bench"}),
        "SWAPPS_API_BASE_URL": f"{api.origin}/api",
        "SWAPPS_API_TOKEN": "service-token",
    }


def wasmtime(run: Run, env: Mapping[str, str], flags: Sequence[str] = (), component: Path | None = None) -> Server:
    port = free_port()
    command = [program("wasmtime"), "serve", "-Scli", f"--addr=127.0.0.1:{port}", *flags]
    command += [*(f"--env={name}" for name in env), str(component or run.dist / "porthole.wasm")]
    return Server(command, port, SERVER_CORE, run.folder, env)
