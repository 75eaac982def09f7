"""What each seat is shown."""

from collections.abc import Iterator
from dataclasses import replace

from scotland.chase import FUGITIVE, NOWHERE, SIGHTING_EVERY, Chase, since_sighting
from scotland.city import PLACES, SIDE
from tictac import Board, Piece, Seat, View

BOARD = Board(SIDE, SIDE, style="checkered", first_number=0)
GLYPHS = "FABCDE"
COLORS = ("#d62839", "#2563eb", "#15803d", "#b45309", "#9333ea", "#0e7490")
LAST_SEEN = "last-seen"


def piece_id(seat: Seat) -> str:
    return "fugitive" if seat == FUGITIVE else f"detective-{seat - 1}"


def view(chase: Chase, seat: Seat | None) -> View:
    """A seat's view, or with None an observer's."""
    known = _as_known_to(chase, seat)
    status = {
        "role": "observer" if seat is None else "fugitive" if seat == FUGITIVE else "detective",
        "round": known.round,
        "detectives": known.squares[1:],
    }
    if known.fugitive != NOWHERE:
        status["fugitive"] = known.fugitive
    pieces = (*_markers(known), *_players(known, seat))
    caption = _ending(known) or _situation(known, seat)
    return View(status, BOARD, pieces, caption=caption, fixed={"rounds": known.rounds})


def _as_known_to(chase: Chase, seat: Seat | None) -> Chase:
    """The chase with the secrets wiped. All else here sees only this, and so cannot leak them."""
    if seat != FUGITIVE and not chase.revealed:
        chase = chase.placing(FUGITIVE, NOWHERE)
    return replace(chase, plans=tuple(plan for plan in chase.plans if plan[0] == seat), feats=())


def _markers(known: Chase) -> Iterator[Piece]:
    if known.last_seen != NOWHERE and not known.revealed:
        label = f"last seen, after round {known.round - since_sighting(known.round)}"
        yield _marker(LAST_SEEN, known.last_seen, "?", COLORS[FUGITIVE], label)
    for seat, square in known.plans:
        if square != known.squares[seat]:
            yield _marker("plan", square, "+", COLORS[seat], "your sealed move")


def _marker(name: str, square: int, glyph: str, color: str, label: str) -> Piece:
    return Piece(name, PLACES[square], glyph, color=color, label=label, shape="disc", faded=True)


def _players(known: Chase, viewer: Seat | None) -> Iterator[Piece]:
    # A terminal shows only the last piece on a square, so the viewer's own comes last.
    for seat in sorted(range(len(known.squares)), key=lambda seat: seat == viewer):
        if (square := known.squares[seat]) != NOWHERE:
            label = "Fugitive" if seat == FUGITIVE else f"Detective {GLYPHS[seat]}"
            place = PLACES[square]
            yield Piece(piece_id(seat), place, GLYPHS[seat], seat, COLORS[seat], label, "disc")


def _ending(known: Chase) -> str:
    if known.caught:
        return f"The fugitive was caught on {known.fugitive} in round {known.round}."
    if known.escaped:
        return f"The fugitive got away, and was last on {known.fugitive}."
    return f"The fugitive gave up on {known.fugitive}." if known.gave_up else ""


def _situation(known: Chase, seat: Seat | None) -> str:
    if known.detectives:
        stage = f"Round {known.round + 1} of {known.rounds}."
    else:
        stage = "Rounds count once a detective joins."
    return " ".join(filter(None, (stage, _own_move(known, seat), _sighting(known, seat))))


def _own_move(known: Chase, seat: Seat | None) -> str:
    if seat is None:
        return ""
    at, plan = known.squares[seat], dict(known.plans).get(seat)
    if plan is None:
        return f"You are on {at}, and move like a {'queen' if seat == FUGITIVE else 'rook'}."
    return f"You will stay on {at}." if plan == at else f"You will move to {plan}."


def _sighting(known: Chase, seat: Seat | None) -> str:
    if known.over:
        return f"The fugitive was on {known.fugitive}."
    if known.revealed:
        return (
            "Everybody sees you!" if seat == FUGITIVE else f"The fugitive is on {known.fugitive}!"
        )
    due = known.round + SIGHTING_EVERY - since_sighting(known.round)
    if due >= known.rounds:
        return "No sighting is left."
    return f"{'You show' if seat == FUGITIVE else 'The fugitive shows'} after round {due}."
