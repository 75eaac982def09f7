"""Runs first in every process of the release, and records which of our files that imports."""

import os
import sys
from importlib.machinery import PathFinder

PACKAGES = ("tictac", "goldchase", "scotland")


class ImportRecorder:
    """A finder that leaves the import to the usual ones. It writes at once, as bots get killed."""

    def find_spec(self, name, path=None, target=None):
        if name.partition(".")[0] in PACKAGES and (spec := PathFinder.find_spec(name, path)):
            record = os.path.join(os.path.dirname(__file__), "imports", str(os.getpid()))
            with open(record, "a") as file:
                file.write(f"{spec.origin}\n")


sys.meta_path.insert(0, ImportRecorder())
