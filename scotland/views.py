"""What each seat is shown."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache

from scotland import streets
from scotland.city import PLACES, SIDE, square_at
from scotland.state import FUGITIVE, NOWHERE, SIGHTING_EVERY, ScotlandState, since_sighting
from tictac import Board, Map, Marker, Piece, Seat, View

BOARD = Board(SIDE, SIDE, style="checkered", first_number=0)
GLYPHS = "FABCDE"
COLORS = ("#d62839", "#2563eb", "#15803d", "#b45309", "#9333ea", "#0e7490")
LAST_SEEN = "last-seen"


def piece_id(seat: Seat) -> str:
    return "fugitive" if seat == FUGITIVE else f"detective-{seat - 1}"


def view(state: ScotlandState, seat: Seat | None) -> View:
    """A seat's view, or with None an observer's."""
    return _view(_as_known_to(state, seat), seat)


@lru_cache(1024)  # Another seat's sealed move changes nothing that a seat knows.
def _view(known: ScotlandState, seat: Seat | None) -> View:
    status = {
        "role": "observer" if seat is None else "fugitive" if seat == FUGITIVE else "detective",
        "round": known.round,
        "detectives": known.squares[1:],
    }
    if known.fugitive != NOWHERE:
        status["fugitive"] = known.fugitive
    pieces = (*_markers(known), *_players(known, seat))
    caption = _ending(known) or _situation(known, seat)
    fixed, city = {"rounds": known.rounds}, _city(known, seat, pieces)
    return View(status, BOARD, pieces, caption=caption, fixed=fixed, boards=(city,))


def _city(known: ScotlandState, seat: Seat | None, pieces: Sequence[Piece]) -> Map:
    """The map that people see. Programs read the board and its pieces, which say the same."""
    links = streets.STREETS
    if seat is not None and known.squares[seat] != NOWHERE and not known.over:
        links = streets.streets_from(known.squares[seat], seat == FUGITIVE, COLORS[seat])
    markers = list(map(_on_the_map, pieces))
    return Map(
        "The city", streets.CROSSINGS, links, markers, streets.BACKGROUND, replaces_board=True
    )


@lru_cache(1024)
def _on_the_map(it: Piece) -> Marker:
    place = str(square_at(it.pos))
    return Marker(it.id, place, it.glyph, it.seat, it.color, it.label, faded=it.faded)


def _as_known_to(state: ScotlandState, seat: Seat | None) -> ScotlandState:
    """A copy of the state without the secrets that the seat may not know.

    The rest of the view is built from this copy only, so it can't leak a secret.
    """
    sees_fugitive = seat == FUGITIVE or state.revealed
    squares = state.squares if sees_fugitive else (NOWHERE, *state.squares[1:])
    plans = tuple(plan for plan in state.plans if plan[0] == seat)
    return replace(state, squares=squares, plans=plans, feats=())


def _markers(known: ScotlandState) -> Iterator[Piece]:
    if known.last_seen != NOWHERE and not known.revealed:
        label = f"last seen, after round {known.round - since_sighting(known.round)}"
        yield _marker(LAST_SEEN, known.last_seen, "?", COLORS[FUGITIVE], label)
    for seat, square in known.plans:
        if square != known.squares[seat]:
            yield _marker("plan", square, "+", COLORS[seat], "your sealed move")


def _marker(name: str, square: int, glyph: str, color: str, label: str) -> Piece:
    return Piece(name, PLACES[square], glyph, color=color, label=label, shape="disc", faded=True)


def _players(known: ScotlandState, viewer: Seat | None) -> Iterator[Piece]:
    # A terminal shows only the last piece on a square, so the viewer's own comes last.
    for seat in sorted(range(len(known.squares)), key=lambda seat: seat == viewer):
        if (square := known.squares[seat]) != NOWHERE:
            yield _player(seat, square)


@cache
def _player(seat: Seat, square: int) -> Piece:
    label = "Fugitive" if seat == FUGITIVE else f"Detective {GLYPHS[seat]}"
    return Piece(piece_id(seat), PLACES[square], GLYPHS[seat], seat, COLORS[seat], label, "disc")


def _ending(known: ScotlandState) -> str:
    if known.caught:
        return f"The fugitive was caught on {known.fugitive} in round {known.round}."
    if known.escaped:
        return f"The fugitive got away, and was last on {known.fugitive}."
    return f"The fugitive gave up on {known.fugitive}." if known.gave_up else ""


def _situation(known: ScotlandState, seat: Seat | None) -> str:
    if known.detectives:
        progress = f"Round {known.round + 1} of {known.rounds}."
    else:
        progress = "Rounds count once a detective joins."
    return " ".join(filter(None, (progress, _own_move(known, seat), _sighting(known, seat))))


def _own_move(known: ScotlandState, seat: Seat | None) -> str:
    if seat is None:
        return ""
    at, plan = known.squares[seat], dict(known.plans).get(seat)
    if plan is None:
        return f"You are on {at}, and move like a {'queen' if seat == FUGITIVE else 'rook'}."
    return f"You will stay on {at}." if plan == at else f"You will move to {plan}."


def _sighting(known: ScotlandState, seat: Seat | None) -> str:
    if known.over:
        return f"The fugitive was on {known.fugitive}."
    if known.revealed:
        to_others = f"The fugitive is on {known.fugitive}!"
        return "Everybody sees you!" if seat == FUGITIVE else to_others
    due = known.round + SIGHTING_EVERY - since_sighting(known.round)
    if due >= known.rounds:
        return "No sighting is left."
    return f"{'You show' if seat == FUGITIVE else 'The fugitive shows'} after round {due}."
