"""Loads a bot file so that it finds files and modules as `python FILE` would, in its own folder.

This changes the whole process, so it is only for a process that runs one bot.
"""

import ast
import importlib.util
import os
import pkgutil
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from tictac.plugins import _explain, _source
from tictac.system.errors import OperatorError

UNIMPORTABLE = "__mp_main__"
"""The name for a file that `import` can't reach. A spawned process gives it the same name."""


def load_move(file: Path) -> Callable[..., Any]:
    """Run the file, but not as `__main__`, and return its `move`. Raises OperatorError."""
    path = file.resolve()
    try:
        os.chdir(path.parent)
        sys.argv = [str(path)]
        _search_beside(path)
        module = _register(path)
        exec(compile(_source(path), path, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise OperatorError(_explain(Path(path.name), error)) from None
    move: Callable[..., Any] | None = getattr(module, "move", None)
    if not callable(move):
        raise OperatorError(f"{file} needs a function move(state).")
    return move


def _search_beside(path: Path) -> None:
    """Let `import` find the file's neighbours first, even those named like a module in use here.

    If one of those is a bot, the folder is searched last instead: `random.py` is a likely name
    for a bot, and neither it nor the bots beside it mean it by `import random`.
    """
    folder = path.parent
    names = (module.name for module in pkgutil.iter_modules([str(folder)]))
    hiding = {name for name in names if _can_be_hidden(name, folder)}
    if path.stem in hiding or any(_is_bot(folder / f"{name}.py") for name in hiding):
        sys.path.append(str(folder))
        return
    sys.path.insert(0, str(folder))
    # Code that has imported these modules already keeps them.
    for name in [name for name in sys.modules if name.partition(".")[0] in hiding]:
        del sys.modules[name]


def _can_be_hidden(name: str, folder: Path) -> bool:
    """Whether a module of this name is installed elsewhere, and a script's neighbour hides it."""
    spec = _find(name)
    if spec is None or not spec.has_location or name == "encodings":  # Python starts with those.
        return False
    origin = Path(spec.origin or "").resolve()
    return folder / name not in (origin.with_suffix(""), origin.parent)


def _is_bot(file: Path) -> bool:
    try:
        statements = ast.parse(_source(file)).body
    except (OSError, SyntaxError, ValueError):
        return False
    functions = (it for it in statements if isinstance(it, ast.FunctionDef | ast.AsyncFunctionDef))
    return any(it.name == "move" and len(it.args.args) in (1, 2) for it in functions)


def _register(path: Path) -> ModuleType:
    """An empty module for the file, under every name by which a pickle may ask for its classes."""
    spec = _find(path.stem) if path.stem.isidentifier() else None
    importable = spec is not None and spec.origin == str(path)
    module = ModuleType(path.stem if importable else UNIMPORTABLE)
    module.__file__ = str(path)
    sys.modules.update(dict.fromkeys((module.__name__, "__main__", UNIMPORTABLE), module))
    return module


def _find(name: str) -> ModuleSpec | None:
    return None if name == "__main__" else importlib.util.find_spec(name)
