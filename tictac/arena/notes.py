"""What an arena and the bots on other machines say to each other: JSON, as private chat.

They meet in the *hall*, a match of tic-tac-toe that the arena has filled with a server's bot and
in which it never moves. So everybody can find it in the lobby, and nobody else can end it.
"""

import asyncio
import contextlib
from time import monotonic

import msgspec
from msgspec import Struct

from tictac.arena.terms import Terms, Ticket
from tictac.client import Client, Refused

HALL_GAME = "tictactoe"
PULSE = 2.0
"""Seconds between a bot's Hellos."""
SPACING = 1 / 16
"""Seconds between notes, which keeps them under a node's default limit on chat."""


class Hello(Struct, tag=True):
    """From a bot. `turn` is that of the last Sit it is dealing with, or 0 if it is free."""

    greeted: bool
    turn: int = 0


class Welcome(Struct, tag=True):
    """`refusal` says why the bot is not in this contest."""

    game: str
    refusal: str = ""


class Sit(Struct, tag=True):
    turn: int
    terms: Terms
    ticket: Ticket | None = None


class Seated(Struct, tag=True):
    turn: int
    ticket: Ticket


class Rise(Struct, tag=True):
    turn: int


class Risen(Struct, tag=True):
    """The bot is free again, whether or not it ever sat down."""

    turn: int
    fault: str = ""


class Verdict(Struct, tag=True):
    text: str


Note = Hello | Welcome | Sit | Seated | Rise | Risen | Verdict
_decoder: msgspec.json.Decoder[Note] = msgspec.json.Decoder(Note)


def organiser(contest: str) -> str:
    """The name under which that contest's arena logs in."""
    return f"arena.{contest}" if contest else "arena"


def read(text: str) -> Note | None:
    """None for anything else that people say in the hall."""
    with contextlib.suppress(msgspec.DecodeError, RecursionError):
        return _decoder.decode(text)
    return None


class Post:
    def __init__(self, client: Client, hall: str) -> None:
        self._client, self._hall = client, hall
        self._free_at = 0.0

    async def send(self, to: str, note: Note) -> bool:
        """Whether it was delivered, as far as can be told."""
        text = msgspec.json.encode(note).decode().replace(" ", "\\u0020")
        for _ in range(10):
            now = monotonic()
            self._free_at = max(self._free_at + SPACING, now - 1)
            await asyncio.sleep(self._free_at - now)
            try:
                await self._client.say(self._hall, text, to=to)
            except Refused as refusal:
                if refusal.code != "limit":
                    return refusal.code == "unknown_outcome"
                self._free_at = max(self._free_at, monotonic()) + 1
            else:
                return True
        return False
