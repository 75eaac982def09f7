import asyncio
import contextlib
import random

import pytest

from tests.support.examples import FOGBOUND, LANTERNS, THORNS
from tests.testing.blanks import Sevens
from tests.testing.faulty import Race
from tests.testing.support import variant
from tictac import Board, Number, Option, View
from tictac.client import Client, Refused, play_out


@contextlib.asynccontextmanager
async def clients(node, count):
    async with contextlib.AsyncExitStack() as stack:
        connecting = [Client.connect(f"p{it}", f"127.0.0.1:{node.port}") for it in range(count)]
        yield [await stack.enter_async_context(await it) for it in connecting]


@contextlib.asynccontextmanager
async def seated(embed, game, **options):
    async with clients(embed(game), game.min_seats) as players:
        match = (await players[0].new(game.name, **options)).match
        for player in players[1:]:
            await player.accept(match)
        if game.min_seats < game.max_seats:
            await players[0].begin(match)
        await players[0].ping()
        yield match, *players


@pytest.mark.parametrize(
    ("game", "options"), [(THORNS, {"deals": 1}), (LANTERNS, {"extra": False}), (Sevens(), {})]
)
async def test_bots_that_know_nothing_of_blanks_play_to_the_end(embed, game, options):
    chance = random.Random(0)
    bots = [lambda state: chance.choice(state.actions), lambda state: state.actions[0].move] * 2
    async with seated(embed, game, **options) as (match, *players):
        ends = await asyncio.gather(*map(play_out, players, [match] * 4, bots))
    assert {end.reason for end in ends} == {"win"}


async def test_given_values_are_sent_as_they_are_and_the_last_refusal_is_raised(embed):
    async with seated(embed, variant(Sevens(), blank=Number(1, 7))) as (match, ana, bob):
        (action,) = ana.states[match].actions
        with pytest.raises(Refused, match="multiple of 7"):
            await ana.play(match, action.fill(n=6))
        with pytest.raises(Refused, match="multiple of 7"):
            await ana.play(match, type(action)(action.move, blanks={"n": Number(1, 6)}))
        with pytest.raises(Refused, match="p0's turn"):
            await bob.play(match, action)
        assert (await ana.play(match, action.fill(n=7))).status == {"total": 7}


async def test_roles_teams_and_typed_options(embed):
    async with clients(embed(LANTERNS), 4) as (ana, bob, *rest):
        (info,) = await ana.games("lanterns")
        assert (info.roles, info.option_types) == (LANTERNS.roles, LANTERNS.options)
        assert isinstance(info.option_types["extra"], Option)
        match = (await ana.new("lanterns")).match
        await ana.choose_role(match, "Teal seeker")
        await bob.choose_role(match, "Teal keeper")
        with pytest.raises(Refused, match="Teal keeper is taken"):
            await rest[0].choose_role(match, "Teal keeper")
        for player in rest:
            await player.accept(match)
        state = await ana.begin(match)
        assert state.player_roles[ana.id] == "Teal seeker"
        assert [(team.name, list(team.seats)) for team in state.teams][1] == ("Teal", [0, 1])
        assert [score.value for score in state.scores] == [7, 6]


async def test_the_terrain_of_each_grid_is_current(embed):
    async with seated(embed, FOGBOUND) as (match, ana, bob):
        for player in (ana, bob):
            await player.play(match, "scatter")
        await ana.play(match, "A1")
        state = await bob.play(match, "B1")
        assert [grid.board.terrain[0][:2].count(".") for grid in state.boards] == [1, 1]
        assert state.log[0].startswith("p0 fires at A1")


@pytest.mark.parametrize(
    "terrains",
    [["a", "a", "a", "a"], ["a", "b", "a", "a"], [None, "a", "a", None], ["a", "", "", "a"]],
    ids=["stays", "changes back", "comes late", "is cleared"],
)
async def test_the_terrain_of_the_main_board_is_current(embed, terrains):
    def view(_, state, seat):
        terrain = terrains[state.total]
        return View(board=None if terrain is None else Board(1, 1, terrain=tuple(terrain)))

    async with seated(embed, variant(Race(), view=view)) as (match, *players):
        for at, terrain in enumerate(terrains[1:]):
            board = (await players[at % 2].play(match, 1)).board
            assert (board and "".join(board.terrain)) == terrain
