"""Two matches that differ only in hidden squares give detectives and observers the same bytes."""

import itertools
from dataclasses import dataclass

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from scotland.city import QUEEN_MOVES, SQUARES
from scotland.rules import ScotlandYard
from tests.scotland.games import YARD, Match
from tictac.matches import telling
from tictac.matches.scene import Scene
from tictac.store.events import Joined, Left, Played, TimedOut

MODES = ("text", "json", "board")
ROUNDS = "10"
ASIDES = (
    "OBS 1 {match}",
    "LEA 1 {match}",
    "LSG 1",
    "WHO 1",
    "HIS 1 {match}",
    "BGN 1 {match}",
    "MSG 1 {match} where?",
    "PLA 1 {match} 64",
    *(f"MOD 1 {mode}" for mode in MODES),
    "resume",
)
randoms = st.randoms(use_true_random=True)


@dataclass
class Hop:
    """A round of the first match, as it binds the fugitive of the second."""

    step: int | None
    """Which step of the script moved the fugitive, if any did."""
    allowed: set[int]


def some_change(random, match, clock):
    table, dice = match.table, random.random()
    detectives = table.taken()[1:]
    if dice < 0.12:
        name = f"d{table.seq}"
        return Joined(name, name)
    if dice < 0.17 and detectives:
        return Left(random.choice(detectives), "resign")
    if dice < 0.22 and clock:
        return TimedOut()
    if dice < 0.32 and detectives:  # A guess: mostly illegal, or out of turn.
        return Played(random.choice(detectives), str(random.choice(SQUARES)))
    seat = random.choice(table.turn)
    return Played(seat, random.choice(match.legal(seat)).move)


def twins(random, clock=True):
    """Two scripts of a whole match, alike but for squares that the rules keep hidden."""
    match, script, hops, step = Match(0, rounds=ROUNDS), [], [], None
    while match.table.turn:
        before = match.table
        script.append(some_change(random, match, clock) if len(script) < 70 else Left(0, "resign"))
        if match.apply(script[-1]) is None and before.turn[0] == 0 and is_hidden_move(script[-1]):
            step = len(script) - 1
        status, over = match.status, not match.table.turn
        if match.table.lap != before.lap or over:
            searched = {status["detectives"][seat - 1] for seat in before.round.members if seat}
            shown = over or status["round"] % 5 == 3
            moved = step if match.table.lap != before.lap else None
            hops.append(Hop(moved, {status["fugitive"]} if shown else set(SQUARES) - searched))
            step = None
    other = list(script)
    for hop, square in zip(hops, another_way(random, hops), strict=True):
        if hop.step is not None:
            other[hop.step] = Played(0, str(square))
    assume(other != script)
    return script, other


def is_hidden_move(change):
    return isinstance(change, Played) and change.seat == 0


def another_way(random, hops):
    """A random path from 42 that keeps to what each hop allows."""

    def onward(hop, square):
        return {square} if hop.step is None else set(QUEEN_MOVES[square])

    viable = [hops[-1].allowed]
    for hop, following in reversed(list(itertools.pairwise(hops))):
        viable.insert(0, {at for at in hop.allowed if onward(following, at) & viable[0]})
    at = 42
    return [
        at := random.choice(sorted(onward(hop, at) & squares))
        for hop, squares in zip(hops, viable, strict=True)
    ]


def all_that_is_rendered(game, script):
    """After each step, every text that a node could make for anybody but the fugitive."""
    match, texts = Match(0, game, rounds=ROUNDS), []
    for change in script:
        before = match.table
        texts.append(match.apply(change))
        scene = Scene(game, match.table, "a")
        texts += [item for item in telling.news(scene, before) if item[0] != 0]
        for seat, mode in itertools.product((*match.table.taken()[1:], None), MODES):
            texts += [scene.reply(seat, mode, arriving=True), scene.changed(seat, mode)]
            if not match.table.turn:
                texts.append(scene.finished(seat, mode))
    return texts


