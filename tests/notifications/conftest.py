import pytest

from tests.notifications.support import CountingSender, serving
from tictac.node.club import notifications


@pytest.fixture
def sender(monkeypatch):
    """The one sender of all the nodes that the test starts."""
    made = CountingSender()
    monkeypatch.setattr(notifications, "NetworkSender", lambda _: made)
    return made


@pytest.fixture
def web():
    with serving("web") as server:
        yield server


@pytest.fixture
def mail():
    with serving("mail") as server:
        yield server
