"""Rebuilds stored matches from their logs, a step at a time and under the watchdog."""

import logging
from collections import Counter
from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias, TypeVar

from msgspec import Struct

from tictac.engine import effects, replay, stored_states, versions
from tictac.engine.effects import LoggedStep
from tictac.engine.events import Snapshot
from tictac.engine.replay import ReplayError
from tictac.engine.state import MatchState
from tictac.matches.context import MatchContext
from tictac.matches.log_writer import LogWriter, survives_snapshots
from tictac.rules.added_names import is_added_game
from tictac.rules.game import AnyGame
from tictac.store.base import Chapter
from tictac.watchdog.rules import RuleOverrunError

log = logging.getLogger(__name__)

T = TypeVar("T")
Steps: TypeAlias = Generator[None, None, T]
"""Part of a job for the FairQueue."""

OVERRAN = "its rules ran too long while it was loaded"
DAMAGED = "its log is damaged"
DISCARDED = Snapshot(0, "", -1, b"", b"")
"""Opens the last chapter of a set-aside match that an operator has ended. No rules can read it."""
MAX_SLOW_MIGRATIONS = 3
"""After this many of a game's migrations in a row have overrun, no more of them are tried."""


class Loaded(Struct, frozen=True):
    """A stored match as it last stood. Replaying its events took `seconds`."""

    game: AnyGame
    match: MatchState
    log: LogWriter
    seconds: float
    events: int


class Unloadable(Struct, frozen=True):
    """Why a match can't be loaded, in words for its players too, and what its log records."""

    cause: str
    match: MatchState | None = None


@dataclass
class MatchLoader:
    """Loads matches under the rules that this node has."""

    context: MatchContext
    games: Mapping[str, AnyGame]
    record_failure: Callable[[str, str], object]
    """Gets a finished match whose rules overran, and the cause, so that they are not run again."""
    slow_migrations: Counter[str] = field(default_factory=Counter)

    def load(self, chapter: Chapter) -> Steps[Loaded | Unloadable]:
        """The match as its players last saw it. If it is finished, this needs none of its rules.

        If the rules have changed, a match that goes on does so in a new chapter.
        """
        if (opening := chapter.opening) is None:
            return Unloadable(chapter.failure or chapter.damage or DAMAGED)
        try:
            *_, last = effects.steps(chapter.events)
        except Exception:
            return Unloadable(DAMAGED)
        attempt = _Attempt(self.context, chapter, opening, last)
        cause, game = chapter.failure, self.games.get(opening.game)
        if game is None:
            cause = cause or f"the game {opening.game} is not installed"
        elif is_added_game(game) != opening.built_in:
            cause = cause or f"it was played by another game called {game.name} than this node's"
        elif not cause:
            loaded = yield from self._try(attempt, game)
            if isinstance(loaded, Loaded):
                return loaded
            cause = loaded
        if not attempt.is_over:
            return Unloadable(cause, last.match)
        if cause == OVERRAN and not chapter.failure:
            self.record_failure(chapter.match, cause)
        match = last.match if last.match.reason else effects.with_unknown_result(last.match)
        return attempt.loaded(versions.AbsentGame(opening), match)

    def _try(self, attempt: "_Attempt", game: AnyGame) -> Steps[Loaded | str]:
        migrates = attempt.opening.version < game.version
        too_slow = f"migrate_state to version {game.version} ran too long"
        if migrates and self.slow_migrations[game.name] >= MAX_SLOW_MIGRATIONS:
            return f"{too_slow} for other matches"
        try:
            loaded = yield from attempt.under(game)
        except RuleOverrunError:
            self.slow_migrations[game.name] += migrates
            return too_slow if migrates else OVERRAN
        except Exception as error:
            fault = error.__cause__ if isinstance(error, ReplayError) else error
            if fault is not None and not attempt.is_over:
                sentence = "The rules of %s failed to load match %s."
                log.error(sentence, game.name, attempt.chapter.match, exc_info=fault)
            # Any other exception's message may quote hidden state, so players get only its type.
            failed = f"the rules of {game.name} fail on it with {type(error).__name__}"
            return str(error) if isinstance(error, ReplayError) else failed
        if migrates:
            del self.slow_migrations[game.name]
        return loaded


