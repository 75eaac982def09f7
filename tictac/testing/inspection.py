"""What FakeTable looks for in each state that a match reaches."""

import random
from collections import Counter
from collections.abc import Iterable
from typing import cast

from tictac.engine.events import Change, Played
from tictac.engine.notices import notices
from tictac.engine.renderer import Renderer
from tictac.engine.state import MatchState
from tictac.plugins import picture_folders
from tictac.rules.chance import Chance
from tictac.rules.game import AnyGame, Seat
from tictac.rules.sampling import can_resample
from tictac.rules.view import Action, View
from tictac.testing import leaks
from tictac.testing.action_mistakes import in_action
from tictac.testing.contract import CheckedGame, same
from tictac.testing.faults import Fault, brief, crashes_as_faults
from tictac.testing.log_leaks import LogCheck
from tictac.testing.mistakes import Mistake, in_teams
from tictac.testing.notice_leaks import NoticeCheck
from tictac.testing.samples import BROKEN, breaks_the_rules
from tictac.testing.view_mistakes import ViewCheck

LOG_CHECKS = 2
"""For how many moves of each kind, in one match, the log is checked. That check is slow."""


class Inspection:
    """Raises Fault for what is wrong with the states of one match, and collects warnings."""

    def __init__(self, game: AnyGame, checked: CheckedGame, seed: int, seats: int) -> None:
        self._game, self._checked, self._seed = game, cast(AnyGame, checked), seed
        self._views = ViewCheck(next(iter(picture_folders([game]).values()), None), seats)
        self.warnings: dict[str, str] = {}
        """The first warning of each kind."""
        self.views: dict[Seat | None, View] = {}
        """What each viewer sees of the latest state."""
        self._logged_moves = Counter[str]()

    def inspect(self, before: MatchState, change: Change | None, match: MatchState) -> None:
        """Render, encode and decode a state as a node would, and look for mistakes and leaks."""
        game, renderer = self._checked, Renderer(self._checked, match, "a")
        viewers = (None, *match.taken())
        with crashes_as_faults("drawing its view"):
            self.views = {viewer: renderer.view(viewer) for viewer in viewers}
            self._find_mistakes(match, renderer)
            for viewer in viewers:
                renderer.reply(viewer, "board", arriving=True)
                renderer.reply(viewer, "json", arriving=True)
                if match.phase == "finished":
                    renderer.finished(viewer, "json")
            notices(game, before.state, match)
        if game.open_information and game.view(match.state, 0) != game.view(match.state, None):
            detail = "view depends on the seat, but with open_information all get the observer's."
            raise Fault("malformed", detail, "open_information")
        # Decoding may replay the whole match, so in a long one check only some states.
        if match.seq < 100 or match.seq % 50 == 0 or match.phase == "finished":
            back = game.decode(game.encode(match.state))
            if not same(game, match.state, back):
                detail = f"{brief(match.state)}\ncomes back from the store as\n{brief(back)}"
                raise Fault("unstorable", f"{detail}\nAre its annotations true?")
        if match.phase == "playing" and can_resample(self._game):
            self._find_leaks(before, change, match)
            if isinstance(change, Played):
                self._find_log_leaks(before, change, match)

    def _find_mistakes(self, match: MatchState, renderer: Renderer) -> None:
        for viewer, view in self.views.items():
            if viewer is None or view != self.views[None]:
                self._report(self._views.mistakes(view))
            actions: list[Action] = renderer.actions(viewer)
            self._report(it for action in actions for it in in_action(self._game, action, view))
        # A match that was begun early never fills its last seats, unless people may join late.
        seats = len(match.seats) if self._game.late_join else None
        self._report(in_teams(renderer.teams(), seats or len(match.taken()) + len(match.departed)))

    def _report(self, mistakes: Iterable[Mistake]) -> None:
        for mistake in mistakes:
            if mistake.is_fault:
                raise Fault("malformed", mistake.sentence, mistake.kind)
            self.warnings.setdefault(mistake.kind, mistake.sentence)

    def _find_leaks(self, before: MatchState, change: Change | None, match: MatchState) -> None:
        """The samples follow from the seed and the step, so a script finds the same leak again."""
        game, chance = self._game, random.Random(f"{self._seed} {match.seq}")
        for viewer in self.views:
            sample = leaks.resampled(
                self._checked, match, viewer, lambda: Chance(chance.randbytes(16))
            )
            try:
                with crashes_as_faults("showing it"):
                    is_over = game.outcome(sample.state) is not None
                    sampled = leaks.shown(game, sample, viewer)
            except Fault as crash:
                self._warn_of_sample(match, viewer, crash.detail)
                continue
            if is_over:
                self._warn_of_sample(match, viewer, "the match is over in it.")
            elif fault := leaks.leak(match, viewer, leaks.shown(game, match, viewer), sampled):
                raise fault
            if change is None:
                continue
            if found := NoticeCheck(game, (before, change, match), viewer, chance).leak():
                fault, is_answer = found
                if not is_answer:
                    raise fault
                # Looking at a card is such a move, so this is likely to be meant.
                self.warnings.setdefault(
                    "answer",
                    f"{fault.place} answers a seat's move with something that resample_hidden then"
                    " deals afresh. If the seat is meant to learn it, keep it there.",
                )

    def _find_log_leaks(self, before: MatchState, played: Played, match: MatchState) -> None:
        """Check each different log that those who did not move are shown."""
        logs = {tuple(view.log): it for it, view in self.views.items() if it != played.seat}
        logs.pop((), None)
        word, space, _ = played.move.partition(" ")
        kind = word if space else ""
        self._logged_moves[kind] += bool(logs)
        if self._logged_moves[kind] <= LOG_CHECKS:
            chance = random.Random(f"{self._seed} {match.seq}")
            for viewer in logs.values():
                if found := LogCheck(self._game, (before, played, match), viewer, chance).leak():
                    raise found[0]

    def _warn_of_sample(self, match: MatchState, viewer: Seat | None, problem: str) -> None:
        self.warnings.setdefault(BROKEN, breaks_the_rules(match, viewer, self._seed, problem))
