import os

import pytest

from tictac.games.go.bot import gnugo


@pytest.fixture
def engine():
    if (path := gnugo.find_gnugo()) is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("GNU Go is not installed")
    return path
