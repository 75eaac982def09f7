"""The first seat creates the match, and on another machine may not do as it is asked."""

import contextlib

import pytest

from tests.support.examples import CONNECT_FOUR
from tictac.arena.listener import Listener
from tictac.arena.terms import Forfeit, Terms, Ticket
from tictac.arena.umpire import Umpire
from tictac.client import Client, Refused

TERMS = Terms("tictactoe", seats=2, clock=60, match_time=1)


class Idler:
    """Sits down, perhaps on terms of its own, and never moves."""

    away = 0

    def __init__(self, client, game="tictactoe", company=False, **options):
        self.name = self.login = client.name
        self.client, self.game, self.company, self.options = client, game, company, options

    async def wake(self):
        pass

    async def sit(self, terms, ticket, seed):
        if ticket is None:
            state = await self.client.new(self.game, **terms.for_new() | self.options)
            if self.company:
                await self.client.bot(state.match, "random")
            return Ticket(state.match, state.code)
        try:
            await self.client.accept(ticket.match, code=ticket.code)
        except Refused as refusal:
            raise Forfeit(str(refusal)) from None
        return ticket

    async def rise(self, finished):
        return ""


@pytest.mark.parametrize(
    "liberty, winners, reason",
    [
        ({}, [], "unfinished"),
        ({"clock": 600}, ["ben"], "walkover"),
        ({"clock": 0}, ["ben"], "walkover"),
        ({"game": "connect4"}, ["ben"], "walkover"),
        ({"company": True}, ["ben"], "walkover"),
    ],
)
async def test_a_host_that_changes_the_terms_forfeits(embed, liberty, winners, reason):
    address = f"127.0.0.1:{embed(CONNECT_FOUR).port}"
    async with contextlib.AsyncExitStack() as exits:
        arena, ana, ben = [
            await exits.enter_async_context(Listener(await Client.connect(name, address)))
            for name in ("arena", "ana", "ben")
        ]
        (game,) = await arena.client.games("tictactoe")
        umpire = Umpire(arena, game, TERMS, seed=0, dealer=None)
        result = await umpire.hold(1, [Idler(ana.client, **liberty), Idler(ben.client)])
    assert (result.winners, result.reason) == (winners, reason)
    assert list(result.forfeits) == ["ana"] * len(winners)
