"""The standard workloads under the wasmtime flags that might be worth recommending."""

from contextlib import ExitStack

from bench import hosts, load, report, standard
from bench.run import Run

# Between instances, memory is cleared in place rather than handed back and faulted in again.
RESIDENT = ["-Opooling-memory-keep-resident=1048576", "-Opooling-table-keep-resident=65536"]
# With a scan only the pages that were written are cleared, so more can be kept. It needs Linux 6.7.
SCANNED = ["-Opooling-memory-keep-resident=8388608", RESIDENT[1], "-Opooling-pagemap-scan=auto"]

FLAG_SETS = [
    [],
    ["--no-logging-prefix"],
    ["--no-logging-prefix", *RESIDENT],
    ["--no-logging-prefix", *SCANNED],
    ["--max-instance-reuse-count", "100", "--no-logging-prefix"],
    [*hosts.REUSE, "--no-logging-prefix"],
    ["--max-instance-reuse-count", "100000", "--no-logging-prefix"],
]


def measure(run: Run) -> None:
    report.text("## wasmtime flags")
    report.text(load.method(run.short_seconds, run.rounds))
    with ExitStack() as stack:
        api = stack.enter_context(standard.api(run))
        settings = hosts.settings(api) | hosts.WHOLE_RESULTS
        # A process that had to compile keeps more memory than one that read the cache.
        hosts.wasmtime(run, settings).stop()
        servers = {
            f"`{' '.join(flags)}`" if flags else "No flags": stack.enter_context(hosts.wasmtime(run, settings, flags))
            for flags in FLAG_SETS
        }
        standard.print_rates(run, api, servers)
