"""`python -m sim.planted`: puts one bug at a time into a copy of the source, and hunts it."""

import argparse
import contextlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[1]
COPIED = ("tictac", "sim", "chaos")
LONGEST_HUNT = 3600


@dataclass(frozen=True)
class PlantedBug:
    """`wrong` takes the place of `right`, wherever that stands in the file."""

    name: str
    file: str
    right: str
    wrong: str
    people: str = ""
    """The `--people` that it takes to find it, if the usual ones will not do."""


BUGS = (
    PlantedBug(
        "no fence",
        "sim/database.py",
        "raise FencedError(",
        "FencedError(",
    ),
    PlantedBug(
        "a lease is trusted for ever",
        "tictac/matches/journal.py",
        "and (not self._store.shared or self._now() < self._store.valid_until)",
        "",
    ),
    PlantedBug(
        "a reply before its commit",
        "tictac/matches/journal.py",
        "self._batch.append((match, event))\n        self._held += outgoing",
        "self._batch.append((match, event))\n        self._release(outgoing)",
    ),
    PlantedBug(
        "a look at a match before its commit",
        "tictac/matches/journal.py",
        "elif self._in_flight or self._held or self.lease_lapsed:",
        "elif self._held:",
    ),
    PlantedBug(
        "a failed commit is not tried again",
        "tictac/matches/journal.py",
        "self._report(error)\n                await asyncio.sleep(RETRY)",
        "self._report(error)\n                break",
    ),
    PlantedBug(
        "keys are forgotten on takeover",
        "tictac/engine/effects.py",
        "Played(change.seat, change.move, change.key, effect, at)",
        'Played(change.seat, change.move, "", effect, at)',
    ),
    PlantedBug(
        "a stale login is accepted",
        "tictac/matches/audience.py",
        "if caller.stamp < self.stamp:",
        "if False:",
    ),
    PlantedBug(
        "a fenced node keeps its matches",
        "tictac/node/ownership.py",
        "        self.matches.abandon_all()\n",
        "",
    ),
    PlantedBug(
        "clients are not attached again after a lost link",
        "tictac/sessions/inbound.py",
        "matches.lose_node(node)",
        "pass",
    ),
    PlantedBug(
        "an update shows seat 0's view to all",
        "tictac/matches/live.py",
        "state = renderer.changed(viewer, mode)",
        "state = renderer.changed(0, mode)",
    ),
    PlantedBug(
        "history shows sealed moves",
        "tictac/matches/history.py",
        "move if known else None",
        "move",
    ),
    PlantedBug(
        "banks pay for an outage",
        "tictac/matches/kept_clocks.py",
        "return uptime.served(kept.run, kept.at, uptime.held_at(match, kept.at) or latest)",
        "return max(0, now - kept.at)",
    ),
    PlantedBug(
        "a restart hands a move's time back",
        "tictac/matches/uptime.py",
        "await self._store.note_uptime(latest)",
        "pass",
    ),
    PlantedBug(
        "a move clock runs through a pause or an outage",
        "tictac/matches/timer.py",
        "max(start, context.runtime.alarms.awake_since, context.journal.ready_since)",
        "start",
    ),
    PlantedBug(
        "a sleeper's deadline is forgotten",
        "tictac/sleep/idle.py",
        "return Sleeper(match.id, due,",
        "return Sleeper(match.id, None,",
    ),
    PlantedBug(
        "a command that times out gets no reply",
        "tictac/psocket.py",
        "self._output.refuse(slot, UNKNOWN)",
        "self._output.slots.remove(slot)",
    ),
    PlantedBug(
        "a closed connection keeps its subscriptions",
        "tictac/sessions/subscriptions.py",
        "Detach(match, conn, replaced))\n            self.end(match)",
        "Detach(match, conn, replaced))",
    ),
    PlantedBug(
        "a closed match keeps its actor",
        "tictac/matches/actor.py",
        "self.runtime.post(self, _Retire())",
        "pass",
    ),
    PlantedBug(
        "the lobby is not told of a change",
        "tictac/node/wiring.py",
        "self.lobby_follower.mark_stale(note.part)",
        "None",
    ),
    PlantedBug(
        "a repeated ending is rated again",
        "tictac/ratings/queries/endings.py",
        "tx.run(insert(counted_matches).values(match=request.match))",
        "pass",
    ),
    PlantedBug(
        "an ending is given up when the records are away",
        "tictac/matches/bus.py",
        "pause = RETRY\n",
        "pass\n",
    ),
    PlantedBug(
        "a registering guest's seats are not marked",
        "tictac/accounts/service.py",
        "await self.seats.mark_all(caller, command)",
        "pass",
    ),
    PlantedBug(
        "an unchecked login is taken for checked",
        "tictac/accounts/logins.py",
        "checked=bool(verdict)",
        "checked=True",
    ),
    PlantedBug(
        "a new password revokes no token",
        "tictac/accounts/queries/passwords.py",
        "devices.c.id != keep",
        "devices.c.id == ''",
    ),
    PlantedBug(
        "whichever node is asked makes the records",
        "tictac/records/keeper.py",
        "self.store.shared",
        "True",
    ),
    PlantedBug(
        "only one of an account's devices gets updates",
        "tictac/matches/audience.py",
        "if connection.others is not None:",
        "if False:",
    ),
    PlantedBug(
        "a tournament accepts a second match for a pairing",
        "tictac/tournaments/results.py",
        "return None if pairing.seated and pairing.match == claim.match else NOT_WANTED",
        "return None",
        "tournaments",
    ),
    PlantedBug(
        "a tournament is saved over a later version",
        "tictac/tournaments/queries.py",
        ", c.version == request.version",
        "",
        "tournaments",
    ),
    PlantedBug(
        "a tournament's match closes before its ending is stored",
        "tictac/tournaments/hosting.py",
        "                raise RecordsAwayError\n",
        "                pass\n",
        "tournaments",
    ),
    PlantedBug(
        "a tournament is shown with no look at its version",
        "tictac/tournaments/saving.py",
        "if not self.records.keeper.store.shared:",
        "if True:",
        "tournaments",
    ),
    PlantedBug(
        "a tournament takes a match on a silent node for lost",
        "tictac/tournaments/supervision.py",
        "else host in answers",
        "else True",
        "tournaments",
    ),
    PlantedBug(
        "a tournament's corrected result counts twice",
        "tictac/tournaments/state.py",
        "(self.pairings.pop(number, None), -1)",
        "(self.pairings.pop(number, None), 0)",
        "tournaments",
    ),
    PlantedBug(
        "a tournament seats a player who is busy",
        "tictac/tournaments/seating.py",
        "state.busy().union(",
        "set().union(",
        "tournaments",
    ),
    PlantedBug(
        "a tournament's players are not attached to their match",
        "tictac/matches/scheduled.py",
        "live.send([(node, seats) for node in (router.name, *router.links)])",
        "pass",
        "tournaments",
    ),
    PlantedBug(
        "a finished tournament keeps its runner",
        "tictac/tournaments/runner.py",
        "(state.is_active and self.is_director())",
        "self.is_director()",
        "tournaments",
    ),
)


