"""Each seat's clock, where several seats may move at once."""

import json

from msgspec.structs import replace

from tests.matches.alone import ANA, BOB, LoneMatches, stranger, virtually
from tests.support.examples import FOGBOUND, THORNS
from tictac.protocol.commands import Accept, Play


async def placing_ships(caller=ANA):
    matches = LoneMatches(FOGBOUND)
    await matches.new("fogbound", caller, clock=100)
    await matches.call(BOB, Accept(matches.id))
    return matches


@virtually
async def test_one_players_moves_do_not_restart_the_others_clock():
    matches = await placing_ships()
    for move in ("place barque across A1", "place ketch across A2"):
        await matches.after(45)
        await matches.call(ANA, Play(matches.id, move))
    assert await matches.after(8) == {}
    assert "winner=ana reason=timeout" in (await matches.after(3))[ANA.conn][-1]


@virtually
async def test_the_state_has_each_players_time_when_they_differ():
    ana = replace(ANA, mode="json")
    matches = await placing_ships(ana)
    await matches.after(30)
    clock = json.loads((await matches.call(ana, Play(matches.id, "place ketch down C4")))[1][0])[
        "clock"
    ]
    assert clock == {"seconds": 100, "left": 100, "players": {"ana-id": 100, "bob-id": 69.9}}


@virtually
async def test_the_next_turn_has_a_whole_clock():
    matches = await placing_ships()
    await matches.call(ANA, Play(matches.id, "scatter"))
    await matches.after(90)
    await matches.call(BOB, Play(matches.id, "scatter"))
    assert await matches.after(98) == {}
    assert "winner=bob reason=timeout" in (await matches.after(3))[ANA.conn][-1]


@virtually
async def test_only_those_whose_time_is_up_are_moved_for():
    matches = LoneMatches(THORNS)
    await matches.new("thorns", clock=100)
    for number in range(3):
        await matches.call(stranger(number), Accept(matches.id))
    await matches.after(60)
    await matches.call(ANA, Play(matches.id, "pass " + " ".join(matches.state.state.hands[0][:3])))
    await matches.after(39)
    assert matches.state.turn == (1, 2, 3)
    await matches.after(2)
    assert not matches.state.state.passing
    assert await matches.after(97) == {}
