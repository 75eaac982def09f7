"""Gives the records each ending, and tells the players of their new ratings."""

import logging
from dataclasses import dataclass

from tictac.cluster.router import MessageRouter
from tictac.matches.bus import MatchEnded
from tictac.matches.updates import to_player
from tictac.ratings import outcomes
from tictac.ratings.requests import RatingChange, is_provisional
from tictac.records.access import Records
from tictac.watchdog.rules import Watchdog

log = logging.getLogger(__name__)


@dataclass
class RatingSubscriber:
    records: Records
    router: MessageRouter
    watchdog: Watchdog

    async def on_ended(self, ended: MatchEnded) -> None:
        if outcomes.counts(ended.match) and ended.match.accounts():
            ending = outcomes.ending_of(ended.game.name, ended.match, self._ask_rules(ended))
            for change in await self.records.run(ending):
                self._tell(change)

    def _ask_rules(self, ended: MatchEnded) -> outcomes.GameVerdict:
        """Rules that fail would fail again, so the match then counts by its result alone."""
        game, match = ended.game, ended.match
        try:
            return self.watchdog.run(game, match.id, outcomes.ask_rules, game, match)
        except Exception:
            log.exception("The rules of %s failed to sum up match %s.", game.name, match.id)
            return outcomes.GameVerdict()

    def _tell(self, it: RatingChange) -> None:
        fields: dict[str, object] = {
            "game": it.game,
            "rating": it.after,
            "change": it.after - it.before,
            "games": it.games,
            "provisional": is_provisional(it.games),
        }
        router = self.router
        for node, event in to_player(
            router, it.name, it.account, it.match, "ratingChanged", fields
        ):
            router.send(node, event)
