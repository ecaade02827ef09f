"""A scripted HTTP server that records what it is asked, and makes the faults that a real one will not."""

import contextlib
import json
import threading
from dataclasses import dataclass, field
from http.client import HTTPMessage
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl


@dataclass
class Request:
    method: str
    target: str
    headers: HTTPMessage = field(repr=False)

    @property
    def path(self):
        return self.target.partition("?")[0]

    @property
    def query(self):
        return self.target.partition("?")[2]

    @property
    def params(self):
        return dict(parse_qsl(self.query, keep_blank_values=True))


class Response:
    """A reply's bytes. A body that is not text or bytes is sent as JSON; a header that is None is left out."""

    def __init__(self, body=b"", status=200, headers=None, type="application/json"):
        if not isinstance(body, bytes):
            body = (body if isinstance(body, str) else json.dumps(body)).encode()
        headers = {"Content-Type": type, "Content-Length": len(body), "Connection": "close"} | (headers or {})
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items() if value is not None)
        self.head = f"HTTP/1.1 {status} Scripted\r\n{lines}\r\n".encode("latin-1")
        self.body = body

    def __iter__(self):
        return iter([self.head + self.body])


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        # `self.path` has had its leading slashes merged.
        request = Request(self.command, self.requestline.split()[1], self.headers)
        self.server.requests.append(request)
        with contextlib.suppress(ConnectionError):
            for piece in self.server.respond(request):
                self.wfile.write(piece)

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = answer


class Upstream(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.origin = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.url = f"{self.origin}/api"
        self._over = threading.Event()
        self.reset()
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def reset(self):
        self._over.set()
        self._over = threading.Event()
        self.requests = []
        self.reply({"ok": True})

    def reply(self, *response, **how):
        """Gives every request the same Response."""
        fixed = Response(*response, **how)
        self.script(lambda _: fixed)

    def script(self, respond):
        """`respond(request)` returns a Response, or yields raw bytes. The connection closes after them."""
        self.respond = respond

    def pause(self, seconds=60):
        """For a script: waits, but no longer than the test lasts. Returns whether the test goes on."""
        return not self._over.wait(seconds)

    @property
    def only(self):
        assert len(self.requests) == 1, self.requests
        return self.requests[0]

    @property
    def targets(self):
        return [request.target for request in self.requests]

    def __exit__(self, *_):
        self._over.set()
        self.shutdown()
        self.server_close()
