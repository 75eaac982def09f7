"""How a simulated person plays one match, and the record of their moves that outlives a client."""

import asyncio
import contextlib
import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from random import Random

from chaos.record import RunLog, SentMove
from sim.games import GAMES, SECRET
from tictac.client import Client, Refused, State
from tictac.system.tasks import wait_at_most

THINKING = (0.1, 1.2)
WAIT_FOR_COMPANY = (2.0, 10.0)
WATCHING = (2.0, 10.0)
SHORT_CLOCK = 20
REPEATS, OFFERS, DAWDLES, RESIGNS, GIVES_UP = 0.05, 0.1, 0.05, 0.01, 0.5
"""The shares of turns at which a person sends their last move again, makes an offer, lets a short
clock run out or resigns; and of unanswered moves that a new client does not send again."""
RESIGNS_A_PAIRING = 0.15
"""A tournament's matches are cut short more often, so that a run has more rounds."""

TOO_LATE = ("finished", "not_your_turn", "not_a_player")
REFUSALS = (
    *TOO_LATE,
    *("full", "already_seated", "not_started", "bad_argument", "forbidden", "not_watching"),
    "unknown_outcome",
)


@dataclass
class GivenUpMove:
    """A move whose client left before the answer. It may count, but not after the next login."""

    match: str
    move: str
    seen: int | None = None
    """The seq of the first state that the next login got."""


@dataclass
class MoveBook:
    """One person's moves. A move's text is its key too, unless the game needs a text of its own."""

    name: str
    log: RunLog
    given_up: list[GivenUpMove]
    unanswered: dict[str, tuple[int, str, str]] = field(default_factory=dict)
    """By match: the move's place in the log, its text and its key."""
    _unseen: list[GivenUpMove] = field(default_factory=list)
    _numbers: Iterator[int] = field(default_factory=itertools.count)

    def begin_visit(self, chance: Random, replaces: bool) -> None:
        """Only a login with the same token `replaces` the last. Another device lives beside it."""
        for match, (place, move, key) in list(self.unanswered.items()):
            if move == key and chance.random() < GIVES_UP:
                del self.unanswered[match]
                self.log[match].moves[place] = SentMove("", move, None)
                self._unseen.append(GivenUpMove(match, move))
                self.given_up.append(self._unseen[-1])
        if not replaces:
            self._unseen.clear()

    def note_seen(self, match: str, seq: int) -> None:
        for move in [it for it in self._unseen if it.match == match]:
            move.seen = seq
            self._unseen.remove(move)

    async def send_again(self, client: Client) -> None:
        await asyncio.gather(*(self.send(client, match) for match in self.unanswered))

    async def make(self, client: Client, state: State, chance: Random) -> tuple[str, str] | None:
        """Make a move. Returns its text and key, if it was accepted."""
        mark = "open-" if GAMES[state.game].open_information else SECRET
        key = f"{mark}{self.name}-{next(self._numbers)}"
        move = chance.choice(state.actions).move if state.game == "tictactoe" else key
        moves = self.log[state.match].moves
        self.unanswered[state.match] = len(moves), move, key
        moves.append(SentMove(self.name, move, None))
        return (move, key) if await self.send(client, state.match) else None

    async def send(self, client: Client, match: str) -> bool:
        place, move, key = self.unanswered[match]
        try:
            sent = SentMove(self.name, move, (await client.play(match, move, key=key)).seq)
        except Refused as refusal:
            if refusal.code not in (*TOO_LATE, "illegal_move"):  # A takeback can cause that.
                raise
            sent = SentMove("", move, None)
        self.log[match].moves[place] = sent
        self.unanswered.pop(match, None)
        return bool(sent.client)


@dataclass
class MatchPlayer:
    """Plays or watches one match, for as long as the client has it."""

    client: Client
    match: str
    moves: MoveBook
    chance: Random
    changed: asyncio.Event = field(default_factory=asyncio.Event)
    _last: tuple[str, str] | None = None

    async def follow(self, is_winding_down: Callable[[], bool]) -> None:
        while (state := self.client.states.get(self.match)) is not None:
            self.changed.clear()
            with tolerating():
                if state.finished:
                    await self.changed.wait()
                elif state.seat is None:
                    await self._watch()
                elif state.phase == "waiting":
                    await self._wait_for_company(is_winding_down)
                else:
                    await self._play(state)

    async def _watch(self) -> None:
        await asyncio.sleep(self.chance.uniform(*WATCHING))
        await self.client.leave(self.match)

    async def _wait_for_company(self, is_winding_down: Callable[[], bool]) -> None:
        client, match, chance = self.client, self.match, self.chance
        await wait_at_most(chance.uniform(*WAIT_FOR_COMPANY), self.changed.wait())
        if (state := client.states.get(match)) is None or state.phase != "waiting":
            return
        if len(state.seats) >= state.min_seats and state.seat == state.creator:
            await client.begin(match)
        elif is_winding_down() or chance.random() < 0.15:
            await client.decline(match)
        elif chance.random() < 0.6:
            await client.bot(match, chance.choice(("random", "strong")))

    async def _play(self, state: State) -> None:
        client, match, chance = self.client, self.match, self.chance
        if match in self.moves.unanswered:  # The last client's move is being sent again.
            return await asyncio.sleep(THINKING[1])
        asked = [it.offer for it in state.offers if client.id not in it.agreed]
        if not (asked or state.my_turn):
            await self.changed.wait()
            return None
        await asyncio.sleep(chance.uniform(*THINKING))
        if asked:
            agrees = chance.random() < (0.2 if asked[0] == "draw" else 0.7)
            await (client.offer(match, asked[0]) if agrees else client.decline(match))
        if (latest := client.states.get(match)) is not None and latest.my_turn:
            await self._take_turn(latest)
        return None

    async def _take_turn(self, state: State) -> None:
        client, match, chance = self.client, self.match, self.chance
        if chance.random() < DAWDLES and state.clock and state.clock.seconds < SHORT_CLOCK:
            self.changed.clear()
            await self.changed.wait()
        elif chance.random() < (RESIGNS_A_PAIRING if state.tournament else RESIGNS):
            await client.resign(match)
        elif chance.random() < OFFERS:
            await client.offer(match, state.offer_kinds[-1] if chance.random() < 0.8 else "draw")
        elif chance.random() < REPEATS and self._last is not None:
            await client.play(match, self._last[0], key=self._last[1])
        else:
            self._last = await self.moves.make(client, state, chance) or self._last


@contextlib.contextmanager
def tolerating() -> Iterator[None]:
    """Ignore the refusals that come of others being quicker."""
    try:
        yield
    except Refused as refusal:
        if refusal.code not in REFUSALS:
            raise
