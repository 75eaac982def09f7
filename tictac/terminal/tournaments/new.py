"""The form that makes a tournament."""

import re
from datetime import datetime, timedelta

from textual.widgets import Input

from tictac.client import GameInfo, Tournament
from tictac.drawing.tournaments.heading import FORMATS
from tictac.terminal.clock_rows import CUSTOM_LABEL, ClockRows
from tictac.terminal.context import ClubContext
from tictac.terminal.forms import Control, Form, text_field
from tictac.terminal.options import Choice, FormError, GameOptions, Switch, read_typed_options

_time_of_day = re.compile(r"([01]?[0-9]|2[0-3]):([0-5][0-9])").fullmatch
_minutes = re.compile(r"[0-9]{1,4}").fullmatch


class NewTournamentForm(Form[Tournament]):
    """Returns the tournament that it has made. `plays` says whether the organiser will enter it."""

    DEFAULT_CSS = """
    NewTournamentForm VerticalScroll { width: 76; padding: 0 2; }
    NewTournamentForm Row > Input, NewTournamentForm Row > Select { width: 38; }
    NewTournamentForm Row > Checkbox { width: 38; }
    """

    def __init__(self, club: ClubContext, game: GameInfo) -> None:
        self._client, self._game, self.plays = club.client, game, Switch(True)
        self._label = text_field(hint="Such as Club night", most=60)
        self._format = Choice([(label, it) for it, label in FORMATS.items()], "swiss")
        self._rounds, self._meetings = _number("Enough to find a winner"), _number("1")
        self._seats, self._pause = _number(str(max(2, game.min_seats))), _number("0", "30")
        self._clock, self._own = ClockRows(game, club.games, {}), GameOptions(game, False)
        self._begins = text_field(hint="When I say; or 19:30, or minutes", most=5)
        self._late, self._rated, self._private = Switch(True), Switch(False), Switch(False)
        self._typed = text_field(hint="name=value")
        has_sizes = game.max_seats > max(2, game.min_seats)
        rows: dict[str, Control] = {
            "Name": self._label,
            "Format": self._format,
            "Rounds": self._rounds,
            "Times that each pair meets": self._meetings,
            **({"Players at a table": self._seats} if has_sizes else {}),
            "Clock": self._clock.choice,
            CUSTOM_LABEL: self._clock.custom,
            "Start": self._begins,
            "Seconds between rounds": self._pause,
            "Late entries": self._late,
            **({"Rated": self._rated} if club.is_member else {}),
            "Private, with a code": self._private,
            "I play too": self.plays,
        }
        for label, control in self._own.labelled():
            rows[f"{label}, in each match" if label in rows else label] = control
        rows["Other options"] = self._typed
        super().__init__("Make the tournament", game.title or game.name, rows, self._make)

    def on_select_changed(self) -> None:
        kind = self._format.value
        shown: dict[Control, bool] = {
            self._rounds: kind == "swiss",
            self._meetings: kind == "roundrobin",
            self._late: kind != "knockout",
            self._clock.custom: self._clock.is_custom,
        }
        for control, is_shown in shown.items():
            if control.parent is not None:
                control.parent.display = is_shown

    async def _make(self) -> Tournament:
        kind = str(self._format.value)
        options = {
            "format": kind,
            "name": self._label.value.strip(),
            "rounds": {"swiss": self._rounds.value, "roundrobin": self._meetings.value}.get(kind),
            "seats": self._seats.value,
            "start": self._start_option(),
            "pause": self._pause.value,
            "late": "" if self._late.value else "no",
            "private": "yes" * self._private.value,
            "match.rated": "yes" * self._rated.value,
            "match.chat": "separate",
        }
        given = {key: value for key, value in options.items() if value} | self._clock.read()
        given |= {f"game.{key}": value for key, value in self._own.read().items()}
        given |= read_typed_options(self._typed)
        return await self._client.tournaments.new(self._game.name, **given)

    def _start_option(self) -> str:
        try:
            return read_start(self._begins.value.strip(), datetime.now())
        except ValueError as error:
            raise FormError(str(error), self._begins) from None


def read_start(typed: str, now: datetime) -> str:
    """The value of `start` for minutes from now, or for the next time that the clock says so."""
    if not typed or _minutes(typed):
        return typed and str(60 * int(typed))
    if (found := _time_of_day(typed)) is None:
        raise ValueError("Write the start as a time, such as 19:30, or as minutes from now.")
    when = now.replace(hour=int(found[1]), minute=int(found[2]), second=0, microsecond=0)
    # `now` has no zone, because the clocks may change before then.
    return (when + timedelta(days=when <= now)).astimezone().isoformat()


def _number(hint: str, value: str = "") -> Input:
    return Input(value, placeholder=hint, restrict="[0-9]*", max_length=7, compact=True)
