"""Stored matches under rules that have changed."""

import json

import pytest
from msgspec.structs import replace

from tests.matches.alone import ANA, BOB, LoneMatches, stranger, virtually
from tests.matches.games import Sealed, Tally
from tests.reliability import ladder
from tests.support.virtual import run_virtually
from tictac import Outcome, Pacing, Refusal, View
from tictac.engine.events import Closed, Snapshot, encode_events
from tictac.protocol.commands import Accept, History, Observe, Play
from tictac.store.memory import MemoryStore

CY = stranger(1)


class Restarts:
    """One match, on a node that a test starts again with other rules."""

    async def begin(self, game, *moves, joined=True):
        self.matches = LoneMatches(game)
        await self.matches.new(game.name)
        self.id = self.matches.id
        if joined:
            await self.ask(BOB, Accept)
        for number, move in enumerate(moves):
            await self.ask((ANA, BOB)[number % 2], Play, move)
        return self

    async def under(self, *games):
        store = self.matches.store
        await store.open()
        self.matches = LoneMatches(*games, store=store)
        self.matches.registry.recovery.add(await store.claim([], 1))
        await self.matches.after(1)

    async def ask(self, caller, kind, *arguments):
        registry = self.matches.registry
        call = self.matches.numbered(caller, kind(self.id, *arguments))
        if not registry.deliver(self.id, call):
            assert registry.closed.answer(await self.last_chapter(), call) is None
        return (await self.matches.after(1))[caller.conn][0]

    async def steps(self, caller=CY):
        return json.loads(await self.ask(replace(caller, mode="json"), History, "", 100))["steps"]

    async def last_chapter(self):
        return await self.matches.store.read(self.id)

    async def as_first_release(self, closed=False):
        """Leave in the log only what the first release would have stored."""
        opening, *changes = (await self.last_chapter()).events
        events = [replace(opening, open_information=None)]
        events += [replace(it, effect=None) for it in changes] + [Closed()] * closed
        self.matches.store = MemoryStore()
        await self.matches.store.commit([(self.id, event) for event in events])

    @property
    def cause(self):
        return self.matches.registry.cause_of(self.id)


def rules(kind, **changes):
    return type("Ladder", (ladder.edition(kind),), changes)()


def climbing(*moves, **more):
    return Restarts().begin(rules(ladder.First), *moves, **more)


def virtual(test):
    """Like `virtually`, for a test that takes one parameter or none."""

    def with_case(case):
        run_virtually(test(case))

    return with_case if test.__code__.co_argcount else virtually(test)


def fail(*_):
    raise ValueError("sesame")


@pytest.mark.parametrize("case", [ladder.Doubled, ladder.Stricter, ladder.Second])
@virtual
async def test_a_match_goes_on_as_it_was_seen_and_ends_with_all_its_moves(case):
    match = await climbing("3", "2", "2", "1")
    for _ in range(2):
        await match.under(rules(case))
        assert "seq=5 status=playing node=a players=ana,bob turn=ana at=5-3" in await match.ask(
            CY, Observe
        )
    assert (await match.last_chapter()).opening.chapter == 1
    assert '"reason":"win"' in await match.ask(replace(ANA, mode="json"), Play, "1")
    steps = await match.steps()
    assert [it["move"] for it in steps[2:]] == ["3", "2", "2", "1", "1"]
    assert [it["state"]["status"]["at"] for it in steps[2:6]] == ["3-0", "3-2", "5-2", "5-3"]


@pytest.mark.parametrize(
    "case",
    [
        (rules(ladder.Renamed), "no longer fits the rules, which need a new version"),
        (rules(ladder.Lowered), "would end it, with no new version"),
        (rules(ladder.First, turn=lambda *_: (1,)), "would change whose turn it is"),
        (
            rules(ladder.Unmigrated),
            "not 2, and ladder has no migrate_state",
        ),
        (rules(ladder.Raising), "migrate_state from version 1 to 2 raised KeyError"),
        (rules(ladder.Forgetful), "kept the field heights, which ladder no longer has"),
        (rules(ladder.Mistyped), "returned a dict that is not a state of ladder"),
        (rules(ladder.Second, migrate_state=lambda *_: None), "returned a NoneType"),
        (rules(ladder.Second, migrate_state=lambda *_: ladder.Ascent("x")), "not a state"),
        (rules(ladder.Second, view=fail), "the rules of ladder fail on it with ValueError"),
        (rules(ladder.Second, max_seats=1), "too few seats"),
        (rules(ladder.Second, version=0), "can't go back to an earlier version"),
    ],
    ids=lambda case: case[1],
)
@virtual
async def test_a_match_that_cannot_go_on_says_why_and_comes_back_with_its_rules(case):
    match = await climbing("2", "1")
    stored = await match.last_chapter()
    await match.under(case[0])
    assert case[1] in match.cause and "sesame" not in match.cause
    assert await match.last_chapter() == stored
    await match.under(rules(ladder.First))
    assert "at=3-1" in await match.ask(ANA, Play, "1")


