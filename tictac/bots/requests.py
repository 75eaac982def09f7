"""What a node sends to a bot's worker process."""

from typing import Self

from msgspec import Struct

from tictac.config.settings import Settings
from tictac.engine.state import MatchState
from tictac.rules.game import AnyGame, Pacing, Seat
from tictac.rules.sampling import can_resample
from tictac.rules.view import Action, View

SEARCH_SECONDS = 0.8


class MoveRequest(Struct, frozen=True):
    """Asks for a bot's move. `state` is given only if the game can be searched."""

    game: str
    seat: int
    view: View
    actions: list[Action]
    state: bytes | None = None
    seats: tuple[int, ...] = ()
    """The seats that are taken."""
    level: str = "strong"
    seconds: float = SEARCH_SECONDS
    """For how long the bot may think."""

    @classmethod
    def of(cls, game: AnyGame, match: MatchState, seat: Seat, actions: list[Action]) -> Self:
        searchable = has_open_turns(game) or (can_resample(game) and game.pacing is not Pacing.FREE)
        state = game.encode(match.state) if searchable else None
        view, level = game.view(match.state, seat), match.player(seat).level or "strong"
        return cls(game.name, seat, view, actions, state, match.taken(), level)


def has_open_turns(game: AnyGame) -> bool:
    """Whether a bot may search the true state, which then holds all that there is to know."""
    return game.open_information and game.pacing is Pacing.TURNS


class WorkerConfig(Struct, frozen=True):
    """The game files and settings with which a worker loads the same games as its node."""

    files: list[str]
    settings: list[tuple[str, str, str]]

    @classmethod
    def of(cls, settings: Settings) -> Self:
        files = [str(file.resolve()) for file in settings.game_files]
        return cls(files, [(*key, value) for key, value in settings.game_settings.items()])
