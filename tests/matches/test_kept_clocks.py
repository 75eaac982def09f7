"""Banks, overtime and slow matches, on virtual time."""

from pytest import approx

from tests.matches.alone import ANA, BOB, take_time, virtually
from tests.matches.games import Sealed
from tests.matches.timed import TimedMatch, banks, result
from tictac import Outcome
from tictac.games import go
from tictac.games.tictactoe import TicTacToe

DAY = 24 * 3600


class Passing(TicTacToe):
    """A timeout changes nothing, so the same player is asked again."""

    name = "passing"

    def time_out(self, state, seat):
        return state


class Merciful(TicTacToe):
    name = "merciful"

    def outcome_on_time(self, state, seat):
        return Outcome()


class Pair(Sealed):
    name, min_seats, max_seats = "pair", 2, 3

    def time_out(self, state, seat):
        return state


@virtually
async def test_a_bank_runs_only_on_its_turn_and_gains_the_increment():
    match = TimedMatch()
    waiting = await match.new("tictactoe clock.bank=300 clock.increment=3")
    await match.wait(50)
    started = await match.say("bob", "ACC")
    assert (banks(waiting), banks(started)) == ({"ana": 300}, {"ana": 300, "bob": 300})
    assert started["clock"] is None
    await match.wait(10)
    assert banks(await match.play(1)) == {"ana": 293, "bob": 300}
    await match.wait(20)
    state = await match.look()
    assert banks(state) == {"ana": 293, "bob": 280}
    assert [it["running"] for it in state["banks"].values()] == [False, True]


@virtually
async def test_an_empty_bank_loses_even_where_a_timeout_only_passes():
    match = TimedMatch(Passing())
    await match.new("passing clock.bank=60", "bob")
    await match.wait(59.9)
    assert (await match.look())["phase"] == "playing"
    await match.wait(0.2)
    state = await match.look()
    assert (result(state), banks(state)) == (("timeout", ["bob"]), {"ana": 0, "bob": 60})


@virtually
async def test_a_move_can_bring_the_deadline_nearer():
    match = TimedMatch()
    await match.new("tictactoe clock.bank=60", "bob")
    await match.play(1)
    await match.wait(55)
    await match.play(2)
    await match.wait(10)
    await match.play(3)
    match.events("ana")
    await match.wait(5.1)
    assert match.events("ana") == ["stateChanged", "matchFinished"]


@virtually
async def test_a_move_that_comes_after_the_flag_but_before_the_alarm_is_too_late():
    match = TimedMatch()
    await match.new("tictactoe clock.bank=0.5 clock.increment=10", "bob")
    take_time(0.5)
    assert await match.say("ana", "PLA 1") == "finished"


@virtually
async def test_a_period_of_overtime_starts_afresh_unless_it_is_used_up():
    match = TimedMatch()
    await match.new("tictactoe clock.bank=10 clock.periods=3x30", "bob")

    async def anas_after(seconds, *moves):
        await match.wait(seconds)
        state = await match.play(*moves) if moves else await match.look()
        it = state["banks"][ANA.player]
        return it["left"], it["periods"], it["overtime"]

    assert await anas_after(9) == (1, 3, False)
    assert await anas_after(21) == (10, 3, True)
    assert await anas_after(9, 1, 2) == (30, 3, True)
    assert await anas_after(65, 3, 5) == (30, 1, True)
    assert await anas_after(29) == (1, 1, True)
    await match.wait(1.1)
    assert result(await match.look()) == ("timeout", ["bob"])


@virtually
async def test_a_move_clock_beside_a_bank_ends_a_long_move():
    match = TimedMatch()
    await match.new("tictactoe clock.bank=300 clock=20", "bob")
    await match.wait(15)
    assert (await match.look())["clock"] == {"seconds": 20, "left": 5}
    assert (await match.play(1))["clock"] == {"seconds": 20, "left": 20}
    await match.wait(20.1)
    assert result(await match.look()) == ("timeout", ["ana"])


@virtually
async def test_a_game_can_call_a_timeout_a_draw():
    for clock in ("clock=5", "clock.bank=5"):
        match = TimedMatch(Merciful())
        await match.new(f"merciful {clock}", "bob")
        await match.wait(5.1)
        assert result(await match.look()) == ("timeout", [])
        assert match.node.state.scores == (0.5, 0.5)


@virtually
async def test_in_a_round_one_empty_bank_leaves_the_others_their_time():
    match = TimedMatch(Pair())
    await match.new("pair clock.bank=60", "bob", "cy")
    await match.say("ana", "PLA add")
    await match.say("cy", "PLA add")
    await match.wait(40)
    await match.say("bob", "PLA add")
    await match.wait(20.1)
    state = await match.look()
    assert (state["status"], banks(state)) == ({"count": 3}, approx({"ana": 40, "cy": 40}, abs=0.2))
    assert len(state["turn"]) == 2


@virtually
async def test_clocks_survive_crashes_and_an_outage_is_charged_to_nobody():
    match = TimedMatch()
    await match.new("tictactoe clock.bank=300 grace=9999", "bob")
    await match.wait(10)
    await match.play(1)
    for spent in (20, 40, 60):  # Nobody comes back, and no move is made.
        await match.wait(20)
        await match.restart(down_for=1000)
        assert match.node.state.clocks.seats[1].bank == approx(1000 * (300 - spent), abs=1300)
    assert banks(await match.look()) == approx({"ana": 290, "bob": 240}, abs=1.3)
    await match.wait(238)
    assert (await match.look())["phase"] == "playing"
    await match.wait(4)
    assert result(await match.look()) == ("timeout", ["ana"])


