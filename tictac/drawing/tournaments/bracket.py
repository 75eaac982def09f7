"""The bracket of a knockout whose tables have two seats."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from rich.cells import cell_len, set_cell_size

from tictac.drawing.tournaments.layout import NARROWEST, DrawnTable, points_text
from tictac.drawing.words import shorten
from tictac.protocol.tournament_forms import Pairing, Tournament

_NAME_ROOM = 16
_SCORE_ROOM = 3
"""The scores of a match and two replays. Of more replays, the latest are shown."""
_MARGIN = _SCORE_ROOM + 4
"""What a column needs beside a name: the scores, the spaces, and the line to the next column."""
_LAST_ROUNDS = ("Winner", "Final", "Semi-finals")
_LEGEND = "A name has its points in the match and any replays. * is being played."

_Legs = Mapping[tuple[int, int], Sequence[Pairing]]
"""A table's match and its replays, by round and table."""


def bracket(
    form: Tournament, pairings: Sequence[Pairing], width: int, most: int
) -> DrawnTable | None:
    """As many of the last rounds as fit. None if the tournament has not come to them yet."""
    last = (form.entrants - 1).bit_length()
    fitting = min(most.bit_length() - 1, (width - NARROWEST - 1) // (NARROWEST + _MARGIN))
    first = max(last - fitting + 1, min((it.round for it in pairings), default=1))
    if form.seats != 2 or first > min(form.round, last):
        return None
    legs: dict[tuple[int, int], list[Pairing]] = defaultdict(list)
    for it in pairings:
        if it.reason != "cancelled" or (form.ending and it.round == form.round):
            legs[it.round, it.table].append(it)
    count, ranks = last - first + 1, {it.name: it.rank for it in form.standings}
    names = [name for table in range(2 ** (count - 1)) for name in _pair(legs[first, table + 1])]
    longest = min(_NAME_ROOM, max([NARROWEST, *map(cell_len, names)]))
    room = min(longest, (width - 1 - count * _MARGIN) // (count + 1))
    lines, header = [""] * (2 * len(names) - 1), ""
    for depth, round in enumerate(range(first, last + 1)):
        header += set_cell_size(f" {_round_name(round, last)}", room + _MARGIN)
        column = _column(legs, round, names, 2**depth, room)
        lines = [it + column.get(at, " " * (room + _MARGIN)) for at, it in enumerate(lines)]
        names = [_winner(legs[round, at + 1], ranks) for at in range(len(names) // 2)]
    lines[len(lines) // 2] += f" {shorten(names[0], width - 1 - count * (room + _MARGIN))}"
    rows = {str(at): it.rstrip() for at, it in enumerate(lines)}
    title = "Bracket" if first == 1 else f"Bracket, from round {first}"
    return DrawnTable(title, f"{header} {_LAST_ROUNDS[0]}", rows, 0, _LEGEND)


def _column(legs: _Legs, round: int, names: Sequence[str], step: int, room: int) -> dict[int, str]:
    """One round's part of each line that it has a part in. Its names are `2 * step` lines apart."""
    parts: dict[int, str] = {}
    blank = " " * (room + _MARGIN - 1)
    for table in range(len(names) // 2):
        top, played = step - 1 + 4 * step * table, legs[round, table + 1]
        parts |= dict.fromkeys(range(top, top + 2 * step), blank + "│")
        parts[top + step] = blank + "├"
        for at, corner in enumerate("┐┘"):
            label = _label(names[2 * table + at], played, room)
            parts[top + 2 * step * at] = label + "─" * (len(blank) - cell_len(label)) + corner
    return parts


def _label(name: str, legs: Sequence[Pairing], room: int) -> str:
    if not name:
        return " (bye) " if legs else ""
    own = [it for it in legs if name in it.players and it.reason not in ("bye", "cancelled")]
    scores = "".join(
        points_text(it.points[it.players.index(name)]) if it.phase == "finished" else "*"
        for it in own[-_SCORE_ROOM:]
    )
    return f" {shorten(name, room)} {scores}".rstrip() + " "


def _pair(legs: Sequence[Pairing]) -> list[str]:
    return [*(legs[0].players if legs else ()), "", ""][:2]


def _winner(legs: Sequence[Pairing], ranks: Mapping[str, int]) -> str:
    """Who goes on from a table, if that is known. After the last replay, the seeds break a tie."""
    for it in legs:
        if it.phase != "finished" or it.reason == "cancelled":
            break
        if len(it.winners) == 1:
            return it.winners[0]
        still_in = [name for name in it.players if name not in it.left]
        if len(still_in) < 2 or it is legs[-1]:
            return min(still_in, key=lambda name: ranks.get(name, len(ranks) + 1), default="")
    return ""


def _round_name(round: int, last: int) -> str:
    to_go = last - round + 1
    return _LAST_ROUNDS[to_go] if to_go < len(_LAST_ROUNDS) else f"Round {round}"
