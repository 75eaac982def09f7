"""Marks a guest's seats as an account's, before the account is made.

The guest's token gives the account's id for ever. Once a seat is marked, that token can't reach it
unless the records confirm the login, and they do so only while there is no account.
"""

import asyncio
from dataclasses import dataclass

from tictac.cluster.messages import Caller, MarkedSeats, MarkSeats
from tictac.cluster.queries import ClusterQueries
from tictac.matches.actor import MarkSeat
from tictac.matches.registry import MatchRegistry
from tictac.protocol.commands import Register
from tictac.protocol.names import fold
from tictac.store.base import StoreError
from tictac.store.records.request import RefusalError


@dataclass
class SeatMarking:
    """The guest's node calls `mark_all`, and every node answers it with `respond`."""

    matches: MatchRegistry
    queries: ClusterQueries

    async def mark_all(self, caller: Caller, command: Register) -> None:
        """Raises RefusalError if the caller may have a seat that could not be marked."""
        query = MarkSeats(fold(caller.name), caller.player, command.unasked)
        found = await self.queries.ask_all(query, MarkedSeats)
        marked = {match for answer in found.values() for match in answer.matches}
        unasked = set(command.unasked).intersection(self.queries.missing(found))
        if not marked.issuperset(command.seats) or not all(it.is_complete for it in found.values()):
            reason = "One of your matches can't be reached just now. Try again."
            raise RefusalError(reason, "unavailable")
        if unasked and not self.matches.context.store.shared:
            reason = f"You may have a match on {', '.join(sorted(unasked))}, which is down."
            raise RefusalError(f"{reason} Try again later.", "unavailable")

    async def respond(self, query: MarkSeats) -> MarkedSeats:
        is_unsure = self.matches.context.router.name in query.unasked and await self._may_have_more(
            query
        )
        index, named = self.matches.index, self.matches.index.seats.named(query.name)
        own = {match: it for match, it in named.items() if it.player == query.player}
        orders = {match: MarkSeat(query.player, asyncio.Event()) for match in own}
        for match, order in orders.items():
            index.running[match].cast(order)
        for order in orders.values():
            await order.done.wait()
        if own:
            await self.matches.context.journal.settled()
        marked = [match for match, it in own.items() if it.account or it.ended]
        return MarkedSeats(marked, len(marked) == len(own) and not is_unsure)

    async def _may_have_more(self, query: MarkSeats) -> bool:
        """Whether the player may have a seat in a match that is asleep or being loaded."""
        try:
            sleepers = await self.matches.context.store.find_sleepers([query.name])
        except StoreError:
            return True
        is_loading = bool(self.matches.recovery.waiting)
        return is_loading or any(query.player in it.seats for it in sleepers)
