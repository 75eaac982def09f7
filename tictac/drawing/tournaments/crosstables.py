"""Who has met whom, and how it went: a grid, a column for each round, or a bracket."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from rich.cells import cell_len

from tictac.drawing.tournaments.bracket import bracket
from tictac.drawing.tournaments.layout import NARROWEST, DrawnTable, aligned, points_text
from tictac.drawing.tournaments.tables import own_names, shown_standings
from tictac.protocol.tournament_forms import Pairing, Tournament

_SIGNS = {1.0: "+", 0.5: "=", 0.0: "-"}
_MOST_OPPONENTS = 3
"""At a larger table, a cell has only the result."""
_NAME_ROOM = 12
"""The columns that names keep before earlier rounds are left out."""


def crosstable(form: Tournament, width: int, most: int) -> DrawnTable:
    """A bracket or a grid, where the format has one and it fits; else a column for each round."""
    pairings = form.pairings
    if form.format == "knockout" and (drawn := bracket(form, pairings, width, most)):
        return drawn
    counted = [it for it in pairings if it.reason != "cancelled"]
    has_all = sum(it.phase == "finished" for it in pairings) == form.decided
    may_fit = has_all and form.entrants <= min(most, width // 3)
    if form.format == "roundrobin" and may_fit and (drawn := _grid(form, counted, width)):
        return drawn
    return _by_round(form, counted, width, most)


def _grid(form: Tournament, pairings: Sequence[Pairing], width: int) -> DrawnTable | None:
    scored: dict[tuple[str, str], float] = defaultdict(float)
    playing: set[tuple[str, str]] = set()
    for it in pairings:
        for seat, name in enumerate(it.players):
            for other in it.players:
                if it.phase == "finished":
                    scored[name, other] += it.points[seat]
                elif it.phase == "playing":
                    playing.add((name, other))

    def cell(pair: tuple[str, str]) -> str:
        if pair[0] == pair[1]:
            return "x"
        score = points_text(scored[pair]) if pair in scored else ""
        return (score + "*" * (pair in playing)) or "."

    names = [it.name for it in form.standings]
    cells = {name: [f"{cell((name, other)):>2}" for other in names] for name in names}
    numbers = [str(at) for at in range(1, len(names) + 1)]
    rows = {name: [at, name, *cells[name]] for at, name in zip(numbers, names, strict=True)}
    header, lines = aligned(["", "", *numbers], rows, own_names(form), (1,), width, " ")
    if cell_len(header) > width:
        return None
    legend = "Each row's points against each column. * is being played."
    return DrawnTable("Crosstable", header, lines, 0, legend)


def _by_round(form: Tournament, pairings: Sequence[Pairing], width: int, most: int) -> DrawnTable:
    places = {it.name: str(at) for at, it in enumerate(form.standings, 1)}
    names = [it.name for it in shown_standings(form, most)]
    known = {it.round for it in pairings if it.phase == "finished"} | {form.round}
    rounds, wanted = sorted(known)[-(width // 4) :], set(names)
    cells: dict[int, dict[str, str]] = {it: {} for it in rounds}
    for it in pairings:
        for name in wanted.intersection(it.players) if it.round in cells else ():
            cells[it.round][name] = _cell(it, name, places)  # A replay replaces the match before.
    name_room = min(_NAME_ROOM, max([NARROWEST, *map(cell_len, names)]))
    room = width - 4 - len(str(form.entrants)) - name_room
    needs = [2 + max([len(f"R{it}"), *map(len, cells[it].values())]) for it in rounds]
    while len(rounds) > 1 and sum(needs) > room:
        del rounds[0], needs[0]
    rows = {
        name: [places[name], name, *(cells[it].get(name, ".") for it in rounds)] for name in names
    }
    lines = aligned(["", "", *(f"R{it}" for it in rounds)], rows, own_names(form), (1,), width)
    legend = "+ won, = drew, - lost and * is playing, against the row with that number."
    return DrawnTable("Round by round", *lines, form.entrants - len(names), legend)


def _cell(it: Pairing, name: str, places: Mapping[str, str]) -> str:
    if it.reason == "bye":
        return "bye"
    sign = _SIGNS[it.points[it.players.index(name)]] if it.phase == "finished" else "*"
    if len(it.players) > _MOST_OPPONENTS + 1:
        return sign
    return sign + ",".join(places.get(other, "?") for other in it.players if other != name)
