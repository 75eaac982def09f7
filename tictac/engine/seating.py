"""Who sits where before a match starts, and whom a challenge admits."""

from typing import Final

from msgspec.structs import replace

from tictac.engine.progress import with_seat
from tictac.engine.state import MatchState, Player
from tictac.protocol.names import fold
from tictac.protocol.terms import Terms
from tictac.rules.game import Seat
from tictac.rules.refusal import Refusal

MAX_INVITED: Final = 32


def check_terms(terms: Terms, creator: Player, capacity: int) -> Refusal | None:
    if terms.seat.isdigit() and int(terms.seat) >= capacity:
        return Refusal(f"match.seat is from 0 to {capacity - 1}, or random.", "bad_argument")
    if terms.invites(creator.name):
        return Refusal("You can't challenge yourself.", "bad_argument")
    if len(terms.invited) > MAX_INVITED:
        return Refusal(f"You can challenge {MAX_INVITED} players at most.", "bad_argument")
    return None


def closed_up(match: MatchState, creator: Seat) -> MatchState:
    """The match with its creator in that seat, and the others in order in the lowest ones."""
    seats: list[Player | None] = [
        it for at, it in enumerate(match.seats) if it and at != match.creator
    ]
    seats += [None] * (len(match.seats) - 1 - len(seats))
    seats.insert(creator, match.player(match.creator))
    return replace(match, seats=tuple(seats), creator=creator)


def for_start(match: MatchState) -> MatchState:
    """The match with seats 0 to n - 1 taken, as a game starts, and its creator's seat drawn."""
    if match.terms is None or not match.terms.seat:
        return match
    players = len(match.taken())
    drawn = match.terms.seat == "random"
    return closed_up(match, match.seat_draw % players if drawn else min(match.creator, players - 1))


def check_invited(match: MatchState, name: str) -> Refusal | None:
    """Refuse a person whom a challenge does not name."""
    if match.terms is None or not match.terms.invited or match.terms.invites(name):
        return None
    return Refusal(f"That match is for {' and '.join(match.terms.invited)}.", "forbidden")


def awaited(match: MatchState) -> list[str]:
    """The names of those who are challenged, and have yet to answer."""
    if match.terms is None or not match.terms.invited or match.phase != "waiting":
        return []
    seated = {fold(it.name) for it in match.seats if it}
    return [name for name in match.terms.invited if fold(name) not in seated]


def without_invited(match: MatchState, name: str) -> MatchState:
    """The match once that player has declined. The last name stays, or anybody could join."""
    assert match.terms is not None
    rest = tuple(it for it in match.terms.invited if fold(it) != fold(name))
    return replace(match, terms=replace(match.terms, invited=rest or match.terms.invited))


def with_account(match: MatchState, seat: int) -> MatchState:
    return replace(match, seats=with_seat(match, seat, replace(match.player(seat), account=True)))
