"""With TICTAC_COMPILE=1, adds the core to a wheel as extension modules, which mypyc makes."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

COMPILER = ["mypy>=2.5,<2.6", "setuptools"]
"""What mypyc accepts, and how it behaves, varies between releases, so the bound is tight."""
_READ_AS_NONE = re.compile(r"(r\d+) = (?:borrow )?(\w+\.\w+)\n +r\d+ = unbox\(None, \1\)")
"""In mypyc's listing: an attribute that mypy has narrowed to None, and that must then be None."""


class CompilingHook(BuildHookInterface):  # type: ignore[type-arg]  # They vary by release.
    """The wheel keeps the source too. Python prefers the extension module that lies beside it."""

    _scratch = ""

    def dependencies(self) -> list[str]:
        """mypyc needs the types of the libraries that the core uses."""
        return [*COMPILER, *self.metadata.core.dependencies] if _is_wanted() else []

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if not _is_wanted() or version == "editable":  # Edits would have no effect.
            return
        self._scratch = tempfile.mkdtemp(prefix="tictac-compile-")
        scratch, stale = Path(self._scratch), shutil.ignore_patterns("__pycache__")
        shutil.copytree(Path(self.root, "tictac"), scratch / "tictac", ignore=stale)
        _compile(scratch, self.config["modules"], self.config["unchecked"])
        shutil.rmtree(scratch / "build")
        for file in scratch.rglob(f"*{EXTENSION_SUFFIXES[0]}"):
            build_data["force_include"][str(file)] = file.relative_to(scratch).as_posix()
        build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if self._scratch:
            shutil.rmtree(self._scratch)


def _is_wanted() -> bool:
    return os.environ.get("TICTAC_COMPILE") == "1"


def _compile(folder: Path, modules: list[str], unchecked: list[str]) -> None:
    """A warning fails the build, because each says that compiled code would act differently."""
    settings = f"[mypy]\nfollow_imports=silent\n[mypy-{','.join(unchecked)}]\nfollow_imports=skip\n"
    (folder / "mypy.ini").write_text(settings, encoding="utf-8")
    command = [sys.executable, "-m", "mypyc", *modules]
    env = {"MYPYC_OPT_LEVEL": "2", "MYPYC_DEBUG_LEVEL": "0", **os.environ}
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    output = done.stdout + done.stderr
    has_warning = any(it.startswith("tictac") and ": warning: " in it for it in output.splitlines())
    if done.returncode or has_warning:
        raise SystemExit(
            f"{output[-4000:]}\nmypyc failed. It needs a C compiler and Python's headers."
        )
    if found := _READ_AS_NONE.findall((folder / "build" / "ops.txt").read_text(encoding="utf-8")):
        names = ", ".join(name for _, name in found)
        raise SystemExit(f"Compiled code would fail if a call had changed {names} from None.")
