"""Looks inside the nodes: for a match with two owners, and for what an idle node has left over."""

import asyncio
from collections.abc import Sequence

from sim.machines import Machine
from sim.report import RunReport


def check_owners(machines: Sequence[Machine], report: RunReport) -> None:
    """No two nodes may both run a match and believe that their lease is valid."""
    owners: dict[str, str] = {}
    for machine in machines:
        if machine.node is not None and machine.node.parts.matches.is_ready():
            for match, running in machine.node.parts.matches.index.running.items():
                # A match that is falling asleep has stopped, though the store's answer is not in.
                if running.actor.asleep:
                    continue
                if (first := owners.setdefault(match, machine.name)) != machine.name:
                    report.fail("two owners", f"{first} and {machine.name} both run {match}")


def count_directors(machines: Sequence[Machine]) -> int:
    """How many nodes are running tournaments, and take themselves for the director."""
    directors = {it.name: it.node.parts.director for it in machines if it.node is not None}
    return sum(it.node == name and bool(it.runners) for name, it in directors.items())


def holdings(machine: Machine) -> dict[str, int]:
    """How many a node has of each thing that a match or a client can leave behind."""
    assert machine.node is not None
    parts = machine.node.parts
    figures, index = parts.reporter.report(), parts.matches.index
    return {
        "actors": figures.actors,
        "timers": figures.timers,
        "subscriptions": figures.subscriptions,
        "connections": figures.connections,
        "matches": figures.matches,
        "running matches": len(index.running),
        "sleepers": index.asleep,
        "invitations": len(index.invited),
        "names": len(parts.sessions.logins) + len(list(index.seats.holders())),
        "tournaments": len(parts.director.runners),
        "jobs": len(parts.reporter.runtime.work),
        "tasks": len(asyncio.all_tasks(machine.process)),
    }
