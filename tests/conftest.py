import contextlib

import pytest

from harness import HOSTS, Demo, Gateway, Upstream


@pytest.fixture(scope="session", params=HOSTS)
def host(request):
    """Runs a test once on each host."""
    return request.param


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    with Demo(tmp_path_factory.mktemp("demo")) as server:
        yield server


@pytest.fixture(scope="session")
def shared_upstream():
    with Upstream() as server:
        yield server


@pytest.fixture
def upstream(shared_upstream):
    """The scripted API, with nothing recorded yet. It answers {"ok": true} until told otherwise."""
    shared_upstream.reset()
    yield shared_upstream
    shared_upstream.reset()


@pytest.fixture
def elsewhere():
    """A second origin."""
    with Upstream() as server:
        yield server


@pytest.fixture(scope="session")
def gateway(host, shared_upstream):
    """The default build with default settings, in front of `upstream`, on each host."""
    with Gateway(shared_upstream, host=host) as server:
        yield server


@pytest.fixture(scope="session")
def demo_gateway(host, demo):
    """The default build with default settings, in front of the demo, on each host."""
    with Gateway(demo, host=host) as server:
        yield server


@pytest.fixture
def serve(upstream):
    """Starts gateways for one test: in front of `upstream` and on wasmtime, unless it says otherwise."""
    with contextlib.ExitStack() as started:
        yield lambda api=upstream, **how: started.enter_context(Gateway(api, **how))
