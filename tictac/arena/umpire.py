"""One match of a contest: seating the bots, and taking the result from the server."""

import asyncio
import contextlib
from collections.abc import Sequence
from hashlib import blake2b

from tictac.arena.dealer import Dealer
from tictac.arena.listener import Listener
from tictac.arena.standings import Result
from tictac.arena.terms import Entrant, Forfeit, Terms, Ticket
from tictac.client import GameInfo, Refused, State
from tictac.protocol.names import fold

START_TIME = 30.0
NOT_STARTED = "did not start the match that was asked for"
_LEFT = {"resign": "resigned", "timeout": "ran out of time", "abandoned": "lost its connection"}


class _Unseated(Exception):
    def __init__(self, entrant: Entrant, why: str) -> None:
        self.entrant, self.why = entrant, why


class Umpire:
    def __init__(
        self, listener: Listener, game: GameInfo, terms: Terms, seed: int, dealer: Dealer | None
    ) -> None:
        self._listener, self._client = listener, listener.client
        self._game, self._terms, self._seed, self._dealer = game, terms, seed, dealer

    async def hold(self, number: int, entrants: Sequence[Entrant]) -> Result:
        """Those who can't sit down forfeit, and the rest play if they are enough."""
        players = tuple(entrant.name for entrant in entrants)
        faults = await asyncio.gather(*map(_wake, entrants))
        forfeits = {name: fault for name, fault in zip(players, faults, strict=True) if fault}
        while True:
            present = [entrant for entrant in entrants if entrant.name not in forfeits]
            if len(present) < max(2, self._game.min_seats):
                return Result(number, players, [it.name for it in present], "walkover", forfeits)
            try:
                ticket, state = await self._play(number, present, forfeits)
            except _Unseated as failure:
                forfeits[failure.entrant.name] = failure.why
                continue
            winners, reason = _judge(state, present, forfeits)
            return Result(number, players, winners, reason, forfeits, str(ticket))

    async def _play(
        self, number: int, present: list[Entrant], forfeits: dict[str, str]
    ) -> tuple[Ticket, State | None]:
        """The last state, which is None if the server has lost the match."""
        state = None
        try:
            ticket = await self._seat(number, present)
            state = await self._watch(ticket, present)
        except _Unseated:
            await asyncio.gather(*(entrant.rise(finished=False) for entrant in present))
            raise
        finished = state is not None and state.finished
        faults = await asyncio.gather(*(entrant.rise(finished) for entrant in present))
        forfeits |= {it.name: fault for it, fault in zip(present, faults, strict=True) if fault}
        return ticket, state

    async def _seat(self, number: int, present: list[Entrant]) -> Ticket:
        terms = self._terms.for_seats(len(present))
        ticket: Ticket | None = None
        for seat, entrant in enumerate(present):
            dealing: contextlib.AbstractAsyncContextManager[None] = contextlib.nullcontext()
            if self._dealer and ticket is None:
                dealing = self._dealer.dealing(self._draw(number, "deal"))
            try:
                await entrant.wake()
                async with dealing:
                    given = await entrant.sit(terms, ticket, self._draw(number, seat).hex())
                ticket = ticket or given
                state = await self._client.observe(ticket.match, code=ticket.code or None)
            except (Forfeit, Refused) as failure:
                # The first seat is to blame if it has ended the match, or let somebody else in.
                seen = self._client.states.get(ticket.match) if ticket else None
                spoilt = seat > 0 and not (seen and (seen.open or _sits(entrant, seen)))
                await self._look_away(ticket)
                if spoilt:
                    raise _Unseated(present[0], NOT_STARTED) from None
                raise _Unseated(entrant, str(failure)) from None
            if seat == 0 and not self._as_asked(state, entrant):
                await self._look_away(ticket)
                raise _Unseated(entrant, "did not create the match that was asked for")
        assert ticket is not None
        return ticket

    def _as_asked(self, state: State, host: Entrant) -> bool:
        return _sits(host, state) and state.game == self._game.name and state.seq == 0

    async def _watch(self, ticket: Ticket, present: list[Entrant]) -> State | None:
        states, match = self._client.states, ticket.match
        try:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(START_TIME):
                    while match in states and states[match].phase == "waiting":
                        await self._listener.news()
            state = states.get(match) or await self._client.observe(match, code=ticket.code or None)
            if not self._fairly_begun(state, present):
                raise _Unseated(present[0], NOT_STARTED)
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(self._terms.match_time):
                    # Some games would let the last bot play on alone.
                    while match in states and len(states[match].seats) > 1:
                        await self._listener.news()
            return await self._client.observe(match, code=ticket.code or None)
        except Refused:
            return None
        finally:
            await self._look_away(ticket)

    def _fairly_begun(self, state: State, present: list[Entrant]) -> bool:
        """The first seat creates the match, and could have chosen another clock or company."""
        invited = {fold(entrant.login) for entrant in present}
        clocked = state.clock is not None and abs(state.clock.seconds - self._terms.clock) < 0.01
        called_off = state.reason == "abandoned" and not state.winners
        return (
            not (state.phase == "waiting" or called_off)
            and (clocked or state.finished or self._game.pacing == "free")
            and invited >= {fold(name) for name in state.players.values()}
        )

    async def _look_away(self, ticket: Ticket | None) -> None:
        if ticket and ticket.match in self._client.states and self._client.connected:
            with contextlib.suppress(Refused):
                await self._client.leave(ticket.match)

    def _draw(self, number: int, purpose: object) -> bytes:
        return blake2b(f"{self._seed}:{number}:{purpose}".encode(), digest_size=16).digest()


def _sits(entrant: Entrant, state: State) -> bool:
    return fold(entrant.login) in map(fold, state.players.values())


async def _wake(entrant: Entrant) -> str:
    try:
        await entrant.wake()
    except Forfeit as forfeit:
        return str(forfeit)
    return ""


def _judge(
    state: State | None, present: list[Entrant], forfeits: dict[str, str]
) -> tuple[list[str], str]:
    """The winners and the reason. Adds to `forfeits` those whom only the server saw leave."""
    if state is None:
        return [], "lost"
    ids = {fold(name): player for player, name in state.players.items()}
    reason = state.reason or "unfinished"
    winners = []
    for entrant in present:
        player = ids.get(fold(entrant.login))
        if player in state.winners and entrant.name not in forfeits:
            winners.append(entrant.name)
        elif player not in state.seats:
            forfeits.setdefault(entrant.name, "left the match")
        elif reason in _LEFT and len(state.seats) == len(state.winners) + 1:
            forfeits.setdefault(entrant.name, _LEFT[reason])
    if forfeits and not winners and len(rest := {it.name for it in present} - {*forfeits}) == 1:
        return list(rest), state.reason or "walkover"
    return winners, reason
