"""The official MCP conformance suite, on each scenario that applies to a server with only text tools.

The other scenarios need prompts, resources, completion, logging, tasks, sampling, elicitation, progress,
sessions, event streams, media content, `x-mcp-header` or `$defs` in a schema. Porthole offers none of those.
"""

import re
import subprocess

import pytest

from harness import MODERN, ROOT, Gateway, Response, Upstream, official, pack, program
from harness.process import environment

FILES = ROOT / "tests/conformance"
BOTH = ["tools-list", "tools-call-simple-text", "tools-call-error", "dns-rebinding-protection"]
SCENARIOS = {
    "2025-11-25": ["server-initialize", "ping", *BOTH],
    MODERN: ["server-stateless", "http-header-validation", "server-sse-multiple-streams", "caching", *BOTH],
}


@pytest.fixture(scope="module")
def fixture_gateway(tmp_path_factory):
    """It is open to all, because the suite cannot send a token."""
    component = pack(FILES / "catalog.toml", tmp_path_factory.mktemp("conformance"))
    with Upstream() as api, Gateway(api, component=component, MCP_TOKEN=None, ALLOW_ANONYMOUS="true") as gateway:
        api.script(lambda request: Response("A line.", 500 if "error" in request.path else 200, type="text/plain"))
        yield gateway


@pytest.mark.parametrize(("version", "scenario"), [(v, name) for v, names in SCENARIOS.items() for name in names])
def test_scenario(fixture_gateway, tmp_path, version, scenario):
    command = [program("node"), official.CLIENTS / "node_modules/.bin/conformance", "server"]
    command += ["--url", fixture_gateway.url, "--spec-version", version, "--scenario", scenario]
    command += ["--expected-failures", FILES / "expected-failures.yaml"]
    done = subprocess.run(command, env=environment(), cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.search(r"Passed: [1-9]", done.stdout), done.stdout
