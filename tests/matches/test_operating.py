"""An operator's orders that overlap."""

import asyncio
from unittest.mock import AsyncMock

from tests.matches.alone import LoneMatches, virtually
from tictac.cluster.messages import MatchOrder, SubscriptionLost
from tictac.matches.operating import MatchOperations


@virtually
async def test_a_match_that_is_being_ended_is_neither_started_nor_ended_again():
    for actions in (["retry", "end", "end"], ["end", "retry", "end"]):
        matches = LoneMatches()
        await matches.new("tictactoe")
        registry = matches.registry
        registry.context.router.routes[SubscriptionLost] = lambda _: None
        registry.index.running[matches.id].actor.set_aside("it is a test")
        operations = MatchOperations(registry, wake=AsyncMock())
        orders = (operations.obey(MatchOrder(matches.id, it)) for it in actions)

        outcomes = await asyncio.gather(*orders)

        assert [it.error for it in outcomes].count("") == 1
        assert (await matches.store.read(matches.id)).closed
        assert not (registry.is_running(matches.id) or registry.is_set_aside(matches.id))
