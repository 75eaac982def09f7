"""Testing a game's rules with no node: by script at a FakeTable, and at random with `check`."""

from tictac.testing.checking import check
from tictac.testing.faults import Fault
from tictac.testing.table import FakeTable

__all__ = ["FakeTable", "Fault", "check"]
