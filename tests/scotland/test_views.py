"""Two matches that differ only in hidden squares give detectives and observers the same bytes."""

import itertools
import re
from dataclasses import dataclass

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from scotland.city import QUEEN_MOVES, SQUARES
from scotland.rules import ScotlandYard
from tests.scotland.games import YARD, Match
from tictac.engine.events import Joined, Left, Played, TimedOut
from tictac.engine.notices import notices
from tictac.engine.renderer import Renderer

MODES = ("text", "json", "board")
ROUNDS = "10"
EXTRA_COMMANDS = (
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
    """One round of the first match, with the squares that the second's fugitive may end it on."""

    step: int | None
    """Which step of the script moved the fugitive, if any did."""
    allowed: set[int]


def some_change(random, match, clock):
    current, dice = match.current, random.random()
    detectives = current.taken()[1:]
    if dice < 0.12:
        name = f"d{current.seq}"
        return Joined(name, name)
    if dice < 0.17 and detectives:
        return Left(random.choice(detectives), "resign")
    if dice < 0.22 and clock:
        return TimedOut()
    if dice < 0.32 and detectives:  # A guess: mostly illegal, or out of turn.
        return Played(random.choice(detectives), str(random.choice(SQUARES)))
    seat = random.choice(current.turn)
    return Played(seat, random.choice(match.legal(seat)).move)


def twins(random, clock=True):
    """Two scripts of a whole match, alike but for squares that the rules keep hidden."""
    match, script, hops, step = Match(0, rounds=ROUNDS), [], [], None
    while match.current.turn:
        before = match.current
        script.append(some_change(random, match, clock) if len(script) < 70 else Left(0, "resign"))
        if match.apply(script[-1]) is None and before.turn[0] == 0 and is_hidden_move(script[-1]):
            step = len(script) - 1
        status, over = match.status, not match.current.turn
        if match.current.lap != before.lap or over:
            searched = {status["detectives"][seat - 1] for seat in before.round.members if seat}
            shown = over or status["round"] % 5 == 3
            moved = step if match.current.lap != before.lap else None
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
        before = match.current
        texts.append(match.apply(change))
        renderer = Renderer(game, match.current, "a")
        texts += [item for item in notices(game, before.state, match.current) if item[0] != 0]
        for seat, mode in itertools.product((*match.current.taken()[1:], None), MODES):
            texts += [renderer.reply(seat, mode, arriving=True), renderer.changed(seat, mode)]
            if not match.current.turn:
                texts.append(renderer.finished(seat, mode))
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


class ScriptRunner:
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

    def apply(self, change):
        if isinstance(change, Joined):
            person = self.people.get(change.name) or self.enter(change.name, self.some_mode())
            reply = person.ask("ACC", self.match)
        else:
            person = self.people[self.model.current.player(change.seat).name]
            reply = person.ask("PLA", self.match, getattr(change, "move", "resign"))
        refusal = self.model.apply(change)
        assert reply.code == (refusal.code if refusal else "OK")

    def some_mode(self):
        return MODES[len(self.connections) % 3]

    def send_extra(self, who, extra):
        name = list(self.people)[1:][who % (len(self.people) - 1)]
        if extra == "resume":
            self.people[name].ok("PNG")
            self.enter(name, self.some_mode())
        else:
            self.people[name].say(extra.format(match=self.match))

    def close(self):
        """All the lines that everybody but the fugitive was sent."""
        for person in self.people.values():
            person.ok("BYE")
        for person in self.connections:
            while person.read():
                pass
            person.close()
        heard = (person.heard for person in self.connections[1:])
        texts = ([line.text.replace(self.match, "MATCH") for line in lines] for lines in heard)
        return [[re.sub(r'"at":[0-9.]{10,}', '"at":TIME', it) for it in lines] for lines in texts]


def test_nothing_sent_depends_on_hidden_squares(embed, monkeypatch):
    # A chapter and a page of history also end when they have taken long, which would differ from
    # run to run. The chapter shows in `next`.
    monkeypatch.setattr("tictac.engine.replay.CHAPTER_SECONDS", 600)
    monkeypatch.setattr("tictac.matches.history.PAGE_SECONDS", 60)
    node = embed(YARD)

    def all_that_is_sent(script, extras):
        runner = ScriptRunner(node)
        for change, extra in zip(script, extras, strict=True):
            runner.apply(change)
            runner.send_extra(*extra)
        return runner.close()

    @settings(max_examples=12, phases=["generate"])
    @given(randoms)
    def check(random):
        first, second = twins(random, clock=False)
        extras = [(random.randrange(100), random.choice(EXTRA_COMMANDS)) for _ in first[2:]]
        # A finished match's history is public, so the last look at it comes just before the end.
        extras += [(random.randrange(100), extra) for extra in ("HIS 1 {match}", "OBS 1 {match}")]
        assert all_that_is_sent(first, extras) == all_that_is_sent(second, extras)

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
