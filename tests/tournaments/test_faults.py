"""Faults that need an unlucky moment: of a restart, a partition, a late claim or a REG."""

import asyncio
from types import SimpleNamespace

import pytest

from tests.support.club import register
from tests.support.players import eventually
from tests.tournaments.support import Evening, Rehearsal, statuses
from tictac.cluster.messages import Caller
from tictac.cluster.tournament_messages import DirectorCall, FoundTables, TableClaim
from tictac.protocol.club import tournaments as cmd
from tictac.system.environment import TimeSource
from tictac.tournaments import results, seating
from tictac.tournaments.pairing.pairer import solve
from tictac.tournaments.runner import AFTER_OUTAGE, TournamentRunner
from tictac.tournaments.standings import standings
from tictac.tournaments.state import Unsaved
from tictac.tournaments.stored import CANCELLED
from tictac.tournaments.supervision import Supervision


@pytest.mark.parametrize(
    ("up", "down", "found"),
    [("ab", [], {"m": "missing"}), ("a", ["b"], {}), ("a", [], {"m": "stranded"})],
)
async def test_only_the_node_that_stored_a_match_can_say_that_it_is_missing(up, down, found):
    async def ask_all(*_):
        return dict.fromkeys(up, FoundTables({}))

    queries = SimpleNamespace(ask_all=ask_all, missing=lambda _: down)
    assert await Supervision(None, queries, None, False, None).find_tables({"m": "b"}) == found


@pytest.mark.parametrize(
    ("found", "is_corrected", "now", "is_running", "is_pending"),
    [
        ("discarded", False, 0, False, True),
        ("stranded", False, AFTER_OUTAGE, True, False),
        ("stranded", True, 0, True, False),
        ("stranded", True, AFTER_OUTAGE, False, False),
    ],
)
def test_a_match_that_gives_no_result(found, is_corrected, now, is_running, is_pending):
    rehearsal = Rehearsal(2, "knockout").start()
    state, (pairing,) = rehearsal.state, rehearsal.seat()
    if is_corrected:
        rehearsal.order(cmd.CorrectResult, "o", pairing.match, ("p0",))
    TournamentRunner(*[None] * 5)._give_up(state, state.running[1], found, now)
    assert (bool(state.running), bool(state.pending)) == (is_running, is_pending)


def test_a_match_that_is_discarded_after_its_claim_is_made_again(club, monkeypatch):
    node, accepted = club.start("a"), []
    bus = node.node.parts.matches.context.bus
    on_prepared = bus.on_prepared

    def discard_the_first(prepared):
        def decide(is_accepted):
            accepted.append(is_accepted)
            prepared.decide(len(accepted) > 1)

        on_prepared(type(prepared)(prepared.match, decide, prepared.is_here))

    bus.on_prepared = discard_the_first
    monkeypatch.setattr("tictac.tournaments.runner.TICK", 0.05)
    evening = Evening([node], 2, "format=roundrobin")
    match = evening.players["ana"].update("paired").match
    assert accepted[0] and [it["instanceID"] for it in evening.show()["matches"]] == [match]


async def test_a_question_is_answered_only_after_a_check_that_began_after_it():
    state, checks = Rehearsal(2, "swiss").state, asyncio.Queue()

    async def is_current():
        checks.put_nowait(done := asyncio.Event())
        return await done.wait()

    saved = SimpleNamespace(
        load=lambda: asyncio.sleep(0, state),
        commit=lambda _: asyncio.sleep(0, Unsaved()),
        note_accounts=lambda *_: asyncio.sleep(0),
        is_current=is_current,
    )
    supervision = SimpleNamespace(tell=lambda _: None, stop_matches=lambda _: None)
    time = TimeSource(lambda: 0.0, lambda: 0, float)
    runner = TournamentRunner(saved, supervision, None, time, lambda: True)
    question = DirectorCall("t", Caller("a", 0, "json"), cmd.ShowTournament("t"))
    first, running = asyncio.create_task(runner.ask(question)), asyncio.create_task(runner.run())
    check = await checks.get()
    second = asyncio.create_task(runner.ask(question))
    await asyncio.sleep(0)
    check.set()
    assert not (await first).error and not second.done()
    (await checks.get()).set()
    assert not (await second).error
    running.cancel()
    await asyncio.wait([running])


def test_a_late_claim_gets_no_table_beyond_the_limit():
    rehearsal = Rehearsal(4, "swiss", tables=1).start()
    rehearsal.seat()
    (waiting,) = rehearsal.state.pending.values()
    claim = TableClaim("t", waiting.number, "late", rehearsal.ids(waiting.players))
    assert results.claim(rehearsal.state, claim, 0) == results.NOT_WANTED


@pytest.mark.parametrize(("patience", "status"), [(5, "active"), (None, "absent")])
def test_a_program_that_was_beyond_a_partition_needs_no_new_login(patience, status):
    state = Rehearsal(2, "roundrobin", patience=patience).start().state
    results.leave_out(state, 0, now=1000)
    seating.note_logins(state, {0: 1}, 2000)
    assert state.entrants[0].status == status


@pytest.mark.parametrize("replays", [1, 2])
def test_a_knockouts_draw_that_is_corrected_and_put_back_is_still_replayed(replays):
    rehearsal = Rehearsal(2, "knockout", replays=replays).start()
    rehearsal.end(first := rehearsal.seat()[0])
    rehearsal.order(cmd.CorrectResult, "o", first.match, ("p0",))
    rehearsal.order(cmd.CorrectResult, "o", first.match, (), True)
    played = rehearsal.play_out(lambda _: [1])
    assert [it.result.reason for it in played] == ["draw", CANCELLED, "win"]
    rows = standings(rehearsal.state).values()
    assert [(it.name, it.status) for it in rows] == [("p1", "active"), ("p0", "out")]


def test_the_seat_of_an_entrant_who_has_registered_is_an_accounts_from_the_start(club):
    node = club.start("a")
    evening = Evening([node], 2, "format=knockout", start=False)
    ana = register(evening.players["ana"])
    ana.ok("BYE")
    eventually(lambda: "ana" not in node.node.parts.sessions.logins)
    evening.order("start")
    match = evening.players["bob"].update("paired").match
    assert node.node.parts.matches.index.running[match].actor.live.match.accounts() == {ana.id}


@pytest.mark.parametrize("format", ["roundrobin", "swiss"])
def test_a_program_that_drops_while_a_round_is_paired_is_not_seated(club, monkeypatch, format):
    async def pair_once_ana_has_gone(request):
        asked.append(request)
        await may_pair.wait()
        return solve(request)

    node, asked, may_pair = club.start("a"), [], asyncio.Event()
    monkeypatch.setattr(node.node.pairer, "pair", pair_once_ana_has_gone)
    # With slow matches, the regular look at who is connected is too rare to notice her.
    slow = "match.slow=yes", "clock=3600"
    evening = Evening([node], 4, f"format={format}", "patience=600", *slow)
    eventually(lambda: asked)
    evening.players["ana"].close()
    eventually(lambda: "ana" not in node.node.parts.sessions.logins)
    node.call(may_pair.set)
    assert statuses(shown := evening.until(lambda it: it["matches"]))["ana"] == "away"
    assert all("ana" not in match["players"] for match in shown["matches"])
