"""The list of players, with their teams, roles, scores and clocks."""

from collections.abc import Mapping
from time import monotonic

from rich.cells import cell_len
from rich.text import Text
from textual.widgets import Static

from tictac.client import State
from tictac.client.turns import awaited
from tictac.drawing.colors import GROUND, color_or, legible
from tictac.drawing.durations import countdown
from tictac.drawing.seats import side_of
from tictac.drawing.words import pack
from tictac.rules.maps import Map
from tictac.widgets.choosing import is_chess
from tictac.widgets.clocks import bank_text, clock_text
from tictac.widgets.painter import LIGHT_WOOD
from tictac.widgets.text import ACCENT, ERROR, name_color, plain, seat_color, situation

MAX_LEGEND = 4
LEAST_NAME = 12
"""The columns that scores leave for a player's name."""


class PlayerList(Static):
    """Lists the players, marking who is to move or has won, then the match's scores and a legend.

    Beside a player is their bank, or their move clock where those differ. Below one who has
    dropped is how long their seat is kept.
    """

    _state: State | None = None
    _since = 0.0
    _shown = Text()

    _ratings: Mapping[str, str] = {}

    def show_ratings(self, ratings: Mapping[str, str]) -> None:
        """Show these after the names. They are by the players' ids."""
        self._ratings = ratings
        self._redraw()

    def on_mount(self) -> None:
        self.set_interval(0.25, self._tick)

    def on_resize(self) -> None:
        self._redraw()

    def show(self, state: State, since: float | None = None) -> None:
        """Show a state. `since` is when it arrived, by `time.monotonic`; by default, just now."""
        shown = self._state
        if since is not None:
            self._since = since
        elif shown is None or state.clock is not shown.clock or state.banks is not shown.banks:
            self._since = monotonic()
        self._state = state
        self._redraw()

    def _tick(self) -> None:
        state = self._state
        if state and (state.banks or state.away or (state.clock and state.clock.players)):
            self._redraw()

    def _redraw(self) -> None:
        if (state := self._state) is None:
            return
        width = self.size.width or 30
        lines = self._players(state, width)
        if state.phase == "waiting":
            free = state.capacity - len(state.seats)
            lines.append(Text(f"  {free} free seat{'s' * (free != 1)}", "dim"))
        for score in (it for it in state.scores if it.seat is None):
            color = legible(color_or(score.color, "#a1a1aa"), GROUND)
            lines.append(
                Text.assemble(plain(f"  {score.label}  ", color), plain(str(score.value), "bold"))
            )
        page = Text("\n", no_wrap=True).join(lines + _legend(state))
        if page != self._shown:
            self._shown = page
            self.update(page)

    def _players(self, state: State, width: int) -> list[Text]:
        """A line for each player. Their scores are in columns if those fit, or else below them."""
        scores = {(it.seat, it.label): it for it in state.scores if it.seat is not None}
        widths: dict[str, int] = {}
        for (_, label), score in scores.items():
            sizes = (plain(label).cell_len, plain(str(score.value)).cell_len, widths.get(label, 0))
            widths[label] = max(sizes)
        room = width - sum(widths.values()) - len(widths)
        in_columns = bool(widths) and room >= LEAST_NAME and not state.banks
        lines = []
        if in_columns:
            headings = [_to_right(plain(it, "dim"), size) for it, size in widths.items()]
            lines.append(Text(" ").join([Text(" " * room), *headings]))
        for player in sorted(state.seats, key=lambda it: _team_number(state, it)):
            seat = state.seat_numbers.get(player, -1)
            own = {label: it for (at, label), it in scores.items() if at == seat}
            line = self._name_line(state, player, room if in_columns else width)
            below = [f"{label} {it.value}" for label, it in own.items() if not in_columns]
            side = side_of(seat, state.teams, state.player_roles.get(player, ""))
            if side and line.cell_len + 1 + cell_len(side) <= (room if in_columns else width):
                line.append_text(plain(f" {side}", "dim"))
            elif side:
                below.insert(0, side)
            if in_columns:
                line.pad_right(room - line.cell_len)
                for label, size in widths.items():
                    value, color = (
                        (own[label].value, own[label].color) if label in own else ("", "")
                    )
                    shown = plain(str(value), f"bold {legible(color_or(color, '#e4e4e7'), GROUND)}")
                    line.append_text(_to_right(shown, size + 1))
            lines += [line, *(plain(f"    {it}", "dim") for it in pack(below, width - 4, "  "))]
            if player in state.away and not state.finished:
                lines.append(self._absence(state.away[player]))
        return lines

    def _absence(self, kept: float | None) -> Text:
        if kept is None:
            return Text("    offline", "dim")
        left = countdown(kept - (monotonic() - self._since))
        return Text(f"    dropped, {left} to return", ERROR)

    def _name_line(self, state: State, player: str, room: int) -> Text:
        seat = state.seat_numbers.get(player)
        glyphs = {piece.glyph for piece in state.pieces.values() if piece.seat == seat}
        glyph = glyphs.pop() if len(glyphs) == 1 else "●"
        color = seat_color(state, seat)
        sign = plain(f"{glyph} ", f"bold {color}")
        if is_chess(state) or (state.board and state.board.intersections):
            sign = Text.assemble((" ● ", f"{color} on {LIGHT_WOOD}"), " ")  # Black must look black.
        waited_for = player in awaited(state) and situation(state)
        line = Text.assemble(
            ("★ " if player in state.winners else "▸ " if waited_for else "  ", ACCENT),
            sign,
            plain(state.players.get(player, "?"), f"bold {name_color(state, seat)}"),
        )
        left = state.clock.players.get(player) if state.clock else None
        after = Text(" (you)" if seat == state.seat else "", "dim")
        bank = (
            bank_text(state, player, monotonic() - self._since) if player in state.banks else None
        )
        if rating := self._ratings.get(player):
            beside = len(rating) + 1 + (bank.cell_len + 1 if bank else 0)
            line.truncate(max(1, room - beside), overflow="ellipsis")
            line += plain(f" {rating}")
        if bank is not None:
            room -= bank.cell_len
            line += after if line.cell_len + after.cell_len < room else Text()
            line.truncate(max(1, room), overflow="ellipsis", pad=True)
            return line + bank
        if left is not None:
            after = Text.assemble(" ", clock_text(left - (monotonic() - self._since), ""))
        elif line.cell_len + after.cell_len > room:
            after = Text()
        line.truncate(max(1, room - after.cell_len), overflow="ellipsis")
        return line + after


def _team_number(state: State, player: str) -> int:
    seat = state.seat_numbers.get(player)
    return next((at for at, it in enumerate(state.teams) if seat in it.seats), len(state.teams))


def _to_right(text: Text, width: int) -> Text:
    return Text.assemble(" " * (width - text.cell_len), text)


def _legend(state: State) -> list[Text]:
    """What the glyphs of the pieces and markers that belong to nobody mean."""
    kinds = {(it.glyph, it.label): it.color for it in state.pieces.values() if it.seat is None}
    for board in state.boards:
        for it in board.markers if isinstance(board, Map) else board.pieces:
            if it.seat is None:
                kinds[it.glyph, it.label] = it.color
    return [
        Text.assemble("  ", plain(glyph, color_or(color, "")), plain(f" {label}", "dim"))
        for (glyph, label), color in kinds.items()
        if label
    ][:MAX_LEGEND]
