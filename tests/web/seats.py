"""Seating a browser at a match, and filling the other seats by protocol."""

import random
import re

import msgspec
from msgspec.structs import replace
from playwright.sync_api import expect

from tictac import Chance
from tictac.protocol.forms import State
from tictac.rules.filling import at_random

HOST = """async ([gameID, options]) => {
    const { create } = await import("./static/net/client.js");
    const { id } = await create({ gameID }, options);
    location.assign(`#/match/${id}`);
    return id;
}"""


def seeded(game, seed=b"tictac"):
    """The same game, with the same deal in every match."""

    def setup(self, given):
        return type(game).setup(self, replace(given, chance=Chance(seed)))

    return type("Seeded", (type(game),), {"setup": setup, "__doc__": type(game).__doc__})()


class Seat:
    def __init__(self, node, name, match, *options):
        self.player, self.match = node.player(name), match
        self._random = random.Random(name)
        self.player.ok("MOD", "json")
        self.player.ok("ACC", match, *options)

    @property
    def state(self):
        return msgspec.convert(self.player.ok("OBS", self.match).fields, State)

    def play(self, move):
        self.player.ok("PLA", self.match, move)

    def play_any(self):
        """Make a random move, if it is this seat's turn. Returns whether it was."""
        if actions := self.state.actions:
            action = self._random.choice(actions)
            self.play(at_random(action.move, action.blanks, self._random.randrange))
        return bool(actions)


def play_on(seats):
    """Let these seats move at random until none of them can."""
    while [seat for seat in seats if seat.play_any()]:
        pass


def host(tab, game, **options):
    """Make a match as a tab's player, and open its page. In an option's name, `_` is a dot."""
    given = {name.replace("_", "."): value for name, value in options.items()}
    match = tab.page.evaluate(HOST, [game, given])
    expect(tab.page.get_by_label("Invitation link")).to_have_value(re.compile(match))
    return match


def go_to(tab, page, match):
    """Open the page `match`, `join` or `replay`."""
    tab.page.evaluate("hash => location.assign(hash)", f"#/{page}/{match}")
    expect(tab.headline).to_be_visible()
    return tab
