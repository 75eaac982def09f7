"""Matches in mid-play with all that a fault could lose, and the checks that it lost none."""

import random
import time

from chaos.players import step_for_gold
from tests.support.players import eventually

NAMES = ("ana", "bob", "cy")
FLEETING = ("node", "clock")
WAIT = 4
"""Seconds on the clock and of grace, where a test lets them run out."""


def log_in(node, name, token=None):
    player = node.connect()
    player.ok("MOD", "json")
    return player.log_in(name, token)


def settle(player, verb, *words):
    """The reply to a command that is sent again for as long as the protocol advises."""

    def attempt():
        reply = player.ask(verb, *words)
        return None if reply.code in ("unavailable", "unknown_outcome") else reply

    return eventually(attempt, 40)


class Party:
    """Three people with matches of every game, made on one node."""

    def __init__(self, node):
        self.people = ana, bob, cy = [log_in(node, name) for name in NAMES]
        created = ana.ok("NEW", "tictactoe", "private=yes")
        self.private, self.code = created.match, created["code"]
        bob.ok("ACC", self.private, f"code={self.code}")
        ana.ok("PLA", self.private, 5, "key=first")

        self.chase = ana.ok("NEW", "scotland", "clock=0").match
        bob.ok("ACC", self.chase)
        cy.ok("ACC", self.chase)
        for player, square in [(ana, 43), (bob, 3), (cy, 8), (ana, 35), (bob, 35)]:
            player.ok("PLA", self.chase, square)

        self.mine = ana.ok("NEW", "goldchase").match
        self._dig(ana, until=lambda state: "holding" in state["status"])
        bob.ok("ACC", self.mine)

        self.with_bot = cy.ok("NEW").match
        cy.ok("BOT", self.with_bot, "level=random")
        self.waiting = bob.ok("NEW").match
        self.matches = [self.private, self.chase, self.mine, self.with_bot, self.waiting]
        self.seats = [self.matches[:3], [*self.matches[:3], self.waiting], self.matches[1:4:2]]
        self._before = self._views()

    def resume(self, *nodes):
        """Log in again with the tokens, one person to each node, and hear of every seat."""
        pairs = zip(nodes, self.people, strict=True)
        self.people = [log_in(node, old.name, old.token) for node, old in pairs]
        return self.hear_of_every_seat()

    def hear_of_every_seat(self):
        """Wait, asking nothing, for a state of each seat. Returns the owners that they name."""
        owners = set()
        for player, seats in zip(self.people, self.seats, strict=True):
            unheard = set(seats)
            while unheard:
                update = player.update("stateChanged")
                unheard.discard(update.match)
                owners.add(update["node"])
        return owners

    def check_and_finish(self):
        ana, bob, cy = self.people
        assert self._views() == self._before

        assert cy.ask("OBS", self.private).code == "no_such_match"
        assert ana.ok("PLA", self.private, 5, "key=first")["seq"] == 2
        for player, cell in [(bob, 1), (ana, 4), (bob, 2), (ana, 6)]:
            end = player.ok("PLA", self.private, cell)
        assert (end["status"]["board"], end["winners"]) == ("OO./XXX/...", [ana.id])

        # The fugitive and bob have both sealed a move to 35, and the round waits for cy.
        assert "fugitive" not in cy.ok("OBS", self.chase)["status"]
        assert bob.ask("PLA", self.chase, 4).code == "not_your_turn"
        end = cy.ok("PLA", self.chase, 9)
        assert (end["status"]["fugitive"], end["winners"]) == (35, [bob.id, cy.id])

        end = self._dig(ana, until=lambda state: state["phase"] == "finished")
        assert end["winners"] == [ana.id]

        cy.ok("PLA", self.with_bot, 5)
        assert cy.update("stateChanged", instanceID=self.with_bot, seq=3)["turn"] == [cy.id]
        assert cy.ok("ACC", self.waiting)["phase"] == "playing"

    def _views(self):
        views = {}
        for player, seats in zip(self.people, self.seats, strict=True):
            for match in seats:
                state = player.ok("OBS", match).fields
                views[player.name, match] = {k: v for k, v in state.items() if k not in FLEETING}
            player.updates.clear()
        return views

    def _dig(self, player, until):
        state, chance = player.ok("OBS", self.mine), random.Random(0)
        fixed = {"map": state["status"]["map"]}
        for _ in range(5000):
            if until(state):
                return state
            step = step_for_gold(fixed | state["status"], player.name, chance)
            state = player.ok("PLA", self.mine, step)
        raise AssertionError("the walk did not end")


class Deadlines:
    """A move clock and a grace period, which both end in WAIT seconds unless the node is away."""

    def __init__(self, node):
        ana, bob, cy = (node.player(name) for name in NAMES)
        timed = ana.ok("NEW", f"clock={WAIT}").match
        left = cy.ok("NEW", f"grace={WAIT}").match
        bob.ok("ACC", left)
        bob.ok("ACC", timed)
        cy.close()
        self._reasons = {timed: "timeout", left: "abandoned"}

    def outlast(self):
        """Let the fault go on until both would have ended."""
        time.sleep(WAIT + 0.5)
        self._back = time.monotonic()

    def check_they_start_afresh(self, node):
        watcher, ended = node.player("watcher"), {}

        def all_ended():
            for match in self._reasons.keys() - ended.keys():
                if reason := settle(watcher, "OBS", match).fields.get("reason"):
                    assert time.monotonic() >= self._back + WAIT
                    ended[match] = reason
            return len(ended) == len(self._reasons)

        eventually(all_ended, 40)
        assert ended == self._reasons
