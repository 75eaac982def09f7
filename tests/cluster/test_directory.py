import pytest

from tictac.cluster import directory as module
from tictac.cluster.directory import Directory
from tictac.protocol.names import START_ID_LENGTH, match_id

FIRST, SECOND = "f" * START_ID_LENGTH, "s" * START_ID_LENGTH
MATCH = match_id(FIRST, 0)


@pytest.fixture
def directory():
    made = Directory()
    made.node_up("a", FIRST)
    return made


def test_an_id_leads_to_the_node_that_made_it(directory):
    assert directory.owner(MATCH) == directory.maker(MATCH) == "a"
    assert directory.owner(match_id(SECOND, 0)) is directory.owner("") is None


def test_a_restarted_node_is_not_the_maker_of_its_old_ids(directory):
    directory.node_down("a")
    directory.node_up("a", SECOND)
    assert directory.owner(MATCH) is directory.maker(MATCH) is None
    assert directory.owner(match_id(SECOND, 0)) == "a"


def test_a_match_is_followed_away_and_back(directory):
    directory.remember(MATCH, "b")
    assert (directory.owner(MATCH), directory.maker(MATCH)) == ("b", "a")
    directory.remember(MATCH, "a")
    assert directory.owner(MATCH) == "a"


def test_only_the_latest_moves_take_memory(directory, monkeypatch):
    monkeypatch.setattr(module, "MAX_REMEMBERED", 2)
    moved = [match_id(SECOND, number) for number in range(3)]
    for match in moved:
        directory.remember(match, "b")
    directory.remember(MATCH, "a")
    assert [directory.owner(match) for match in moved] == [None, "b", "b"]
