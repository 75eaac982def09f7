"""Writes a match as a test that plays it at a FakeTable."""

import json
import keyword
import sys
from collections.abc import Sequence
from pathlib import Path

from tictac.dev.messages import MatchStep, WorkerSetup
from tictac.dev.replaying import ReplayedMatch, players_of
from tictac.rules.game import AnyGame


def script(setup: WorkerSetup, replayed: ReplayedMatch, steps: Sequence[MatchStep]) -> str:
    """A file for Python or pytest. If its last step does not play here, it fails there too."""
    game, opening, file = replayed.game, replayed.opening, Path(setup.file)
    players, test = players_of(game, opening), f"test_{game.name.replace('.', '_')}"
    roles = {name: role for name, role in opening.roles.items() if name in players}
    given = [_literal(players), f"seed={opening.seed}"]
    given += [
        f"{key}={_literal(it)}"
        for key, it in [("options", opening.options), ("roles", roles)]
        if it
    ]
    body = [
        f"game = {_class_name(game)}()",
        *(
            f"game.configure({_literal(key)}, {_literal(value)})"
            for name, key, value in setup.settings
            if name == game.name
        ),
        f"table = FakeTable(game, {', '.join(given)})",
        *map(_statement, steps),
        *_assertions(replayed, len(steps)),
    ]
    lines = [
        *_imports(file, _class_name(game)),
        f"\n\ndef {test}():",
        *(f"    {line}" for line in body),
        f'\n\nif __name__ == "__main__":\n    {test}()\n',
    ]
    return "\n".join(lines)


def _class_name(game: AnyGame) -> str:
    names = vars(sys.modules[type(game).__module__])
    return next(name for name, value in names.items() if value is type(game))


def _imports(file: Path, name: str) -> list[str]:
    stem, folder = file.stem, _literal(str(file.parent))
    path = f"sys.path.insert(0, {folder})  # Not needed in a file beside the game."
    table = "from tictac.testing import FakeTable"
    is_name = stem.isidentifier() and not keyword.iskeyword(stem) and file.suffix == ".py"
    if is_name and stem not in sys.stdlib_module_names and stem != "tictac":
        return ["import sys", "", table, "", path, f"from {stem} import {name}"]
    return [
        "import sys",
        "from importlib.machinery import SourceFileLoader",
        "from importlib.util import module_from_spec, spec_from_loader",
        *("", table, ""),
        f"sys.path.append({folder})",
        f'loader = SourceFileLoader("game_under_test", {_literal(str(file))})',
        "module = module_from_spec(spec_from_loader(loader.name, loader))",
        "sys.modules[loader.name] = module",
        "loader.exec_module(module)",
        f"{name} = module.{name}",
    ]


def _statement(step: MatchStep) -> str:
    if step.kind == "play":
        return f"table.play({_literal(step.name)}, {_literal(step.move)})"
    return f"table.join({_literal(step.name)})" if step.kind == "join" else "table.time_out()"


def _assertions(replayed: ReplayedMatch, position: int) -> list[str]:
    if position >= len(replayed.states):
        return []
    match = replayed.states[position]
    finished = match.phase == "finished"
    who = _literal([match.player(it).name for it in (match.winners if finished else match.turn)])
    if finished:
        return ["assert table.finished", f"assert table.winners == {who}"]
    return [f"assert table.turn == {who}"]


def _literal(value: object) -> str:
    """Text, and lists and dicts of text, are written alike in JSON and in Python."""
    return json.dumps(value, ensure_ascii=False)
