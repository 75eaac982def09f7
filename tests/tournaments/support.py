"""Helpers that hold tournaments: over connections, and with the pure functions alone."""

import itertools

from tests.support.players import eventually
from tictac.cluster.messages import Caller
from tictac.cluster.tournament_messages import DirectorCall, TableClaim, TableEnding
from tictac.protocol.club import tournaments as cmd
from tictac.protocol.commands import New
from tictac.tournaments import orders, results, rounds, seating
from tictac.tournaments.pairing.pairer import solve
from tictac.tournaments.state import TournamentState
from tictac.tournaments.stored import Person, TournamentHeader

NAMES = ["ana", "bob", "cy", "dee", "eve", "fay", "gil", "hal"]
DRAW = "123546879"


class Evening:
    """A tournament on real nodes. Its organiser reads JSON, and its entrants text."""

    def __init__(self, nodes, count, *options, game="tictactoe", start=True, player=None):
        player = player or (lambda node, name: node.player(name))
        self.organiser = player(nodes[0], "olga")
        self.organiser.ok("MOD", "json")
        created = self.organiser.ok("TRN", "new", game, *options)
        self.id, self.code = created.match, created.fields.get("code", "")
        self.players = {}
        for node, name in zip(itertools.cycle(nodes), NAMES[:count]):
            self.enter(player(node, name))
        if start:
            self.order("start")

    def enter(self, player):
        player.ok("TRN", "join", self.id, f"code={self.code}")
        self.players[player.name] = player
        return player

    def order(self, action, *words):
        return self.organiser.ok("TRN", action, self.id, *words)

    def show(self):
        """An answer that is `unavailable` is asked for again."""
        replies = (self.organiser.ask("TRN", "show", self.id) for _ in itertools.count())
        return eventually(lambda: (it := next(replies)).kind == "OK" and it.fields)

    def until(self, condition):
        return eventually(lambda: condition(it := self.show()) and it)

    def running(self, count=1):
        """The matches that are being played, once there are that many."""

        def playing(shown):
            return [it for it in shown["matches"] if it["phase"] == "playing"]

        return playing(self.until(lambda it: len(playing(it)) >= count))

    def win(self, match, winner=None):
        """The others resign. By default, the first name in the alphabet wins."""
        for name in sorted(set(match["players"]) - {winner or min(match["players"])}):
            self.players[name].ok("PLA", match["instanceID"], "resign")
        self._await_result(match)

    def draw(self, match):
        for name, cell in zip(itertools.cycle(match["players"]), DRAW):
            self.players[name].ok("PLA", match["instanceID"], cell)
        self._await_result(match)

    def play_out(self, decide=None):
        while (shown := self.until(_has_news))["phase"] != "finished":
            for match in shown["matches"]:
                if match["phase"] == "playing":
                    (decide or self.win)(match)
        return shown

    def _await_result(self, match):
        wanted = match["instanceID"], "finished"
        self.until(lambda it: wanted in [(m["instanceID"], m["phase"]) for m in it["matches"]])


def _has_news(shown):
    return shown["phase"] == "finished" or any(it["phase"] == "playing" for it in shown["matches"])


def points(shown):
    return {it["name"]: it["points"] for it in shown["standings"]}


def statuses(shown):
    return {it["name"]: it["status"] for it in shown["standings"]}


class Rehearsal:
    """A tournament with no node. Entrant number n is called pn, and has the id pn."""

    def __init__(self, count, format, seats=2, **rules):
        rules = cmd.TournamentRules(New("game"), format, seats=seats, **{"lots": 1, **rules})
        self.state = TournamentState(TournamentHeader("t", rules, Person("o", "o"), 0, None))
        self.now = 1
        for number in range(count):
            assert self.order(cmd.JoinTournament, f"p{number}") is None

    def order(self, kind, by="o", *fields):
        call = DirectorCall("t", Caller("a", 0, "json", by, by), kind("t", "", *fields))
        return orders.obey(self.state, call, self.now)

    def start(self):
        assert self.order(cmd.StartTournament) is None
        return self

    def seat(self):
        """Move on until matches are running or all is over, and give the running ones."""
        state = self.state
        while state.header.phase == "playing":
            changes = state.changes
            if state.rules.format == "roundrobin" and state.plan is None:
                rounds.adopt_plan(state, solve(rounds.plan_request(state)))
            if rounds.is_between_rounds(state):
                if not rounds.has_next_round(state):
                    rounds.finish(state, self.now)
                elif swiss := rounds.open_next_round(state):
                    rounds.open_round(state, dict(enumerate(solve(swiss)[0], 1)))
            for pairing, seated in seating.seat_tables(state, self.now):
                claim = TableClaim("t", pairing.number, f"m{pairing.number}", self.ids(seated))
                assert results.claim(state, claim, self.now) is None
            if state.changes == changes:
                break
        return list(state.running.values())

    def ids(self, entries):
        return [self.state.entrants[it].person.id for it in entries]

    def end(self, pairing, winners=(), left=None, moved=None):
        moved = self.ids(pairing.seated if moved is None else moved)
        left = dict(zip(self.ids(left or {}), (left or {}).values(), strict=True))
        words = self.ids(winners), "win" if winners else "draw", left, moved
        results.end(self.state, TableEnding("t", pairing.number, pairing.match, *words), self.now)

    def play_out(self, winners, between=lambda: None):
        while running := self.seat():
            for pairing in running:
                self.end(pairing, winners(pairing))
            between()
        return sorted(self.state.pairings.values(), key=lambda it: it.number)
