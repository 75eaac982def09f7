"""Sealed rounds: the referee checked against a model, and rounds on real nodes."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from tictac import Game, Pacing, Refusal, Setup, View
from tictac.engine import referee, replay
from tictac.engine.events import Joined, Left, Played, TimedOut
from tictac.engine.state import Player

SEATS = 4


@dataclass(frozen=True)
class BallotState:
    strict: bool
    rounds: tuple[dict[int, str | None], ...] = ()


class Ballot(Game[BallotState, str]):
    """Writes down every round that it is given. Anybody may come and go."""

    name = "ballot"
    min_seats, max_seats = 1, SEATS
    late_join = True
    pacing = Pacing.ROUNDS
    options = {"strict": "Whoever is too late leaves."}  # noqa: RUF012

    def setup(self, setup):
        return BallotState(setup.options.get("strict") == "yes")

    def evaluate(self, state, seat, move):
        return Refusal("Spoilt.") if move == "spoilt" else state

    def close_round(self, state, moves):
        return replace(state, rounds=(*state.rounds, dict(moves)))

    def leave(self, state, seat):
        return state

    def time_out(self, state, seat):
        return None if state.strict else state

    def legal_moves(self, state, seat):
        return ()

    def outcome(self, state):
        return None

    def view(self, state, seat):
        return View({"closed": len(state.rounds), "last": state.rounds[-1:]})


BALLOT = Ballot()
in_play = precondition(lambda self: self.seated)


class Moderator(RuleBasedStateMachine):
    """Checks the referee against a model of who is seated, who is in the round, and its moves."""

    @initialize(strict=st.booleans())
    def create(self, strict):
        setup = Setup({"strict": "yes" if strict else "no"})
        self.match = referee.create(BALLOT, "m", Player("p", "p"), setup)
        self.log = [replay.snapshot(BALLOT, self.match, 0)]
        self.strict, self.seated, self.rounds = strict, {0}, []
        self.open_round()

    def open_round(self):
        self.moves, self.begun = dict.fromkeys(self.seated), False

    def close_round(self):
        self.rounds.append(self.moves)
        self.open_round()

    def awaited(self):
        return sorted(seat for seat, move in self.moves.items() if move is None)

    def apply(self, change, restarts_clock=False):
        before, rounds = self.match, len(self.match.state.rounds)
        self.match = referee.apply(BALLOT, before, change)
        self.log.append(change)
        assert self.match.seq == before.seq + 1
        closed = len(self.match.state.rounds) > rounds
        assert (self.match.lap > before.lap) == (closed or restarts_clock)

    def refused(self, change):
        return referee.apply(BALLOT, self.match, change).code

    @in_play
    @rule()
    def join(self):
        name = f"p{self.match.seq}"
        if len(self.seated) == SEATS:
            assert self.refused(Joined(name, name)) == "full"
            return
        self.apply(Joined(name, name), restarts_clock=len(self.moves) == 1 and not self.begun)
        seat = min(set(range(SEATS)) - self.seated)
        self.seated.add(seat)
        if not self.begun:
            self.moves[seat] = None

    @in_play
    @rule(data=st.data())
    def move(self, data):
        seat = data.draw(st.sampled_from(self.awaited()))
        assert self.refused(Played(seat, "spoilt")) == "illegal_move"
        self.moves[seat], self.begun = f"move{self.match.seq}", True
        self.apply(Played(seat, self.moves[seat]))
        if not self.awaited():
            self.close_round()

    @precondition(lambda self: self.seated - set(self.awaited()))
    @rule(data=st.data())
    def move_twice_or_before_being_in_the_round(self, data):
        seat = data.draw(st.sampled_from(sorted(self.seated - set(self.awaited()))))
        assert self.refused(Played(seat, "again")) == "not_your_turn"

    @precondition(lambda self: len(self.seated) > 1 or (self.seated and len(self.rounds) > 3))
    @rule(data=st.data(), reason=st.sampled_from(["resign", "abandoned"]))
    def quit_or_drop(self, data, reason):
        seat = data.draw(st.sampled_from(sorted(self.seated)))
        self.apply(Left(seat, reason))
        self.seated.remove(seat)
        self.moves.pop(seat, None)
        if self.seated and not self.awaited():
            self.close_round()

    @precondition(lambda self: self.seated and (self.begun or not self.strict))
    @rule()
    def time_out(self):
        self.apply(TimedOut())
        for seat in self.awaited() if self.strict else ():
            self.seated.remove(seat)
            del self.moves[seat]
        if self.seated:
            self.close_round()

    @rule(new_chapter=st.booleans())
    def restart(self, new_chapter):
        if new_chapter:
            self.log = [replay.snapshot(BALLOT, self.match, 1)]
        assert replay.rebuild(BALLOT, self.log) == self.match

    @invariant()
    def no_round_is_skipped_and_no_move_is_lost(self):
        assert list(self.match.state.rounds) == self.rounds

    @invariant()
    def it_waits_only_for_somebody_who_can_move(self):
        assert (self.match.phase == "playing") == bool(self.seated)
        if self.seated:
            assert set(self.match.taken()) == self.seated
            assert list(self.match.turn) == self.awaited() != []


TestModerator = Moderator.TestCase
TestModerator.settings = settings(max_examples=80, stateful_step_count=60)


def two_at_a_ballot(node, *options):
    ana, bob = node.player("ana"), node.player("bob")
    bob.ok("ACC", ana.ok("NEW", "ballot", *options).match)
    return ana, bob


def test_a_dropped_player_holds_the_barrier_only_for_the_grace_period(embed):
    ana, bob = two_at_a_ballot(embed(BALLOT), "grace=0.1")
    assert ana.ok("PLA", ".", "yes")["turn"] == "bob"
    bob.close()
    closed = ana.update("stateChanged", closed="1")
    assert (closed["players"], closed["turn"], closed["last"]) == ("ana", "ana", "0:yes")


def test_a_sealed_move_outlives_its_connection(embed):
    node = embed(BALLOT)
    ana, bob = two_at_a_ballot(node)
    match = bob.ok("PLA", ".", "no").match
    bob.close()
    bob = node.player("bob", bob.token)
    assert bob.ask("PLA", match, "yes").code == "not_your_turn"
    assert ana.ok("PLA", ".", "yes")["last"] == "0:yes,1:no"


def test_the_clock_closes_one_round_after_another(embed):
    ana = embed(BALLOT).player("ana")
    ana.ok("NEW", "ballot", "clock=0.1")
    closings = [ana.update("stateChanged") for _ in range(3)]
    assert [(it["closed"], it["last"]) for it in closings] == [(n, "0:-") for n in "123"]


def test_five_detectives_move_at_the_same_instant_from_three_nodes(cluster):
    nodes = cluster.start("abc", store="sqlite")
    fugitive = nodes[0].player("fugitive")
    match = fugitive.ok("NEW", "scotland").match
    players = [fugitive, *(nodes[seat % 3].player(f"d{seat}") for seat in range(1, 6))]
    for detective in players[1:]:
        detective.ok("ACC", match)
    everybody = ",".join(player.name for player in players)
    together = threading.Barrier(len(players), timeout=20)

    def square(seat, round):
        return (seat + round) % 8 + (40 if seat == 0 else 0)

    def play(seat):
        player = players[seat]
        for round in range(25):
            together.wait()
            state = player.ok("PLA", match, square(seat, round))
            if state["round"] == str(round):
                state = player.update("stateChanged", round=str(round + 1))
            assert state["detectives"] == ",".join(str(square(d, round)) for d in range(1, 6))
            assert state["turn"] == (everybody if round < 24 else "-")
        assert player.update("matchFinished")["winner"] == "fugitive"
        return [int(line["seq"]) for line in player.heard if "seq" in line.fields]

    with ThreadPoolExecutor(len(players)) as pool:
        heard = list(pool.map(play, range(len(players))))
    last = 5 + 25 * len(players)
    assert heard == [[*range(seat, last + 1), last] for seat in range(len(players))]