@contextlib.contextmanager
def planted(bug: PlantedBug) -> Iterator[Callable[..., subprocess.CompletedProcess[str]]]:
    """Gives a function that runs `python -m sim`, with these flags, on source that has the bug."""
    with tempfile.TemporaryDirectory() as folder:
        for package in COPIED:
            shutil.copytree(ROOT / package, Path(folder, package))
        file = Path(folder, bug.file)
        file.write_text(file.read_text("utf-8").replace(bug.right, bug.wrong), "utf-8")
        yield lambda *flags: subprocess.run(
            [sys.executable, "-m", "sim", *flags],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": folder},
            capture_output=True,
            text=True,
            timeout=LONGEST_HUNT,
        )


def hunt(bug: PlantedBug, seeds: int) -> tuple[int, str] | None:
    """How many seeds it takes to find the bug, and the kind of violation, or None if it escapes."""
    with planted(bug) as simulate:
        people = ["--people", bug.people] if bug.people else []
        ran = simulate("--seeds", str(seeds), "--no-shrink", *people)
    if found := re.search(r"FAILED after (\d+) seeds.*\n([\w ]+):", ran.stdout):
        return int(found[1]), found[2]
    if ran.returncode:
        raise RuntimeError(f"The simulator itself failed on: {bug.name}\n{ran.stderr}")
    return None


def main() -> int:
    parser = argparse.ArgumentParser("python -m sim.planted", description=__doc__)
    parser.add_argument("words", nargs="*", help="only the bugs whose names hold one of these")
    parser.add_argument("--seeds", type=int, default=200, help="the most seeds for each (200)")
    flags, escaped = parser.parse_args(), 0
    for bug in BUGS:
        if not flags.words or any(word in bug.name for word in flags.words):
            found = hunt(bug, flags.seeds)
            escaped += found is None
            print(bug.name, *(found or ["escaped"]), sep=" | ", flush=True)
    return 1 if escaped else 0


if __name__ == "__main__":
    sys.exit(main())
