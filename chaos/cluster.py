"""Starts the nodes of a chaos run, and injects faults into them. Every call here blocks."""

import contextlib
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Self

from chaos.plan import NODES, PlannedFault
from chaos.proxy import DatabaseProxy
from tests.support.nodes import Cluster, NodeProcess
from tests.support.postgres import Postgres
from tests.support.relay import Relay

MAX_START_ATTEMPTS = 30


class ClusterError(Exception):
    """A node did not start, stop or drain as it should."""


class ChaosCluster:
    """Three real node processes on loopback, and their database if they need one.

    `store` is `sqlite` or `postgresql`. Logs and SQLite files go into `folder`.
    """

    def __init__(self, store: str, folder: Path, environment: Mapping[str, str] = {}) -> None:
        self.store, self.folder = store, folder
        self.nodes: dict[str, NodeProcess] = {}
        self._cluster = Cluster(folder)
        self._cluster.environment.update(environment)
        self._proxies: dict[str, DatabaseProxy] = {}

    def __enter__(self) -> Self:
        with contextlib.ExitStack() as exits:
            self._relay = exits.enter_context(Relay())
            if self.store == "postgresql":
                self._postgres = exits.enter_context(Postgres())
                self._url = self._postgres.create_database()
                for name in NODES:
                    self._proxies[name] = exits.enter_context(DatabaseProxy(self._url))
            exits.callback(self._cluster.close)
            self._start_nodes()
            self._exits = exits.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._exits.close()

    def sql(self, script: str) -> str:
        return str(self._postgres.sql(script, self._url))

    def inject(self, fault: PlannedFault) -> None:
        """Wait for the fault's delay, apply the fault for its duration, and undo it."""
        action = {
            "kill": self._killed,
            "pause": self._paused,
            "drain": self._drained,
            "partition": self._partitioned,
            "database restart": self._without_database,
            "cut off": self._cut_off,
        }[fault.kind]
        time.sleep(fault.delay)
        with contextlib.contextmanager(action)(self.nodes[fault.node], fault.how):
            time.sleep(fault.seconds)

    def await_mesh(self) -> None:
        try:
            self._cluster.await_mesh(self.nodes.values())
        except (AssertionError, OSError) as error:
            raise ClusterError(f"The nodes did not find each other again: {error}") from None

    def problems(self) -> list[str]:
        """A sentence for each node that has stopped by itself or logged a traceback."""
        nodes = self.nodes.values()
        stopped = [f"Node {node.name} has stopped by itself." for node in nodes if not node.running]
        bugs = [f"{node.log_path} holds a traceback." for node in nodes if "Traceback" in node.log]
        return stopped + bugs

    def _start_nodes(self) -> None:
        for name in NODES:
            store = self._proxies[name].url if self._proxies else self.store
            self.nodes[name] = self._relay.add(self._cluster, name, store=store)
        for node in self.nodes.values():
            node.flags += ["--peers", ",".join(other.address for other in self.nodes.values())]
            node.launch()
        for node in self.nodes.values():
            node.await_start()
        self.await_mesh()

    def _restart(self, node: NodeProcess) -> None:
        """Start a node again. Like a service manager, retry if it exits for lack of a database."""
        for _ in range(MAX_START_ATTEMPTS):
            with contextlib.suppress(AssertionError):
                node.start()
                return
            node.kill()
            if "database" not in node.log.splitlines()[-1]:
                break
        raise ClusterError(f"Node {node.name} did not start: {node.log.splitlines()[-1]}")

    # The faults. Each applies its fault before the `yield`, and undoes it afterwards.

    def _killed(self, node: NodeProcess, _: str) -> Iterator[None]:
        node.kill()
        yield
        self._restart(node)

    def _paused(self, node: NodeProcess, _: str) -> Iterator[None]:
        node.pause()
        yield
        node.unpause()

    def _drained(self, node: NodeProcess, how: str) -> Iterator[None]:
        if how == "command" and (done := self._cluster.run("drain", node.address)).returncode:
            raise ClusterError(f"Node {node.name} did not drain: {done.stderr.strip()}")
        if status := node.stop():
            raise ClusterError(f"Node {node.name} stopped with status {status}.")
        yield
        self._restart(node)

    def _partitioned(self, node: NodeProcess, how: str) -> Iterator[None]:
        others = [name for name in NODES if name != node.name]
        unreachable = others[:1] if how == "one link" else others
        self._relay.partition(node.name, unreachable, reset=how == "reset")
        yield
        self._relay.heal()

    def _without_database(self, _: NodeProcess, how: str) -> Iterator[None]:
        self._postgres.stop(crash=how == "crash")
        yield
        self._postgres.start()

    def _cut_off(self, node: NodeProcess, _: str) -> Iterator[None]:
        self._proxies[node.name].pull()
        yield
        self._proxies[node.name].plug()
