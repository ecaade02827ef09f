"""The script behind `make run`. It runs in an empty folder here, away from a developer's own .env."""

import json
import re
import signal
import socket
import subprocess
import sys

import pytest

from harness import ROOT, Server, eventually, free_port
from harness.client import Client
from harness.packages import assert_reads_the_demo, run

SCRIPT = [sys.executable, ROOT / "scripts/run.py"]
USERS_CREDENTIAL = "the-users-own-credential"


class Run(Server, Client):
    def __init__(self, folder, **env):
        port = free_port()
        Server.__init__(self, SCRIPT, port, env | {"PORT": str(port)}, folder)
        assert eventually(lambda: "claude mcp add" in self.stdout), self.log
        Client.__init__(self, *re.search(r"URL +(\S+)\n +Token +(\S+)", self.stdout).groups())

    def command_lines(self):
        listed = subprocess.check_output(["ps", "-A", "-ww", "-o", "ppid=,args="], text=True)
        return [line for line in listed.splitlines() if line.split()[0] == str(self.process.pid)]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_the_demo_is_served_until_ctrl_c_and_the_token_is_kept(tmp_path, demo):
    with Run(tmp_path) as first:
        assert_reads_the_demo(first, first.token, demo, key="pk")
        demo_token = (tmp_path / ".tools/run/demo/token").read_text().strip()
        commands = first.command_lines()
        assert len(commands) == 2
        assert not any(secret in line for line in commands for secret in (first.token, demo_token))

        demo_port = int(re.search(r"demo: serving http://127.0.0.1:(\d+)", first.stdout)[1])
        first.process.send_signal(signal.SIGINT)
        assert first.process.wait(30) == 0
        assert not is_listening(first.port)
        assert not is_listening(demo_port)
    with Run(tmp_path) as second:
        assert second.token == first.token


def test_a_users_credentials_never_go_to_the_demo(tmp_path):
    entries = json.dumps({"ops-token": {"user": "ops", "upstream_token": USERS_CREDENTIAL}})
    copy = tmp_path / "copy.toml"
    copy.write_text((ROOT / "catalogs/swapps.toml").read_text())
    with Run(tmp_path, CATALOG=str(copy), SWAPPS_API_TOKEN=USERS_CREDENTIAL, EDGE_TOKENS=entries) as server:
        assert "API    the demo" in server.stdout
        assert server.call("get_client", pk=1).data["id"] == 1
        assert server.using("ops-token").rpc("ping").status == 401


def test_the_demos_credential_never_goes_to_a_users_api(tmp_path, upstream):
    with Run(tmp_path, SWAPPS_API_BASE_URL=upstream.url) as server:
        assert "SWAPPS_API_TOKEN is not set" in server.call("list_clients").error
    assert upstream.requests == []


def test_a_dotenv_file_as_windows_saves_it(tmp_path, upstream):
    lines = [f"SWAPPS_API_BASE_URL = {upstream.url}", "export SWAPPS_API_TOKEN='a$b#c'", 'EDGE_TOKENS={"t":"ops"}']
    (tmp_path / ".env").write_text("\r\n".join(lines), encoding="utf-8-sig")
    with Run(tmp_path) as server:
        assert server.using("t").call("list_clients").data == {"ok": True}
    assert upstream.only.headers["Authorization"] == "Token a$b#c"


def test_an_openapi_file(tmp_path, demo):
    (tmp_path / "open api.yaml").write_bytes(demo.request("schema/").body)
    with Run(tmp_path, SPEC="open api.yaml", API_BASE_URL=demo.origin, API_TOKEN=demo.token) as server:
        assert_reads_the_demo(server, server.token, demo, tool="contracts_retrieve")


@pytest.mark.parametrize(
    ("env", "message"),
    [
        ({"CATALOG": str(ROOT / "crates/cli/templates/catalog.toml")}, "Set API_BASE_URL"),
        ({"CATALOG": "missing.toml"}, "cannot read missing.toml"),
        ({"CATALOG": "a.toml", "SPEC": "a.yaml"}, "keep one"),
        ({"PORT": "http"}, "PORT must be"),
    ],
)
def test_it_says_what_is_wrong_and_starts_nothing(tmp_path, env, message):
    printed = run(*SCRIPT, cwd=tmp_path, status=1, **env)
    assert message in printed
    assert "Traceback" not in printed
