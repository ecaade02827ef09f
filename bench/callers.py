"""The soak's clients. Each holds one connection, and checks that every reply is its own."""

import itertools
import json
import re
import threading
from contextlib import closing
from http.client import HTTPConnection
from typing import Any

from bench import echo
from bench.run import Failure
from bench.server import Server
from bench.workload import Workload, block, call

USERS = 8
# Far beyond the gateway's deadline, so only a request that hangs takes this long.
HANG_SECONDS = 20


def edge_tokens() -> str:
    entries = {f"edge-{n}": {"user": f"user{n}", "upstream_token": f"credential-{n}"} for n in range(USERS)}
    return json.dumps(entries)


class Caller(threading.Thread):
    def __init__(self, index: int, callers: int, server: Server, ending: threading.Event) -> None:
        super().__init__()
        self.port, self.ending = server.port, ending
        self.user = index % USERS
        # No two requests of a soak have the same number.
        self.numbers = itertools.count(index, callers)
        self.asked: list[int] = []
        self.results = self.tool_errors = 0
        self.failure: str | None = None

    def run(self) -> None:
        try:
            with closing(HTTPConnection("127.0.0.1", self.port, timeout=HANG_SECONDS)) as connection:
                connection.connect()
                # A connection that the host closes must not be replaced in silence.
                connection.auto_open = 0
                while not self.ending.is_set():
                    self.ask(connection, next(self.numbers))
        except Exception as error:
            self.failure = f"user{self.user}: {error!r}"
            self.ending.set()

    def ask(self, connection: HTTPConnection, number: int) -> None:
        self.asked.append(number)
        request_id = f"user{self.user}-{number}"
        workload = Workload(
            call("get_contract", pk=number) | {"id": request_id},
            lambda reply: reply["id"] == request_id and self.is_own(reply, number),
            token=f"edge-{self.user}",
        )
        if workload.verified(workload.exchange(connection))["result"].get("isError"):
            self.tool_errors += 1
        else:
            self.results += 1

    def is_own(self, reply: Any, number: int) -> bool:
        if not reply["result"].get("isError"):
            return bool(block(reply) == echo.reply(echo.digest(f"Token credential-{self.user}"), number))
        text = reply["result"]["content"][0]["text"]
        if "credential-" in text:
            raise Failure(f"an error shows a credential: {text}")
        return text.startswith("Error: ") and set(re.findall(r"contracts/(\d+)/", text)) <= {str(number)}
