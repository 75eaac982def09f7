"""Finds the chess and go programs that are installed."""

import os
import shutil

_DEBIAN_GAMES = "/usr/games"
"""Debian installs them here, which is not on the PATH of a service."""


def find_program(name: str) -> str | None:
    """The full path of the program with this name or path, if there is one."""
    found = shutil.which(name) or shutil.which(name, path=_DEBIAN_GAMES)
    return found and os.path.abspath(found)
