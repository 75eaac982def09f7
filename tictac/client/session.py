"""A login that outlives its connections."""

import asyncio
import contextlib
import random
from collections.abc import Iterator
from time import monotonic

from tictac.client import spelling
from tictac.client.addresses import Place
from tictac.client.dialling import Dialler
from tictac.client.errors import Disconnected, Refused
from tictac.client.events import Inbox, Reconnected, Reconnecting
from tictac.client.forms import Reply
from tictac.client.link import Link, LinkLost
from tictac.client.memory import Memory

FIRST_PAUSE, LONGEST_PAUSE = 0.05, 1.0
PASSING = ("unavailable", "unknown_outcome")
CLOSED = "This client has been closed."
FINAL = {
    "replaced": "This player has logged in somewhere else.",
    "name_taken": "Somebody else has taken this player's name.",
}


def pauses() -> Iterator[float]:
    """Growing waits, jittered so that a node's clients don't all come back at once."""
    pause = FIRST_PAUSE
    while True:
        yield pause * random.uniform(0.5, 1)
        pause = min(2 * pause, LONGEST_PAUSE)


class Session:
    """Keeps one link logged in, until it is ended or its patience runs out."""

    _link: Link
    _place: Place
    _keeping: asyncio.Task[None]

    def __init__(
        self,
        dialler: Dialler,
        inbox: Inbox,
        *,
        reconnect: bool,
        patience: float,
        silence: float,
    ) -> None:
        self.name = self.id = self.token = ""
        self.reconnect = reconnect
        self.patience = patience
        self.inbox = inbox
        self.memory = Memory(inbox.put)
        self.ending: Disconnected | None = None
        self.parting = False
        """BYE has been sent, so the link's end is no fault."""
        self._dialler = dialler
        self._book = dialler.book
        self._silence = silence
        self._changed = asyncio.Event()
        self._stray_logins = 0
        """Resumptions that we gave up on. Each may yet complete, and replace a later one."""

    @property
    def connected(self) -> bool:
        return not self._link.closed.is_set()

    async def start(self, name: str, token: str) -> None:
        """Log in at the first address that answers."""
        self.name, self.token = spelling.word(name, "bad_name"), token
        await self._log_in_anywhere(None)
        self._keeping = asyncio.create_task(self._keep())

    async def link(self) -> Link:
        """The present link, or the next one if there is none."""
        while self.ending is None:
            if self.connected:
                return self._link
            self._changed.clear()
            await self._changed.wait()
        raise Disconnected(self.ending.code, self.ending.reason)

    async def close(self) -> None:
        self._end(Disconnected("closed", CLOSED))
        self._keeping.cancel()
        await asyncio.wait([self._keeping])

    def _end(self, ending: Disconnected) -> None:
        if self.ending is None:
            self.ending = ending
            self._link.close(ending.code)
            self.inbox.end(ending)
            self._changed.set()

    async def _keep(self) -> None:
        try:
            while True:
                await self._attend(self._link)
                await self._replace(self._link)
        except Disconnected as ending:
            self._end(ending)
        except Refused as refusal:
            self._end(Disconnected(refusal.code, FINAL.get(refusal.code, refusal.reason)))
        finally:
            self._end(Disconnected("lost", "The client has stopped."))

    async def _attend(self, link: Link) -> None:
        """Look after a link until it closes."""
        if self.reconnect and self._dialler.opener is None:
            link.send("STA").add_done_callback(self._learn_addresses)
        with contextlib.suppress(LinkLost):
            for pause in pauses():
                await self._catch_up(link)
                if not self.memory.stale or link.closed.is_set():
                    break
                await asyncio.sleep(pause)
        await link.closed.wait()

    def _learn_addresses(self, asked: asyncio.Future[Reply]) -> None:
        if not asked.cancelled() and asked.exception() is None:
            nodes = asked.result().data.get("nodes", ())
            self._book.learn((node.get("address", "") for node in nodes), self._place)

    async def _catch_up(self, link: Link) -> None:
        """Look at each match that resuming did not bring back: watched, ended or out of reach."""
        memory = self.memory
        asked = {
            match: link.send("OBS", match, *spelling.options({"code": self._code(match)}))
            for match in memory.stale
        }
        for match, reply in asked.items():
            try:
                await reply
            except Refused as refusal:
                if refusal.code not in PASSING:
                    memory.lose(match, refusal.code)
            else:
                if match not in memory.states and match not in memory.ended:
                    link.send("LEA", match)  # Our seat has gone, and asking made us an observer.

    def _code(self, match: str) -> str | None:
        return self.memory.states[match].code or self.memory.codes.get(match) or None

    async def _replace(self, old: Link) -> None:
        if self.parting:
            raise Disconnected("closed", CLOSED)
        self._obey_farewell(old)
        if not self.reconnect:
            raise Disconnected(old.reason, f"The connection has ended ({old.reason}).")
        self.inbox.put(Reconnecting("", old.reason))
        self._book.learn(old.elsewhere, self._place)
        deadline = monotonic() + self.patience
        for pause in pauses():
            await asyncio.sleep(pause)
            try:
                await self._log_in_anywhere(self._place)
            except Disconnected as failure:
                if failure.code in FINAL or monotonic() >= deadline:
                    raise
            else:
                break
        self.inbox.put(Reconnected(""))

    async def _log_in_anywhere(self, failed: Place | None) -> None:
        problems = []
        for place in self._book.in_order(failed):
            try:
                self._link, self._place = await self._log_in(place), place
            except (OSError, UnicodeError, LinkLost, Refused) as error:
                if _is_final(error):
                    raise
                problems.append(self._dialler.explain(place, error))
            else:
                return self._changed.set()
        raise Disconnected("unreachable", f"Can't reach {' or '.join(problems)}.")

    async def _log_in(self, place: Place) -> Link:
        async with asyncio.timeout(self._silence):
            streams = await self._dialler.dial(place)
        link = Link(*streams, self.memory, self._silence)
        try:
            await self._greet(link)
        except BaseException:
            link.close("lost")
            self._obey_farewell(link)
            raise
        return link

    def _obey_farewell(self, link: Link) -> None:
        """Raise if the server said to stay away, unless we may have replaced ourselves."""
        if link.reason == "replaced" and self._stray_logins:
            self._stray_logins -= 1
        elif link.reason in FINAL:
            raise Disconnected(link.reason, FINAL[link.reason]) from None

    async def _greet(self, link: Link) -> None:
        # CON waits for a sign of life, so that it is seldom left unread at a paused node.
        await link.send("MOD", "json")
        self.memory.stale = set(self.memory.states)
        resuming = spelling.options({"token": self.token or None})
        self._stray_logins += bool(resuming)
        login = (await link.send("CON", self.name, *resuming)).data
        self._stray_logins -= bool(resuming)
        self.name, self.id, self.token = login["name"], login["id"], login["token"]
        if resuming:
            await link.send("PNG")  # Answered after the states of all our seats.


def _is_final(error: Exception) -> bool:
    """Whether another node would say the same."""
    if isinstance(error, Refused):
        return error.code not in (*PASSING, "limit", "internal")
    return isinstance(error, Disconnected)
