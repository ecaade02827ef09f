"""A plain MCP client that sends exactly what a test says, well-formed or not."""

import contextlib
import http.client
import json
from dataclasses import dataclass, field
from urllib.parse import urlsplit

TOKEN = "edge-token-of-the-tests"
MODERN = "2026-07-28"
META = "io.modelcontextprotocol/"
REPLY_SECONDS = 60


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage = field(repr=False)
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    @property
    def json(self):
        return json.loads(self.text)

    @property
    def result(self):
        assert self.status == 200, self
        assert "result" in self.json, self
        return self.json["result"]

    @property
    def failure(self):
        """The HTTP status and the JSON-RPC error code."""
        assert "error" in self.json, self
        return self.status, self.json["error"]["code"]


@dataclass
class Result:
    """What a tool call gave."""

    blocks: list[str]
    is_error: bool

    @property
    def text(self):
        assert not self.is_error, self.blocks
        return self.blocks[0]

    @property
    def data(self):
        return json.loads(self.text)

    @property
    def rows(self):
        data = self.data
        return data if isinstance(data, list) else data["results"]

    @property
    def error(self):
        assert self.is_error, self.blocks
        return self.blocks[0]

    @property
    def note(self):
        """The second block, or an empty object."""
        return json.loads(self.blocks[1]) if len(self.blocks) > 1 else {}

    @property
    def size(self):
        return sum(map(len, self.blocks))


def fetch(method, url, body=None, headers=None):
    """One request. It follows no redirect, and leaves out a header whose value is None."""
    parts = urlsplit(url)
    connection = http.client.HTTPConnection(parts.netloc, timeout=REPLY_SECONDS)
    try:
        sent = {name: value for name, value in (headers or {}).items() if value is not None}
        # A server may refuse a body before it has all arrived; its reply is still there to read.
        with contextlib.suppress(BrokenPipeError, ConnectionResetError):
            connection.request(method, url.removeprefix(f"http://{parts.netloc}"), body, sent)
        response = connection.getresponse()
        return Reply(response.status, response.headers, response.read())
    finally:
        connection.close()


def message(method, params=None, id=1):
    return {"jsonrpc": "2.0", "id": id, "method": method} | ({} if params is None else {"params": params})


class Client:
    def __init__(self, url, token=TOKEN):
        self.url = url
        self.token = token

    def using(self, token):
        """A client of the same endpoint with another token, or with none."""
        return Client(self.url, token)

    def request(self, method, body=None, headers=None):
        usual = {
            "Authorization": self.token and f"Bearer {self.token}",
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
        }
        return fetch(method, self.url, body, usual | (headers or {}))

    def post(self, body, headers=None):
        return self.request("POST", body if isinstance(body, bytes) else json.dumps(body).encode(), headers)

    def rpc(self, method, params=None, headers=None):
        """A request of the handshake era."""
        return self.post(message(method, params), headers)

    def modern(self, method, params=None, headers=None):
        """A request of the stateless era, with the `_meta` and the headers that it needs."""
        params = {"_meta": {f"{META}protocolVersion": MODERN, f"{META}clientCapabilities": {}}} | (params or {})
        needed = {"MCP-Protocol-Version": MODERN, "Mcp-Method": method, "Mcp-Name": params.get("name")}
        return self.rpc(method, params, needed | (headers or {}))

    def tools(self):
        return self.rpc("tools/list").result["tools"]

    def tool_names(self):
        return [tool["name"] for tool in self.tools()]

    def call(self, tool, /, **arguments):
        result = self.rpc("tools/call", {"name": tool, "arguments": arguments}).result
        return Result([block["text"] for block in result["content"]], result.get("isError", False))

    def walk(self, tool, /, **arguments):
        """Every result of a call, following `next_cursor` to the end."""
        results = [self.call(tool, **arguments)]
        while cursor := results[-1].note.get("next_cursor"):
            assert len(results) < 2000, "the cursor does not end"
            results.append(self.call(tool, **arguments, cursor=cursor))
        return results
