"""An archived match as clients get it. No I/O."""

from typing import Any

from tictac.archive.requests import ArchiveEntry


def entry_row(entry: ArchiveEntry) -> dict[str, Any]:
    """The match in JSON. Only its players are ever shown a private one, so it has the code."""
    match, changes = entry.match, entry.rating_changes or {}
    players = match.players
    return {
        "instanceID": match.id,
        "gameID": match.game,
        "players": [it.name for it in players],
        "winners": [it.name for it in players if it.result == "won"],
        "results": [it.result or None for it in players],
        "scores": [it.score for it in players],
        "members": [it.name for it in players if it.id in entry.members],
        "bots": [it.name for it in players if it.bot],
        "created": match.created // 1000,
        "ended": match.ended // 1000,
        "reason": match.reason,
        "ending": match.ending or None,
        "moves": match.moves,
        "private": bool(match.code),
        "code": match.code or None,
        "rated": entry.rating_changes is not None,
        "ratingChanges": {it.name: changes[it.id] for it in players if it.id in changes},
    }
