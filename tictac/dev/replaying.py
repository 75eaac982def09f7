"""Plays a list of steps at a FakeTable, and keeps the state after each."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import TypeAlias

from tictac.dev.messages import MatchOpening, MatchStep, Problem
from tictac.dev.problems import OpeningError, problem_of
from tictac.engine import referee
from tictac.engine.events import Change
from tictac.engine.renderer import Renderer
from tictac.engine.state import MatchState
from tictac.rules.game import AnyGame
from tictac.rules.refusal import Refusal
from tictac.testing.faults import Fault
from tictac.testing.table import FakeTable, names

StepLimit: TypeAlias = Callable[[int | None], AbstractContextManager[None]]
"""Limits the time of the step with that index or, with None, of other work of the rules."""


def players_of(game: AnyGame, opening: MatchOpening) -> list[str]:
    """Who is seated at the start. A save may have changed how many the game takes."""
    return names(min(max(opening.players, game.min_seats), game.max_seats))


class SteppingTable(FakeTable):
    """A FakeTable that takes a step from any state, with or without its checks.

    The checks cost many times what a move does, which would make the replay after a save slow.
    """

    def __init__(self, game: AnyGame, opening: MatchOpening) -> None:
        self._checking = True
        players = players_of(game, opening)
        roles = {name: role for name, role in opening.roles.items() if name in players}
        try:
            super().__init__(
                game,
                players,
                seed=opening.seed,
                options=opening.options,
                roles=roles,
            )
        except ValueError as error:  # One that a rule raises comes as a Fault.
            raise OpeningError(str(error)) from None
        except Fault as fault:
            raise OpeningError(_refusal_in(fault).reason) from None
        self.first, self._bare_game, self._checked_game = self._match, game, self._game

    def after(self, match: MatchState, step: MatchStep, checking: bool) -> MatchState | Refusal:
        self._match, self._checking = match, checking
        self._game = self._checked_game if checking else self._bare_game
        self._log.clear()
        try:
            if step.kind == "play":
                return self._attempt(step.name, step.move) or self._match
            self.join(step.name) if step.kind == "join" else self.time_out()
        except Fault as fault:
            return _refusal_in(fault)
        return self._match

    def renderer(self, match: MatchState) -> Renderer:
        return Renderer(self._checked_game, match, "dev", match.clock)

    @property
    def warnings(self) -> list[str]:
        return list(self._inspection.warnings.values())

    def _change(self, change: Change) -> Refusal | None:
        if self._checking:
            return super()._change(change)
        after = referee.apply(self._game, self._match, change)
        if isinstance(after, Refusal):
            return after
        self._match = after
        return None


def _refusal_in(fault: Fault) -> Refusal:
    """The refusal that a FakeTable has raised as a Fault. Any other Fault is raised again."""
    if fault.kind != "refuses":
        raise fault
    return Refusal(str(fault).partition(" gets: ")[2] or str(fault))


class ReplayedMatch:
    """`states[n]` is the match after n steps. `problem` says why the next step does not play."""

    def __init__(self, game: AnyGame, opening: MatchOpening, limit: StepLimit) -> None:
        self.game, self.opening, self._limit = game, opening, limit
        self.problem: Problem | None = None
        self._steps: list[MatchStep] = []
        self._start()

    def follow(self, steps: Sequence[MatchStep], checked: int | None = None) -> None:
        """Play the steps that differ from last time, with checks on the one at index `checked`."""
        pairs = enumerate(zip(self._steps, steps, strict=False))
        same = next((at for at, (old, new) in pairs if old != new), len(steps))
        same, self._steps = min(same, len(self._steps)), list(steps)
        if self.problem is not None and len(self.states) <= same:
            return
        self.problem = None
        del self.states[same + 1 :]
        for index in range(len(self.states) - 1, len(steps)):
            if problem := self._take(index, index == checked):
                if not problem.refused:  # The rule may have changed the states that it was given.
                    self._start()
                    self.follow(steps[:index])
                self._steps, self.problem = list(steps), self.problem or problem
                return

    def _start(self) -> None:
        with self._limit(None):
            self.table = SteppingTable(self.game, self.opening)
        self.states = [self.table.first]

    def _take(self, index: int, checking: bool) -> Problem | None:
        try:
            with self._limit(index):
                after = self.table.after(self.states[-1], self._steps[index], checking)
        except BaseException as error:
            # The checks can say better what is wrong, as when a rule has returned None.
            again = not checking and isinstance(error, Exception)
            return (again and self._take(index, checking=True)) or problem_of(error, index)
        if isinstance(after, Refusal):
            return Problem(after.reason, step=index, refused=True)
        self.states.append(after)
        return None
