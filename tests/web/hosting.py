"""Holding a tournament by protocol, and reading its page."""

from playwright.sync_api import expect

from tests.support.players import eventually


class Hosted:
    """A tournament whose organiser, and any entrants that it is given, are plain connections."""

    def __init__(self, node, game, *options, entrants=(), organiser="olga"):
        self.node, self.players = node, {}
        self.organiser = node.player(organiser) if isinstance(organiser, str) else organiser
        self.organiser.ok("MOD", "json")
        self.id = self.organiser.ok("TRN", "new", game, *options).match
        self.code = self.show()["code"]
        self.route = f"#/tournament/{self.id}" + f"?code={self.code}" * bool(self.code)
        for name in entrants:
            self.players[name] = node.player(name)
            self.players[name].ok("TRN", "join", self.id, f"code={self.code}")

    def order(self, action, *words):
        return self.organiser.ok("TRN", action, self.id, *words)

    def show(self):
        return self.order("show").fields

    def running(self, count):
        """Wait until that many matches have begun and are not over, and give them."""

        def found():
            running = [it for it in self.show()["matches"] if it["phase"] == "playing"]
            return len(running) == count and running

        running = eventually(found)
        for it in running:
            eventually(lambda it=it: self._phase(it["instanceID"]) == "playing")
        return running

    def _phase(self, match):
        return self.organiser.ask("OBS", match, f"code={self.code}").fields.get("phase")

    def play(self, pairing, moves):
        """The entrants make these moves in turn."""
        for turn, move in enumerate(moves):
            name = pairing["players"][turn % len(pairing["players"])]
            self.players[name].ok("PLA", pairing["instanceID"], move)


def column(tab, number):
    """The cells of one column of the standings, which are counted from 1."""
    return tab.region("Standings").locator(f"tbody tr > :nth-child({number})")


def expect_progress(tab, text):
    expect(tab.page.locator(".progress")).to_have_text(text)
