"""The arena's side of a contest among bots on other machines."""

import asyncio
import contextlib
import itertools
from collections.abc import AsyncIterator, Callable, Collection
from time import monotonic

from tictac.arena import notes
from tictac.arena.listener import Listener
from tictac.arena.terms import Forfeit, Terms, Ticket
from tictac.client import Message
from tictac.protocol.names import fold

MOST_BOTS = 200
SILENCE = 5 * notes.PULSE
SIT_TIME = 90.0
"""Long enough for a bot to load its file again."""
RISE_TIME = 5.0
ABSENT = "was not connected"


class RemoteEntrant:
    """Known by its name, so a bot that is started again carries on."""

    def __init__(self, name: str, post: notes.Post) -> None:
        self.name = self.login = name
        self._post = post
        self._heard = monotonic()
        self._reachable = True
        self._turns = itertools.count(1)
        self._turn = 0
        self._ticket: Ticket | None = None
        self._fault: str | None = None
        """Not None once the bot has risen."""
        self._changed = asyncio.Event()
        self._denials = 0

    @property
    def away(self) -> float:
        silent = monotonic() - self._heard
        return silent if silent > SILENCE or not self._reachable else 0.0

    def hear(self, note: notes.Note) -> None:
        self._heard, self._reachable = monotonic(), True
        match note:
            case notes.Seated(self._turn, ticket):
                self._ticket = ticket
            case notes.Risen(self._turn, fault):
                self._fault = fault[:200]
            case notes.Hello(turn=turn):
                self._denials = 0 if turn == self._turn else self._denials + 1
        self._changed.set()

    async def wake(self) -> None:
        if self.away:
            raise Forfeit(ABSENT)

    async def sit(self, terms: Terms, ticket: Ticket | None, seed: str) -> Ticket:
        self._turn, self._ticket, self._fault = next(self._turns), None, None
        await self._tell(notes.Sit(self._turn, terms, ticket))
        self._denials = 0
        # One Hello may have crossed the Sit. After more, the Sit was lost.
        await self._until(lambda: bool(self._ticket or self._denials > 2), SIT_TIME)
        if self._ticket is None:
            raise Forfeit(self._fault or (ABSENT if self.away else "did not sit down"))
        return self._ticket

    async def rise(self, finished: bool) -> str:
        if self._turn and self._fault is None:
            if finished:
                await self._until(lambda: False, 2)
            if self._fault is None:
                await self._tell(notes.Rise(self._turn))
                await self._until(lambda: False, RISE_TIME)
        fault, self._turn, self._fault = self._fault, 0, None
        return fault or ""

    async def _tell(self, note: notes.Note) -> None:
        self._reachable = await self._post.send(self.name, note)

    async def _until(self, ready: Callable[[], bool], seconds: float) -> None:
        """Also ends when the bot has risen, or is away."""
        deadline = monotonic() + seconds
        while not (ready() or self._fault is not None or self.away) and monotonic() < deadline:
            self._changed.clear()
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), 0.5)


class Hall:
    """Admits bots until `close_entries`."""

    def __init__(self, post: notes.Post, match: str, game: str, taken: Collection[str]) -> None:
        self.late: list[str] = []
        self._post, self._match, self._game = post, match, game
        self._taken = set(map(fold, taken))
        self._entrants: dict[str, RemoteEntrant] = {}
        self._open = True
        self._greetings: dict[str, asyncio.Task[bool]] = {}

    @property
    def present(self) -> list[RemoteEntrant]:
        return [entrant for _, entrant in sorted(self._entrants.items()) if not entrant.away]

    def close_entries(self) -> list[RemoteEntrant]:
        self._open = False
        self._entrants = {fold(entrant.name): entrant for entrant in self.present}
        return list(self._entrants.values())

    async def announce(self, verdicts: dict[str, str]) -> None:
        for entrant in self.present:
            if entrant.name in verdicts:
                await self._post.send(entrant.name, notes.Verdict(verdicts[entrant.name]))

    def hear(self, message: Message) -> None:
        note = notes.read(message.text) if message.match == self._match else None
        if note is None or not message.sender:
            return
        if isinstance(note, notes.Hello) and not note.greeted:
            self._greet(message.sender)
        elif isinstance(note, notes.Hello):
            self._admit(message.sender)
        if entrant := self._entrants.get(fold(message.sender)):
            entrant.hear(note)

    async def close(self) -> None:
        for greeting in self._greetings.values():
            greeting.cancel()
        await asyncio.gather(*self._greetings.values(), return_exceptions=True)

    def _greet(self, name: str) -> None:
        self._greetings = {who: task for who, task in self._greetings.items() if not task.done()}
        welcome = notes.Welcome(self._game, self._admit(name))
        if name not in self._greetings and len(self._greetings) < MOST_BOTS:
            self._greetings[name] = asyncio.create_task(self._post.send(name, welcome))

    def _admit(self, name: str) -> str:
        """Why not, if not."""
        if fold(name) in self._entrants:
            return ""
        if fold(name) in self._taken:
            return "One of the organiser's own bots has that name."
        if not self._open:
            if name not in self.late and len(self.late) < MOST_BOTS:
                self.late.append(name)
            return "The contest has begun."
        self._entrants = {fold(entrant.name): entrant for entrant in self.present}
        if len(self._entrants) >= MOST_BOTS:
            return "The contest is full."
        self._entrants[fold(name)] = RemoteEntrant(name, self._post)
        return ""


@contextlib.asynccontextmanager
async def open_hall(listener: Listener, game: str, taken: Collection[str]) -> AsyncIterator[Hall]:
    """It ends with the listener's BYE, which is how the bots know that the contest is over."""
    client = listener.client
    match = (await client.new(notes.HALL_GAME, clock=0, grace=30)).match
    await client.bot(match, "random")
    hall = Hall(notes.Post(client, match), match, game, taken)
    listener.on_message = hall.hear
    try:
        yield hall
    finally:
        listener.on_message = lambda _: None
        await hall.close()
