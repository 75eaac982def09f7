"""The modules that the compiled build compiles, and the guard that keeps tests from patching them.

Compiled code does not look its constants, functions and methods up by name, so it would ignore a
patch, and the test would then check something else.
"""

import inspect
import pkgutil
import tomllib
from pathlib import Path
from unittest import mock

import pytest

_PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text(encoding="utf-8"))
FILES = _PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["hooks"]["custom"]["modules"]
MODULES = {file.removesuffix(".py").replace("/", ".") for file in FILES}


def _check(target, name):
    if inspect.ismodule(target):
        owner = target.__name__
    elif inspect.isclass(target):
        owner = target.__module__
    else:  # An instance's data may be set, but its methods may not be replaced.
        is_method = callable(getattr(type(target), name, None))
        owner = type(target).__module__ if is_method else ""
    if owner in MODULES:
        pytest.fail(f"{name} is in {owner}, which is compiled, so a test may not patch it.")


def _checking(change):
    def checked(self, target, *arguments, **options):
        if isinstance(target, str):
            path, _, name = target.rpartition(".")
            _check(pkgutil.resolve_name(path), name)
        else:
            _check(target, arguments[0] if arguments else options["name"])
        return change(self, target, *arguments, **options)

    return checked


def forbid_patches(patch):
    """Make `monkeypatch` and `unittest.mock` fail a test that patches compiled code."""
    enter = mock._patch.__enter__

    def checked_enter(self):
        _check(self.getter(), self.attribute)
        return enter(self)

    patch.setattr(mock._patch, "__enter__", checked_enter)
    for name in ("delattr", "setattr"):
        patch.setattr(pytest.MonkeyPatch, name, _checking(getattr(pytest.MonkeyPatch, name)))
