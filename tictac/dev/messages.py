"""What the page, the server and the worker of `tictac dev` send each other, as JSON."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Raw, Struct

from tictac.rules.options import Option

MAX_STEPS = 5000
MAX_SEED = 2**53 - 1
"""The highest whole number that JavaScript holds exactly."""

BotLevel: TypeAlias = Literal["random", "strong"]


class MatchOpening(Struct, frozen=True):
    """What a match is made from. With no game and no players, it is the first and the fewest."""

    game: str = ""
    seed: Annotated[int, Meta(ge=0, le=MAX_SEED)] = 0
    players: Annotated[int, Meta(ge=0)] = 0
    options: dict[str, str] = {}
    roles: dict[str, str] = {}
    """The role of each player who chooses one, by name."""


class MatchStep(Struct, frozen=True):
    """A move by a player, their late arrival, or the end of the clock."""

    kind: Literal["play", "join", "timeOut"]
    name: str = ""
    move: Annotated[str, Meta(max_length=4096)] = ""


class Problem(Struct, frozen=True):
    """What went wrong in the author's code."""

    sentence: str
    traceback: str = ""
    place: str = ""
    """The file and line that `source` is around."""
    source: list[tuple[int, str, bool]] = []
    """Lines of that file: each one's number, its text, and whether it is at fault."""
    step: int | None = None
    """The index of the step that does not play."""
    refused: bool = False
    """Whether the rules said no, which is no fault of theirs."""


class GameSummary(Struct, frozen=True, rename="camel"):
    """What the page needs to know of the game, for its heading and its form."""

    name: str
    title: str
    help: str
    pacing: str
    min_seats: int
    names: list[str]
    """A name for each of the most players that it takes."""
    options: dict[str, str | Option]
    roles: dict[str, int]
    others: list[str]
    """The names of all the games in the file."""


class SeatScene(Struct, frozen=True):
    """What one player is shown. The observer has no name."""

    name: str
    state: Raw
    telnet: str
    notices: list[str]


class Scene(Struct, frozen=True):
    """The match after `position` steps. What a problem has made unknown is left empty."""

    problem: Problem | None = None
    game: GameSummary | None = None
    position: int = 0
    playable: int = 0
    """How many of the steps play."""
    turn: list[str] = []
    seats: list[SeatScene] = []
    state: list[tuple[str, bool]] = []
    """The lines of the game's state, each with whether the last step changed it."""
    script: str = ""
    warnings: list[str] = []


# Between the server and its worker.


class WorkerSetup(Struct, frozen=True):
    """The first frame. The worker runs none of the author's code until a request follows."""

    file: str
    settings: list[tuple[str, str, str]] = []
    rule_seconds: float = 5.0
    """How long one step, or the views of one state, may take."""
    load_seconds: float = 15.0


class SceneRequest(Struct, frozen=True, tag=True):
    opening: MatchOpening
    steps: list[MatchStep]
    position: int


class ChoiceRequest(Struct, frozen=True, tag=True):
    """Asks for a bot's move after these steps."""

    opening: MatchOpening
    steps: list[MatchStep]
    name: str
    level: BotLevel


class WorkBegun(Struct, frozen=True, tag=True):
    """The worker starts something that may take `seconds`: a step, if `step` has its index."""

    seconds: float
    step: int | None = None


class WorkDone(Struct, frozen=True, tag=True):
    """The reply to a request. `files` are those that the author's code has read, or tried to."""

    scene: Scene
    move: str | None = None
    files: list[str] = []
    pictures: dict[str, str] = {}
    """The folder of each game's pictures."""


# From the page to the server.


class _PageCommand(Struct, frozen=True, tag_field="command"):
    """Each is answered, in order, with a `refusal`, which is empty if it was carried out."""


class TakeStep(_PageCommand, frozen=True, tag="step"):
    step: MatchStep


class TakeAnyStep(_PageCommand, frozen=True, tag="anyStep"):
    """Make a random move for somebody whose turn it is."""


class GoToStep(_PageCommand, frozen=True, tag="goTo"):
    position: Annotated[int, Meta(ge=0)]


class DropLaterSteps(_PageCommand, frozen=True, tag="dropLater"):
    """Forget the steps after the one that is shown."""


class OpenMatch(_PageCommand, frozen=True, tag="open"):
    opening: MatchOpening


class AssignBot(_PageCommand, frozen=True, tag="bot"):
    name: str
    level: BotLevel | None


class PauseBots(_PageCommand, frozen=True, tag="pause"):
    paused: bool


PageCommand: TypeAlias = (
    TakeStep | TakeAnyStep | GoToStep | DropLaterSteps | OpenMatch | AssignBot | PauseBots
)
