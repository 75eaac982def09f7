"""What a state shows of its match's clocks, offers and absent players, in each mode."""

from collections.abc import Mapping
from typing import Any

from tictac.engine import clocks
from tictac.engine.clocks import Clocks
from tictac.engine.state import MatchState
from tictac.protocol.forms import Bank, Offer
from tictac.rules.game import Seat

_ENDINGS = {
    "agreed": "The players agreed on a draw.",
    "expired": "The invitation has expired.",
    "declined": "The invitation was declined.",
    "aborted": "The match was aborted, and counts for nothing.",
    "deserted": "Nobody came to the match, so nobody scores.",
    "requeued": "Quick match is moving you to another match.",
}


def banks(match: MatchState, kept: Clocks | None) -> dict[Seat, Bank]:
    """Each player's bank, if the match has banks."""
    terms = match.terms
    if terms is None or not terms.has_bank:
        return {}
    found = {}
    for seat in match.taken():
        it = kept.seats[seat] if kept and kept.seats else clocks.full(terms)
        left, periods = clocks.overtime(it, terms)
        running, overtime = kept is not None and seat in kept.running, it.bank <= 0 < periods
        found[seat] = Bank(_seconds(left), running, periods, overtime)
    return found


def expires(match: MatchState, kept: Clocks | None) -> float | None:
    if kept is None or match.terms is None or match.phase != "waiting":
        return None
    left = clocks.until_due(kept, match.terms)
    return None if left is None else _seconds(left)


def offers(match: MatchState) -> list[Offer]:
    ids = [[match.player(seat).id for seat in it.agreed] for it in match.offers]
    return [Offer(it.kind, agreed[0], agreed) for it, agreed in zip(match.offers, ids, strict=True)]


def text_fields(match: MatchState, kept: Clocks | None) -> dict[str, Any]:
    """The dotted fields of the text form."""
    by_name = {match.player(seat).name: it for seat, it in banks(match, kept).items()}
    terms, waiting = match.terms, match.phase == "waiting"
    fields = {
        "clock.left": {name: f"{it.left:.1f}".removesuffix(".0") for name, it in by_name.items()},
        "clock.periods": terms
        and terms.periods
        and {name: it.periods for name, it in by_name.items()},
        "match.slow": match.is_slow,
        "match.rated": match.is_rated,
        "match.for": waiting and terms and terms.invited,
        "match.offers": {it.kind: match.player(it.agreed[0]).name for it in match.offers},
        "match.ending": match.ending,
        "match.tournament": match.tournament and match.tournament.id,
        "match.round": match.tournament and match.tournament.round,
    }
    return {name: value for name, value in fields.items() if value}


def lines(match: MatchState, kept: Clocks | None, away: Mapping[Seat, float | None]) -> list[str]:
    """The same for people, in `board` mode."""
    shown = ["This match is rated."] if match.is_rated and not match.ending else []
    if (ref := match.tournament) is not None:
        shown.append(f"Round {ref.round} of {ref.name or 'a tournament'}: TRN 1 show {ref.id}")
    if found := banks(match, kept):
        each = (f"{match.player(seat).name} {_bank(it)}" for seat, it in found.items())
        shown.append(f"Clocks: {'   '.join(each)}")
    if kept and match.terms and match.is_slow and match.terms.move and kept.running:
        left = min(clocks.move_left(kept.seats[seat], match.terms) for seat in kept.running)
        shown.append(f"Time for this move: {_duration(left / 1000)}")
    for seat, seconds in away.items():
        back = "" if seconds is None else f", and has {_duration(seconds)} to come back"
        shown.append(f"{match.player(seat).name} is away{back}.")
    for it in match.offers:
        answers = f"OFR 1 {match.id} {it.kind} agrees, and DEC 1 {match.id} declines."
        shown += [f"{match.player(it.agreed[0]).name} offers a {it.kind}.", answers]
    if (seconds := expires(match, kept)) is not None:
        shown.append(f"The invitation expires in {_duration(seconds)}.")
    if match.ending == "aborted" and match.tournament is not None:
        return [*shown, "The match was stopped. The tournament gives it its result."]
    return [*shown, _ENDINGS[match.ending]] if match.ending else shown


def _bank(it: Bank) -> str:
    periods = f" ({it.periods} period{'s' * (it.periods > 1)})" if it.periods else ""
    return _duration(it.left) + periods


def _duration(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    hours, minute = divmod(minutes, 60)
    if hours >= 24:
        return f"{hours // 24} d {hours % 24} h"
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"


def _seconds(milliseconds: int) -> float:
    return round(milliseconds / 1000, 1)
