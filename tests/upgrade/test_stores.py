"""Matches that one release stored go on under the other."""

import itertools

from tests.reliability.party import Party, log_in, settle
from tests.reliability.test_versions import check_won, play, start
from tests.support.nodes import TICTAC
from tests.support.players import eventually
from tests.support.trouble import TROUBLE

STATE_KEYS = ("seq", "phase", "players", "seats", "bots", "capacity", "open", "turn", "code")
GAME_KEYS = ("at", "gold", "holding", "map", "board", "role", "round", "detectives", "fugitive")
STEP_KEYS = ("seq", "change", "name", "move")
BACK = {"h": "l", "l": "h", "j": "k", "k": "j"}


def essentials(state):
    """Fields that the first release has. A later one may add more, and may reword captions."""
    return [state.get(key) for key in STATE_KEYS], [state["status"].get(key) for key in GAME_KEYS]


class MixedParty(Party):
    def _views(self):
        return {seat: essentials(state) for seat, state in super()._views().items()}


class LongMatch:
    """A match whose log is long enough to hold a snapshot from the middle of play."""

    MOVES = 270

    def __init__(self, node):
        self._player = dan = log_in(node, "dan")
        created = dan.ok("NEW", "goldchase", "map=burrow", "private=yes")
        self._match = created.match
        step = next(it for it in BACK if dan.ok("PLA", self._match, it)["seq"] > created["seq"])
        self._back = BACK[step]
        for number, move in zip(range(self.MOVES), itertools.cycle([self._back, step])):
            dan.ok("PLA", self._match, move, f"key=k{number}")
        self._before = self._look(dan)

    def check(self, node):
        dan = log_in(node, "dan", self._player.token)
        assert self._look(dan) == self._before
        # The step back would be played, if the snapshot did not remember its key.
        repeated = dan.ok("PLA", self._match, self._back, f"key=k{self.MOVES - 50}")
        assert repeated["seq"] == self.MOVES + 1
        dan.ok("PLA", self._match, "resign")
        assert len(dan.update("matchFinished")["moves"]) == self.MOVES + 1

    def _look(self, player):
        state, steps, after = settle(player, "OBS", self._match).fields, [], []
        for _ in range(self.MOVES):
            page = player.ok("HIS", self._match, *after).fields
            steps += [[step[key] for key in STEP_KEYS] for step in page["steps"]]
            if "next" not in page:
                break
            after = [f"after={page['next']}"]
        return essentials(state), steps


class StoredMatches:
    """Matches of every game in mid-play, made on a node that is alone."""

    def __init__(self, node):
        self._party, self._long = MixedParty(node), LongMatch(node)

    def follow_from(self, node):
        """Resume on a node, and return the names of the nodes that run the matches."""
        return self._party.resume(node, node, node)

    def await_takeover(self):
        """Wait for news of every match, and return the names of the nodes that run them now."""
        return self._party.hear_of_every_seat()

    def check(self, node):
        self._party.check_and_finish()
        self._long.check(node)


def test_an_upgraded_node_goes_on_from_its_sqlite_file(cluster):
    a = cluster.add_old("a", store="sqlite").start()
    matches = StoredMatches(a)
    assert a.stop() == 0
    a.program = TICTAC
    a.start()
    assert matches.follow_from(a) == {"a"}
    matches.check(a)


def test_an_old_node_that_was_paused_past_its_lease_serves_on_beside_a_new_one(cluster, database):
    old = cluster.add_old("old", store=database).start()
    matches = StoredMatches(old)
    eve, fay = old.player("eve"), old.player("fay")
    match = eve.ok("NEW").match
    fay.ok("ACC", match)
    new = cluster.add("new", "--peers", old.address, store=database).start()
    cluster.await_mesh([old, new])
    assert matches.follow_from(new) == {"old"}

    old.pause()
    assert matches.await_takeover() == {"new"}
    matches.check(new)
    assert settle(new.player("eve", eve.token), "PLA", match, 1)["node"] == "new"

    old.unpause()
    eventually(lambda: "lost its lease" in old.log)
    cluster.await_mesh([old, new])
    moved = settle(fay, "PLA", match, 5, "key=k")
    assert (moved["node"], moved["board"]) == ("new", "X../.O./...")

    # The old node can take the match back only if it has opened the database again.
    assert new.stop() == 0
    fay.update("stateChanged", node="old", board="X../.O./...")
    assert settle(old.player("eve", eve.token), "PLA", match, 2)["board"] == "XX./.O./..."


def test_an_old_node_restarts_beside_a_new_one_and_takes_its_matches_over(cluster, database):
    old = cluster.add_old("old", store=database).start()
    new = cluster.add("new", "--peers", old.address, store=database).start()
    cluster.await_mesh([old, new])
    assert old.stop() == 0
    matches = StoredMatches(new)

    old.start()
    cluster.await_mesh([old, new])
    assert matches.follow_from(old) == {"new"}
    assert new.stop() == 0
    assert matches.await_takeover() == {"old"}
    matches.check(old)


def test_an_old_node_is_sent_nothing_new_and_reads_what_new_features_stored(cluster, database):
    new = cluster.add("new", *TROUBLE, store=database).start()
    first = new.player("ana")
    match = first.ok("NEW", "trouble").match
    old = cluster.add_old("old", *TROUBLE, "--peers", new.address, store=database).start()
    cluster.await_mesh([old, new])
    ana = old.player("ana", first.token)
    ana.ok("PLA", match, "slow")  # On a new node, ana's psocket would be told of the cost.

    assert "earlier release: old." in cluster.run("matches", "--node", new.address).stdout
    assert "earlier release" in cluster.run("matches", "--node", old.address).stderr
    assert cluster.run("end", match, "--node", new.address).returncode == 0
    assert ana.update("matchFinished")["reason"] == "abandoned"
    ana.ok("PNG")
    assert "is down" not in old.log + new.log
    assert new.stop() == 0
    assert settle(ana, "OBS", match)["reason"] == "abandoned"


def test_a_match_that_both_releases_have_written_to_is_migrated_with_its_history(cluster, release):
    node = start(cluster.add("a", store="sqlite"), "First")
    ana, bob = node.player("ana"), node.player("bob")
    match, over = play(ana, bob, 2), play(ana, bob, 3, 1, 3)

    def restart(program, rules):
        assert node.stop() == 0
        node.program = program
        start(node, rules)
        assert check_won(node.player("cy"), over) == ["3-0", "3-1", "6-1"]
        return node.player("ana", ana.token), node.player("bob", bob.token)

    assert restart(release.tictac, "First")[1].ok("PLA", match, 1)["at"] == "2-1"
    restart(TICTAC, "First")
    ana, bob = restart(TICTAC, "Second")
    assert ana.ok("PLA", match, 1)["at"] == "4-1"
    moves = ["2:played:ana:2", "3:played:bob:-", "4:played:ana:1"]
    assert ana.ok("HIS", match).words[-4:-1] == moves
