"""The entries of a match's log.

These classes are the stored format: add fields at the end, and never reorder them.

A log is divided into *chapters*. Each opens with a Snapshot, so any chapter can be replayed on its
own, and recovery reads only the last. Each change carries its Effect, so a chapter can also be read
without the rules that made it. The first release stored no effects, and ignores them.

`at` is an entry's time in milliseconds since 1970, or 0 if that is not known. The first release
can't read tags above 6.
"""

from typing import TypeAlias, final

import msgspec
from msgspec import Struct

from tictac.engine.clocks import Clocks
from tictac.engine.deltas import Delta
from tictac.engine.rounds import Round
from tictac.engine.state import Leaver, Player, StandingOffer


class LoggedResult(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """How a match ended."""

    winners: tuple[int, ...]
    scores: tuple[float, ...]
    reason: str
    ending: str = ""


class Effect(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """What a change made of its match. The fields are those of MatchState."""

    state: bytes | Delta | None
    """The game's state, whole or against the last one stored. None if it could not be encoded."""
    seq: int
    lap: int
    turn: tuple[int, ...]
    round: Round | None = None
    result: LoggedResult | None = None
    seats: tuple[Player | None, ...] | None = None
    """The players, without their keys and moves. None after a change that moves nobody."""
    clocks: Clocks | None = None
    offers: tuple[StandingOffer, ...] = ()
    creator: int = 0
    leavers: tuple[Leaver, ...] = ()
    """Only those whom this change has added."""


class _Entry(Struct, frozen=True, array_like=True, gc=False):
    """The base of all entries. Each is stored as an array: its tag, then its fields in order."""


class Snapshot(_Entry, frozen=True, tag=0):
    """The whole match at the start of a chapter. Chapter 0 records the match's creation.

    `match` is the encoded MatchState without the game's state, which is in `state`. `version` is
    the version of the game's rules, and `open_information` is theirs, or None if not recorded.
    """

    chapter: int
    game: str
    version: int
    match: bytes
    state: bytes
    open_information: bool | None = None
    at: int = 0
    built_in: bool = False
    """Whether the game is our chess or go, and not somebody's own game of that name."""


@final
class Joined(_Entry, frozen=True, tag=1):
    """Somebody took a seat, or chose another role before the start.

    `bot` is a bot's level, and empty for a person.
    """

    player: str
    name: str
    options: dict[str, str] = {}
    bot: str = ""
    effect: Effect | None = None
    at: int = 0
    level: str = ""
    account: bool = False


class Begun(_Entry, frozen=True, tag=2):
    """The creator started the match before it was full."""

    effect: Effect | None = None
    at: int = 0


@final
class Played(_Entry, frozen=True, tag=3):
    """A move was accepted. `move` is as `Game.respell` gave it, and `key` identifies a retry."""

    seat: int
    move: str
    key: str = ""
    effect: Effect | None = None
    at: int = 0


class Left(_Entry, frozen=True, tag=4):
    """A player resigned, or stayed away for the whole grace period."""

    seat: int
    reason: str
    key: str = ""
    effect: Effect | None = None
    at: int = 0


class TimedOut(_Entry, frozen=True, tag=5):
    """The clock ran out for these seats or, with none, for everybody whose turn it was."""

    seats: tuple[int, ...] = ()
    effect: Effect | None = None
    at: int = 0


class Closed(_Entry, frozen=True, tag=6):
    """The match is over and no player is still to be told the result, so no node need run it."""


class OfferMade(_Entry, frozen=True, tag=7):
    """A player made an offer, or agreed to it. If that settles a draw, the match ends."""

    seat: int
    offer: str
    effect: Effect | None = None
    at: int = 0


class OfferDeclined(_Entry, frozen=True, tag=8):
    """A player declined or withdrew all that was on offer."""

    seat: int
    effect: Effect | None = None
    at: int = 0


class TookBack(_Entry, frozen=True, tag=9):
    """The match returned to its state at seq `to`, as this seat had asked.

    No replay can make this change, so a Snapshot always follows it.
    """

    seat: int
    to: int
    effect: Effect | None = None
    at: int = 0


class Resumed(_Entry, frozen=True, tag=10):
    """Of the time since the last entry, only `spent` milliseconds count. See `Clocks.run`."""

    spent: int
    run: str
    effect: Effect | None = None
    at: int = 0


class ChallengeDeclined(_Entry, frozen=True, tag=11):
    """Somebody who was challenged declined. The match ends if it can no longer start."""

    name: str
    effect: Effect | None = None
    at: int = 0


class InvitationExpired(_Entry, frozen=True, tag=12):
    """The match gave up waiting for its players."""

    effect: Effect | None = None
    at: int = 0


class RematchCancelled(_Entry, frozen=True, tag=13):
    """A player of the match before did not want this rematch."""

    name: str
    effect: Effect | None = None
    at: int = 0


class Registered(_Entry, frozen=True, tag=14):
    """The player in this seat has an account now, or has asked for one."""

    seat: int
    effect: Effect | None = None
    at: int = 0


class Requeued(_Entry, frozen=True, tag=15):
    """Quick match has ended this waiting match, to seat its players in another."""

    effect: Effect | None = None
    at: int = 0


Unnumbered: TypeAlias = OfferMade | OfferDeclined | Resumed | ChallengeDeclined | Registered
"""The changes that leave `seq` as it is, unless they end the match."""
Change: TypeAlias = (
    Joined
    | Begun
    | Played
    | Left
    | TimedOut
    | TookBack
    | InvitationExpired
    | RematchCancelled
    | Requeued
    | Unnumbered
)
LogEntry: TypeAlias = Snapshot | Change | Closed

encode_events = msgspec.msgpack.Encoder().encode
decode_events = msgspec.msgpack.Decoder(list[LogEntry]).decode
