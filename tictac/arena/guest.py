"""A bot's side of a contest that somebody else holds."""

import asyncio
import contextlib
from collections.abc import Callable
from time import monotonic

from tictac.arena import notes
from tictac.arena.listener import Listener
from tictac.arena.local import LocalEntrant
from tictac.arena.terms import Forfeit
from tictac.client import Message, Refused
from tictac.errors import OperatorError
from tictac.protocol.names import fold

LOBBY_PAGES = 20


class Guest:
    """Heeds one organiser, for one contest, for a bounded number of matches, one at a time."""

    def __init__(
        self,
        listener: Listener,
        entrant: LocalEntrant,
        organiser: str,
        most_matches: int,
        say: Callable[[str], None],
    ) -> None:
        self._listener, self._client, self._entrant = listener, listener.client, entrant
        self._organiser, self._left, self._say = organiser, most_matches, say
        self._inbox: asyncio.Queue[notes.Note] = asyncio.Queue(100)
        self._hall = ""
        self._post = notes.Post(self._client, "")
        self._welcome: notes.Welcome | None = None
        self._turn = 0
        self._seat: asyncio.Task[None] | None = None
        listener.on_message = self._hear

    async def attend(self) -> None:
        """Wait for a contest that admits this bot, and play until it is over."""
        while self._welcome is None or self._welcome.refusal:
            self._hall, self._welcome = await self._find_hall(), None
            self._post = notes.Post(self._client, self._hall)
            try:
                await self._stay()
            finally:
                await self._give_up_seat()

    async def _find_hall(self) -> str:
        while True:
            with contextlib.suppress(Refused):
                after = None
                for _ in range(LOBBY_PAGES):
                    page = await self._client.matches(
                        game=notes.HALL_GAME, status="playing", limit=1000, after=after
                    )
                    for entry in page.matches:
                        if fold(entry.players[0]) == fold(self._organiser):
                            return (await self._client.observe(entry.match)).match
                    if not (after := page.next):
                        break
            await asyncio.sleep(notes.PULSE)

    async def _stay(self) -> None:
        pulse_at = 0.0
        while self._hall in self._client.states or not self._inbox.empty():
            if monotonic() >= pulse_at:
                pulse_at = monotonic() + notes.PULSE
                await self._tell(notes.Hello(self._welcome is not None, self._turn))
            try:
                note = await asyncio.wait_for(self._inbox.get(), 0.25)
            except TimeoutError:
                continue
            await self._obey(note)

    def _hear(self, message: Message) -> None:
        heeded = message.match == self._hall and fold(message.sender) == fold(self._organiser)
        if heeded and (note := notes.read(message.text)) and not self._inbox.full():
            self._inbox.put_nowait(note)

    async def _obey(self, note: notes.Note) -> None:
        match note:
            case notes.Welcome(game, refusal) if note != self._welcome:
                self._welcome = note
                entered = f"Entered for {game}. The organiser will start the contest."
                self._say(f"{refusal} Waiting for the next one." if refusal else entered)
            case notes.Sit():
                await self._give_up_seat()
                if self._left == 0:
                    raise OperatorError(
                        "The organiser asks for more matches than --matches allows."
                    )
                self._left -= 1
                self._welcome = notes.Welcome(note.terms.game)
                self._turn, self._seat = note.turn, asyncio.create_task(self._play(note))
            case notes.Rise(turn):
                await self._tell(notes.Risen(turn, await self._give_up_seat()))
            case notes.Verdict(text):
                self._say(text)

    async def _play(self, sit: notes.Sit) -> None:
        entrant = self._entrant
        try:
            await entrant.wake()
            # Once asked for, a seat must be known to the entrant, or it would never be given up.
            sitting = asyncio.ensure_future(entrant.sit(sit.terms, sit.ticket, ""))
            try:
                ticket = await asyncio.shield(sitting)
            finally:
                await asyncio.wait([sitting])
            await self._tell(notes.Seated(sit.turn, ticket))
            assert entrant.playing is not None
            await asyncio.wait([entrant.playing])
            fault = await entrant.rise(finished=True)
        except Forfeit as forfeit:
            fault = str(forfeit)
        await self._tell(notes.Risen(sit.turn, fault[:200]))
        self._turn = 0

    async def _give_up_seat(self) -> str:
        if self._seat is not None:
            self._seat.cancel()
            await asyncio.gather(self._seat, return_exceptions=True)
        self._seat, self._turn = None, 0
        return await self._entrant.rise(finished=False)

    async def _tell(self, note: notes.Note) -> None:
        await self._post.send(self._organiser, note)
