"""The Client class. Each command has its own way to find out whether an unanswered try worked."""

import asyncio
import contextlib
import functools
import itertools
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterable, Mapping, Sequence
from ssl import SSLContext
from typing import Any, Self, TypeAlias
from weakref import WeakValueDictionary

import msgspec
from msgspec.structs import replace

from tictac.client import quoting
from tictac.client.account import Account
from tictac.client.addresses import DEFAULT_ADDRESS, AddressBook
from tictac.client.answers import Catalog, HistoryStep, Record, options_of
from tictac.client.club import Club
from tictac.client.connection import ConnectionLostError, Opener, ServerConnection
from tictac.client.dialling import Dialler
from tictac.client.errors import Disconnected, Refused
from tictac.client.events import Event, EventQueue
from tictac.client.lobby import LobbyState, with_chat
from tictac.client.login import TEMPORARY, PasswordLogin, ResumingLogin
from tictac.client.moderation import Moderation
from tictac.client.notices import Notices
from tictac.client.positions import GamePosition, Rulebook
from tictac.client.quoting import word
from tictac.client.requeueing import RequeueFollower
from tictac.client.tournaments import Tournaments
from tictac.client.tracker import completed
from tictac.client.turns import holds_fast_seat
from tictac.protocol.forms import (
    EncodedPosition,
    GameInfo,
    MatchPage,
    NodeInfo,
    OwnMatch,
    PlayerPage,
    Reply,
    State,
)
from tictac.protocol.terms import Terms
from tictac.protocol.text import to_json
from tictac.rules.game import AnyGame
from tictac.rules.random_moves import meant, random_moves
from tictac.rules.view import Action
from tictac.system.environment import RandomSource
from tictac.system.tasks import until

Settle: TypeAlias = Callable[[ServerConnection], Awaitable[State | None]]
"""Checks an attempt whose outcome is unknown. Returns its result, or None to send it again."""

TAKEOVER_LEASES = 1.5
"""How many leases to wait for the matches of a node that is down."""
IN_DOUBT = "The connection was lost, so this may or may not have happened."


