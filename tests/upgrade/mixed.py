"""Clusters in which some nodes are old, which means the first release, and some are new."""

import contextlib

from tests.support.nodes import Cluster
from tests.upgrade.release import ROOT

STORES = ("sqlite", "postgresql")
CHECKOUT = {"PYTHONPATH": str(ROOT)}
"""Makes new nodes run this checkout even if another one is installed. Old nodes ignore it."""
TROUBLE = ("Traceback", "unreadable", "was dropped", "is set aside", "could not be loaded")
"""What no node's log may say."""


class MixedCluster(Cluster):
    """`add` makes a new node, and `add_old` an old one."""

    def __init__(self, release, folder):
        super().__init__(folder)
        self._release = release
        self.environment.update(CHECKOUT)

    def add_old(self, name, *flags, store="memory"):
        node = self.add(name, *flags, store=store)
        node.program = self._release.tictac
        return node


def check_logs(nodes):
    """Print the logs, for pytest to show after a failure, and fail if one tells of a fault."""
    lines = [line for node in nodes if node.process for line in node.log.splitlines()]
    print(*lines, sep="\n")
    assert [line for line in lines if any(sign in line for sign in TROUBLE)] == []


@contextlib.contextmanager
def mixed_cluster(release, folder):
    """A cluster whose logs are checked once it is closed."""
    cluster = MixedCluster(release, folder)
    try:
        yield cluster
    finally:
        cluster.close()
        check_logs(cluster.nodes)
