import asyncio
import functools
import re

import pytest
from msgspec.structs import replace

from tests.client.support import until
from tests.support.dice import Dice, Rolls
from tests.support.examples import CONNECT_FOUR_FILE, EXAMPLES
from tictac import Chance, Setup
from tictac.client import GamePosition, MissingRules, Refused, play_out
from tictac.client.bot import looks_ahead
from tictac.client.positions import Rulebook, fetch_position
from tictac.games.go.game import Go
from tictac.games.tictactoe import TicTacToe
from tictac.plugins import games_in, import_file, load_games
from tictac.protocol.forms import EncodedPosition, State

search_bot = import_file(EXAMPLES / "search_bot.py").move
DICE = EncodedPosition("dice", 1, 1, (0, 1), Dice().encode(Rolls(Chance())))


def opening(game):
    return GamePosition(game, game.setup(Setup()), (0, 1))


@pytest.fixture
def seat_two(connect):
    async def seat(node, game, **options):
        ana, bob = await connect("ana", node), await connect("bob", node)
        state = await ana.new(game, **options)
        await bob.accept(state.match, code=state.code or None)
        await until(lambda: ana.states[state.match].phase == "playing")
        return ana, bob, state.match

    return seat


def test_a_move_gives_a_new_position():
    start = opening(TicTacToe())
    end = functools.reduce(GamePosition.play, [1, "4", 2, 5, 3], start)
    assert (start.turn, start.outcome, len(start.legal_moves())) == ((0,), None, 9)
    assert (end.turn, list(end.outcome.winners), end.legal_moves()) == ((), [0], [])
    assert start.legal_moves(seat=1) == []
    assert len({start.play(start.legal_moves()[0]), start.play(1), start}) == 2
    for position, seat, why in ((start.play(9), 1, ""), (start, 1, "turn"), (end, None, "over")):
        with pytest.raises(ValueError, match=f"9 can't be played.*{why}"):
            position.play(9, seat)


def test_made_up_dice_repeat_and_vary_with_the_move_and_the_seed():
    def roll(position):
        return position.play("roll").state.rolled

    position = Rulebook([Dice()]).position
    first = position(DICE)
    assert roll(first) == roll(position(DICE)) != roll(position(replace(DICE, seq=2)))
    assert len({roll(first.reseeded(seed)) for seed in range(5)}) == 5


@pytest.mark.parametrize(
    ("changes", "sentence"),
    [
        ({"game": "ludo"}, "rules of ludo, which is not installed here. Give its file"),
        ({"version": 2}, "plays version 2 of dice, and the rules here are version 1"),
        ({"state": b"\x01"}, "can't read the server's state"),
    ],
)
def test_missing_rules_are_explained(changes, sentence):
    with pytest.raises(MissingRules, match=sentence):
        Rulebook([Dice()]).position(replace(DICE, **changes))


def test_only_a_second_required_parameter_asks_for_the_position():
    plain = [lambda s: 1, lambda s, depth=3: 1, lambda *given: 1, lambda s, *, k: 1, max]
    assert not any(map(looks_ahead, plain))
    assert all(map(looks_ahead, [lambda s, p: 1, lambda s, p, depth=3: 1]))


async def test_a_bot_that_does_not_look_ahead_asks_for_no_position(embed, connect, faulty):
    node = embed()
    line = faulty(node)
    ana, bob = await connect("ana", opener=line), await connect("bob", node)
    match = (await ana.new()).match
    await bob.accept(match)
    await asyncio.gather(*(play_out(it, match, lambda s: s.actions[0]) for it in (ana, bob)))
    assert "PLA" in line.sent
    assert "POS" not in line.sent
    assert await fetch_position(ana, match) is None


async def test_the_example_beats_the_line_bot_with_rules_from_a_file(embed, seat_two):
    games = games_in(CONNECT_FOUR_FILE)
    ana, bob, match = await seat_two(embed(*games), "connect4")
    with pytest.raises(MissingRules, match="connect4"):
        await play_out(ana, match, search_bot)
    line_bot = import_file(EXAMPLES / "bots" / "line_bot.py").move
    end, _ = await asyncio.gather(
        play_out(ana, match, search_bot, games=games), play_out(bob, match, line_bot)
    )
    assert end.winners == [ana.id]


def test_the_example_never_loses_as_the_second_player_against_the_centre():
    def winners(position):
        if position.outcome:
            return set(position.outcome.winners)
        actions = position.legal_moves()
        if position.turn == (1,):
            state = State(match="", game="tictactoe", seq=0, phase="playing", seat=1)
            actions = [search_bot(replace(state, actions=actions), position)]
        return set().union(*(winners(position.play(it)) for it in actions))

    assert winners(opening(TicTacToe()).play(5)) == {1}


def test_the_pages_bot_takes_a_win():
    page = (EXAMPLES.parent / "docs" / "looking-ahead.md").read_text("utf-8")
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names := {})
    position = functools.reduce(GamePosition.play, [7, 1, 8, 2], opening(TicTacToe()))
    state = State(match="", game="tictactoe", seq=0, phase="playing", seat=0)
    assert names["move"](state, position).move == "9"


async def test_an_observer_of_a_private_match_gets_its_position(embed, connect, seat_two):
    node = embed()
    ana, _, match = await seat_two(node, "tictactoe", private=True)
    state, cy = await ana.play(match, 5), await connect("cy", node)
    with pytest.raises(Refused):
        await cy.position(match)
    await cy.observe(match, code=state.code)
    assert (await cy.position(match)).state == opening(TicTacToe()).play(5).state


async def test_openspiels_games_are_open_unless_they_have_dice(embed, connect, seat_two):
    pytest.importorskip("pyspiel")
    games = load_games({})
    ana, bob, match = await seat_two(
        embed(games["openspiel.nim"], games["openspiel.pig"]), "openspiel.nim"
    )
    position = await ana.position(match)
    assert position.legal_moves() == ana.states[match].actions
    assert position.play(position.legal_moves()[0]).turn == (1,)
    await bob.accept(match := (await ana.new("openspiel.pig")).match)
    with pytest.raises(Refused, match="has secrets"):
        await ana.position(match)


async def test_a_count_that_changed_while_the_bot_thought_is_not_accepted(embed, seat_two):
    ana, bob, match = await seat_two(embed(Go()), "go", size=9)
    for client, move in ((ana, "E5"), (bob, "pass"), (ana, "pass")):
        await client.play(match, move)
    seen = []

    async def bot(state, position):
        seen.append(bool(position.state.dead))
        if len(seen) > 1:
            return "resign"
        await bob.play(match, "dead E5")
        await bob.play(match, "accept")
        await ana.ping()
        return "accept"

    assert (await play_out(ana, match, bot)).reason == "resign"
    assert seen == [False, True]
