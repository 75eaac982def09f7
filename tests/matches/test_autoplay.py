"""A match with no person connected costs nearly nothing, and still ends when it is due."""

from tests.matches.alone import ANA, BOB, GRACE, LoneMatches, stranger, virtually
from tests.matches.games import Nim, Sealed, Tally
from tictac import Outcome
from tictac.matches.autoplay import UNATTENDED_TIMEOUTS
from tictac.protocol.commands import Accept, Attach, Observe, Play, SeatBot

DAY = 86_400


class Patient(Sealed):
    """A round that runs out is simply closed."""

    name = "patient"

    def time_out(self, state, seat):
        return state


class Limited(Patient):
    """It ends with the round after the last that may run out for nobody."""

    name = "limited"

    def outcome(self, state):
        return Outcome() if state > UNATTENDED_TIMEOUTS else None


@virtually
async def test_a_clock_that_ends_nothing_waits_and_starts_afresh_for_whoever_comes():
    matches = LoneMatches(Patient())
    await matches.new("patient", clock=10, grace=30 * DAY)
    await matches.after(101)
    assert matches.state.seq == 10

    matches.hang_up(ANA)
    await matches.after(DAY)
    assert matches.state.seq == 10 + UNATTENDED_TIMEOUTS

    await matches.call(BOB, Observe(matches.id))
    assert await matches.after(9) == {}
    assert len((await matches.after(22))[BOB.conn]) == 3


@virtually
async def test_the_grace_period_ends_a_match_whose_clock_waits():
    matches = LoneMatches(Patient())
    await matches.new("patient", clock=0.001)
    matches.hang_up(ANA)
    await matches.after(GRACE - 1)
    assert matches.state.phase == "playing"
    await matches.after(2)
    assert not matches.registry.index.running


@virtually
async def test_a_timeout_that_ends_the_match_comes_after_those_that_did_not():
    matches = LoneMatches(Limited())
    await matches.new("limited", clock=10, grace=DAY)
    matches.hang_up(ANA)
    await matches.after(10 * UNATTENDED_TIMEOUTS + 11)
    assert matches.state.reason == "draw"


@virtually
async def test_timeouts_go_on_unseating_absent_players_until_the_match_ends():
    matches, others = LoneMatches(Nim()), [stranger(number) for number in range(4)]
    await matches.new("nim", clock=10, grace=DAY)
    for caller in others:
        await matches.call(caller, Accept(matches.id))
    matches.hang_up(ANA, *others)
    await matches.after(41)
    assert (matches.state.reason, matches.state.winners) == ("timeout", (4,))


@virtually
async def test_bots_wait_for_a_player_or_an_observer():
    matches = LoneMatches(Tally())
    await matches.new("tally", grace=2 * DAY)
    await matches.call(ANA, SeatBot(matches.id, "random"))
    await matches.after(10)
    matches.hang_up(ANA)
    await matches.after(0.01)
    stopped_at = matches.state.seq
    await matches.after(DAY)
    assert matches.state.seq == stopped_at > 30

    await matches.call(BOB, Observe(matches.id))
    assert len((await matches.after(10))[BOB.conn]) > 30


@virtually
async def test_a_bot_does_not_lose_on_time_for_having_waited():
    matches = LoneMatches()
    await matches.new("tictactoe", clock=10, grace=DAY)
    await matches.call(ANA, SeatBot(matches.id, "random"))
    matches.send(ANA, Play(matches.id, "5"))
    matches.hang_up(ANA)
    await matches.after(1000)
    assert (matches.state.seq, matches.state.turn) == (2, (1,))

    sent = await matches.call(ANA, Attach(matches.id))
    assert "seq=3 status=playing" in sent[ANA.conn][-1]


@virtually
async def test_an_absent_person_times_out_in_a_round_in_which_a_bot_waits():
    matches = LoneMatches(Sealed())
    await matches.new("sealed", clock=10, grace=DAY)
    matches.send(ANA, SeatBot(matches.id, "random"))
    matches.hang_up(ANA)
    await matches.after(9)
    assert matches.state.turn == (0, 1)
    await matches.after(3)
    assert (matches.state.reason, matches.state.player(1).moves) == ("timeout", ("add",))
