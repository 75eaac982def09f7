import pytest

from tests.support.postgres import database, postgres

pytest.register_assert_rewrite(
    "tests.reliability.party", "tests.upgrade.mixed", "tests.upgrade.release"
)

from tests.upgrade.mixed import mixed_cluster  # noqa: E402
from tests.upgrade.release import Release, require_release  # noqa: E402

__all__ = ["database", "postgres"]


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    """The first release, installed."""
    require_release()
    installed = Release(tmp_path_factory.mktemp("release"))
    yield installed
    assert not installed.foreign_imports()


@pytest.fixture
def cluster(release, tmp_path):
    """Starts nodes of either release: `cluster.add_old("a")`, and `cluster.add("b")` for today."""
    with mixed_cluster(release, tmp_path) as made:
        yield made
