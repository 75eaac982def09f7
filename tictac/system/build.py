"""Whether this installation's core is compiled."""

from importlib.machinery import ExtensionFileLoader
from importlib.util import find_spec

COMPILED_FILES = ("tictac/", "tictac\\")
"""How a compiled module's file begins in a traceback, where other files have whole paths."""


def is_compiled() -> bool:
    """It does not import the core, which takes time."""
    spec = find_spec("tictac.psocket")
    return spec is not None and isinstance(spec.loader, ExtensionFileLoader)
