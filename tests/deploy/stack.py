"""One of the Compose stacks in deploy/, under a name, a subnet and a port of its own."""

import asyncio
import json
import os
import random
import re
import secrets
import shlex
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tictac.client import Client

HERE = Path(__file__).resolve().parent
DEPLOY = HERE.parents[1] / "deploy"
OWN_COMPOSE = HERE.parents[1] / ".venv/compose/bin/docker-compose"
OLDEST_COMPOSE = (2, 24)
PATIENCE = 90
NODES = ("a", "b", "c")

# Each stack's Compose files, and the base images that they are built on.
STACKS = {
    "sqlite": (["compose.yaml"], ["python", "haproxy"]),
    "postgres": (["compose.yaml", "compose.postgres.yaml"], ["python", "haproxy", "postgres"]),
    "ha": (
        ["compose.yaml", "compose.postgres.yaml", "compose.ha.yaml"],
        ["python", "haproxy", "postgres", "debian"],
    ),
}


def run(*command, env=None, timeout=900, stdin=""):
    done = subprocess.run(
        command, env=env, input=stdin, capture_output=True, text=True, timeout=timeout
    )
    assert done.returncode == 0, f"{command} failed:\n{done.stdout[-4000:]}{done.stderr[-4000:]}"
    return done.stdout.strip()


def output_if_it_works(*command):
    try:
        return run(*command, timeout=60)
    except (AssertionError, OSError, subprocess.TimeoutExpired):
        return None


def find_compose():
    """The command for a Compose that is new enough, or None."""
    chosen = shlex.split(os.environ.get("COMPOSE", ""))
    for command in filter(None, [chosen, ["docker", "compose"], ["docker-compose"], [OWN_COMPOSE]]):
        version = output_if_it_works(*command, "version", "--short") or ""
        # conda-forge's current builds give no number.
        if version == "dev" or tuple(map(int, re.findall(r"\d+", version)[:2])) >= OLDEST_COMPOSE:
            return command
    return None


def uses_stand_ins():
    """Whether to make the base images here, or to pull the public ones."""
    if chosen := os.environ.get("STAND_INS"):
        return chosen != "no"
    return os.geteuid() == 0 and shutil.which("debootstrap") is not None


def free_subnet():
    """The first three numbers of a /24 that neither Docker nor this machine uses."""
    used = run("docker", "network", "inspect", *run("docker", "network", "ls", "-q").split())
    used += output_if_it_works("ip", "route") or ""
    return random.choice([f"10.84.{n}" for n in range(100, 250) if f"10.84.{n}." not in used])


async def until(condition, patience=PATIENCE):
    """Wait until `await condition()` is true, and return its value."""
    deadline = time.monotonic() + patience
    while not (value := await condition()):
        assert time.monotonic() < deadline, f"{condition.__name__} never held"
        await asyncio.sleep(0.2)
    return value


