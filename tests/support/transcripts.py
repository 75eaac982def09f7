"""Tests that read as conversations.

    ana> NEW 1                          ana sends this line, connecting first if need be
    ana< OK 1 $m game=tictactoe …       and this is the very next line that she gets
    ana< (closed)                       the server has closed her connection

`…` matches anything. `$m` matches one word, and from then on stands for it, in both directions.
"""

import re

_step = re.compile(r"(\w+)([<>]) (.*)").fullmatch
_holes = re.compile(r"(…|\$[a-z]\w*)").split


class Conversation:
    """People at one node. `talk["ana"]` is a Player, and `talk.words["m"]` what `$m` matched."""

    def __init__(self, node, *logged_in):
        self.node = node
        self.words = {}
        self._people = {}
        for name in logged_in:
            self.words[f"{name}_token"] = self[name].log_in(name).token

    def __getitem__(self, name):
        if name not in self._people:
            self._people[name] = self.node.connect()
        return self._people[name]

    def expect(self, transcript):
        """Play a transcript, and check that nobody was sent a line that it leaves out."""
        for line in filter(None, map(str.strip, transcript.splitlines())):
            name, direction, text = _step(line).groups()
            if direction == ">":
                self[name].send(re.sub(r"\$([a-z]\w*)", lambda it: self.words[it[1]], text))
            elif text == "(closed)":
                assert self[name].read() is None, self[name].heard[-1]
                self.drop(name)
            else:
                self._hear(name, text)
        for name, player in self._people.items():
            player.send("PNG over")
            self._hear(name, "OK over")
        return self

    def drop(self, name):
        """Close somebody's connection without a BYE."""
        self._people.pop(name).close()

    def fits(self, expected, text):
        """Whether a line is as expected. If so, its new words are remembered."""
        found = re.fullmatch("".join(map(self._pattern, _holes(expected))), text)
        self.words.update(found.groupdict() if found else {})
        return found is not None

    def _hear(self, name, expected):
        text = getattr(self[name].read(), "text", "(closed)")
        assert self.fits(expected, text), f"{name} expected: {expected}\n{name} got:      {text}"

    def _pattern(self, part):
        if part == "…":
            return ".*"
        if part[:1] != "$":
            return re.escape(part)
        return (
            re.escape(self.words[part[1:]]) if part[1:] in self.words else rf"(?P<{part[1:]}>\w+)"
        )


def at_tictactoe(node, *bystanders, options=""):
    """ana and bob have just started the match `$m`. The bystanders are logged in."""
    return Conversation(node, "ana", "bob", *bystanders).expect(f"""
        ana> NEW 1 {options}
        ana< OK 1 $m …
        bob> ACC 1 $m
        bob< OK 1 $m …
        ana< UPD u1 $m event=stateChanged … seq=1 …
    """)
