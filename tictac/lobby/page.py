"""The first page of the lobby as a value, and how it and its changes are written in each mode."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from tictac.cluster.messages import Listing, LobbySaid
from tictac.drawing.words import wrap
from tictac.lobby.entries import match_row, match_table, match_word
from tictac.protocol.text import Mode, to_comments, to_event, to_fields, to_json

PlayerRow: TypeAlias = dict[str, str]


@dataclass(frozen=True)
class LobbyPage:
    """The first matches by id and the first players by name, in the order of LSG and WHO."""

    matches: Mapping[str, Listing]
    total: int
    players: Mapping[str, PlayerRow]
    online: int

    def reply(self, mode: Mode, chat: Sequence[LobbySaid]) -> str:
        """The payload of the reply to LOB."""
        matches = list(self.matches.values())
        if mode == "json":
            return to_json(
                {
                    "matches": list(map(match_row, matches)),
                    "total": self.total,
                    "players": list(self.players.values()),
                    "online": self.online,
                    "chat": [{"from": said.name, "text": said.text} for said in chat],
                }
            )
        fields = {"total": self.total, "players": list(self.players), "online": self.online}
        text = (" ".join(map(match_word, matches)) + to_fields(fields)).lstrip()
        if mode == "board":
            talk = [line for said in chat for line in wrap(f"{said.name}: {said.text}")]
            return text + match_table(matches) + to_comments(talk)
        numbered = {f"chat.{n}": f"{said.name}:{said.text}" for n, said in enumerate(chat, 1)}
        return text + to_fields(numbered)

    def changes_since(self, before: "LobbyPage", mode: Mode) -> str:
        """The payload of the `lobbyChanged` that turns the page `before` into this one."""
        matches = [it for match, it in self.matches.items() if before.matches.get(match) != it]
        players = [it for name, it in self.players.items() if before.players.get(name) != it]
        fields: dict[str, Any] = {
            "matches": list(map(match_row, matches)),
            "gone": [match for match in before.matches if match not in self.matches],
            "total": self.total,
            "players": players,
            "left": [name for name in before.players if name not in self.players],
            "online": self.online,
        }
        if mode != "json":
            fields["matches"] = " ".join(map(match_word, matches))
            fields["players"] = [player["name"] for player in players]
            fields = {key: value for key, value in fields.items() if value not in ("", [])}
        event = to_event(mode, "-", "lobbyChanged", fields)
        return event + match_table(matches) if mode == "board" else event
