"""Starts the built component on a real host, with real or scripted servers around it. See docs/testing.md."""

from harness.client import MODERN, TOKEN, Reply, Result, fetch
from harness.demo import Demo
from harness.hosts import HOSTS, UPSTREAM_TOKEN, Gateway, pack, porthole
from harness.process import DIST, ROOT, Server, eventually, free_port, program
from harness.upstream import Response, Upstream

__all__ = [
    "DIST",
    "HOSTS",
    "MODERN",
    "ROOT",
    "TOKEN",
    "UPSTREAM_TOKEN",
    "Demo",
    "Gateway",
    "Reply",
    "Response",
    "Result",
    "Server",
    "Upstream",
    "eventually",
    "fetch",
    "free_port",
    "pack",
    "porthole",
    "program",
]