class Client:
    """One player. Make it with `connect`, and iterate over it for its events.

    Commands may be called from many tasks at once. Each raises Refused if the server says no, and
    Disconnected once the client has ended. Options are passed on as `key=value`, with None left
    out and booleans as `yes` and `no`.
    """

    def __init__(self, login: ResumingLogin) -> None:
        self._login = login
        self._tracker = login.tracker
        self.account = Account(login, self.request)
        self.club = Club(self.request)
        self.tournaments = Tournaments(self.request)
        self.notices = Notices(self.request)
        self.moderation = Moderation(self.request)
        self._requeues = RequeueFollower(login.tracker)
        self._keys = map(f"{login.random.randbytes(6).hex()}-{{}}".format, itertools.count())
        self._seating = asyncio.Lock()
        self._moving: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @classmethod
    async def connect(
        cls,
        name: str,
        address: str | Sequence[str] = DEFAULT_ADDRESS,
        *,
        token: str | None = None,
        password: str | None = None,
        reset: str | None = None,
        device: str | None = None,
        tab: str | None = None,
        opener: Opener | None = None,
        ssl: SSLContext | bool = False,
        reconnect: bool = True,
        patience: float = 120.0,
        silence: float | None = None,
        queue_size: int = 10_000,
    ) -> Self:
        """Log in at the first `HOST[:PORT]` that answers, or else through `opener`.

        A `password` logs in to an account, which lists this login as `device`. With the secret of a
        `reset` link, it is the new password. Clients that share an account's token replace each
        other, unless each has its own word as `tab`.

        With that or a `token`, the seats are in `states` when this returns. `patience` is how many
        seconds to keep reconnecting, and to keep retrying a command. If a reply is due and the
        server sends nothing for `silence` seconds, the connection counts as lost. By default
        that is as long as the cluster's nodes wait for each other.
        """
        if reset is not None and password is None:
            raise ValueError("A reset link needs the new password.")
        book = AddressBook([address] if isinstance(address, str) else address)
        dialler = Dialler(book, opener, ssl)
        login = ResumingLogin(dialler, EventQueue(queue_size), reconnect, patience, silence)
        login.tab = tab
        secret = None if password is None else PasswordLogin(password, reset, device)
        await login.start(name, "" if secret else token or "", secret)
        return cls(login)

    @property
    def name(self) -> str:
        return self._login.name

    @property
    def id(self) -> str:
        """What stands for this player in a state's `seats`, `turn` and `winners`."""
        return self._login.id

    @property
    def token(self) -> str:
        """The secret with which another client can take this player's seats over."""
        return self._login.token

    @property
    def connected(self) -> bool:
        return self._login.connected

    @property
    def states(self) -> Mapping[str, State]:
        """The latest state of each match that is played or watched, until it has ended."""
        return self._tracker.states

    def age(self, match: str) -> float:
        """The seconds since `states[match]` arrived. Its clocks and other times count from then."""
        return self._tracker.age(match.lower())

    def moved_to(self, match: str) -> str:
        """The match to which rated quick match has moved the seat in `match`, or else `match`."""
        match = match.lower()
        for _ in self._tracker.moved:
            if match not in self._tracker.moved:
                break
            match = self._tracker.moved[match]
        return match

    @property
    def lobby(self) -> LobbyState | None:
        """The lobby as it is now, between `watch_lobby` and `leave_lobby`."""
        return self._tracker.lobby

    # Events.

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Event:
        """Stops after `close` or `bye`, and raises Disconnected after any other end."""
        try:
            return await self._login.events.get()
        except Disconnected as ending:
            if ending.code == "closed":
                raise StopAsyncIteration from None
            raise

    # Playing.

    async def new(
        self, game: str = "tictactoe", terms: Terms | None = None, /, **options: object
    ) -> State:
        """NEW: create a match, and take its first seat, or the one that `terms` names."""
        return await self._take_some_seat("NEW", game, options_of(terms) | options)

    async def queue(self, game: str, terms: Terms | None = None, /, **options: object) -> State:
        """QUE: take a seat with the next people who ask for this game and these clocks.

        While a rated match waits, the seat may be moved to another: see SeatMoved.
        """
        ask = functools.partial(self._take_some_seat, "QUE", game, options_of(terms) | options)
        state = await ask()
        if state.terms and state.terms.rated:
            self._requeues.remember(state.match, ask)
        return state

    async def rematch(self, match: str, *, swap: bool = False, rated: bool | None = None) -> State:
        """REM: offer or accept another match with the same players, with `swap` in other seats."""
        words = [word(match), *["match.seat=swap"] * swap, *quoting.options({"match.rated": rated})]
        async with self._seating:
            return _state(await self._send("REM", words, _send_again))

    async def accept(self, match: str, /, **options: object) -> State:
        """ACC: join a match. A private one needs `code=`."""
        words = [word(match), *quoting.options(options)]
        seated = match.lower() in self.states and self.states[match.lower()].seat is not None
        doubted = False

        async def settle(connection: ServerConnection) -> State | None:
            nonlocal doubted
            doubted = True
            await self._resume(connection)
            state = self.states.get(match.lower()) or self._tracker.ended.get(match.lower())
            return state if state and state.seat is not None and not seated else None

        async with self._seating:
            try:
                return _state(await self._send("ACC", words, settle))
            except Refused as refusal:
                # The earlier attempt took the seat. Resuming did not show that, because the match's
                # node was out of reach.
                if refusal.code != "already_seated" or seated or not doubted:
                    raise
                return await self.observe(match)

    async def choose_role(self, match: str, role: str, /, **options: object) -> State:
        """ACC: join a match in one of its `roles`, or change to that role before the start."""
        return await self.accept(match, **{"match.role": role}, **options)

    async def begin(self, match: str) -> State:
        """BGN: start a waiting match that has enough players."""

        async def settle(_: ServerConnection) -> State | None:
            state = await self.observe(match)
            return None if state.phase == "waiting" else state

        return _state(await self._send("BGN", [word(match)], settle))

    async def bot(self, match: str, level: str | None = None, **options: object) -> State:
        """BOT: seat a `random` or a `strong` bot, or one at a level of the game's own."""
        before = self.states.get(match.lower())

        async def settle(_: ServerConnection) -> State | None:
            state = await self.observe(match)
            return state if before and set(state.seats) - set(before.seats) else None

        words = [word(match), *quoting.options({"level": level, **options})]
        return _state(await self._send("BOT", words, settle))

    async def play(
        self,
        match: str,
        move: str | int | Action | Mapping[str, Any],
        *,
        key: str | None = None,
        random: RandomSource | None = None,
    ) -> State:
        """PLA: make a move exactly once. Moves in one match are made in the order of the calls.

        Blanks that are left in it are filled from `random`, and again if the game refuses that.
        """
        if not isinstance(move, Action):
            move = to_json(dict(move)) if isinstance(move, Mapping) else str(move)
        known, keyed = self.states.get(match.lower()), f"key={word(key or next(self._keys))}"
        action = meant(move, known.actions if known else ())
        refusal = Refused("illegal_move", f"There is no way to fill {action.move}.")
        async with self._moving.setdefault(match.lower(), asyncio.Lock()):
            for text in random_moves([action], (random or self._login.random).randrange):
                try:
                    return _state(await self._send("PLA", [word(match), text, keyed], _send_again))
                except Refused as error:
                    if error.code not in ("illegal_move", "bad_argument"):
                        raise
                    refusal = error
        raise refusal

    async def resign(self, match: str) -> State:
        """Give up a seat."""
        return await self.play(match, "resign")

    async def offer(self, match: str, offer: str) -> State:
        """OFR: offer a `draw` or a `takeback`, or agree to one."""
        before = self.states.get(match.lower())

        async def settle(_: ServerConnection) -> State | None:
            # An offer is for one position. Sent again in the next, it could take back more.
            state = await self.observe(match)
            made = any(it.offer == offer and self.id in it.agreed for it in state.offers)
            return state if made or before is None or state.seq != before.seq else None

        return _state(await self._send("OFR", [word(match), word(offer)], settle))

    async def decline(self, match: str) -> State:
        """DEC: decline or withdraw a match's offers, a challenge, or a finished match's rematch."""
        return _state(await self._send("DEC", [word(match)], None))

    async def observe(self, match: str, /, **options: object) -> State:
        """OBS: watch a match, or look at one's own. A private one needs `code=`."""
        words = [word(match), *quoting.options(options)]
        state = _state(await self._send("OBS", words, _send_again))
        if state.match in self.states and options.get("code"):
            self._tracker.codes[state.match] = str(options["code"])
        return state

    async def position(
        self, match: str, *, code: str | None = None, games: Iterable[AnyGame] = ()
    ) -> GamePosition:
        """POS: a match's position, to try moves on. Its game is one of `games`, or installed.

        Raises MissingRules if it is neither, or if the server has another version of it.
        """
        code = code or self._tracker.codes.get(match.lower())
        encoded = msgspec.convert(await self._ask("POS", word(match), code=code), EncodedPosition)
        return Rulebook(games).position(encoded)

    async def leave(self, match: str) -> None:
        """LEA: stop watching."""
        watched = match.lower() in self.states
        try:
            await self._send("LEA", [word(match)], _send_again)
        except Refused as refusal:
            if not watched or refusal.code != "not_watching":
                raise
            self._tracker.forget(match.lower())

    async def say(self, match: str, text: str, *, to: str | None = None) -> None:
        """MSG: talk to everybody at a match, or to one person.

        A message is never sent twice. If it may not have arrived, this raises `unknown_outcome`.
        """
        await self._send("MSG", [word(match), quoting.chat(text, to)], None)

    # The lobby.

    async def watch_lobby(self) -> LobbyState:
        """LOB: keep `lobby` current, also after reconnecting, and get the lobby's events."""
        return msgspec.convert(await self._ask("LOB"), LobbyState)

    async def leave_lobby(self) -> None:
        """LOB: stop that."""
        self._tracker.lobby = None
        await self._ask("LOB", "off")

    async def say_in_lobby(self, text: str) -> None:
        """MSG: talk to those who watch the lobby. Like `say`, it is never sent twice."""
        await self.say("lobby", text)
        if (lobby := self._tracker.lobby) is not None:
            self._tracker.lobby = with_chat(lobby, self.name, quoting.free_text(text).strip())

    # Lists and help.

    async def my_matches(self) -> list[OwnMatch]:
        """MYM: the player's matches, those at their turn first, and the challenges to them."""
        return msgspec.convert((await self._ask("MYM"))["matches"], list[OwnMatch])

    async def catalog(self) -> Catalog:
        """GMS: the games, with the usual clocks and the terms that the cluster takes."""
        listed = await self._ask("GMS")
        return msgspec.convert({key: it for key, it in listed.items() if it}, Catalog)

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
        return (await self.catalog()).families

    async def nodes(self) -> list[NodeInfo]:
        """STA: the cluster."""
        return msgspec.convert((await self._ask("STA"))["nodes"], list[NodeInfo])

    async def history(self, match: str, /, **options: object) -> dict[str, Any]:
        """HIS: a page of a match's history, as the server's JSON."""
        return await self._ask("HIS", word(match), **options)

    async def steps(
        self, match: str, *, code: str | None = None
    ) -> AsyncGenerator[HistoryStep, None]:
        """HIS: every step of a match, oldest first, each with its time and a whole state."""
        page: dict[str, Any] = {"next": None}
        known: State | None = None
        while True:
            page = await self.history(match, code=code, after=page["next"])
            for data in page["steps"]:
                step = msgspec.convert(
                    {key: it for key, it in data.items() if it is not None}, HistoryStep
                )
                if step.state is not None:
                    known = completed(step.state, data["state"], known)
                    step = replace(step, state=known)
                yield step
            if not page.get("next"):
                return

    async def record(self, match: str, *, code: str | None = None) -> Record:
        """REC: a finished match as a file: PGN for chess, SGF for go, and otherwise text."""
        return msgspec.convert(await self._ask("REC", word(match), code=code), Record)

    async def help(self, topic: str = "") -> str:
        """HLP: about a command or a game."""
        return str((await self._ask("HLP", topic))["text"])

    async def ping(self) -> None:
        """PNG: when this returns, every update that the server sent before is in the queue."""
        await self._ask("PNG")

    async def request(
        self, verb: str, /, *words: str, repeatable: bool = False, **options: object
    ) -> Reply:
        """Send any command, without its id.

        If its outcome is unknown, it is sent again only if it is `repeatable`.
        """
        if verb.upper() in ("CON", "MOD", "BYE", "OK"):
            raise ValueError(f"The client sends {verb} itself.")
        line = [*words, *quoting.options(options)]
        return await self._send(word(verb).upper(), line, _send_again if repeatable else None)

    # Ending.

    async def bye(self, *, keep_slow: bool = False) -> None:
        """BYE: resign every match, free the name, and close. With no connection, only close.

        With `keep_slow`, the seats of slow matches stay, for a later login with the `token`.
        An account's matches are resigned whichever of its devices plays them.
        """
        try:
            if self.connected:
                connection = await self._login.connection()
                self._login.parting = True
                # BYE would also resign the slow matches whose states have not reached us.
                fast = [it.match for it in self.states.values() if holds_fast_seat(it)]
                commands = [("PLA", it, "resign") for it in fast] if keep_slow else [("BYE",)]
                for reply in [connection.send(*command) for command in commands]:
                    with contextlib.suppress(ConnectionLostError, Refused):
                        await reply
        finally:
            await self.close()

    async def close(self) -> None:
        """Drop the connection. The seats wait out the grace period for a login with the token."""
        self._requeues.stop()
        await self._login.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        # An account's seats may be in use on its other devices.
        await (self.close() if self.account.exists else self.bye())

    # Retrying.

    async def _ask(self, verb: str, /, *words: str, **options: object) -> dict[str, Any]:
        return (await self._send(verb, [*words, *quoting.options(options)], _send_again)).data

    async def _take_some_seat(self, verb: str, game: str, options: Mapping[str, object]) -> State:
        """Send NEW or QUE, whose match is not known until the reply comes.

        Only one command takes a seat at a time, so a new seat that shows up on resuming must be
        this command's. If a node is down, the match may show up once another has taken it over.
        If it shows up only after the command has been sent again, the client withdraws from it.
        """
        tracker, words = self._tracker, [word(game), *quoting.options(options)]

        def found() -> State | None:
            for state in tracker.unexpected_seats.values():
                if state.game == game.lower() and (verb == "QUE" or state.seat == state.creator):
                    return self.states.get(state.match, state)
            return None

        async def settle(connection: ServerConnection) -> State | None:
            await self._resume(connection)
            if not found() and any(node.state == "down" for node in await self.nodes()):
                await until(found, TAKEOVER_LEASES * self._login.timing.lease)
            if (state := found()) is None:
                tracker.strays.expect(game)
            return state

        async with self._seating:
            tracker.unexpected_seats.clear()
            return _state(await self._send(verb, words, settle))

    async def _resume(self, connection: ServerConnection) -> None:
        """Log in again, which makes the server tell us of every seat that we hold."""
        if not self._login.reconnect and not connection.closed.is_set():
            raise Refused("unknown_outcome", "No answer came, so this may or may not be done.")
        connection.close("unknown_outcome")
        await self._login.connection()

    async def _send(self, verb: str, words: list[str], settle: Settle | None) -> Reply:
        """Send a command, and retry it until it gets a final answer or `patience` runs out.

        After an attempt with an unknown outcome, `settle` decides whether to send it again. Without
        `settle`, the command fails with `unknown_outcome`.
        """
        deadline, waits = self._login.now() + self._login.patience, self._login.pauses()
        doubt: Refused | None = None
        while True:
            connection = await self._login.connection()
            try:
                return await connection.send(verb, *words)
            except ConnectionLostError:
                failure = Refused("unknown_outcome", IN_DOUBT)
                await self._login.connection()
            except Refused as refusal:
                if refusal.code not in TEMPORARY:
                    raise
                failure = refusal
            if failure.code == "unknown_outcome":
                if settle is None:
                    raise failure
                if (state := await settle(connection)) is not None:
                    return Reply(state.match, state=state)
                doubt = failure
            if self._login.now() >= deadline:
                # If any attempt may have worked, say so: `unavailable` would mean that none did.
                raise doubt or failure
            await asyncio.sleep(next(waits))


async def _send_again(_: ServerConnection) -> None:
    """The Settle of a command that is safe to repeat."""


def _state(reply: Reply) -> State:
    if reply.state is None:
        raise Refused("internal", "The server's answer held no state.")
    return reply.state
