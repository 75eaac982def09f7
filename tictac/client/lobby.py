"""The client's copy of the lobby, which the server's updates keep current; no I/O."""

from itertools import islice
from typing import Any

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from tictac.protocol.forms import MatchInfo, PlayerInfo

KEPT_ENTRIES = 1000
KEPT_CHAT = 100


class ChatLine(Struct, frozen=True):
    """What somebody said in the lobby."""

    sender: str = field(name="from")
    text: str


class LobbyState(Struct, frozen=True):
    """The lobby. The lists may be partial: `total` counts all matches, and `online` all players."""

    matches: list[MatchInfo] = []
    """Those that can be joined come first."""
    total: int = 0
    players: list[PlayerInfo] = []
    online: int = 0
    chat: list[ChatLine] = []
    """The latest messages, oldest first."""


class _Change(Struct, frozen=True):
    matches: list[MatchInfo] = []
    gone: list[str] = []
    total: int | None = None
    players: list[PlayerInfo] = []
    left: list[str] = []
    online: int | None = None


def changed(lobby: LobbyState, update: dict[str, Any]) -> LobbyState:
    """The lobby after a `lobbyChanged`."""
    change = msgspec.convert(update, _Change)
    gone, left = set(change.gone), set(change.left)
    matches = {it.match: it for it in lobby.matches if it.match not in gone}
    matches |= {it.match: it for it in change.matches}
    players = {it.name: it for it in lobby.players if it.name not in left}
    players |= {it.name: it for it in change.players}
    return LobbyState(
        sorted(matches.values(), key=lambda it: not it.open)[:KEPT_ENTRIES],
        lobby.total if change.total is None else change.total,
        sorted(islice(players.values(), KEPT_ENTRIES), key=lambda it: it.name.casefold()),
        lobby.online if change.online is None else change.online,
        lobby.chat,
    )


def with_chat(lobby: LobbyState, sender: str, text: str) -> LobbyState:
    return replace(lobby, chat=[*lobby.chat, ChatLine(sender, text)][-KEPT_CHAT:])
