import asyncpg
import pytest

from tests.store.postgres.relay import Relay
from tictac.store.postgres.store import PostgresStore

LONG = 600


@pytest.fixture
def start(database, opened):
    def start(node, url=database, lease=LONG, keep=3600, timeout=10):
        return opened(PostgresStore(url, node=node, keep=keep, lease=lease, timeout=timeout))

    return start


@pytest.fixture
async def admin(database):
    connection = await asyncpg.connect(database)
    yield connection
    connection.terminate()


@pytest.fixture
async def relayed(postgres, database, start):
    async with Relay(postgres.port) as relay:
        url = database.replace(f":{postgres.port}/", f":{relay.port}/")
        yield relay, await start("bob", url)
