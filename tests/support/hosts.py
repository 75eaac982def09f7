"""Machines for tests: network namespaces, joined by a bridge that is in one of its own."""

import contextlib
import ctypes
import os
import shutil
import subprocess
import sys

import pytest

from tests.support.nodes import TICTAC, environment
from tests.support.players import Player, eventually

CLONE_NEWNET = 0x40000000
MISSING = "needs root on Linux, with iproute2 and util-linux, to make network namespaces"


def require_namespaces():
    """Skip the test where none can be made, but fail it in CI."""
    able = sys.platform == "linux" and all(
        map(shutil.which, ["ip", "unshare", "nsenter", "hostname"])
    )
    if not able or subprocess.run(["unshare", "-nmu", "true"], capture_output=True).returncode:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(MISSING)


class Running:
    """A `tictac` command in the background."""

    def __init__(self, command, log_path, variables):
        self._log_path = log_path
        with log_path.open("wb") as log:
            self.process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=log, stderr=log, env=variables
            )

    @property
    def log(self):
        return self._log_path.read_text()

    def await_words(self, words):
        eventually(lambda: words in self.log or self.process.poll() is not None, 60)
        assert words in self.log, self.log
        return self

    def started(self):
        return self.await_words(" can connect")

    def close(self):
        self.process.kill()
        self.process.wait()
        self.process.stdin.close()
        print(self.log)


class Host:
    """Has its own ports, /etc/hosts and home. It lasts while the process that holds it does."""

    def __init__(self, network, label):
        self._stack, self._folder = network.stack, network.folder / label
        self._folder.mkdir()
        self.environment = environment(self._folder, TICTAC_COOKIE=network.cookie)
        self.knows()
        (order := self._folder / "nsswitch.conf").write_text("hosts: files\n")
        setup = (
            'mount --bind "$0" /etc/hosts && mount --bind "$1" /etc/nsswitch.conf'
            " && hostname twin && ip link set lo up && echo ready && exec cat"
        )
        command = ["unshare", "--net", "--mount", "--uts", "sh", "-c", setup]
        holder = subprocess.Popen(
            [*command, self._folder / "hosts", order], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self._stack.enter_context(holder)
        assert holder.stdout.readline() == b"ready\n"
        self.pid = holder.pid
        self._enter = ["nsenter", "--target", str(self.pid), "--net", "--mount", "--uts", "--wd=."]

    def knows(self, **addresses):
        """Write /etc/hosts. As on Debian, the machine's own name is on loopback."""
        known = {"localhost": "127.0.0.1", "twin": "127.0.1.1", **addresses}
        lines = [f"{address} {name}\n" for name, address in known.items()]
        (self._folder / "hosts").write_text("".join(lines))

    def ip(self, words):
        subprocess.run([*self._enter, "ip", *words.split()], check=True)

    def run(self, *arguments, **variables):
        command = [*self._enter, *TICTAC, *map(str, arguments)]
        variables = {**self.environment, **variables}
        return subprocess.run(command, capture_output=True, text=True, env=variables, timeout=60)

    def launch(self, *arguments, **variables):
        log_path = self._folder / f"{len(list(self._folder.iterdir()))}.log"
        command = [*self._enter, *TICTAC, *map(str, arguments)]
        running = Running(command, log_path, {**self.environment, **variables})
        return self._stack.enter_context(contextlib.closing(running))

    def node(self, *flags, **variables):
        return self.launch("node", "--store=memory", "--until-input-ends", *flags, **variables)

    @contextlib.contextmanager
    def inside(self):
        """Sockets that this thread opens meanwhile are this host's."""
        with open("/proc/thread-self/ns/net") as home, open(f"/proc/{self.pid}/ns/net") as there:
            _set_namespace(there)
            try:
                yield
            finally:
                _set_namespace(home)

    def connect(self, host="127.0.0.1", port=8000):
        with self.inside():
            return self._stack.enter_context(contextlib.closing(Player(port, host)))

    def states(self, host="127.0.0.1", port=8000):
        """Each member's state, as the node there sees it."""
        with contextlib.closing(self.connect(host, port)) as asker:
            asker.ok("MOD", "json")
            asker.log_in(f"sta{os.urandom(6).hex()}")
            return {report["name"]: report["state"] for report in asker.ok("STA")["nodes"]}


class Network:
    """The Nth host is 10.9.0.N and fd09::N on its eth0. Nothing leads out."""

    def __init__(self, folder, stack):
        self.folder, self.stack, self.cookie = folder, stack, os.urandom(16).hex()
        self._count = 0
        self._switch = Host(self, "switch")
        self._switch.ip("link add name bridge0 up type bridge mcast_snooping 0")

    def host(self):
        number = self._count = self._count + 1
        host = Host(self, f"host{number}")
        host.port, host.address = f"port{number}", f"10.9.0.{number}"
        self._switch.ip(f"link add {host.port} type veth peer name eth0 netns {host.pid}")
        self.plug(host)
        host.ip(f"address add {host.address}/24 dev eth0")
        host.ip(f"address add fd09::{number}/64 dev eth0 nodad")
        host.ip("link set eth0 up")
        return host

    def plug(self, host):
        self._switch.ip(f"link set {host.port} master bridge0 up")

    def unplug(self, host):
        """Its packets are lost, and it is not told."""
        self._switch.ip(f"link set {host.port} nomaster")


def _set_namespace(file):
    if ctypes.CDLL(None, use_errno=True).setns(file.fileno(), CLONE_NEWNET):
        raise OSError(ctypes.get_errno(), "setns failed")
