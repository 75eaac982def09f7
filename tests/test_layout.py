"""Rules for the source that neither ruff nor import-linter can check."""

import ast
import importlib
from collections import Counter
from pathlib import Path

import pytest
from msgspec import Struct

from tests.support.compiled import MODULES

ROOT = Path(__file__).parents[1]


def nodes_in(*packages):
    for path in sorted(path for name in packages for path in (ROOT / name).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            yield path.relative_to(ROOT).as_posix(), node


def test_a_class_name_means_one_thing():
    source = nodes_in("tictac", "goldchase", "scotland", "chaos")
    names = Counter(node.name for _, node in source if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_no_compiled_module_defines_a_struct():
    """mypyc drops a class's keywords, such as `frozen` and `tag`, and does not say so."""
    found = [it for name in MODULES for it in vars(importlib.import_module(name)).values()]
    structs = [it for it in found if isinstance(it, type(Struct))]
    assert structs and [it for it in structs if it.__module__ in MODULES] == []


@pytest.mark.parametrize(
    ("names", "files"),
    [
        (
            "subprocess multiprocessing create_subprocess_exec create_subprocess_shell fork",
            {"tictac/system/process.py", "tictac/games/go/bot/gtp.py"},  # That is in a worker.
        ),
        (
            "create_connection create_server connect_accepted_socket add_reader sock_connect",
            {"tictac/system/network.py", "tictac/bench/load.py"},  # That one is no node.
        ),
    ],
    ids=["processes", "connections"],
)
def test_the_operating_system_is_reached_in_one_place(names, files):
    def mentioned(node):
        words = (getattr(node, field, None) for field in ("attr", "id", "name", "module"))
        return {part for word in words if isinstance(word, str) for part in word.split(".")}

    assert {
        path for path, node in nodes_in("tictac") if mentioned(node) & set(names.split())
    } == files
