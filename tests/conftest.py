import contextlib

import pytest
from hypothesis import HealthCheck, settings

from tests.support.club import EmbeddedClub
from tests.support.compiled import forbid_patches
from tests.support.embedded import EmbeddedNode
from tests.support.hosts import Network, require_namespaces
from tests.support.nodes import Cluster
from tictac.system.build import is_compiled

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--compiled", action="store_true", help="expect the compiled build")


def pytest_configure(config):
    if config.getoption("compiled") and not is_compiled():
        raise pytest.UsageError("The tictac that the tests import is not compiled.")


@pytest.fixture(scope="session", autouse=True)
def no_patches_of_compiled_code():
    with pytest.MonkeyPatch.context() as patch:
        forbid_patches(patch)
        yield


@pytest.fixture
def cluster(tmp_path):
    """Starts real node processes: `a, b, c = cluster.start("abc")`."""
    with contextlib.closing(Cluster(tmp_path)) as made:
        yield made
    for node in made.nodes:
        if node.process is not None:
            print(node.log)


@pytest.fixture
def network(tmp_path):
    """Makes machines of their own, for default ports and mDNS: `one = network.host()`."""
    require_namespaces()
    with contextlib.ExitStack() as stack:
        yield Network(tmp_path, stack)


@pytest.fixture
def embed():
    """Starts a node in this process: `node = embed(MyGame(), store=..., grace=...)`."""
    with contextlib.ExitStack() as stack:

        def start(*games, **settings):
            return stack.enter_context(contextlib.closing(EmbeddedNode(*games, **settings)))

        yield start


@pytest.fixture
def club(tmp_path):
    """Starts nodes on SQLite in this process: `a, b = club.start("a"), club.start("b")`."""
    with contextlib.closing(EmbeddedClub(tmp_path)) as made:
        yield made


@pytest.fixture(params=["sqlite", "postgresql"])
def any_club(request, tmp_path):
    """The same, on each database. The test's module imports `postgres` and `database`."""
    store = "sqlite" if request.param == "sqlite" else request.getfixturevalue("database")
    with contextlib.closing(EmbeddedClub(tmp_path, store)) as made:
        yield made
