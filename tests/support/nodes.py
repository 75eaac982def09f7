"""Real node processes on loopback."""

import os
import random
import secrets
import signal
import socket
import subprocess
import sys

from tests.support.players import Player, eventually

TICTAC = [sys.executable, "-m", "tictac"]

_given = set()


def free_port():
    """A port below the range that the kernel gives to clients, so that it stays free."""
    for _ in range(1000):
        port = random.SystemRandom().randrange(10_000, 32_000)
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
        if port not in _given:
            _given.add(port)
            return port
    raise RuntimeError("no free port")


def environment(folder, **more):
    """Keeps a process away from the user's own cookie, data and settings."""
    kept = {key: value for key, value in os.environ.items() if not key.startswith("TICTAC_")}
    homes = {f"XDG_{kind}_HOME": str(folder / kind.lower()) for kind in ("CONFIG", "DATA", "STATE")}
    return {**kept, **homes, **more}


class NodeProcess:
    """One node, which can be killed and started again on the same ports and data."""

    def __init__(self, cluster, name, flags, host="127.0.0.1"):
        self.cluster, self.name, self.flags = cluster, name, list(map(str, flags))
        self.port, self.link_port = free_port(), free_port()
        self.address = f"{name}@{host}:{self.link_port}"
        self.log_path = cluster.folder / f"{name}-{self.port}.log"
        self.process = None
        self.program = TICTAC
        """The `tictac` command that the next start runs."""

    @property
    def log(self):
        return self.log_path.read_text()

    @property
    def running(self):
        return self.process is not None and self.process.poll() is None

    def launch(self):
        self.log_path.touch()
        self._banners = self.log.count("Play:")
        where = ["--name", self.address, "--port", str(self.port)]
        command = [*self.program, "node", *where, *self.flags]
        with self.log_path.open("ab") as log:
            # The pipe ends the node if the tests themselves are killed.
            self.process = subprocess.Popen(
                [*command, "--until-input-ends"],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                env=self.cluster.environment,
            )

    def await_start(self):
        eventually(lambda: self.log.count("Play:") > self._banners or not self.running, 60)
        assert self.running, self.log

    def start(self):
        self.launch()
        self.await_start()
        return self

    def stop(self, how=signal.SIGTERM):
        """End the process, and return its exit status."""
        self.process.send_signal(how)
        status = self.process.wait(30)
        self.process.stdin.close()
        return status

    def kill(self):
        self.stop(signal.SIGKILL)

    def pause(self):
        self.process.send_signal(signal.SIGSTOP)

    def unpause(self):
        self.process.send_signal(signal.SIGCONT)

    def connect(self):
        self.cluster.players.append(Player(self.port))
        return self.cluster.players[-1]

    def player(self, name, token=None):
        return self.connect().log_in(name, token)

    def reports(self):
        """What STA says here, by node name."""
        asker = Player(self.port)
        try:
            asker.ok("MOD", "json")
            asker.log_in(f"sta{secrets.token_hex(6)}")
            return {report["name"]: report for report in asker.ok("STA")["nodes"]}
        finally:
            asker.close()

    def sees(self):
        return {name for name, report in self.reports().items() if report["state"] == "up"}


class Cluster:
    """Nodes that share a cookie and a folder. `close` ends all that it started."""

    def __init__(self, folder):
        self.folder = folder
        self.cookie = secrets.token_hex(16)
        self.environment = environment(folder, TICTAC_COOKIE=self.cookie)
        self.nodes = []
        self.players = []

    def add(self, name, *flags, store="memory", host="127.0.0.1"):
        """A node that has not been started, and has no peers unless `flags` name them."""
        self.nodes.append(NodeProcess(self, name, ["--store", store, *flags], host))
        return self.nodes[-1]

    def start(self, names, *flags, store="memory"):
        """Start nodes that list each other, as in `start("abc")`, and wait for the full mesh."""
        return self.launch([self.add(name, *flags, store=store) for name in names])

    def launch(self, nodes):
        for node in nodes:
            node.flags += ["--peers", ",".join(other.address for other in nodes)]
            node.launch()
        for node in nodes:
            node.await_start()
        self.await_mesh(nodes)
        return nodes

    def await_mesh(self, nodes):
        names = {node.name for node in nodes}
        eventually(lambda: all(names <= node.sees() for node in nodes))

    def run(self, *arguments, timeout=60, program=None):
        """Run a `tictac` command with this cluster's cookie."""
        command = [*(program or TICTAC), *map(str, arguments)]
        return subprocess.run(
            command, capture_output=True, text=True, env=self.environment, timeout=timeout
        )

    def close(self):
        for player in self.players:
            player.close()
        for node in self.nodes:
            if node.process is not None:
                node.kill()


def new_match_on(owner, player, *arguments, verb="NEW"):
    """Create matches until one lands on the node `owner`, which gets none while it seems busy."""

    def attempt():
        reply = player.ok(verb, *arguments)
        if reply["node"] == owner.name:
            return reply
        player.ok("PLA", reply.match, "resign")
        player.update("matchFinished")
        return None

    return eventually(attempt)
