import pytest

from tests.support.pgbouncer import pooled, pooler  # noqa: F401
from tests.support.postgres import database, postgres  # noqa: F401


@pytest.fixture
async def opened():
    """Opens a store, and closes it when the test ends."""
    stores = []

    async def open_store(store):
        stores.append(store)
        await store.open()
        return store

    yield open_store
    for store in stores:
        await store.close()
