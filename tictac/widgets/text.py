"""Text and colours for what the server sends, all of which is escaped or checked first."""

from rich.text import Text

from tictac.client import RatingChanged, State, Terms
from tictac.client.turns import awaited, is_awaited
from tictac.drawing.colors import BLACK, GROUND, NEUTRAL, WHITE, blend, color_or, legible
from tictac.drawing.prompts import role_rows
from tictac.drawing.seats import team_of
from tictac.drawing.words import listed
from tictac.protocol.names import fold
from tictac.protocol.text import escape
from tictac.rules.maps import Map
from tictac.rules.panels import Table
from tictac.widgets import chessmen

SEAT_COLORS = ("#60a5fa", "#fb7185", "#4ade80", "#c084fc", "#fb923c", "#2dd4bf", "#f472b6")
ACCENT, ERROR = "#facc15", "#fb7185"
TARGET, TAKEN = "#4ade80", "#6d28d9"
"""The colours of what can be picked, and of what has been."""

_HOW = {"resign": " by resignation", "timeout": " on time", "abandoned": " by walkover"}
_ENDINGS = {
    "agreed": "It's a draw, by agreement.",
    "expired": "The invitation has expired.",
    "declined": "The invitation was declined.",
    "aborted": "The match was aborted, and does not count.",
    "deserted": "Nobody came to play, so nobody scores.",
    "requeued": "Quick match has moved the players to another match.",
}


def plain(text: str, style: str = "") -> Text:
    """Text that is shown literally, with no markup and no terminal control codes."""
    return Text(escape(text), style)


def rating_text(rating: int, provisional: bool) -> str:
    return f"{rating}{'?' * provisional}"


def rating_sentence(event: RatingChanged) -> str:
    return f"Your rating: {rating_text(event.rating, event.provisional)} ({event.change:+})"


def is_rated(terms: Terms | None) -> bool:
    return terms is not None and terms.rated


def speaker(name: str, observer: bool) -> str:
    """How the sender of a chat message is shown."""
    return f"(watching) {name}" if observer else name


def seat_color(state: State, seat: int | None) -> str:
    """The colour that the game gives a seat's pieces or its team, and otherwise a default."""
    if seat is None:
        return NEUTRAL
    color = SEAT_COLORS[seat % len(SEAT_COLORS)]
    if state.board and state.board.intersections and seat < 2:  # No stone may be down yet.
        color = (BLACK, WHITE)[seat]
    if team := team_of(state.teams, [seat]):
        color = legible(color_or(team.color, color), GROUND)
    own = next((it for it in state.pieces.values() if it.seat == seat), None)
    if own is not None and chessmen.kind_of(own):
        return WHITE if chessmen.is_white(own) else BLACK
    groups = [it.markers if isinstance(it, Map) else it.pieces for it in state.boards]
    things = (it for group in (state.pieces.values(), *groups) for it in group)
    return color_or(next((it.color for it in things if it.seat == seat), ""), color)


def name_color(state: State, seat: int | None) -> str:
    """A seat's colour for text, which must be legible even if its pieces are black."""
    color = seat_color(state, seat)
    return color if legible(color, GROUND) == color else blend(color, NEUTRAL, 0.8)


def roles_table(state: State) -> Table:
    """Who has chosen which role."""
    chosen = {state.players[it]: state.player_roles.get(it, "") for it in state.seats}
    return Table("Roles", (), role_rows(state.roles, chosen))


def result(state: State) -> str:
    """How a finished match ended, in a sentence for its viewer."""
    if not state.winners:
        return _no_winner(state)
    how = _HOW.get(state.reason or "", "")
    seats = [state.seat_numbers.get(winner, -1) for winner in state.winners]
    if team := team_of(state.teams, seats):
        if state.seat in seats:
            return f"Your team, {team.name}, won{how}!"
        return f"{team.name} won{how}: {_names(state, state.winners)}."
    if state.seat in seats:
        return f"You won{how}!"
    return f"{_names(state, state.winners)} won{how}."


def situation(state: State) -> str:
    """A sentence that says whom the match is waiting for, or how it ended."""
    if state.finished:
        return result(state)
    if state.phase == "waiting" and (invited := _still_invited(state)):
        return f"Waiting for {listed(invited)} to accept."
    if state.phase == "waiting":
        return f"Waiting for players: {len(state.seats)} of {state.capacity} seats are taken."
    if (
        not (state.clock or state.banks)
        and len(awaited(state)) == len(state.seats)
        and state.caption
    ):
        return ""  # Everybody may move, and nobody has to.
    return "Your move." if is_awaited(state) else f"Waiting for {_names(state, awaited(state))}."


def offer_sentence(name: str, offer: str) -> str:
    return f"{name} {'offers' if offer == 'draw' else 'asks for'} a {offer}."


def offer_lines(state: State) -> list[tuple[str, bool]]:
    """A sentence for each offer that is open, and whether it waits for the viewer's answer."""
    lines = []
    for it in state.offers:
        agreed = state.seat in [state.seat_numbers.get(player, -1) for player in it.agreed]
        if state.seat_numbers.get(it.sender, -1) == state.seat:
            words = "You offer a draw." if it.offer == "draw" else f"You ask for a {it.offer}."
        else:
            words = offer_sentence(_names(state, [it.sender]), it.offer)
        lines.append((words, state.seat is not None and not agreed))
    return lines


def _no_winner(state: State) -> str:
    if state.ending == "aborted" and state.tournament is not None:
        return "The match was stopped. The tournament gives it its result."
    if state.ending in _ENDINGS:
        return _ENDINGS[state.ending]
    if state.reason == "timeout" and len(state.seats) > 1:
        return "Time ran out, and it's a draw."
    return "It's a draw." if state.reason == "draw" else "The match ended with no winner."


def _still_invited(state: State) -> list[str]:
    seated = set(map(fold, state.players.values()))
    return [it for it in (state.terms.invited if state.terms else ()) if fold(it) not in seated]


def _names(state: State, players: list[str]) -> str:
    return listed([state.players.get(player, "?") for player in players] or ["nobody"])
