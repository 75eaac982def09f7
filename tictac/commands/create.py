"""NEW, QUE and REM: the commands that can create a match."""

import math
from collections.abc import Awaitable
from dataclasses import dataclass

from tictac.cluster.catalogue import Catalogue
from tictac.cluster.messages import Call, Enqueue, RematchInvite, Spawn
from tictac.cluster.placement import Placement
from tictac.cluster.queries import ClusterQueries
from tictac.cluster.router import MessageRouter
from tictac.engine.moves import NOT_A_PLAYER
from tictac.engine.state import MatchState
from tictac.matches.creation import MatchCreator
from tictac.matches.live import LiveMatch
from tictac.matches.updates import to_player
from tictac.matchmaking.quick_match import BUSY, matchmaker_node
from tictac.matchmaking.rematch import check_invited
from tictac.protocol.arguments import Arguments, is_yes, seconds
from tictac.protocol.club.ratings import RatedQueue
from tictac.protocol.commands import MakeOffer, New, Queue, Rematch
from tictac.protocol.errors import ProtocolError
from tictac.protocol.names import fold
from tictac.protocol.terms import QUEUE_OPTIONS, RATED, has_terms, read_terms
from tictac.rules.game import Seat
from tictac.rules.refusal import Refusal

DEFAULT_GAME = "tictactoe"


def parse_new(arguments: Arguments) -> New:
    if not arguments.words:
        return New(DEFAULT_GAME)
    plain, options = arguments.split()
    if len(plain) > 1:
        hint = ' Put a value that has spaces in quotes: fen="…".' * bool(options)
        raise ProtocolError(f"Name one game.{hint} The form is: {arguments.usage}")
    return new_from(plain[0] if plain else DEFAULT_GAME, options)


def new_from(game: str, options: dict[str, str]) -> New:
    """The NEW that these options ask for."""
    if has_terms(options):
        read_terms(options)
    if "clock" in options and "clock.move" in options:
        raise ProtocolError("clock.move is another name for clock. Give only one.")
    return New(
        game.lower(),
        seconds("clock", options.pop("clock", None)),
        seconds("grace", options.pop("grace", None)),
        is_yes("private", options.pop("private", "no")),
        options,
    )


def parse_queue(arguments: Arguments) -> Queue:
    plain, options = arguments.split()
    if len(plain) > 1 or not set(options) <= set(QUEUE_OPTIONS):
        raise ProtocolError(f"Name one game, and no options but {', '.join(QUEUE_OPTIONS)}.")
    kind = RatedQueue if read_terms(options).rated else Queue
    return kind(New(plain[0].lower() if plain else DEFAULT_GAME, options=options))


def parse_rematch(arguments: Arguments) -> Rematch:
    match, options = arguments.match_and_options(["match.seat", RATED])
    swaps = options.get("match.seat", "").lower() == "swap"
    read_terms({**options, "match.seat": "0"} if swaps else options)
    return Rematch(match, {key: value.lower() for key, value in options.items()})


def needs_terms(command: New | Queue | Rematch) -> type[MakeOffer] | None:
    options = command.new.options if isinstance(command, Queue) else command.options
    return MakeOffer if has_terms(options) else None


@dataclass
class CreateHandlers:
    """Handles NEW and QUE. When they succeed, the reply comes from the match's node."""

    creator: MatchCreator
    router: MessageRouter
    catalogue: Catalogue
    placement: Placement
    queries: ClusterQueries

    def new(self, call: Call, command: New) -> None:
        self.creator.create(call, command)

    def queue(self, call: Call, command: Queue) -> Awaitable[Refusal | None] | Refusal | None:
        needs_company = command.invited and "match.for" not in command.new.options
        return self._queue_rematch(call, command) if needs_company else self._queue(call, command)

    async def _queue_rematch(self, call: Call, command: Queue) -> Refusal | None:
        return await check_invited(self.queries, command.invited) or self._queue(call, command)

    def _queue(self, call: Call, command: Queue) -> Refusal | None:
        game = command.new.game
        node = matchmaker_node(self.catalogue, self.placement.draining, game)
        if node is None:
            return self.catalogue.check(game) or BUSY
        self.router.send(node, Enqueue(call))
        return None


def rematch(live: LiveMatch, call: Call, seat: Seat | None, command: Rematch) -> Refusal | None:
    """Queue the caller for a private match that has this one's settings, and invite the others."""
    match, router = live.match, live.context.router
    if seat is None:
        return NOT_A_PLAYER
    if match.phase != "finished":
        return Refusal("Finish this match first.", "bad_argument")
    if refusal := _check_rated(match, command.options.get(RATED)):
        return refusal
    options = {**(match.options or {}), **command.options}
    if match.is_rated:
        options[RATED] = "yes"
    if options.get("match.seat") == "swap":
        options["match.seat"] = str((seat + 1) % max(match.taken()[-1] + 1, live.game.min_seats))
    if (terms := match.terms) is not None:
        options |= {**terms.clock_options(), "match.chat": terms.chat}
    people = (player for player in match.seats if player and not player.bot)
    others = {player.id: player.name for player in people if player.id != call.caller.player}
    if match.is_slow and others:  # It waits as a challenge, which they find when they next come.
        options["match.for"] = ",".join(others.values())
    grace = None if match.grace == math.inf else match.grace
    opens = live.has_accounts and not match.private_code
    new = New(live.game.name, match.clock, grace, True, options, opens)
    live.send([(router.name, Spawn(Call(call.caller, call.number, Queue(new, match.id, others))))])
    for player, name in others.items():
        if options.get(RATED) == "yes":
            fields: dict[str, object] = {"from": call.caller.name, "rated": True}
            live.send(to_player(router, name, player, match.id, "rematchOffered", fields))
        else:
            invite = RematchInvite(fold(name), player, match.id, call.caller.name)
            live.send([(node, invite) for node in (router.name, *router.links)])
    return None


def _check_rated(match: MatchState, rated: str | None) -> Refusal | None:
    """Refuse a REM whose `match.rated` does not fit the finished match."""
    if rated == "no" and match.is_rated:
        return Refusal("The rematch of a rated match is rated.", "bad_argument")
    if rated == "yes" and (names := [it.name for it in match.seats if it and not it.account]):
        reason = f"{' and '.join(names)} played with no account, so the rematch can't be rated."
        return Refusal(reason, "forbidden")
    return None
