"""The commands, each with its own way of finding out what became of an unanswered attempt."""

import asyncio
import contextlib
import itertools
import secrets
from collections.abc import Awaitable, Callable, Mapping, Sequence
from ssl import SSLContext
from time import monotonic
from typing import Any, Self, TypeAlias
from weakref import WeakValueDictionary

import msgspec

from tictac.client import spelling
from tictac.client.addresses import DEFAULT_ADDRESS, AddressBook
from tictac.client.dialling import Dialler
from tictac.client.errors import Disconnected, Refused
from tictac.client.events import Event, Inbox
from tictac.client.forms import GameInfo, MatchPage, NodeInfo, PlayerPage, Reply, State
from tictac.client.link import Link, LinkLost, Opener
from tictac.client.session import PASSING, Session, pauses
from tictac.client.spelling import word
from tictac.protocol.text import to_json
from tictac.rules.view import Action

Settle: TypeAlias = Callable[[Link], Awaitable[State | None]]
"""After an attempt with no known outcome: its result, or None if it is to be sent again."""

IN_DOUBT = "The connection was lost, so this may or may not have happened."


class Client:
    """One player. Make it with `connect`, and iterate over it for its events.

    Commands may be called from many tasks at once. Each raises Refused if the server says no, and
    Disconnected once the client has ended. Options are passed on as `key=value`, with None left
    out and booleans as `yes` and `no`.
    """

    def __init__(self, session: Session) -> None:
        self._session = session
        self._memory = session.memory
        self._keys = map(f"{secrets.token_hex(6)}-{{}}".format, itertools.count())
        self._seating = asyncio.Lock()
        self._moving: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @classmethod
    async def connect(
        cls,
        name: str,
        address: str | Sequence[str] = DEFAULT_ADDRESS,
        *,
        token: str | None = None,
        opener: Opener | None = None,
        ssl: SSLContext | bool = False,
        reconnect: bool = True,
        patience: float = 120.0,
        silence: float = 6.0,
        queue_size: int = 10_000,
    ) -> Self:
        """Log in at the first `HOST[:PORT]` that answers, or else through `opener`.

        With a `token`, the player's seats are in `states` when this returns. `patience` is for how
        many seconds to go on reconnecting, and to go on retrying a command. A server that owes an
        answer and sends nothing for `silence` seconds counts as lost.
        """
        book = AddressBook([address] if isinstance(address, str) else address)
        dialler = Dialler(book, opener, ssl)
        session = Session(
            dialler, Inbox(queue_size), reconnect=reconnect, patience=patience, silence=silence
        )
        await session.start(name, token or "")
        return cls(session)

    @property
    def name(self) -> str:
        return self._session.name

    @property
    def id(self) -> str:
        """What stands for this player in a state's `seats`, `turn` and `winners`."""
        return self._session.id

    @property
    def token(self) -> str:
        """The secret with which another client can take this player's seats over."""
        return self._session.token

    @property
    def connected(self) -> bool:
        return self._session.connected

    @property
    def states(self) -> Mapping[str, State]:
        """The latest state of each match that is played or watched, until it has ended."""
        return self._memory.states

    # Events.

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Event:
        """Stops after `close` or `bye`, and raises Disconnected after any other end."""
        try:
            return await self._session.inbox.get()
        except Disconnected as ending:
            if ending.code == "closed":
                raise StopAsyncIteration from None
            raise

    # Playing.

    async def new(self, game: str = "tictactoe", /, **options: object) -> State:
        """NEW: create a match, and take its first seat."""
        return await self._take_some_seat("NEW", game, options)

    async def queue(self, game: str, /, **options: object) -> State:
        """QUE: take a seat with the next people who ask for this game."""
        return await self._take_some_seat("QUE", game, options)

    async def rematch(self, match: str) -> State:
        """REM: offer or accept another match with the players of a finished one."""
        async with self._seating:
            return _state(await self._insist("REM", [word(match)], _send_again))

    async def accept(self, match: str, /, **options: object) -> State:
        """ACC: join a match. A private one needs `code=`."""
        words = [word(match), *spelling.options(options)]
        seated = match.lower() in self.states and self.states[match.lower()].seat is not None
        doubted = False

        async def settle(link: Link) -> State | None:
            nonlocal doubted
            doubted = True
            await self._resume(link)
            state = self.states.get(match.lower()) or self._memory.ended.get(match.lower())
            return state if state and state.seat is not None and not seated else None

        async with self._seating:
            try:
                return _state(await self._insist("ACC", words, settle))
            except Refused as refusal:
                # Resuming can't turn a seat up while the match's node is out of reach.
                if refusal.code != "already_seated" or seated or not doubted:
                    raise
                return await self.observe(match)

    async def begin(self, match: str) -> State:
        """BGN: start a waiting match that has enough players."""

        async def settle(_: Link) -> State | None:
            state = await self.observe(match)
            return None if state.phase == "waiting" else state

        return _state(await self._insist("BGN", [word(match)], settle))

    async def bot(self, match: str, level: str | None = None, **options: object) -> State:
        """BOT: seat a `random` or a `strong` bot."""
        before = self.states.get(match.lower())

        async def settle(_: Link) -> State | None:
            state = await self.observe(match)
            return state if before and set(state.seats) - set(before.seats) else None

        words = [word(match), *spelling.options({"level": level, **options})]
        return _state(await self._insist("BOT", words, settle))

    async def play(
        self, match: str, move: str | int | Action | Mapping[str, Any], *, key: str | None = None
    ) -> State:
        """PLA: make a move exactly once. Moves in one match are made in the order of the calls."""
        if isinstance(move, Action):
            move = move.move
        text = to_json(dict(move)) if isinstance(move, Mapping) else str(move)
        words = [word(match), text, f"key={word(key or next(self._keys))}"]
        async with self._moving.setdefault(match.lower(), asyncio.Lock()):
            return _state(await self._insist("PLA", words, _send_again))

    async def resign(self, match: str) -> State:
        """Give up a seat."""
        return await self.play(match, "resign")

    async def observe(self, match: str, /, **options: object) -> State:
        """OBS: watch a match, or look at one's own. A private one needs `code=`."""
        words = [word(match), *spelling.options(options)]
        state = _state(await self._insist("OBS", words, _send_again))
        if state.match in self.states and options.get("code"):
            self._memory.codes[state.match] = str(options["code"])
        return state

    async def leave(self, match: str) -> None:
        """LEA: stop watching."""
        watched = match.lower() in self.states
        try:
            await self._insist("LEA", [word(match)], _send_again)
        except Refused as refusal:
            if not watched or refusal.code != "not_watching":
                raise
            self._memory.forget(match.lower())

    async def say(self, match: str, text: str, *, to: str | None = None) -> None:
        """MSG: talk to all at a match, or to one. Never said twice: doubt is `unknown_outcome`."""
        await self._insist("MSG", [word(match), spelling.chat(text, to)], None)

    # Looking.

    async def matches(self, **options: object) -> MatchPage:
        """LSG: a page of the lobby. Takes `game`, `status`, `limit` and `after`."""
        return msgspec.convert(await self._ask("LSG", **options), MatchPage)

    async def players(self, **options: object) -> PlayerPage:
        """WHO: a page of those who are logged in. Takes `limit` and `after`."""
        return msgspec.convert(await self._ask("WHO", **options), PlayerPage)

    async def games(self, only: str = "") -> list[GameInfo]:
        """GMS: the games that are in no family, or with `only` one family's, or one game."""
        listed = await self._ask("GMS", *([word(only)] if only else []))
        return msgspec.convert(listed["games"], list[GameInfo])

    async def families(self) -> dict[str, int]:
        """GMS: how many games each family has, such as `openspiel`."""
        return msgspec.convert((await self._ask("GMS")).get("families") or {}, dict[str, int])

    async def nodes(self) -> list[NodeInfo]:
        """STA: the cluster."""
        return msgspec.convert((await self._ask("STA"))["nodes"], list[NodeInfo])

    async def history(self, match: str, /, **options: object) -> dict[str, Any]:
        """HIS: a page of a match's history, as the server's JSON."""
        return await self._ask("HIS", word(match), **options)

    async def help(self, topic: str = "") -> str:
        """HLP: about a command or a game."""
        return str((await self._ask("HLP", topic))["text"])

    async def ping(self) -> None:
        """PNG: when this returns, every update that the server sent before is in the queue."""
        await self._ask("PNG")

    async def request(
        self, verb: str, /, *words: str, repeatable: bool = False, **options: object
    ) -> Reply:
        """Any command, less its id. Only a `repeatable` one is sent again when in doubt."""
        if verb.upper() in ("CON", "MOD", "BYE", "OK"):
            raise ValueError(f"The client sends {verb} itself.")
        line = [*words, *spelling.options(options)]
        return await self._insist(word(verb).upper(), line, _send_again if repeatable else None)

    # Ending.

    async def bye(self) -> None:
        """BYE: resign every match, free the name, and close. With no connection, only close."""
        try:
            if self.connected:
                link = await self._session.link()
                self._session.parting = True
                with contextlib.suppress(LinkLost, Refused):
                    await link.send("BYE")
        finally:
            await self.close()

    async def close(self) -> None:
        """Drop the connection. The seats wait out the grace period for a login with the token."""
        await self._session.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.bye()

    # Retrying.

    async def _ask(self, verb: str, /, *words: str, **options: object) -> dict[str, Any]:
        return (await self._insist(verb, [*words, *spelling.options(options)], _send_again)).data

    async def _take_some_seat(self, verb: str, game: str, options: Mapping[str, object]) -> State:
        """Seats are taken one at a time, so a seat that resuming turns up is this command's."""
        memory, words = self._memory, [word(game), *spelling.options(options)]

        async def settle(link: Link) -> State | None:
            await self._resume(link)
            for state in memory.surprises.values():
                if state.game == game.lower() and (verb == "QUE" or state.seat == 0):
                    return self.states.get(state.match, state)
            return None

        async with self._seating:
            memory.surprises.clear()
            return _state(await self._insist(verb, words, settle))

    async def _resume(self, link: Link) -> None:
        """Log in again, which makes the server tell us of every seat that we hold."""
        if not self._session.reconnect and not link.closed.is_set():
            raise Refused("unknown_outcome", "No answer came, so this may or may not be done.")
        link.close("unknown_outcome")
        await self._session.link()

    async def _insist(self, verb: str, words: list[str], settle: Settle | None) -> Reply:
        """Send a command until it is answered for good, or patience runs out."""
        deadline, waits = monotonic() + self._session.patience, pauses()
        doubt: Refused | None = None
        while True:
            link = await self._session.link()
            try:
                return await link.send(verb, *words)
            except LinkLost:
                failure = Refused("unknown_outcome", IN_DOUBT)
                await self._session.link()
            except Refused as refusal:
                if refusal.code not in PASSING:
                    raise
                failure = refusal
            if failure.code == "unknown_outcome":
                if settle is None:
                    raise failure
                if (state := await settle(link)) is not None:
                    return Reply(state.match, state=state)
                doubt = failure
            if monotonic() >= deadline:
                # A later `unavailable` must not promise that nothing happened.
                raise doubt or failure
            await asyncio.sleep(next(waits))


async def _send_again(_: Link) -> None:
    return None


def _state(reply: Reply) -> State:
    if reply.state is None:
        raise Refused("internal", "The server's answer held no state.")
    return reply.state
