"""Adds sleepers to an operator's list of matches."""

from tictac.cluster.messages import CostQuery, MatchCost, MatchCosts, OwnMatchesQuery
from tictac.matches.registry import MatchRegistry
from tictac.sleep import summary
from tictac.store.base import Sleeper, StoreError

PHASE = "asleep"


async def with_sleepers(matches: MatchRegistry, awake: MatchCosts, query: CostQuery) -> MatchCosts:
    """This node's part of the list. Of nodes that share a store, the first by name adds them."""
    router, store = matches.context.router, matches.context.store
    first = min(it for it in (router.name, *router.links) if router.can_read(it, OwnMatchesQuery))
    if not matches.index.asleep or (store.shared and first != router.name):
        return awake
    try:
        sleepers = await store.list_sleepers(query.limit - len(awake.entries))
    except StoreError:  # They are still counted.
        sleepers = []
    entries = [_entry(it, "-" if store.shared else router.name) for it in sleepers]
    return MatchCosts(awake.entries + entries, awake.total + matches.index.asleep)


def _entry(sleeper: Sleeper, node: str) -> MatchCost:
    match = summary.decode(sleeper.summary)
    game, players = match.listing.game, match.listing.players
    return MatchCost(sleeper.match, node, game, PHASE, 0, match.seq, match.private, players)
