"""A tournament's standings, and the tables of one round."""

from collections.abc import Sequence

from tictac.drawing.tournaments.heading import FORMATS, stage, title
from tictac.drawing.tournaments.layout import DrawnTable, aligned, first_and_own, points_text
from tictac.drawing.words import shorten
from tictac.protocol.tournament_forms import Pairing, Standing, Tournament, TournamentInfo

LIST_COLUMNS = ("Id", "Name", "Game", "Format", "Stage", "Entrants")
_TIEBREAKS = {"buchholz": ("buchholz", "sonneborn"), "sonneborn": ("sonneborn", "buchholz")}
_SHORT = {"buchholz": "Buch.", "sonneborn": "S-B"}
_LONG = {"buchholz": "Buchholz", "sonneborn": "Sonneborn-Berger"}
_REASONS = {
    "timeout": "on time",
    "abandoned": "forfeit",
    "walkover": "walkover",
    "deserted": "nobody came",
    "aborted": "aborted",
    "unfinished": "cut off",
    "lost": "match lost",
}
_MOST_NAMED = 8
"""How many of a table's players are named."""


def list_cells(info: TournamentInfo, game: str) -> list[str]:
    """A tournament's row under LIST_COLUMNS. `game` is what to call the game."""
    kind = FORMATS.get(info.format, info.format)
    return [info.id, title(info), shorten(game, 12), kind, stage(info), str(info.entrants)]


def shown_standings(form: Tournament, most: int) -> list[Standing]:
    return first_and_own(form.standings, most, lambda it: it.name in own_names(form))


def own_names(form: Tournament) -> list[str]:
    return [form.you.name] if form.you else []


def standings(form: Tournament, width: int, most: int) -> DrawnTable:
    """The standings or, before the first round, a list of the entrants."""
    shown, breaks = shown_standings(form, most), _TIEBREAKS.get(form.tiebreak, ())
    left_out, own = form.entrants - len(shown), own_names(form)
    if not form.round:
        names = {it.name: ["", it.name, _status(it)] for it in shown}
        _, rows = aligned(["", "", ""], names, own, (1, 2), width, " ")
        return DrawnTable("Entrants", "", rows, left_out)
    header = ["#", "Name", "Points", "Won", "Drawn", "Lost", *(_SHORT[it] for it in breaks), ""]
    cells = {
        it.name: [
            *(str(it.rank), it.name, points_text(it.points)),
            *map(str, (it.won, it.drawn, it.lost)),
            *(f"{getattr(it, name):.10g}" for name in breaks),
            _status(it),
        ]
        for it in shown
    }
    lines = aligned(header, cells, own, (1, len(header) - 1), width)
    legend = f"Ties go by {', then '.join(_LONG[it] for it in breaks)}." if breaks else ""
    return DrawnTable("Standings", *lines, left_out, legend)


def round_tables(form: Tournament, round: int, width: int, most: int) -> DrawnTable:
    """One round's pairings. The latest round also lists earlier ones that are still in play."""
    own, is_latest = set(own_names(form)), round == form.round
    pairings = [
        it for it in form.pairings if it.round == round or (is_latest and it.phase == "playing")
    ]
    pairings.sort(key=lambda it: (len(it.players) == 1, it.round, it.table, it.number))
    firsts = {(it.round, it.table): it.number for it in reversed(pairings)}
    shown = first_and_own(pairings, most, lambda it: not own.isdisjoint(it.players))
    cells = {
        str(it.number): [
            str(it.number),
            players_text(it.players),
            _result(it) + ", replay" * (firsts[it.round, it.table] != it.number),
            it.match or "",
        ]
        for it in shown
    }
    mine = [str(it.number) for it in shown if not own.isdisjoint(it.players)]
    lines = aligned(["No.", "Players", "Result", "Match"], cells, mine, (1, 2, 3), width)
    return DrawnTable(f"Round {round}", *lines, len(pairings) - len(shown))


def players_text(names: Sequence[str]) -> str:
    if len(names) == 2:
        return " v ".join(shorten(it, 24) for it in names)
    more = f" and {len(names) - _MOST_NAMED} more" * (len(names) > _MOST_NAMED)
    return ", ".join(names[:_MOST_NAMED]) + more


def _status(row: Standing) -> str:
    return "" if row.status == "active" else row.status


def _result(it: Pairing) -> str:
    if it.phase != "finished":
        return it.phase
    if it.reason in ("bye", "cancelled"):
        return it.reason
    if len(it.players) == 2:
        score = "-".join(map(points_text, it.points))
    elif it.winners:
        others = f" +{len(it.winners) - 1}" * (len(it.winners) > 1)
        score = f"{shorten(it.winners[0], 10)}{others} won"
    else:
        score = "drawn" if any(it.points) else "no winner"
    return f"{score} {'corrected' if it.corrected else _REASONS.get(it.reason or '', '')}".strip()
