import pytest

from tests.client.support import Clients, FaultyLine
from tests.support.postgres import database, postgres  # noqa: F401


@pytest.fixture
async def connect():
    async with Clients() as clients:
        yield clients


@pytest.fixture
async def faulty():
    lines = []

    def make(node):
        lines.append(FaultyLine(node))
        return lines[-1]

    yield make
    for line in lines:
        line.cut()
