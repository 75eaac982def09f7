"""Prints the public surface of whichever tictac this interpreter imports, as JSON.

`offers` are sentences about what users can rely on, and a later release must keep them all.
`demands` are what users must supply to each function, class or command, and it must add none.
"""

import ast
import contextlib
import enum
import importlib
import inspect
import io
import json
import os
import re
import sys
from importlib.metadata import EntryPoint
from pathlib import Path

MODULES = ("tictac", "tictac.client", "tictac.gateway", "tictac.testing", "tictac.widgets")
MADE_BY_FACTORY = ("tictac.client.Client",)
"""Users call `Client.connect`. The constructor takes an object of a class that is not exported."""
PROTOCOLS = re.compile(r"__(a?enter|a?exit|a?iter|a?next|call|getitem|len|contains)__")
LITERALS = (type(None), bool, int, float, str, bytes, tuple)


class Surface:
    def __init__(self):
        self.offers = set()
        self.demands = {}

    def add_module(self, module):
        for name in module.__all__:
            path, value = f"{module.__name__}.{name}", getattr(module, name)
            self.offers.add(f"{path} exists")
            if inspect.isclass(value):
                self._add_class(path, value)
            elif inspect.isfunction(value):
                self._add_signature(path, value)
            elif isinstance(value, LITERALS):
                self.offers.add(f"{path} is {value!r}")

    def add_command(self, words, main):
        """Add a command and its subcommands, as `--help` shows them."""
        path, section = " ".join(words), ""
        self.offers.add(f"`{path}` exists")
        demands = self.demands[f"`{path}`"] = []
        arguments = 0
        for line in _help(words, main).splitlines():
            if heading := re.match(r"╭─ (.*?) ─|(\w[\w ]*):$", line):
                section = (heading[1] or heading[2]).lower()
            elif row := re.match(r"[│ ] [* ]{0,3}(-\S+(?:,? +-\S+)*)", line):
                for flag in re.findall(r"--?[\w-]+", row[1]):
                    self.offers.add(f"`{path}` takes {flag}")
                    for variable in re.findall(r"TICTAC_\w+", line.partition("[env var:")[2]):
                        self.offers.add(f"`{path}` reads {flag} from {variable}")
                demands += [row[1]] if "[required]" in line else []
            elif "arguments" in section and re.match(r"[│ ] [* ]{0,5}\S+ .*\w", line):
                arguments += 1
                self.offers.add(f"`{path}` takes argument {arguments}")
                demands += [f"argument {arguments}"] if "[required]" in line else []
            elif row := re.match(r"│ ([a-z][\w-]*)  ", line):
                self.add_command([*words, row[1]], main)

    def add_variables(self, package):
        """Add the environment variables that a package's code names, which no help shows."""
        for file in Path(package.__file__).parent.rglob("*.py"):
            for variable in re.findall(r"""["']((?:TICTAC|XDG)_\w+)["']""", file.read_text()):
                self.offers.add(f"{package.__name__} names {variable}")

    def _add_class(self, path, cls):
        for base in cls.__mro__[1:]:
            if base.__module__ == "builtins" or _is_exported(base):
                self.offers.add(f"{path} is a {base.__name__}")
        if issubclass(cls, enum.Enum):
            self.offers.update(f"{path}.{member.name} exists" for member in cls)
            return
        if not _is_ours(cls):
            return
        if path not in MADE_BY_FACTORY:
            self._add_signature(path, cls)
        self.demands[f"a subclass of {path}"] = sorted(getattr(cls, "__abstractmethods__", ()))
        for name in filter(_is_public, _members(cls)):
            self.offers.add(f"{path}.{name} exists")
            if inspect.isroutine(member := getattr(cls, name, None)) and callable(member):
                self._add_signature(f"{path}.{name}", member)

    def _add_signature(self, path, function):
        try:
            parameters = inspect.signature(function).parameters.values()
        except ValueError:  # It has a built-in's constructor.
            return
        self.offers.add(f"{path} is {'async' if inspect.iscoroutinefunction(function) else 'sync'}")
        demands = self.demands[path] = []
        for position, parameter in enumerate(parameters):
            name, kind, default = parameter.name, parameter.kind, parameter.default
            if kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
                self.offers.add(f"{path} takes {kind.description} arguments")
                continue
            if kind is not parameter.KEYWORD_ONLY:
                self.offers.add(f"{path} takes {name} at position {position}")
            if kind is not parameter.POSITIONAL_ONLY:
                self.offers.add(f"{path} takes {name} by keyword")
            if default is parameter.empty:
                demands.append(name)
            elif isinstance(default, LITERALS):
                self.offers.add(f"{path} defaults to {name}={default!r}")


def _is_ours(cls):
    return cls.__module__.partition(".")[0] == "tictac"


def _is_exported(cls):
    return _is_ours(cls) and any(cls.__name__ in sys.modules[name].__all__ for name in MODULES)


def _is_public(name):
    return not name.startswith("_") or PROTOCOLS.fullmatch(name)


def _members(cls):
    """The names that our own classes define, or assign to `self`."""
    names = set()
    for base in filter(_is_ours, cls.__mro__):
        # Textual calls a widget's `on_` handlers, and users don't.
        hooks = ("on_",) if base.__module__.startswith("tictac.widgets") else ()
        names.update(name for name in vars(base) if not name.startswith(hooks))
        names.update(inspect.get_annotations(base))
        for node in ast.walk(ast.parse(inspect.getsource(base))):
            match node:
                case ast.Attribute(ast.Name("self"), name, ast.Store()):
                    names.add(name)
    return names


def _help(words, main):
    sys.argv = [*words, "--help"]
    with contextlib.redirect_stdout(io.StringIO()) as text, contextlib.suppress(SystemExit):
        main()
    return re.sub(r"\x1b\[[0-9;]*m", "", text.getvalue())


def describe(entry_points):
    """`entry_points` has each entry point's target, by group and name."""
    surface = Surface()
    for module in [importlib.import_module(name) for name in MODULES]:
        surface.add_module(module)
    for group, targets in entry_points.items():
        for name, target in targets.items():
            loaded = EntryPoint(name, target, group).load()
            surface.offers.add(f"{group} has the entry point {name}")
            if group == "console_scripts":
                surface.add_command([name], loaded)
    surface.add_variables(importlib.import_module("goldchase"))
    return {"offers": sorted(surface.offers), "demands": surface.demands}


if __name__ == "__main__":
    # Each row of the help must fit on one line.
    os.environ.update(COLUMNS="1000", TERMINAL_WIDTH="1000")
    print(json.dumps(describe(json.loads(sys.argv[1]))))
