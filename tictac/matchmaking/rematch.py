"""Makes sure that nobody waits, untold, for a rematch that nobody is left to accept."""

import asyncio
from collections.abc import Mapping
from typing import Any

from tictac.actors.actor import LoopActor, Ref
from tictac.actors.alarms import Alarm
from tictac.cluster.messages import LAST_STAMP, NameClaim, NameStatus, RematchDeclined
from tictac.cluster.queries import ClusterQueries
from tictac.engine.events import RematchCancelled
from tictac.matches import updates
from tictac.matches.live import LiveMatch
from tictac.protocol.commands import Queue
from tictac.protocol.names import fold
from tictac.rules.refusal import Refusal

FIRST_PAUSE, LONGEST_PAUSE = 0.25, 15.0
"""Seconds between two searches for the invited players. Each pause is a tenth longer."""
SEARCH_SECONDS = 1.0
"""A player counts as present if some node takes longer than this to answer."""


async def check_invited(queries: ClusterQueries, invited: Mapping[str, str]) -> Refusal | None:
    """Refuse a rematch if all the other people have left."""
    if invited and len(await _absent(queries, invited)) == len(invited):
        return Refusal(f"{_have_left(invited)}, so there is no rematch.", "bad_argument")
    return None


class Rematches:
    """The rematches that wait on this node, by the id of the match before."""

    def __init__(self, queries: ClusterQueries) -> None:
        self.queries = queries
        self.watchers: dict[str, Ref[Any]] = {}

    def watch(self, live: LiveMatch, asked: Queue) -> None:
        self.watchers[asked.rematch] = RematchWatcher(self, live, asked).launch()

    def decline(self, declined: RematchDeclined) -> None:
        if (watcher := self.watchers.get(declined.match)) is not None:
            watcher.cast(declined)


class RematchWatcher(LoopActor):
    """Tells the players who wait in a rematch when somebody who was invited leaves or declines."""

    def __init__(self, rematches: Rematches, live: LiveMatch, asked: Queue) -> None:
        super().__init__(live.context.runtime)
        self._rematches, self._live, self._asked = rematches, live, asked
        self._invited, self._pause = dict(asked.invited), FIRST_PAUSE

    def on_start(self) -> None:
        if self._asked.lapsed:
            self._tell("The earlier offer no longer stands, so you are now offering the rematch.")
        self.wake_at(self.runtime.now() + self._pause)

    def on_stop(self) -> None:
        watchers, match = self._rematches.watchers, self._asked.rematch
        if watchers.get(match) == self.actor_ref:
            del watchers[match]

    def on_receive(self, message: Alarm | RematchDeclined) -> None:
        if isinstance(message, RematchDeclined):
            self._decline(message)
        elif awaited := self._awaited(self._invited):
            self.background(self._search(awaited))
        else:
            self.exit()

    def _decline(self, declined: RematchDeclined) -> None:
        """Tell the other players, and end the rematch unless it can start without this one."""
        live, match = self._live, self._live.match
        if match.phase != "waiting" or (actor := live.index.running.get(match.id)) is None:
            return
        seated = {it.id: it.name for it in match.seats if it and not it.bot}
        if declined.player not in seated and self._invited.pop(declined.player, None) is None:
            return
        others = {**self._invited, **seated}
        fields: dict[str, object] = {"from": declined.name, "offer": "rematch"}
        for player in sorted(others.keys() - {declined.player}):
            router, name = live.context.router, others[player]
            live.send(updates.to_player(router, name, player, declined.match, "declined", fields))
        if declined.player in seated or len(others) < max(2, live.game.min_seats):
            actor.cast(RematchCancelled(declined.name))

    async def _search(self, awaited: Mapping[str, str]) -> None:
        absent = {} if self._live.match.is_slow else await _absent(self._rematches.queries, awaited)
        if gone := self._awaited(absent):
            self._tell(f"{_have_left(gone)} without accepting the rematch.")
        for player in gone:
            self._invited.pop(player, None)
        self._pause = min(self._pause * 1.1, LONGEST_PAUSE)
        self.wake_at(self.runtime.now() + self._pause)

    def _awaited(self, players: Mapping[str, str]) -> dict[str, str]:
        """Those of the players for whom the match is still waiting."""
        match = self._live.match
        if match.phase != "waiting" or match.id not in self._live.index.running:
            return {}
        return {player: name for player, name in players.items() if match.seat_of(player) is None}

    def _tell(self, text: str) -> None:
        live = self._live
        groups = live.audience.groups(live.match)
        fields = {"text": text, "about.rematch": self._asked.rematch}
        live.send(updates.event(live.match.id, groups, "message", fields))


async def _absent(queries: ClusterQueries, players: Mapping[str, str]) -> dict[str, str]:
    """Of these names by player id, those with no login and no seat to come back to."""
    found = await asyncio.gather(*(_is_present(queries, *it) for it in players.items()))
    return {it: players[it] for it, present in zip(players, found, strict=True) if not present}


async def _is_present(queries: ClusterQueries, player: str, name: str) -> bool:
    claim = NameClaim(fold(name), player, LAST_STAMP, "")
    try:
        async with asyncio.timeout(SEARCH_SECONDS):
            statuses = await queries.ask_all(claim, NameStatus, enough=lambda status: status.yours)
    except TimeoutError:
        return True
    return any(status.yours for status in statuses.values())


def _have_left(players: Mapping[str, str]) -> str:
    return f"{' and '.join(players.values())} {'has' if len(players) == 1 else 'have'} left"
