import asyncio
import re
import subprocess
import sys
from pathlib import Path

import pytest

from goldchase.rules import GoldChase
from scotland.rules import ScotlandYard
from tests.client.support import events_until, next_event, until
from tictac.client import (
    AchievementAwarded,
    Disconnected,
    EventsMissed,
    MatchFinished,
    Message,
    Refused,
    RematchOffered,
    StateChanged,
)


@pytest.fixture
async def table(embed, connect):
    node = embed()
    ana, bob = await connect("ana", node), await connect("bob", node)
    match = (await ana.new()).match
    await bob.accept(match)
    return ana, bob, match


async def test_every_state_comes_once_and_in_order_and_then_the_ending(table):
    ana, bob, match = table
    for player, move in zip([ana, bob, ana, bob], [1, "4", {"pos1": {"x": 1}}, "5"], strict=True):
        await player.play(match, move)
    await ana.ping()
    await ana.play(match, ana.states[match].actions[0])

    heard = await events_until(ana, MatchFinished)
    states = [(it.state.seq, it.reply) for it in heard if isinstance(it, StateChanged)]
    assert states == [(seq, seq % 2 == 0) for seq in range(7)]
    assert "Hat trick" in [it.title for it in heard if isinstance(it, AchievementAwarded)]
    assert heard[-1].state.winners == [ana.id]
    assert [move["play"] for move in heard[-1].moves] == ["1", "2", "3"]
    assert not ana.states


async def test_a_refusal_has_the_code_and_the_sentence(table):
    _, bob, match = table
    with pytest.raises(Refused, match="It is ana's turn") as caught:
        await bob.play(match, 5)
    assert caught.value.code == "not_your_turn"


async def test_listings_are_typed(table):
    ana, _, match = table
    assert [(it.match, it.players) for it in (await ana.matches()).matches] == [
        (match, ["ana", "bob"])
    ]
    assert (await ana.matches(status="open")).total == 0
    assert (await ana.players(limit=1)).next == "ana"
    assert [(game.name, game.max_seats) for game in await ana.games()] == [("tictactoe", 2)]
    assert await ana.games("tictactoe") == await ana.games()
    assert await ana.families() == {}
    assert [node.state for node in await ana.nodes()] == ["up"]
    assert "three in a row" in await ana.help("tictactoe")
    assert (await ana.request("obs", match)).state.my_turn
    assert await ana.history(match)


@pytest.mark.parametrize("text", ["hi\r\nBYE", "to=nobody hi", "hi" + "\b" * 40 + "BYE", "\ud800!"])
async def test_chat_can_be_no_command_and_no_addressee(table, text):
    ana, bob, match = table
    await ana.say(match, text)
    message = await next_event(bob, Message)
    assert (message.sender, message.to) == ("ana", "")
    assert text[-1] in message.text
    assert (await ana.observe(match)).phase == "playing"


async def test_arguments_cannot_break_out_of_their_place(table):
    ana, _, match = table
    for command in (ana.observe(f"{match}\nBYE"), ana.new(clock="1 private=yes")):
        with pytest.raises(Refused) as caught:
            await command
        assert caught.value.code == "bad_argument"
    with pytest.raises(Refused, match="at most"):
        await ana.say(match, "x" * 5000)
    assert list(ana.states) == [match]


async def test_quick_match_bots_and_rematch(embed, connect):
    node = embed()
    ana, bob = await connect("ana", node), await connect("bob", node)
    old = (await ana.queue("tictactoe")).match
    assert (await bob.queue("tictactoe")).match == old
    await bob.resign(old)
    new = await bob.rematch(old)
    assert (await next_event(ana, RematchOffered)).sender == "bob"
    assert (await ana.rematch(old)).match == new.match
    against = await ana.bot((await ana.new()).match, "random")
    assert list(against.bots.values()) == ["random"]


async def test_terrain_and_fixed_fields_stay_in_later_states(embed, connect):
    node = embed(GoldChase())
    ana, bob = await connect("ana", node), await connect("bob", node)
    first = await ana.new("goldchase")
    await bob.accept(first.match)
    later = await until(lambda: ana.states[first.match].seq and ana.states[first.match])
    assert later.board.terrain == first.board.terrain != ()
    assert later.status["map"] == first.status["map"]


async def test_a_field_that_was_only_shown_on_arriving_by_chance_is_not_kept(embed, connect):
    node = embed(ScotlandYard())
    ana, bob, cy = [await connect(name, node) for name in ("ana", "bob", "cy")]
    match = (await ana.new("scotland")).match
    await bob.accept(match)

    async def stay_put():
        await ana.play(match, 42)
        await bob.play(match, 0)

    for _ in range(3):
        await stay_put()
    assert (await cy.observe(match)).status["fugitive"] == 42
    await stay_put()
    await until(lambda: cy.states[match].status["round"] == 4)
    assert "fugitive" not in cy.states[match].status
    assert cy.states[match].status["rounds"] == 25


async def test_unread_events_are_bounded_and_counted(embed, connect):
    ana = await connect("ana", embed(), queue_size=3)
    made = await asyncio.gather(*(ana.new() for _ in range(5)))
    await ana.close()
    missed, *kept = [event async for event in ana]
    assert missed == EventsMissed("", 2)
    assert [event.match for event in kept] == [state.match for state in made[2:]]


async def test_close_keeps_seats_and_bye_gives_them_up(embed, connect):
    node = embed()
    first = await connect("ana", node)
    match = (await first.new()).match
    await first.close()
    with pytest.raises(Disconnected):
        await first.ping()
    with pytest.raises(Refused) as caught:
        await connect("ana", node)
    assert caught.value.code == "name_taken"

    async with await connect("ana", node, token=first.token) as second:
        assert list(second.states) == [match]
    assert (await (await connect("ana", node)).matches()).total == 0


def test_the_example_in_the_manual_plays_a_match(embed):
    manual = (Path(__file__).parents[2] / "docs/client.md").read_text()
    code = re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1]
    assert "localhost:8000" in code
    code = code.replace("localhost:8000", f"127.0.0.1:{embed().port}")
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=60)
    assert done.stdout.split()[:1] in (["win"], ["draw"]), done.stderr
