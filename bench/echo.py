"""The soak's upstream, run as `python -m bench.echo PORT`. Each reply says whose request it answers."""

import asyncio
import contextlib
import hashlib
import re
import sys

from bench import bodies

ROWS = bodies.rows(20)
# One reply in this many stops halfway, and one more stalls there.
# It is prime, so that the faults fall on every caller.
FAULT_INTERVAL = 499


def digest(authorization: str) -> str:
    """Tells credentials apart without showing one, which the gateway would mask."""
    return hashlib.sha256(authorization.encode()).hexdigest()[:16]


def reply(caller: str, number: int) -> dict[str, object]:
    """Lengths vary, so that what is left of a longer reply in a reused buffer would show."""
    return {"caller": caller, "id": number, "lines": ROWS[: number % len(ROWS)], "again": f"{caller}/{number}"}


async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with contextlib.closing(writer), contextlib.suppress(ConnectionError, asyncio.IncompleteReadError):
        head = (await reader.readuntil(b"\r\n\r\n")).decode()
        path, credential = re.match(r"GET /api/contracts/(\d+)/ ", head), re.search(r"(?i)authorization: (.*)\r", head)
        assert path, head
        number = int(path[1])
        body = bodies.as_json(reply(digest(credential[1] if credential else ""), number))
        writer.write(b"HTTP/1.1 200 OK\r\ncontent-type: application/json\r\nconnection: close\r\n")
        writer.write(b"content-length: %d\r\n\r\n" % len(body))
        fault = number % FAULT_INTERVAL
        writer.write(body[: len(body) // 2] if fault in (0, 1) else body)
        if fault == 1:
            await reader.read()


async def serve(port: int) -> None:
    server = await asyncio.start_server(answer, "127.0.0.1", port, backlog=1024)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(serve(int(sys.argv[1])))