@virtually
async def test_a_stalled_store_and_a_paused_node_are_charged_to_nobody():
    match = TimedMatch()
    await match.new("tictactoe clock.bank=30", "bob")
    await match.wait(5)
    match.node.store.gate.clear()
    match.node.send(ANA, match._parse(f"PLA 1 {match.id} 1"))
    await match.wait(100)
    match.node.store.gate.set()
    await match.wait(3)
    take_time(100)
    await match.wait(2)
    assert banks(await match.look()) == approx({"ana": 25, "bob": 25}, abs=1)
    await match.play(2)
    await match.restart(down_for=5)
    assert banks(await match.look()) == approx({"ana": 25, "bob": 25}, abs=1)


@virtually
async def test_a_slow_match_has_no_grace_period_and_a_restart_hands_no_time_back():
    match = TimedMatch()
    await match.new("tictactoe match.slow=yes clock=900", "bob")
    match.node.hang_up(ANA, BOB)
    await match.wait(600)
    await match.restart(down_for=DAY)
    state = await match.say("bob", "OBS")
    assert (state["clock"]["left"], state["away"]) == (approx(300, abs=10), {ANA.player: None})
    await match.wait(311)
    assert result(await match.say("bob", "OBS")) == ("timeout", ["bob"])


@virtually
async def test_a_slow_match_keeps_a_grace_period_that_its_creator_gave():
    match = TimedMatch()
    assert (await match.new("tictactoe clock.bank=3600 grace=30", "bob"))["terms"]["slow"]
    match.node.hang_up(BOB)
    await match.wait(31)
    assert result(await match.look()) == ("abandoned", ["ana"])


@virtually
async def test_a_slow_match_whose_timeouts_only_pass_ends_at_the_third():
    match = TimedMatch(Passing())
    await match.new("passing match.slow=yes clock=10", "bob")
    await match.wait(29)
    assert (await match.look())["phase"] == "playing"
    await match.wait(2)
    assert result(await match.look()) == ("timeout", ["bob"])


@virtually
async def test_terms_that_make_no_sense_are_refused():
    lines = ("tictactoe match.slow=yes", "tally clock.bank=60", "tictactoe match.seat=2")
    for line in (*lines, "tictactoe match.for=ANA", "tictactoe match.slow=yes clock=0"):
        assert await TimedMatch().new(line) == "bad_argument", line


@virtually
async def test_uptime_is_recorded_only_while_a_kept_clock_runs():
    match = TimedMatch()
    await match.new("tictactoe", "bob")
    await match.wait(5)
    assert await match.node.store.read_uptimes(0) == []
    await match.new("tictactoe clock.bank=5", "bob")
    await match.wait(60)
    [uptime] = await match.node.store.read_uptimes(0)
    assert uptime.until - uptime.began == approx(5000, abs=500)


@virtually
async def test_history_has_each_steps_time_and_banks():
    match = TimedMatch()
    await match.new("tictactoe clock.bank=60", "bob")
    await match.wait(7)
    await match.play(1)
    created, joined, played = (await match.say("cy", "HIS"))["steps"]
    assert (joined["at"] - created["at"], played["at"] - joined["at"]) == approx((0, 7), abs=0.01)
    assert banks(played["state"]) == {"ana": 53, "bob": 60}


@virtually
async def test_the_clocks_of_a_match_that_is_set_aside_stand_while_its_node_serves_others():
    match = TimedMatch()
    await match.new("tictactoe clock.bank=900", "bob")
    await match.new("tictactoe clock.bank=60", "bob")
    await match.wait(10)
    match.node.registry.index.running[match.id].actor.set_aside("it was slow")
    await match.wait(500)
    await match.node.store.note_failure(match.id, "")
    await match.restart(down_for=5)
    await match.wait(5)
    assert banks(await match.look()) == approx({"ana": 45, "bob": 60}, abs=0.5)


@virtually
async def test_a_round_closes_on_its_move_clock_though_somebody_joined_it_late():
    match = TimedMatch(Pair())
    await match.new("pair clock=10 clock.bank=100", "bob")
    await match.say("ana", "BGN")
    await match.wait(4)
    await match.say("cy", "ACC")
    await match.wait(16.2)
    assert (await match.look())["status"] == {"count": 6}


@virtually
async def test_a_period_starts_afresh_when_a_takeback_ends_the_turn():
    match = TimedMatch()
    await match.new("tictactoe clock.periods=1x30", "bob")
    await match.play(1)
    await match.say("ana", "OFR takeback")
    await match.wait(28)
    await match.say("bob", "OFR takeback")
    assert banks(await match.play(2)) == {"ana": 30, "bob": 30}


@virtually
async def test_timeouts_that_only_pass_do_not_renew_overtime_for_ever():
    match = TimedMatch(Passing())
    await match.new("passing clock=1 clock.periods=1x30", "bob")
    await match.wait(4)
    assert result(await match.look()) == ("timeout", ["bob"])


@virtually
async def test_counting_at_go_gains_no_time_and_stops_the_clock_of_one_who_accepts():
    match = TimedMatch(*go.games())
    await match.new("go size=9 clock.bank=60 clock.increment=10", "bob")
    await match.play("D4", "pass", "pass")
    for _ in range(4):
        state = await match.say("ana", "PLA dead D4")
    assert banks(state) == {"ana": 80, "bob": 70}
    assert (await match.say("bob", "PLA accept"))["awaited"] == [ANA.player]
    await match.wait(95)
    assert result(await match.look()) == ("timeout", ["bob"])
