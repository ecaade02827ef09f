"""The standard workloads on Spin, with the repository's own manifest."""

import shutil

from bench import counter, hosts, load, report, standard
from bench.run import ROOT, SERVER_CORE, Run, output, program
from bench.server import Server, free_port


def measure(run: Run) -> None:
    report.text("## Spin")
    if not shutil.which("spin"):
        report.text("Skipped: spin is not on PATH.")
        return
    report.text(f"{output('spin', '--version')}. {load.method(run.short_seconds, run.rounds)}")
    with standard.api(run) as api:
        # A process that had to compile keeps more memory than one that read the cache.
        start(run, api, limited=True).stop()
        with start(run, api, limited=False) as off, start(run, api, limited=True) as on:
            standard.print_rates(run, api, {"Rate limit off": off, "Rate limit on, counted in SQLite": on})


def start(run: Run, api: Server, limited: bool) -> Server:
    report.progress("starting Spin")
    folder, port = run.new_folder(), free_port()
    shutil.copy(ROOT / "spin.toml", folder)
    shutil.copytree(run.dist, folder / "dist")
    settings = hosts.settings(api) | hosts.WHOLE_RESULTS | {"API_ORIGIN": api.origin}
    settings |= counter.STRICT if limited else {"RATE_LIMIT_URL": ""}
    env = {f"SPIN_VARIABLE_{name}": value for name, value in settings.items()} | {"TMPDIR": str(folder)}
    return Server([program("spin"), "up", "--listen", f"127.0.0.1:{port}"], port, SERVER_CORE, folder, env)
