import os
from importlib.util import find_spec

import pytest

from tictac import openspiel


@pytest.fixture(autouse=True)
def pyspiel():
    if find_spec("pyspiel") is None and os.environ.get("CI") != "true":
        pytest.skip("needs the extra openspiel")
    import pyspiel

    return pyspiel


@pytest.fixture
def games(pyspiel):
    """The OpenSpiel games, keyed by OpenSpiel's own names."""
    return {game.name.removeprefix("openspiel."): game for game in openspiel.games()}
