"""The match that the author is trying: its opening, its steps, and who plays which seat."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import Any, assert_never

from msgspec.structs import replace

from tictac.dev import messages as msg
from tictac.dev.messages import BotLevel, MatchOpening, MatchStep, Scene, SceneRequest, WorkerSetup
from tictac.dev.rules_process import RulesProcess
from tictac.system.tasks import TaskSet

BOT_PAUSE = 0.4
"""Seconds between bots' moves, so that a person can follow them. Bots alone wait a tenth of it."""
MAX_NOTES = 5
MEND_FIRST = "Mend the problem that is shown first."


class DevSession:
    """Takes one command at a time, and calls `on_change` whenever the page should be redrawn.

    `wanted` is the position that the author chose. While a step before it does not play, the scene
    shows an earlier one, and a save that mends the rules returns to it.
    """

    def __init__(
        self, setup: WorkerSetup, opening: MatchOpening, on_change: Callable[[], None]
    ) -> None:
        self.files: set[Path] = set()
        """The files beside the game that it has used."""
        self.pictures: dict[str, Path] = {}
        self._setup, self._opening, self._on_change = setup, opening, on_change
        self._steps: list[MatchStep] = []
        self._wanted = 0
        self._scene = Scene()
        self._bots: dict[str, BotLevel] = {}
        self._paused = False
        self._notes: list[str] = []
        self._loading = True
        self._loads = self._matches = self._picture_changes = 0
        self._rules, self._spare = RulesProcess(setup), RulesProcess(setup)
        self._lock, self._changed = asyncio.Lock(), asyncio.Event()
        self._reloading = TaskSet()

    def snapshot(self) -> dict[str, Any]:
        """All that the page shows."""
        return {
            "file": Path(self._setup.file).name,
            "loading": self._loading,
            "loads": self._loads,
            "matches": self._matches,
            "pictureChanges": self._picture_changes,
            "opening": self._opening,
            "steps": self._steps,
            "bots": self._bots,
            "paused": self._paused,
            "notes": self._notes,
            "scene": self._scene,
        }

    async def reload(self, pictures_changed: bool = False) -> None:
        """Begin to load the file afresh, even if a rule or an earlier loading is stuck."""
        old, self._rules, self._spare = self._rules, self._spare, RulesProcess(self._setup)
        self._loading, self._notes = True, []
        self._picture_changes += pictures_changed
        self._on_change()
        await old.close()
        self._reloading.start(self._load(self._rules))

    def note(self, text: str) -> None:
        """Tell the author of something that is wrong, but does not stop the match."""
        if text not in self._notes and len(self._notes) < MAX_NOTES:
            self._notes.append(text)
            self._on_change()

    async def obey(self, command: msg.PageCommand) -> str:
        """Carry out a command. Returns a sentence if it was refused, and otherwise ""."""
        async with self._lock:
            refusal = await self._obey(command)
        self._publish()
        return refusal

    async def run_bots(self) -> None:
        """Move for the bots whenever it is their turn, until cancelled."""
        while True:
            while not self._bot_to_move():
                self._changed.clear()
                await self._changed.wait()
            alone = all(seat.name in self._bots for seat in self._scene.seats if seat.name)
            await asyncio.sleep(BOT_PAUSE / 10 if alone else BOT_PAUSE)
            async with self._lock:
                name, rules = self._bot_to_move(), self._rules
                refusal = name and await self._move_for(name, self._bots[name])
                if refusal and rules is self._rules:
                    self._paused = True
                    self.note(f"The bots are paused. {refusal}")
            self._publish()

    async def close(self) -> None:
        await self._reloading.close()
        await self._rules.close()
        await self._spare.close()

    async def _load(self, rules: RulesProcess) -> None:
        async with self._lock:
            if rules is self._rules:
                await self._refresh()
        if rules is self._rules:
            self._loading, self._loads = False, self._loads + 1
            self._publish()
            await self._spare.start()

    async def _obey(self, command: msg.PageCommand) -> str:
        match command:
            case msg.TakeStep(step=step):
                return await self._take(step)
            case msg.TakeAnyStep():
                name = self._next_of(self._scene.turn)
                return await self._move_for(name, "random") if name else "It is nobody's turn."
            case msg.GoToStep(position=position):
                self._wanted = min(position, len(self._steps))
                await self._refresh()
            case msg.DropLaterSteps():
                if not self._scene.seats:
                    return MEND_FIRST
                self._steps, self._wanted = (
                    self._steps[: self._scene.position],
                    self._scene.position,
                )
                await self._refresh()
            case msg.OpenMatch(opening=opening):
                return await self._open(opening)
            case msg.AssignBot(name=name, level=level):
                if not any(name == seat.name != "" for seat in self._scene.seats):
                    return f"Nobody called {name} has a seat."
                others = {other: it for other, it in self._bots.items() if other != name}
                self._bots = {**others, name: level} if level else others
            case msg.PauseBots(paused=paused):
                self._paused, self._notes = paused, []
            case _:
                assert_never(command)
        return ""

    async def _open(self, opening: MatchOpening) -> str:
        """A match that can't be made does not replace one that could."""
        scene = await self._show(SceneRequest(opening, [], 0))
        if scene.problem and (scene.game is None or scene.problem.refused):
            return scene.problem.sentence
        self._opening, self._steps, self._wanted, self._scene = opening, [], 0, scene
        self._matches, self._notes = self._matches + 1, []
        return ""

    async def _take(self, step: MatchStep) -> str:
        """A step that crashes is kept, so that the next save tries it again."""
        at, step = self._scene.position, replace(step, move=" ".join(step.move.split()))
        if not self._scene.seats:
            return MEND_FIRST
        if at >= msg.MAX_STEPS:
            return f"A match here has at most {msg.MAX_STEPS:,} steps."
        steps = self._steps if self._steps[at : at + 1] == [step] else [*self._steps[:at], step]
        scene = await self._show(SceneRequest(self._opening, steps, at + 1))
        if scene.problem and scene.problem.refused and scene.problem.step == at:
            return scene.problem.sentence
        self._steps, self._wanted = steps, at + 1
        self._scene = scene
        return ""

    async def _move_for(self, name: str, level: BotLevel) -> str:
        steps = self._steps[: self._scene.position]
        rules = self._rules
        done = await rules.ask(msg.ChoiceRequest(self._opening, steps, name, level))
        if rules is not self._rules:
            return "The file was saved meanwhile."
        if done.scene.problem is not None:
            self._scene = replace(self._scene, problem=replace(done.scene.problem, step=None))
            return ""
        if done.move is None:
            return f"No move was found for {name} that the rules accept."
        return await self._take(MatchStep("play", name, done.move))

    async def _refresh(self) -> None:
        self._scene = await self._show(SceneRequest(self._opening, self._steps, self._wanted))

    async def _show(self, request: SceneRequest) -> Scene:
        rules = self._rules
        done = await rules.show(request)
        if rules is not self._rules:  # A save has ended that worker, and will bring a new scene.
            return self._scene
        self.files.update(map(Path, done.files))
        if done.scene.game is not None:
            self.pictures.clear()
            self.pictures.update((name, Path(folder)) for name, folder in done.pictures.items())
        return done.scene

    def _bot_to_move(self) -> str:
        scene = self._scene
        if self._paused or self._loading or scene.problem or scene.position < len(self._steps):
            return ""
        return self._next_of([name for name in scene.turn if name in self._bots])

    def _next_of(self, names: list[str]) -> str:
        """Where several may move, they take turns."""
        return names[self._scene.position % len(names)] if names else ""

    def _publish(self) -> None:
        self._changed.set()
        self._on_change()
