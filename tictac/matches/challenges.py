"""Tells the challenged of a challenge and of its end, and lists those that wait for them."""

from msgspec import to_builtins

from tictac.cluster.router import MessageRouter
from tictac.engine import seating
from tictac.engine.state import MatchState
from tictac.matches.context import MatchIndex
from tictac.matches.journal import Outgoing
from tictac.matches.updates import to_player
from tictac.protocol.names import fold


def issued(router: MessageRouter, game: str, match: MatchState) -> list[Outgoing]:
    if match.terms is None:
        return []
    sender = match.player(match.creator).name
    fields: dict[str, object] = {"from": sender, "game": game, "terms": to_builtins(match.terms)}
    return _to_each(router, list(match.terms.invited), match, "challenged", fields)


def closed(router: MessageRouter, before: MatchState, match: MatchState, by: str) -> list[Outgoing]:
    """The news for those who had yet to answer, now that the match has stopped waiting.

    `by` is who declined or withdrew it, if anybody did.
    """
    seated = {fold(it.name) for it in match.seats if it}
    names = [it for it in seating.awaited(before) if fold(it) not in {*seated, fold(by)}]
    if by:
        return _to_each(router, names, match, "declined", {"from": by, "offer": "challenge"})
    return _to_each(router, names, match, "expired", {"from": before.player(before.creator).name})


def list_in(index: MatchIndex, match: MatchState) -> None:
    for name in seating.awaited(match):
        index.invited.setdefault(fold(name), {})[match.id] = None


def unlist(index: MatchIndex, match: MatchState) -> None:
    for name in map(fold, seating.awaited(match)):
        matches = index.invited.get(name, {})
        matches.pop(match.id, None)
        if not matches:
            index.invited.pop(name, None)


def _to_each(
    router: MessageRouter,
    names: list[str],
    match: MatchState,
    event: str,
    fields: dict[str, object],
) -> list[Outgoing]:
    return [it for name in names for it in to_player(router, name, "", match.id, event, fields)]