class Stack:
    def __init__(self, compose, **variables):
        self.name = f"tictac-test-{secrets.token_hex(4)}"
        self.subnet = free_subnet()
        self.port = None
        self._compose = compose
        self._files = []
        self._environment = {
            key: value
            for key, value in os.environ.items()
            if not key.startswith(("TICTAC_", "COMPOSE_"))
        }
        self._environment["TICTAC_OPT_LEVEL"] = "0"
        self._environment.update(
            variables, TICTAC_SUBNET=f"{self.subnet}.0/24", TICTAC_PUBLISH="127.0.0.1:"
        )

    # The whole stack.

    def start(self, kind):
        """Build and start it, or add to it, and wait until every container is healthy."""
        self.prepare(kind)
        self.up()

    def prepare(self, kind):
        """Choose its files, and build its images."""
        files, images = STACKS[kind]
        self._files = [DEPLOY / file for file in files]
        if uses_stand_ins():
            made = run(DEPLOY / "stand-ins", *images, env={**os.environ, "PYTHON": sys.executable})
            self._environment.update(line.split("=") for line in made.splitlines())
        self._build()

    def _build(self):
        """On the host's network, from which the stand-ins' mirrors are known to be reachable."""
        services = json.loads(self.compose("config", "--format", "json"))["services"]
        built = [name for name, service in services.items() if "build" in service]
        change = json.dumps({"services": {name: {"build": {"network": "host"}} for name in built}})
        # Without BuildKit, Compose would build one image after another.
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda one: self.compose("-f", "-", "build", one, stdin=change), built))

    def up(self, *arguments):
        self.compose("up", "--detach", "--wait", "--wait-timeout", "300", *arguments)
        self.port = int(self.compose("port", "proxy", "8000").rpartition(":")[2])

    def remove(self):
        """Remove its containers, networks, volumes and images, but not the build cache."""
        if self._files:
            self.compose("down", "--volumes", "--remove-orphans", "--timeout", "0")
        names = "--format", "{{.Repository}}:{{.Tag}}"
        if images := run("docker", "images", *names, f"{self.name}-*").split():
            run("docker", "rmi", "--no-prune", *images)

    def compose(self, *arguments, stdin=""):
        files = [word for file in self._files for word in ("--file", file)]
        options = ["--project-name", self.name, "--env-file", os.devnull, *files]
        return run(*self._compose, *options, *arguments, env=self._environment, stdin=stdin)

    def script(self, name, *arguments):
        """Run a script in deploy/ on this stack, as an operator whose .env chooses it."""
        chosen = {
            "COMPOSE": " ".join(map(str, [*self._compose, "--env-file", os.devnull])),
            "COMPOSE_FILE": os.pathsep.join(map(str, self._files)),
            "COMPOSE_PROJECT_NAME": self.name,
        }
        return run(DEPLOY / name, *arguments, env={**self._environment, **chosen})

    def set(self, **variables):
        """Change variables, for the next `up`."""
        self._environment.update(variables)

    # Its containers. These leave the event loop free, so that play goes on meanwhile.

    def container(self, service):
        return f"{self.name}-{service}-1"

    async def docker(self, verb, *services):
        return await asyncio.to_thread(run, "docker", verb, *map(self.container, services))

    async def inspect(self, service):
        return json.loads(await self.docker("inspect", service))[0]

    async def execute(self, service, *command):
        return await asyncio.to_thread(run, "docker", "exec", self.container(service), *command)

    async def address(self, service):
        networks = (await self.inspect(service))["NetworkSettings"]["Networks"]
        return networks[f"{self.name}_cluster"]["IPAddress"]

    async def cut_off(self, service, network="cluster"):
        await self._network("disconnect", f"{self.name}_{network}", self.container(service))

    async def heal(self, service, address=None, network="cluster"):
        options = ["--alias", service, *(["--ip", address] if address else [])]
        await self._network("connect", *options, f"{self.name}_{network}", self.container(service))

    async def _network(self, *arguments):
        await asyncio.to_thread(run, "docker", "network", *arguments)

    # Its players, who all come through the published port.

    def dial(self):
        return asyncio.open_connection("127.0.0.1", self.port, limit=1 << 20)

    async def connect(self, node=None):
        """A new player, on whichever node the proxy chooses, or else on this one."""
        passed_over = []

        async def arrived():
            try:
                client = await Client.connect(f"p{secrets.token_hex(4)}", opener=self.dial)
            except ConnectionError:
                return None
            if node in (None, (await client.request("STA", repeatable=True)).data["node"]):
                return client
            # Holding the connection steers the proxy to the other nodes. The first node to start
            # may have all of the demo's connections.
            passed_over.append(client)
            if len(passed_over) > 48:
                await passed_over.pop(0).bye()
            return None

        try:
            return await until(arrived)
        finally:
            for client in passed_over:
                await client.bye()

    async def expect_members(self, *members):
        """Wait until the proxy leads to each of these nodes, and each sees just these as up."""
        for node in members:
            async with await self.connect(node) as client:

                async def agreed(client=client):
                    return {n.name for n in await client.nodes() if n.state == "up"} == {*members}

                await until(agreed)
