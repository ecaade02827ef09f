"""What a user does with a package: runs commands, pushes to a registry, and reads through the result."""

import json
import os
import re
import subprocess

from harness.official import CLIENTS, typescript
from harness.process import PATH, ROOT, Server, environment, free_port, program

# Long enough for a build on a busy machine.
COMMAND_SECONDS = 1200


def run(*command, cwd, status=0, **env):
    """Runs a command that must end with `status`, and returns all that it printed."""
    done = subprocess.run(
        [str(part) for part in command],
        cwd=cwd,
        env=environment(**env),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=COMMAND_SECONDS,
    )
    assert done.returncode == status, done.stdout
    return done.stdout


def build(*command, cwd=ROOT, **env):
    """Like `run`, in the developer's environment, which says where the toolchain and the registries are."""
    return run(*command, cwd=cwd, **{**os.environ, "PATH": PATH, **env})


def make(*arguments):
    """Runs a target on what is in dist/, without building it again."""
    return build("make", "--old-file=build", "--old-file=gateway", *arguments)


def jco(*arguments):
    return run(program("node"), CLIENTS / "node_modules/.bin/jco", *arguments, cwd=ROOT)


def interfaces(component):
    """A component's imports and exports, as a set of ("import" or "export", name)."""
    world = re.search(r"^world root \{(.*?)^\}", jco("wit", component), re.DOTALL | re.MULTILINE)[1]
    return set(re.findall(r"^  (import|export) (\S+?)[;:]?(?: |$)", world, re.MULTILINE))


def assert_reads_the_demo(server, token, demo, tool="get_contract", key="id"):
    """The official client reads a contract through `server`."""
    result = typescript(f"{server.origin}/mcp", token, tool, {key: 7})["result"]
    assert not result.get("isError"), result
    assert json.loads(result["content"][0]["text"]) == demo.request("contracts/7/").json


class Registry(Server):
    """An OCI registry on loopback."""

    def __init__(self, folder):
        port = free_port()
        self.address = f"127.0.0.1:{port}"
        storage = {"filesystem": {"rootdirectory": str(folder)}}
        config = folder / "config.yml"
        config.write_text(json.dumps({"version": 0.1, "storage": storage, "http": {"addr": self.address}}))
        super().__init__([program("docker-registry"), "serve", config], port)


class Project:
    """A folder that `porthole init` wrote, with the demo's URL and credential put in its .env."""

    def __init__(self, porthole, folder, demo, *options):
        self.folder = folder / "project"
        self.printed = run(porthole, "init", "project", *options, cwd=folder)
        self.token = re.search(r"^porthole_\w+$", self.printed, re.MULTILINE)[0]
        settings = (self.folder / ".env").read_text()
        filled = {"API_TOKEN": demo.token}
        if "--from" not in options:  # A catalog that was imported from a URL knows its host.
            filled |= {"API_BASE_URL": demo.url, "SPIN_VARIABLE_API_ORIGIN": demo.origin}
        for name, value in filled.items():
            settings = re.sub(f"^#{name}=.*", f"{name}='{value}'", settings, flags=re.MULTILINE)
        (self.folder / ".env").write_text(settings)

    def on_wasmtime(self):
        """Runs the printed line, on a free port."""
        port = free_port()
        line = re.search(r"^.*wasmtime serve.*$", self.printed, re.MULTILINE)[0]
        return Server(["sh", "-c", line.replace(":3000", f":{port}")], port, cwd=self.folder)