@pytest.mark.parametrize(
    "case",
    [
        ([rules(ladder.Doubled)], "6-1"),
        ([rules(ladder.Lowered)], "6-1"),
        ([rules(ladder.Stricter)], "6-1"),
        ([rules(ladder.Second, top=1)], "6-1"),
        ([rules(ladder.Renamed)], None),
        ([rules(ladder.Unmigrated)], None),
        ([rules(ladder.Raising)], None),
        ([rules(ladder.First, version=0)], None),
        ([rules(ladder.First, view=fail)], None),
        ([], None),
    ],
)
@virtual
async def test_a_finished_match_gives_its_moves_and_result_under_any_rules(case):
    games, heights = case
    match = await climbing("3", "1", "3")
    for closed in (False, True):
        await match.under(*games)
        assert (await match.last_chapter()).closed == closed
        assert "winner=ana reason=win" in await match.ask(CY, Observe)
        steps = await match.steps()
        assert [it["move"] for it in steps] == [None, None, "3", "1", "3"]
        assert [it["state"]["reason"] for it in steps] == [None] * 4 + ["win"]
        assert steps[-1]["state"]["status"].get("at") == heights
        await match.matches.after(200)


@virtual
async def test_a_new_version_may_end_a_match_or_change_the_turn():
    for changes, words in [({"top": 2}, "winner=ana"), ({"turn": lambda *_: (1,)}, "turn=bob")]:
        match = await climbing("2", "1")
        await match.under(rules(ladder.Second, **changes))
        assert words in await match.ask(CY, Observe)
        assert "4:timedOut:-:- total=5" in await match.ask(CY, History, "", 100)


@virtual
async def test_a_waiting_match_is_migrated_and_can_be_joined():
    match = await climbing(joined=False)
    await match.under(rules(ladder.Second))
    assert "status=playing" in await match.ask(BOB, Accept)


@virtual
async def test_rules_that_become_open_reveal_nothing_that_was_played_in_secret():
    for kind in (ladder.First, ladder.Second):
        match = await climbing("2", "1")
        await match.under(rules(kind, open_information=True))
        steps = await match.steps(BOB)
        assert [it["move"] for it in steps[2:]] == [None, "1"]
        assert [it["state"]["status"] for it in steps] == [{}] * 4


class Resealed(Sealed):
    version = 2

    def migrate_state(self, version, data):
        return data + 100


@virtual
async def test_a_sealed_move_stays_sealed_through_a_migration_or_stops_it():
    match = await Restarts().begin(Sealed(), "secret")
    for changes, cause in [
        ({"pacing": Pacing.TURNS}, "have no rounds"),
        ({"parse": lambda *_: Refusal("No.")}, "can't read a move that is sealed"),
    ]:
        await match.under(type("Changed", (Resealed,), changes)())
        assert cause in match.cause
    await match.under(Resealed())
    assert "secret" not in json.dumps(await match.steps(BOB))
    assert "count=102" in await match.ask(BOB, Play, "add")


class Scroll(Tally):
    """A state of some kilobytes, which changes at both ends."""

    mark = "a"

    def setup(self, setup):
        return "0" + "".join(map(str, range(2000)))

    def evaluate(self, state, seat, move):
        return f"{len(state) % 10}{state[1:]}{self.mark}"

    def outcome(self, state):
        return Outcome([0]) if state.endswith("bb") else None

    def view(self, state, seat):
        return View({"end": state[-4:]})

    def decode(self, data):
        return data.decode()

    def encode(self, state):
        return state.encode()

    def notices(self, before, after):
        return []


@virtual
async def test_large_states_are_stored_small_and_read_whole_across_restarts():
    match = await Restarts().begin(Scroll(), "add")
    await match.under(Scroll())
    await match.ask(ANA, Play, "add")
    opening, *changes = (await match.last_chapter()).events
    assert all(len(encode_events(it)) < len(opening.state) / 10 for it in changes)
    await match.under(type("Edited", (Scroll,), {"mark": "b"})())
    assert "end=9aab" in await match.ask(ANA, Play, "add")


@virtual
async def test_a_match_of_the_first_release_can_be_migrated_once_its_own_rules_have_loaded_it():
    match = await climbing("2", "1")
    await match.as_first_release()
    await match.under(rules(ladder.Second))
    assert "only version 1 of the rules can load it" in match.cause
    await match.under(rules(ladder.First))
    assert [type(it) for it in (await match.last_chapter()).events] == [Snapshot]
    await match.under(rules(ladder.Second))
    assert "at=4-1" in await match.ask(ANA, Play, "1")
    assert [it["move"] for it in await match.steps(ANA)] == [None, None, "2", None, "1"]


@pytest.mark.parametrize("case", [ladder.First, ladder.Lowered, ladder.Stricter, ladder.Second])
@virtual
async def test_a_finished_match_of_the_first_release_gives_its_moves_and_invents_no_result(case):
    match = await climbing("3", "1", "3")
    await match.as_first_release(closed=True)
    await match.under(rules(case))
    reason = "win" if case is ladder.First else "abandoned"
    observed = await match.ask(CY, Observe)
    assert f"reason={reason}" in observed
    assert ("match.result=unknown winner=-" in observed) == (reason == "abandoned")
    steps = await match.steps()
    assert [it["name"] + it["move"] for it in steps[2:]] == ["ana3", "bob1", "ana3"]
    assert [it["state"]["reason"] for it in steps] == [None] * 4 + [reason]
    assert ("match.result" in steps[-1]["state"]["status"]) == (reason == "abandoned")