@dataclass
class _Attempt:
    """The loading of one match, whose log ends at the step `last`."""

    context: MatchContext
    chapter: Chapter
    opening: Snapshot
    last: LoggedStep
    seconds: float = 0.0

    @property
    def is_over(self) -> bool:
        return self.chapter.closed or self.last.match.phase == "finished"

    def under(self, game: AnyGame) -> Steps[Loaded]:
        """Load the match under these rules, or raise."""
        version, last = self.opening.version, self.last
        stored_states.check_version(game, version)
        if not last.exact:
            return (yield from self._by_replay_alone(game))
        replayed = None
        if version == game.version:
            try:
                replayed = yield from self._replay(game)
            except RuleOverrunError:
                raise
            except Exception:  # The rules have changed, so the recorded state is all there is.
                replayed = None
        match, agrees = self._run(game, versions.as_recorded, game, version, last, replayed)
        if self.is_over:
            self._run(game, versions.check_views, game, match)
        if self.is_over or agrees:
            return self.loaded(game, match)
        match = self._run(game, versions.carry_on, game, version, match)
        self._run(game, versions.check_views, game, match)
        loaded = self._in_new_chapter(game, match)
        if version == game.version:
            sentence = "Match %s goes on as its players saw it, though the rules of %s were edited."
            log.warning(sentence, match.id, game.name)
        else:
            sentence = "Match %s is migrated from version %d of %s to version %d."
            log.info(sentence, match.id, version, game.name, game.version)
        return loaded

    def loaded(self, game: AnyGame, match: MatchState) -> Loaded:
        events = len(self.chapter.events) - 1
        writer = LogWriter(self.context.journal, self.opening, events, self.last.latest)
        writer.took(self.seconds, events)
        return Loaded(game, match, writer, self.seconds, events)

    def _by_replay_alone(self, game: AnyGame) -> Steps[Loaded]:
        """Load a chapter that the first release wrote, and record its state for the next time."""
        if self.opening.version != game.version:
            needed = f"only version {self.opening.version} of the rules can load it"
            raise ReplayError(f"an earlier release of tictac stored it, so {needed}")
        match = yield from self._replay(game)
        ended = self.last.match
        differs = ended.reason and (ended.winners, ended.scores) != (match.winners, match.scores)
        if differs or (self.is_over and match.phase != "finished"):
            raise ReplayError("the rules no longer end it as it ended")
        if match.phase == "finished":
            self._run(game, versions.check_views, game, match)
        if self.is_over or not self._run(game, survives_snapshots, game, match):
            return self.loaded(game, match)
        return self._in_new_chapter(game, match)

    def _in_new_chapter(self, game: AnyGame, match: MatchState) -> Loaded:
        loaded = self.loaded(game, match)
        chapter, at = self.opening.chapter + 1, self.context.uptime.now()
        opening = self._run(game, replay.snapshot, game, match, chapter, at)
        loaded.log.begin(match.id, opening, [])
        return loaded

    def _replay(self, game: AnyGame) -> Steps[MatchState]:
        replayed = replay.replay(game, self.chapter.events)
        match: MatchState = self.last.match
        while (step := self._run(game, next, replayed, None)) is not None:
            match = step[1]
            yield
        return match

    def _run(self, game: AnyGame, work: Callable[..., T], *arguments: Any) -> T:
        now = self.context.runtime.now
        began = now()
        try:
            return self.context.watchdog.run(game, self.chapter.match, work, *arguments)
        finally:
            self.seconds += now() - began


def is_discarded(chapter: Chapter) -> bool:
    return (opening := chapter.opening) is not None and opening.version == DISCARDED.version
