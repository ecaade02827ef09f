"""`make run`: the gateway on loopback, in front of the demo or of the user's own API.

Credentials go to the two processes in their environment, never on a command line.
"""

import contextlib
import os
import secrets
import signal
import socket
import subprocess
import sys
import time
import tomllib
from pathlib import Path
from typing import Any

from dotenv import dotenv_values

ROOT = Path(__file__).resolve().parents[1]
PORTHOLE = ROOT / "dist/porthole"
DEFAULT_CATALOG = ROOT / "catalogs/swapps.toml"
STATE = Path(".tools/run").resolve()
LOOPBACK = "127.0.0.1"
USUAL_PORT = 3000
# A first start seeds the demo or compiles the component, perhaps on a busy machine.
START_SECONDS = 120
POLL_SECONDS = 0.05

Settings = dict[str, str]


def read_settings() -> Settings:
    """The environment over .env. An empty value counts as unset, as it does to the gateway."""
    merged = {**dotenv_values(".env", interpolate=False, encoding="utf-8-sig"), **os.environ}
    return {name: value.strip() for name, value in merged.items() if value and value.strip()}


def read_toml(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8-sig"))


def choose_catalog(settings: Settings) -> Path:
    if "SPEC" not in settings:
        return Path(settings.get("CATALOG", DEFAULT_CATALOG)).expanduser()
    if "CATALOG" in settings:
        sys.exit("run: SPEC and CATALOG are both set; keep one")
    imported = STATE / "catalog.toml"
    subprocess.run([PORTHOLE, "import", os.path.expanduser(settings["SPEC"]), "-o", imported, "--force"], check=True)
    print("Each run imports anew. To edit the tools, copy that catalog and name the copy with CATALOG=.")
    return imported


def gateway_settings(settings: Settings, prefix: str) -> Settings:
    """Those that the gateway reads. spin.toml has the list."""
    variables = read_toml(ROOT / "spin.toml")["component"]["gateway"]["variables"]
    names = {name.upper().replace("SWAPPS_API", prefix) for name in variables}
    return {name: value for name, value in settings.items() if name in names}


def kept_token() -> str:
    file = STATE / "token"
    file.touch(mode=0o600)
    if not file.read_text().strip():
        file.write_text(f"porthole_{secrets.token_hex(32)}\n")
    return file.read_text().strip()


def free_port(wanted: int = 0) -> int:
    with socket.create_server((LOOPBACK, wanted)) as probe:
        return int(probe.getsockname()[1])


def choose_port(wanted: str | None) -> int:
    try:
        return free_port(int(wanted or USUAL_PORT))
    except (OSError, OverflowError, ValueError) as error:
        if wanted:
            sys.exit(f"run: PORT must be a free port of {LOOPBACK}: {error}")
        return free_port()


class Processes(contextlib.ExitStack):
    """Servers that end together."""

    def __init__(self) -> None:
        super().__init__()
        self.running: dict[str, subprocess.Popen[bytes]] = {}

    def start(self, name: str, command: list[str], port: int, env: Settings) -> None:
        self.running[name] = process = subprocess.Popen(command, cwd=ROOT, env=os.environ | env)
        self.callback(process.wait)
        self.callback(process.terminate)
        deadline = time.monotonic() + START_SECONDS
        while time.monotonic() < deadline:
            with contextlib.suppress(ConnectionError), socket.create_connection((LOOPBACK, port)):
                return
            self.watch()
        sys.exit(f"run: {name} did not start in {START_SECONDS} s")

    def watch(self) -> None:
        time.sleep(POLL_SECONDS)
        for name, process in self.running.items():
            if process.poll() is not None:
                sys.exit(f"run: {name} stopped")


def start_demo(processes: Processes, settings: Settings, prefix: str) -> Settings:
    """Returns the settings with the demo as their API, and with no credential of the user's own API."""
    subprocess.run([ROOT / "scripts/setup", "demo"], check=True)
    port, data = free_port(), STATE / "demo"
    command = [sys.executable, "-m", "demo", "serve", "--port", str(port), "--data", str(data)]
    processes.start("the demo", command, port, {})

    withheld = [name for name, value in settings.items() if name == f"{prefix}_TOKEN" or "upstream_token" in value]
    for name in withheld:
        print(f"{name} is left out: it holds a credential that is not the demo's.")
    kept = {name: value for name, value in settings.items() if name not in withheld}
    token = (data / "token").read_text().strip()
    return kept | {f"{prefix}_BASE_URL": f"http://{LOOPBACK}:{port}/api", f"{prefix}_TOKEN": token}


def serve(processes: Processes) -> None:
    STATE.mkdir(parents=True, exist_ok=True)
    given = read_settings()
    port = choose_port(given.get("PORT"))
    catalog, component = choose_catalog(given), STATE / f"gateway-{port}.wasm"
    subprocess.run([PORTHOLE, "pack", catalog, "-o", component], check=True, stdout=subprocess.DEVNULL)
    processes.callback(component.unlink)

    upstream = read_toml(catalog).get("upstream", {})
    prefix = upstream.get("prefix", "API")
    base_url, settings = f"{prefix}_BASE_URL", gateway_settings(given, prefix)
    if base_url in settings:
        api = f"the one in {base_url}"
    # Nobody chose the default catalog's host by running it, or a copy of it.
    elif upstream.get("base_url") == read_toml(DEFAULT_CATALOG)["upstream"]["base_url"]:
        api = f"the demo (for your own, set {base_url} and {prefix}_TOKEN; see .env.example)"
        settings = start_demo(processes, settings, prefix)
    elif "base_url" in upstream:
        api = upstream["base_url"]
    else:
        sys.exit(f"run: the catalog names no host. Set {base_url} and {prefix}_TOKEN, in the environment or in .env.")

    token = "$MCP_TOKEN" if "MCP_TOKEN" in settings else settings.setdefault("MCP_TOKEN", kept_token())
    passed = [f"--env={name}" for name in settings]
    command = ["wasmtime", "serve", "-Scli", "--addr", f"{LOOPBACK}:{port}", *passed, str(component)]
    processes.start("wasmtime", command, port, settings)

    url = f"http://{LOOPBACK}:{port}{settings.get('MCP_PATH', '/mcp')}"
    print(
        f"\nPorthole is running. Ctrl-C stops it.\n\n  URL    {url}\n  Token  {token}\n  API    {api}\n\n"
        f'claude mcp add --transport http porthole {url} --header "Authorization: Bearer {token}"\n',
        flush=True,
    )
    while True:
        processes.watch()


def main() -> None:
    for ending in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
        signal.signal(ending, lambda *_: sys.exit(0))
    try:
        with Processes() as processes:
            serve(processes)
    except subprocess.CalledProcessError:
        sys.exit(1)  # The command has said why.
    except UnicodeDecodeError:
        sys.exit("run: save .env and the catalog as UTF-8")


if __name__ == "__main__":
    main()
