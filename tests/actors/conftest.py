import pytest

from tictac.actors.runtime import Runtime


@pytest.fixture
async def runtime():
    return Runtime()
