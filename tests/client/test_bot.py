import asyncio

import pytest

from tictac.client import Client, Refused, play_out


@pytest.fixture
async def table(embed):
    address = f"127.0.0.1:{embed().port}"
    async with await Client.connect("x", address) as x, await Client.connect("o", address) as o:
        match = (await x.new()).match
        await o.accept(match)
        yield x, o, match


async def test_plain_and_async_functions_play_to_the_end(table):
    x, o, match = table

    async def lowest(state):
        return int(state.actions[0].move)

    ends = await asyncio.gather(
        play_out(x, match, lambda state: state.actions[0]), play_out(o, match, lowest)
    )
    assert [(end.status["board"], end.winners) for end in ends] == [("XOX/OXO/X..", [x.id])] * 2


async def test_the_third_refused_move_is_raised(table):
    x, _, match = table
    moves = ["10", "11", "12", "5"]
    with pytest.raises(Refused, match="the last '12'"):
        await play_out(x, match, lambda _: moves.pop(0))
    assert moves == ["5"]


async def test_an_answer_that_is_no_move_is_explained(table):
    x, _, match = table
    with pytest.raises(TypeError, match="not None"):
        await play_out(x, match, lambda _: None)
