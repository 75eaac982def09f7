"""Decides how a stored match goes on, or is shown, under rules that may have changed since.

The log's effects say what the players saw. A replay is used only where it agrees with them, or
where the first release has stored no effects.
"""

from typing import NoReturn

from msgspec.structs import replace

from tictac.engine import effects, referee, stored_states
from tictac.engine.effects import LoggedStep
from tictac.engine.events import Snapshot
from tictac.engine.renderer import Renderer
from tictac.engine.replay import ReplayError
from tictac.engine.state import MatchState
from tictac.rules.game import AnyGame, Game, Pacing, Setup
from tictac.rules.refusal import Refusal
from tictac.rules.view import View

NOT_SHOWN = "The rules that this was played by are gone, so only its moves and result are shown."


class AbsentGame(Game[None, str]):
    """Stands in for rules that can no longer show a match. It reveals nothing of the state."""

    def __init__(self, opening: Snapshot) -> None:
        self.name, self.version = opening.game, opening.version

    def view(self, state: None, seat: int | None) -> View:
        return View(caption=NOT_SHOWN)

    def setup(self, setup: Setup) -> Refusal:
        return referee.FINISHED

    def legal_moves(self, state: None, seat: int) -> tuple[()]:
        return ()

    def outcome(self, state: None) -> None:
        return None


def as_recorded(
    game: AnyGame, version: int, step: LoggedStep, replayed: MatchState | None
) -> tuple[MatchState, bool]:
    """The match at an exact step with today's form of its state, and whether the replay agrees.

    `replayed` is None if the replay did not get this far. Raises ReplayError.
    """
    agrees = replayed is not None and effects.agree(step.match, replayed)
    if step.data is None:
        if replayed is None or not agrees:
            raise ReplayError("its rules have changed, and its game could not encode its state")
        return replayed, True
    if replayed is not None and agrees:
        state, agrees = stored_states.confirm(game, replayed.state, step.data)
    else:
        state = stored_states.read(game, version, step.data)
    return replace(step.match, state=state), agrees


def carry_on(game: AnyGame, version: int, match: MatchState) -> MatchState:
    """Fit an unfinished match to rules that did not make its state, or raise ReplayError.

    A new version may change whose turn it is, or end the match. A mere edit may do neither.
    """
    capacity, taken = game.capacity(match.state), match.taken()
    seats = match.seats[:capacity]
    if taken[-1] >= capacity:
        _refuse("have too few seats for its players")
    if match.phase == "waiting":
        seats += (None,) * (capacity - len(seats))
        if all(seats):
            _refuse("have no seat left for the player that it waits for")
        return replace(match, seats=seats)
    sealed = match.round.sealed if match.round else ()
    if sealed and game.pacing is not Pacing.ROUNDS:
        _refuse("have no rounds, and it has sealed moves")
    if any(isinstance(game.parse(move), Refusal) for _, move in sealed):
        _refuse("can't read a move that is sealed")
    match = replace(match, seats=seats)
    is_fresh = version != game.version and not (match.round and match.round.begun)
    after = referee.resume(game, replace(match, round=None) if is_fresh else match)
    if (after.phase, after.turn) == (match.phase, match.turn):
        return after
    if version == game.version:
        differ = "end it" if after.phase == "finished" else "change whose turn it is"
        _refuse(f"would {differ}, with no new version")
    return replace(after, seq=match.seq + 1)


def check_views(game: AnyGame, match: MatchState) -> None:
    """Render the match for every viewer, to raise now whatever its rules would raise then."""
    renderer = Renderer(game, match, "")
    for seat in (None, *match.taken()):
        renderer.reply(seat, "json", arriving=True)
        if match.phase == "finished":
            renderer.finished(seat, "json")


def _refuse(what_rules_do: str) -> NoReturn:
    raise ReplayError(f"the rules have changed, and now {what_rules_do}")
