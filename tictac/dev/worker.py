"""The child process that runs the author's code. It ends when the server closes the pipe."""

import contextlib
import faulthandler
import logging
import os
import random
import signal
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

import msgspec
from msgspec.structs import replace

from tictac.dev import scenes
from tictac.dev.bots import choose_move
from tictac.dev.messages import (
    ChoiceRequest,
    MatchOpening,
    Problem,
    Scene,
    SceneRequest,
    WorkBegun,
    WorkDone,
    WorkerSetup,
)
from tictac.dev.problems import StuckError, problem_of
from tictac.dev.replaying import ReplayedMatch
from tictac.dev.script import script
from tictac.plugins import configure, games_in, picture_folders
from tictac.rules.game import AnyGame
from tictac.system import streams
from tictac.system.process import own_children, read_frame, take_pipes, write_frame

MAX_FILES = 1000
"""The most files of the author's that are watched."""


class DevWorker:
    """Answers the server's requests, from the file as it was at the first of them."""

    def __init__(self, setup: WorkerSetup, replies: BinaryIO) -> None:
        self._setup, self._replies = setup, replies
        self._opened: set[str] = set()
        self._games: dict[str, AnyGame] = {}
        self._pictures: dict[str, str] = {}
        self._load_problem: Problem | None = None
        self._replayed: ReplayedMatch | None = None

    def load(self) -> None:
        sys.addaudithook(self._note_file)
        try:
            with self._limit(None, self._setup.load_seconds):
                games = {game.name: game for game in games_in(Path(self._setup.file))}
                configure(games, {(name, key): it for name, key, it in self._setup.settings})
        except BaseException as error:
            self._load_problem = problem_of(error)
        else:
            self._games = games
            self._pictures = {name: str(it) for name, it in picture_folders(games.values()).items()}

    def answer(self, request: SceneRequest | ChoiceRequest) -> WorkDone:
        scene, move = Scene(self._load_problem), None
        if self._games:
            game = self._games.get(request.opening.game) or next(iter(self._games.values()))
            scene = Scene(game=scenes.summary(game, list(self._games)))
            try:
                replayed = self._replay(game, request.opening)
                if isinstance(request, SceneRequest):
                    scene = self._show(scene, replayed, request)
                else:
                    move = self._choose(replayed, request)
            except BaseException as error:
                scene = replace(scene, problem=problem_of(error))
        return WorkDone(scene, move, self._files(), self._pictures)

    def _replay(self, game: AnyGame, opening: MatchOpening) -> ReplayedMatch:
        if self._replayed is None or self._replayed.opening != opening:
            self._replayed = ReplayedMatch(game, opening, self._limit)
        return self._replayed

    def _show(self, scene: Scene, replayed: ReplayedMatch, request: SceneRequest) -> Scene:
        replayed.follow(request.steps, checked=request.position - 1)
        playable = len(replayed.states) - 1
        position = min(request.position, playable)
        match = replayed.states[position]
        scene = replace(
            scene,
            problem=replayed.problem,
            position=position,
            playable=playable,
            warnings=replayed.table.warnings,
            turn=[match.player(seat).name for seat in match.turn],
            script=script(
                self._setup, replayed, request.steps[: min(request.position, playable + 1)]
            ),
        )
        try:
            with self._limit(None):
                scene = replace(scene, state=scenes.state_lines(replayed, position))
                return replace(scene, seats=scenes.seat_scenes(replayed, position))
        except BaseException as error:
            return replace(scene, problem=problem_of(error))

    def _choose(self, replayed: ReplayedMatch, request: ChoiceRequest) -> str | None:
        replayed.follow(request.steps)
        with self._limit(None):
            return choose_move(replayed, request.name, request.level, random.Random())

    @contextlib.contextmanager
    def _limit(self, step: int | None, seconds: float = 0) -> Iterator[None]:
        """Raise StuckError where the block is, once its time is up.

        Windows has no such alarm, code in C ignores it, and a bare `except` swallows it. So at
        twice the time, this process prints where it is and ends, even if the server has gone.
        """
        seconds = seconds or self._setup.rule_seconds
        write_frame(self._replies, msgspec.json.encode(WorkBegun(seconds, step)))
        faulthandler.dump_traceback_later(2 * seconds, file=2, exit=True)
        _set_alarm(seconds)
        try:
            yield
        finally:
            _set_alarm(0)
            faulthandler.cancel_dump_traceback_later()

    def _note_file(self, event: str, arguments: tuple[Any, ...]) -> None:
        """Note each file that is opened to be read. Watching one that is written would loop."""
        if event == "open" and isinstance(arguments[0], str | Path):
            is_read = not arguments[2] & (os.O_WRONLY | os.O_RDWR)
            if is_read and len(self._opened) < 100 * MAX_FILES:
                self._opened.add(os.path.abspath(arguments[0]))

    def _files(self) -> list[str]:
        """The modules and other files in the game's folder that have been used."""
        home = os.path.join(Path(self._setup.file).parent, "")
        modules = (vars(it).get("__file__") for it in list(sys.modules.values()) if it is not None)
        used = {it for it in (*modules, *self._opened) if isinstance(it, str)}
        own = (it for it in used if it.startswith(home) and "site-packages" not in it)
        return sorted(it for it in own if not it.endswith(".pyc"))[:MAX_FILES]


def _set_alarm(seconds: float) -> None:
    def interrupt(*_: object) -> None:
        raise StuckError(f"This was still running after {seconds:g} s.")

    if sys.platform != "win32":
        signal.signal(signal.SIGALRM, interrupt)
        signal.setitimer(signal.ITIMER_REAL, seconds)


def main() -> None:
    requests, replies = take_pipes()
    streams.guard()
    own_children()
    logging.getLogger("tictac").setLevel(logging.ERROR)  # The page reports what is missing.
    # Python would take cached code for current after a second save within the same second.
    sys.dont_write_bytecode = True
    if not (frame := read_frame(requests)):
        return
    worker = DevWorker(msgspec.json.decode(frame, type=WorkerSetup), replies)
    decode = msgspec.json.Decoder(SceneRequest | ChoiceRequest).decode
    if frame := read_frame(requests):
        worker.load()
    while frame:
        write_frame(replies, msgspec.json.encode(worker.answer(decode(frame))))
        sys.stdout.flush()
        frame = read_frame(requests)


if __name__ == "__main__":
    main()
