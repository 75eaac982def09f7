import pytest

from tictac.store.factory import make_records, make_store


@pytest.fixture
async def connect(tmp_path):
    """Gives a node's back end for a `--store`, and closes it when the test ends."""
    made = []

    async def connect(spec, node="a", club=""):
        if spec.startswith("postgres"):  # The records use functions that the store makes.
            await (store := make_store(spec, node, None, 3600)).open()
            await store.close()
        made.append(records := make_records(spec, node, tmp_path))
        if club:
            await records.create(club)
        return records

    yield connect
    for records in made:
        await records.close()


@pytest.fixture(params=["database", "pooled"])
def url(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(params=["memory", "sqlite", "database", "pooled"])
def spec(request):
    is_embedded = request.param in ("memory", "sqlite")
    return request.param if is_embedded else request.getfixturevalue(request.param)
