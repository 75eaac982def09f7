import contextlib

import pytest
from hypothesis import HealthCheck, settings

from tests.support.embedded import EmbeddedNode
from tests.support.hosts import Network, require_namespaces
from tests.support.nodes import Cluster

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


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
