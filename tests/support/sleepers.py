"""Slow matches on real nodes, whose players have left."""

import sys

from tests.support.players import eventually

DAYS = "match.slow=yes clock=259200"
_SHORT_WAITS = """
import runpy
from tictac.sleep import idle, scheduler
idle.IDLE, idle.NEAR, scheduler.TICK = 0.1, 0.2, 0.1
runpy.run_module("tictac", run_name="__main__")
"""


def quick_to_sleep(node):
    """Have a node that has not started put matches to sleep almost at once."""
    node.program = [sys.executable, "-c", _SHORT_WAITS]
    return node


def leave_matches(node, *options):
    """ana and bob begin a match with each of the options, and leave once ana has taken cell 5.

    Returns the players' tokens by name, and the matches.
    """
    ana, bob = node.player("ana"), node.player("bob")
    matches = [ana.ok("NEW", it).match for it in options]
    for match in matches:
        bob.ok("ACC", match)
        ana.ok("PLA", match, 5)
    ana.close()
    bob.close()
    return {"ana": ana.token, "bob": bob.token}, matches


def await_sleepers(node, count):
    """Wait until the node runs no match, and that many sleep in its store."""

    def counts():
        report = node.reports()[node.name]
        return report["matches"], report["asleep"]

    eventually(lambda: counts() == (0, count))
