"""Offers of a draw or a takeback: who has agreed, and when one lapses."""

from msgspec.structs import replace

from tictac.engine.events import Change, Played
from tictac.engine.state import MatchState, StandingOffer
from tictac.rules.game import AnyGame, Pacing, Seat
from tictac.rules.refusal import Refusal

DRAW, TAKEBACK = "draw", "takeback"

NOT_STARTED = Refusal("The match is still waiting for players.", "not_started")
NO_MOVE = Refusal("You have made no move to take back.", "bad_argument")


def kinds(game: AnyGame, match: MatchState) -> list[str]:
    """What the players of this match may offer. Taking a move back would give secrets away."""
    is_open = game.open_information and game.pacing is Pacing.TURNS
    return [DRAW, TAKEBACK] if is_open and not match.is_rated else [DRAW]


def standing(match: MatchState, kind: str) -> StandingOffer | None:
    return next((it for it in match.offers if it.kind == kind), None)


def agree(game: AnyGame, match: MatchState, seat: Seat, kind: str) -> MatchState | Refusal:
    """The match once this seat has made the offer, or agreed to it."""
    if match.phase == "waiting":
        return NOT_STARTED
    if kind == TAKEBACK and match.is_rated:
        return Refusal("A rated match has no takebacks.", "bad_argument")
    if kind not in kinds(game, match):
        needed = "a game of turns with no secrets"
        return Refusal(f"A takeback needs {needed}, and {game.name} is not one.", "bad_argument")
    if kind == DRAW and len(match.taken()) < 2:
        return Refusal("There is nobody to draw with.", "bad_argument")
    earlier = standing(match, kind)
    if earlier is None and kind == TAKEBACK and not match.player(seat).moves:
        return NO_MOVE
    agreed = tuple(dict.fromkeys((*(earlier.agreed if earlier else ()), seat)))
    others = [it for it in match.offers if it is not earlier]
    return replace(match, offers=(*others, StandingOffer(kind, agreed)))


def is_agreed(match: MatchState, kind: str) -> bool:
    """Whether every seated person has agreed to an offer. Bots are not asked."""
    offer = standing(match, kind)
    people = [seat for seat in match.taken() if not match.player(seat).bot]
    return offer is not None and all(seat in offer.agreed for seat in people)


def after(before: MatchState, match: MatchState, change: Change) -> MatchState:
    """`match` without the offers that a move, a change of players or the ending has made lapse."""
    if match.phase == "finished" or match.taken() != before.taken():
        return replace(match, offers=())
    if type(change) is Played and not before.player(change.seat).bot:
        return replace(match, offers=tuple(it for it in match.offers if change.seat in it.agreed))
    return match
