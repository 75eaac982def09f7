"""Tests that read as conversations.

    ana> NEW 1                          ana sends this line, connecting first if need be
    ana< OK 1 $m game=tictactoe …       and this is the very next line that she gets
    ana< (closed)                       the server has closed her connection

`…` matches anything. `$m` matches one word, and from then on stands for it, in both directions.
"""

from tictac.testing.transcript import Captures, steps


class Conversation:
    """People at one node. `talk["ana"]` is a Player, and `talk.words["m"]` what `$m` matched."""

    def __init__(self, node, *logged_in):
        self.node = node
        self.words = Captures()
        self._people = {}
        for name in logged_in:
            self.words[f"{name}_token"] = self[name].log_in(name).token

    def __getitem__(self, name):
        if name not in self._people:
            self._people[name] = self.node.connect()
        return self._people[name]

    def expect(self, transcript):
        """Play a transcript, and check that nobody was sent a line that it leaves out."""
        for name, direction, text in steps(transcript):
            if direction == ">":
                self[name].send(self.words.fill(text))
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
        return self.words.fits(expected, text)

    def _hear(self, name, expected):
        self.words.hear(name, expected, getattr(self[name].read(), "text", "(closed)"))


def at_tictactoe(node, *bystanders, options=""):
    """ana and bob have just started the match `$m`. The bystanders are logged in."""
    return Conversation(node, "ana", "bob", *bystanders).expect(f"""
        ana> NEW 1 {options}
        ana< OK 1 $m …
        bob> ACC 1 $m
        bob< OK 1 $m …
        ana< UPD u1 $m event=stateChanged … seq=1 …
    """)
