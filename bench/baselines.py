"""What Porthole is timed against. They are kept beside the repository, and may be absent."""

import json
from pathlib import Path

from bench import report
from bench.run import LOAD_CORE, ROOT, SERVER_CORE, SHARED, Run, output
from bench.server import Server, free_port

FOLDER = SHARED / "baselines"


def upstream(run: Run) -> Server:
    port = free_port()
    return Server([FOLDER / "upstream", str(port)], port, LOAD_CORE, run.folder, {"TMPDIR": str(run.folder)})


def worker(run: Run, kind: str, api: Server) -> Server:
    """The script bundles before it becomes workerd. Starting workerd again keeps that out of the start time."""
    report.progress(f"bundling the {kind} Worker")
    port = free_port()
    with Server([FOLDER / "serve", kind, str(port), str(api.port)], port, SERVER_CORE, run.folder) as first:
        process = Path(f"/proc/{first.process.pid}")
        workerd, folder = (process / "exe").resolve(), (process / "cwd").resolve()
        *arguments, config = (process / "cmdline").read_text().split("\0")[1:-1]
    return Server([workerd, *arguments, folder / config], port, SERVER_CORE, run.folder)


def workerd_version() -> str:
    return str(json.loads((FOLDER / "package.json").read_text())["dependencies"]["workerd"])


def bare_component() -> Path:
    """Builds a copy, since cargo writes beside the manifest."""
    report.progress("building the bare component")
    copy = ROOT / ".tools/bench/bare"
    for name in "Cargo.toml", "src/lib.rs":
        source, target = (FOLDER / "bare" / name).read_bytes(), copy / name
        if not target.exists() or target.read_bytes() != source:
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(source)
    output(ROOT / "scripts/cargo-wasm", "build", "--release", "--manifest-path", copy / "Cargo.toml")
    return ROOT / "target/wasm/wasm32-wasip2/release/bare.wasm"
