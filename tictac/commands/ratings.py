"""PRF, TOP and a rated QUE: profiles, leaderboards, and quick match by rating."""

import contextlib
import re
from dataclasses import dataclass

from msgspec.structs import replace

from tictac.cluster.catalogue import Catalogue
from tictac.cluster.messages import Call, Enqueue
from tictac.cluster.placement import Placement
from tictac.cluster.router import MessageRouter
from tictac.matches.live import LiveMatch
from tictac.matchmaking import requeueing
from tictac.matchmaking.quick_match import BUSY, matchmaker_node, turn_down
from tictac.protocol.arguments import BAD_CURSOR, Arguments, IncompleteError, game_name, page_size
from tictac.protocol.club.ratings import (
    RatedQueue,
    Requeue,
    ShowLeaderboard,
    ShowProfile,
    TellRequeued,
)
from tictac.protocol.errors import ProtocolError
from tictac.protocol.names import fold, is_name
from tictac.protocol.verbs import Verb
from tictac.ratings import replies
from tictac.ratings import requests as rq
from tictac.records.access import Records
from tictac.rules.refusal import Refusal
from tictac.store.records.request import RefusalError

RATING_SECONDS = 1.0
"""How long QUE waits for the records. After that, its caller is queued as a newcomer would be."""

_cursor = re.compile(r"(-?[0-9]{1,9})\.([0-9]{1,9})\.([0-9]{1,9})").fullmatch


def parse_profile(arguments: Arguments) -> ShowProfile:
    plain, options = arguments.split()
    if len(plain) > 1 or not options.keys() <= {"game"}:
        raise ProtocolError(f"The form is {arguments.usage}.")
    if plain and not is_name(plain[0]):
        raise ProtocolError("No member has that name.", "no_such_player")
    return ShowProfile("".join(plain), game_name(options.get("game", "")))


def parse_leaderboard(arguments: Arguments) -> ShowLeaderboard:
    plain, options = arguments.split()
    if not plain:
        raise IncompleteError
    if len(plain) > 1 or not options.keys() <= {"limit", "after"}:
        raise ProtocolError(f"The form is {arguments.usage}.")
    first = ShowLeaderboard(game_name(plain[0]), page_size(options.get("limit")))
    if not options.get("after"):
        return first
    if (found := _cursor(options["after"])) is None:
        raise ProtocolError(BAD_CURSOR)
    return replace(first, after=(int(found[1]), int(found[2])), listed=int(found[3]))


@dataclass
class RatingHandlers:
    """Handles those commands. To QUE, the reply comes from the match's node."""

    records: Records
    catalogue: Catalogue
    placement: Placement
    router: MessageRouter

    async def profile(self, call: Call, command: ShowProfile) -> str | Refusal:
        name = command.name or call.caller.name
        request = rq.ReadProfile(fold(name), command.game)
        found = await self.records.run(request) if await self.records.have_results() else None
        if found is None:
            return Refusal(f"{name} has no account, and so no profile.", "no_such_player")
        return replies.profile(call.caller.mode, found)

    async def leaderboard(self, call: Call, command: ShowLeaderboard) -> str | Refusal:
        """A game that no node has any more keeps its leaderboard."""
        request = rq.ReadLeaderboard(command.game, command.limit, command.after)
        exist = await self.records.have_results()
        page = await self.records.run(request) if exist else rq.LeaderboardPage()
        if not page.total and (refusal := self.catalogue.check(command.game)):
            return refusal
        return replies.leaderboard(call.caller.mode, command, page)

    async def queue(self, call: Call, command: RatedQueue) -> None:
        game, facts = command.new.game, rq.SeekerFacts()
        if (refusal := self.catalogue.check(game)) is not None:
            return turn_down(self.router, call, refusal)
        with contextlib.suppress(RefusalError):
            facts = await self.records.run(rq.ReadSeeker(call.caller.player, game), RATING_SECONDS)
        filled = replace(command, rating=facts.rating, blocked=tuple(facts.blocked))
        if not self._enqueue(replace(call, command=filled)):
            turn_down(self.router, call, BUSY)
        return None

    def on_created(self, live: LiveMatch, call: Call) -> None:
        """Have a rated quick match report while it waits, unless it is slow and takes anybody."""
        if isinstance(call.command, RatedQueue) and not live.match.is_slow:
            requeueing.SeekReporter(live, call.command, self._enqueue).launch()

    def _enqueue(self, call: Call) -> bool:
        assert isinstance(call.command, RatedQueue)
        node = matchmaker_node(self.catalogue, self.placement.draining, call.command.new.game)
        if node is not None:
            self.router.send(node, Enqueue(call))
        return node is not None


# fmt: off
ROWS: list[Verb] = [
    Verb(ShowProfile, "own node", RatingHandlers.profile,
         "PRF id [name] [game=G]", "Show a member's ratings, results and achievements.",
         parse_profile, cost="heavy", needs=type),
    Verb(ShowLeaderboard, "own node", RatingHandlers.leaderboard,
         "TOP id game [limit=N] [after=C]", "List a game's rated players, best first.",
         parse_leaderboard, cost="heavy", needs=type),
    Verb(RatedQueue, "own node", RatingHandlers.queue,
         joins="seat", needs=type, open_to="members", word="QUE"),
    Verb(Requeue, "match", requeueing.requeue),
    Verb(TellRequeued, "match", requeueing.tell_requeued),
]
# fmt: on
