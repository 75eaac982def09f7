"""Seats a player, and starts a match."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from tictac.engine import rated, roles, seating
from tictac.engine.events import Joined
from tictac.engine.progress import advance, movers, with_seat
from tictac.engine.rounds import Round
from tictac.engine.state import MatchState, Player
from tictac.protocol.names import fold
from tictac.rules.added_names import roles_of
from tictac.rules.game import AnyGame, Joiner, Pacing, Seat
from tictac.rules.refusal import Refusal


def join(game: AnyGame, match: MatchState, joined: Joined) -> MatchState | Refusal:
    free = [seat for seat, holder in enumerate(match.seats) if holder is None]
    options = without_role(joined.options)
    own = match.seat_of(joined.player)
    changes_role = own is not None and match.phase == "waiting" and options != joined.options
    refusal = None if changes_role else _check_joiner(game, match, joined, free)
    if refusal := refusal or check_options(game, options, game.join_options):
        return refusal
    others = [it for it in match.seats if it and it.id != joined.player]
    asked = joined.options.get(roles.OPTION, "")
    role = asked and roles.chosen(roles_of(game), asked, others, len(match.seats))
    if not isinstance(role, str):
        return role
    if own is not None:
        return replace(match, seats=with_seat(match, own, replace(match.player(own), role=role)))
    player = Player(
        joined.player,
        joined.name,
        joined.bot,
        role=role,
        level=joined.level,
        account=joined.account,
    )
    if match.phase == "waiting":
        match = replace(match, seats=with_seat(match, free[0], player))
        # A game that would start at once waits only for those whom its creator has challenged.
        is_eager = rated.fewest_players(game, match) == 1
        is_ready = len(free) == 1 or (is_eager and not seating.awaited(match))
        return start(game, match) if is_ready else match
    if roles_of(game) and isinstance(
        given := roles.assign(roles_of(game), [*others, player]), list
    ):
        player = replace(player, role=given[-1])
    joiner = Joiner(joined.name, options, player.role)
    seat = game.choose_seat(match.state, free, joiner)
    if isinstance(seat, Refusal):
        return seat
    if seat not in free:
        return Refusal("That seat is taken.", "full")
    state = game.join(match.state, seat, joiner)
    if isinstance(state, Refusal):
        return state
    match = replace(match, state=state, seats=with_seat(match, seat, player))
    if match.round is not None:
        admitted = match.round.admit(movers(game, match, match.state))
        # Restart the clock only when a lone player gets company. Otherwise people who join and
        # leave could keep a round open for ever.
        restarts = len(match.round.members) == 1 < len(admitted.members)
        match = replace(match, round=admitted, lap=match.lap + restarts)
    return advance(game, match)


def without_role(options: Mapping[str, Any]) -> dict[str, Any]:
    rest = dict(options)
    rest.pop(roles.OPTION, None)
    return rest


def _check_joiner(
    game: AnyGame, match: MatchState, joined: Joined, free: list[Seat]
) -> Refusal | None:
    if match.seat_of(joined.player) is not None:
        return Refusal("You have a seat in that match already.", "already_seated")
    if match.is_rated and not joined.account:
        return rated.NO_BOTS if joined.bot else rated.NEEDS_ACCOUNT
    if not joined.bot and (refusal := seating.check_invited(match, joined.name)):
        return refusal
    if not free:
        return Refusal("Every seat is taken. You can watch with OBS.", "full")
    if match.phase == "playing" and not match.has_room(game.late_join):
        return Refusal("That match has started. You can watch with OBS.", "full")
    name = fold(joined.name)
    for holder in match.seats:
        if holder is not None and fold(holder.name) == name:
            return Refusal(f"Somebody else in that match is called {joined.name}.", "name_taken")
    return None


def check_options(
    game: AnyGame, given: Mapping[str, str], known: Mapping[str, object]
) -> Refusal | None:
    for option in given:
        if option not in known:
            hint = f" It has {', '.join(known)}." if known else ""
            return Refusal(f"{game.name} has no option called {option}.{hint}", "bad_argument")
    return None


def begin(game: AnyGame, match: MatchState) -> MatchState | Refusal:
    if match.phase != "waiting":
        return Refusal("That match has started already.", "bad_argument")
    if len(match.taken()) < (fewest := rated.fewest_players(game, match)):
        needer = game.name if fewest == game.min_seats else "A rated match"
        return Refusal(f"{needer} needs at least {fewest} players.", "not_started")
    return start(game, match)


def start(game: AnyGame, match: MatchState) -> MatchState | Refusal:
    match = seating.for_start(match)
    state, seats = match.state, match.taken()
    if roles_of(game):
        players = [match.player(seat) for seat in seats]
        if isinstance(given := roles.assign(roles_of(game), players), Refusal):
            return given
        cast = [replace(it, role=role) for it, role in zip(players, given, strict=True)]
        match = replace(match, seats=(*cast, *match.seats[len(seats) :]))
    for seat in seats:
        player = match.player(seat)
        state = game.join(state, seat, Joiner(player.name, role=player.role))
        if isinstance(state, Refusal):
            return state
    match = replace(match, state=game.start(state, len(seats)), phase="playing", lap=1)
    if game.pacing is Pacing.ROUNDS:
        match = replace(match, round=Round(movers(game, match, match.state)))
    return advance(game, match)
