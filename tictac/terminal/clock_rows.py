"""The two rows of a form in which a clock is chosen, or typed."""

from collections.abc import Mapping

from textual.widgets import Input

from tictac.client import GameInfo
from tictac.drawing.durations import duration
from tictac.protocol.errors import ProtocolError
from tictac.protocol.terms import read_terms
from tictac.terminal.games import Games
from tictac.terminal.options import Choice, FormError
from tictac.terminal.typed_clock import EXAMPLES, read_clock

CUSTOM_LABEL = "  Minutes + seconds, or days"
_OWN, _NONE, _CUSTOM = "own", "none", "custom"


class ClockRows:
    """A list of clocks to choose from, and a field in which to type another.

    `remembered` has the last form's `clock` and `custom`. `way` is how the match is started.
    """

    def __init__(
        self, game: GameInfo, games: Games, remembered: Mapping[str, str], way: str = ""
    ) -> None:
        self._game, self._way = game, way
        self._presets = {it.label: it for it in games.catalog.clock_presets}
        rapid = (it.label for it in self._presets.values() if it.kind == "rapid")
        usual = next(rapid, _OWN) if game.name in games.catalog.featured and way != "bot" else _OWN
        self.choice = Choice(self._clocks(), remembered.get("clock", usual))
        self.custom = Input(remembered.get("custom", ""), placeholder=EXAMPLES, compact=True)

    @property
    def is_custom(self) -> bool:
        return self.choice.value == _CUSTOM

    def read(self) -> dict[str, str]:
        """The options of NEW for the clock. Raises FormError if a typed one is wrong."""
        chosen = str(self.choice.value)
        if chosen in self._presets:
            return dict(self._presets[chosen].options)
        if chosen != _CUSTOM:
            return {"clock": "0"} if chosen == _NONE else {}
        try:
            options = read_clock(self.custom.value)
            read_terms(options)
        except (ValueError, ProtocolError) as error:
            raise FormError(str(error), self.custom) from None
        return options

    def _clocks(self) -> list[tuple[str, str]]:
        """Banks are for games in which somebody is to move."""
        game = self._game
        own = [(f"{duration(game.clock)} a move" if game.clock else "No clock", _OWN)]
        if game.pacing == "free":
            return own
        none = [("No clock", _NONE)] if game.clock and self._way != "quick" else []
        presets = [
            (it.label if it.kind in ("slow", "overtime") else f"{it.label}  {it.kind}", it.label)
            for it in self._presets.values()
        ]
        return [*own, *none, *presets, ("Custom…", _CUSTOM)]