def check_renderings(game, random):
    first, second = twins(random)
    assert all_that_is_rendered(game, first) == all_that_is_rendered(game, second)


@settings(max_examples=40)
@given(randoms)
def test_nothing_rendered_depends_on_hidden_squares(random):
    check_renderings(YARD, random)


def test_the_comparison_notices_one_leaked_bit():
    class Leaky(ScotlandYard):
        def view(self, state, seat):
            return replace(super().view(state, seat), text="north" * (state.fugitive < 32))

    @settings(max_examples=5, phases=["generate"])
    @given(randoms)
    def check(random):
        check_renderings(Leaky(), random)

    with pytest.raises(AssertionError):
        check()


class Performance:
    """Plays a script on a node, while detectives and observers ask whatever they can."""

    def __init__(self, node):
        self.node, self.people, self.connections = node, {}, []
        self.model = Match(0, rounds=ROUNDS)
        creator = self.enter("fugitive", "text")
        self.match = creator.ok("NEW", "scotland", f"rounds={ROUNDS}", "clock=0").match
        for mode in MODES:
            self.enter(f"in-{mode}", mode).ok("OBS", self.match)

    def enter(self, name, mode):
        person = self.people[name] = self.node.player(name, token=name.encode().hex().zfill(32))
        person.ok("MOD", mode)
        self.connections.append(person)
        return person

    def perform(self, change):
        if isinstance(change, Joined):
            person = self.people.get(change.name) or self.enter(change.name, self.some_mode())
            reply = person.ask("ACC", self.match)
        else:
            person = self.people[self.model.table.player(change.seat).name]
            reply = person.ask("PLA", self.match, getattr(change, "move", "resign"))
        refusal = self.model.apply(change)
        assert reply.code == (refusal.code if refusal else "OK")

    def some_mode(self):
        return MODES[len(self.connections) % 3]

    def digress(self, who, aside):
        name = list(self.people)[1:][who % (len(self.people) - 1)]
        if aside == "resume":
            self.people[name].ok("PNG")
            self.enter(name, self.some_mode())
        else:
            self.people[name].say(aside.format(match=self.match))

    def close(self):
        """All the lines that everybody but the fugitive was sent."""
        for person in self.people.values():
            person.ok("BYE")
        for person in self.connections:
            while person.read():
                pass
            person.close()
        heard = (person.heard for person in self.connections[1:])
        return [[line.text.replace(self.match, "MATCH") for line in lines] for lines in heard]


def test_nothing_sent_depends_on_hidden_squares(embed):
    node = embed(YARD)

    def all_that_is_sent(script, asides):
        performance = Performance(node)
        for change, aside in zip(script, asides, strict=True):
            performance.perform(change)
            performance.digress(*aside)
        return performance.close()

    @settings(max_examples=12, phases=["generate"])
    @given(randoms)
    def check(random):
        first, second = twins(random, clock=False)
        asides = [(random.randrange(100), random.choice(ASIDES)) for _ in first[2:]]
        # A finished match's history is public, so the last look at it comes just before the end.
        asides += [(random.randrange(100), aside) for aside in ("HIS 1 {match}", "OBS 1 {match}")]
        assert all_that_is_sent(first, asides) == all_that_is_sent(second, asides)

    check()


def test_a_replay_shows_the_path_and_tells_the_ending_only_at_the_end(embed):
    node = embed(YARD)
    ana, bob = node.player("ana"), node.player("bob")
    bob.ok("ACC", ana.ok("NEW", "scotland").match)
    for player, move in [(ana, 43), (bob, 1), (ana, "resign")]:
        player.ok("PLA", ".", move)
    bob.ok("MOD", "json")
    states = [step["state"] for step in bob.ok("HIS", ".")["steps"]]
    assert [state["status"]["fugitive"] for state in states] == [42, 42, 42, 43, 43]
    assert ["gave up" in state["caption"] for state in states] == [False] * 4 + [True]
