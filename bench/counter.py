"""The rate limit's store: Redis behind webdis."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

from bench.run import LOAD_CORE, Run, program
from bench.server import Server, free_port

# No run reaches this limit, and a request that was not counted is refused, which fails the run.
STRICT = {"RATE_LIMIT_PER_HOUR": "1000000000", "RATE_LIMIT_ON_FAILURE": "deny"}


@contextmanager
def store(run: Run) -> Iterator[dict[str, str]]:
    """Gives the settings that turn the limit on."""
    folder, redis_port = run.new_folder(), free_port()
    redis = [program("redis-server"), "--bind", "127.0.0.1", "--port", str(redis_port), "--save", ""]
    with Server(redis, redis_port, LOAD_CORE, folder):
        port = free_port()
        config = {"redis_host": "127.0.0.1", "redis_port": redis_port, "http_host": "127.0.0.1", "http_port": port}
        (folder / "webdis.json").write_text(json.dumps(config | {"threads": 1, "verbosity": 0}))
        with Server([program("webdis"), "webdis.json"], port, LOAD_CORE, folder) as webdis:
            yield STRICT | {"RATE_LIMIT_URL": webdis.origin}
