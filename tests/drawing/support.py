"""The examples with a fixed seed, and what a person on telnet sees of them."""

import re
from copy import copy

from msgspec.structs import replace
from rich.cells import cell_len

from tictac import Chance


def seeded(game, seed=b"1"):
    fixed = copy(game)
    fixed.setup = lambda setup: game.setup(replace(setup, chance=Chance(seed)))
    return fixed


class Telnet:
    """A person in `board` mode, who reads only the lines that start with `#`."""

    def __init__(self, node, name):
        self.name, self._player, self._screen = name, node.player(name), ""
        self.type("MOD board")

    def type(self, command):
        """Type a command, without its id. Returns the first line of the answer."""
        return self._player.ask(*command.split(" ", 1))

    def play(self, move):
        reply = self.type(f"PLA . {move}")
        assert reply.kind == "OK", (reply, self.screen)

    @property
    def screen(self):
        """The latest drawing."""
        self._player.ok("PNG")
        drawing = []
        for line in self._player.heard:
            if line.kind == "#":
                assert cell_len(line.text) < 80, line
                drawing.append(line.text[2:])
            elif drawing:
                self._screen, drawing = "\n".join(drawing), []
        self._player.heard.clear()
        return self._screen

    @property
    def is_to_move(self):
        return "Your move: PLA 1 " in self.screen

    def listed(self, after):
        """The items of the list that follows a pattern, and may go on over several lines."""
        found = re.search(rf"{after}((?:[^\n]*,\n)*[^\n]*)", self.screen)
        assert found, (after, self.screen)
        return re.split(r",\s+", re.sub(r"(\s+and\s+\d+\s+more)?\.?$", "", found[1]))
