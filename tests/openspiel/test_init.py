"""OpenSpiel's games on a real node."""

import random

import psutil
import pytest

from tictac import openspiel
from tictac.cluster.catalogue import Catalogue
from tictac.engine import replay
from tictac.store.factory import make_store
from tictac.testing import FakeTable

DOZEN = [
    "backgammon",
    "chess",
    "connect_four",
    "dark_chess",
    "go",
    "goofspiel",
    "hanabi",
    "hearts",
    "leduc_poker",
    "liars_dice",
    "oshi_zumo",
    "othello",
]
SHORT = ("hanabi", "leduc_poker", "liars_dice", "oshi_zumo")


class Twin:
    """A random match on the node, mirrored move for move in OpenSpiel run directly.

    `dice` returns the actions that the node has applied. The mirror copies only the outcomes of
    chance nodes from it.
    """

    def __init__(self, pyspiel, name, players, dice):
        self.game = pyspiel.load_game("go(board_size=9)" if name == "go" else name)
        self.state = self.game.new_initial_state()
        self.random = random.Random(name)
        self.match = players[0].ok("NEW", f"openspiel.{name}").match
        self.seats = self.game.num_players()
        for player in players[1 : self.seats]:
            player.ok("ACC", self.match)
        self.dice = dice
        self.roll()
        self.first = max(0, self.state.current_player())

    def roll(self):
        while self.state.is_chance_node():
            drawn = self.dice()[len(self.state.history())]
            assert drawn in dict(self.state.chance_outcomes())
            self.state.apply_action(drawn)

    def play(self, players, most):
        for _ in range(most):
            if self.state.is_terminal():
                return
            at_once = self.state.is_simultaneous_node()
            movers = range(self.seats) if at_once else [self.state.current_player()]
            actions = [self.move(players[(it - self.first) % self.seats], it) for it in movers]
            self.state.apply_actions(actions) if at_once else self.state.apply_action(actions[0])
            self.roll()

    def move(self, player, number):
        told, state = player.ok("OBS", self.match).fields, self.state
        has_observation = self.game.get_type().provides_observation_string
        observe = state.observation_string if has_observation else state.information_state_string
        assert told["status"]["observation"] == observe(number)
        assert told["status"]["legal"] == state.legal_actions(number)
        action, offer = self.random.choice(
            list(zip(state.legal_actions(number), told["actions"], strict=True))
        )
        assert " ".join(state.action_to_string(number, action).split()).endswith(
            offer.get("label", offer["move"])
        )
        player.ok("PLA", self.match, self.random.choice([offer["move"], f"#{action}"]))
        return action


@pytest.mark.parametrize("name", DOZEN)
def test_a_match_agrees_with_openspiel_to_its_end_and_through_a_restart(
    name, pyspiel, games, embed, tmp_path, monkeypatch
):
    # Short chapters, so that the restart reads a snapshot from the middle of the match.
    monkeypatch.setattr(replay, "CHAPTER_EVENTS", 4)
    game, judged = games[name], []
    if name == "go":
        game.configure("board_size", "9")
    outcome = game.outcome
    game.outcome = lambda state: judged.append(state) or outcome(state)

    def start(tokens):
        node = embed(game, store=make_store("sqlite", node="a", data=tmp_path, keep=60))
        players = [node.player(f"p{seat}", token) for seat, token in enumerate(tokens)]
        for player in players:
            player.ok("MOD", "json")
        return node, players

    node, players = start([None] * game.max_seats)
    twin = Twin(pyspiel, name, players, dice=lambda: judged[-1].position.actions)
    twin.play(players, most=1 if name in SHORT else 6)
    assert not twin.state.is_terminal()
    node.close()
    node, players = start([player.token for player in players])
    twin.play(players, most=5000)
    scores = [player.update("matchFinished")["score"] for player in players]
    returns = twin.state.returns()
    assert scores == returns[twin.first :] + returns[: twin.first]


def test_a_node_lists_them_apart_loads_openspiel_late_and_survives_a_kill(cluster):
    (node,) = cluster.start("a", "--set", "openspiel.go.board_size=9", store="sqlite")
    ana, bob = node.player("ana"), node.player("bob")
    listed = ana.ok("GMS")
    assert listed["families"] == "openspiel:104"
    assert "openspiel." not in listed.text
    assert len(ana.ok("GMS", "openspiel").words[2:]) == 104
    assert "GMS 1 openspiel lists" in ana.ok("HLP", "openspiel")["text"]
    assert "starts Chess" in ana.ok("HLP", "openspiel.chess")["text"]
    assert ana.ask("GMS", "openspeil").code == "no_such_game"

    def has_loaded_it():
        return any("pyspiel" in it.path for it in psutil.Process(node.process.pid).memory_maps())

    assert not has_loaded_it()
    poker = ana.ok("NEW", "openspiel.leduc_poker").match
    assert has_loaded_it()
    bob.ok("ACC", poker)
    raised = ana.ok("PLA", poker, "raise")
    go = ana.ok("NEW", "openspiel.go").match
    assert len(ana.ok("BOT", go, "level=strong")["legal"].split(",")) == 82
    ana.ok("PLA", go, "e5")
    answered = ana.update("stateChanged", game="openspiel.go", turn="ana")
    node.kill()
    ana = node.start().player("ana", ana.token)
    assert ana.ok("OBS", poker)["observation"] == raised["observation"]
    assert ana.ok("OBS", go)["observation"] == answered["observation"]
    assert "at random" not in node.log


def test_a_strong_bot_takes_a_win_in_one(games):
    game = games["connect_four"]
    state = FakeTable(game).expect("ana> 0\nbob> 1\n" * 3).state
    assert game.search_state(state, 0, seconds=2) == "x0"


def test_without_the_extra_there_are_none_and_the_refusal_says_why(monkeypatch):
    assert "extra" not in Catalogue().check("openspiel.chss").reason
    monkeypatch.setattr(openspiel, "find_spec", lambda name: None)
    monkeypatch.setattr("tictac.plugins.find_spec", lambda name: None)
    assert openspiel.games() == []
    assert Catalogue().check("openspiel.chess").reason.endswith("extra: tictac-server[openspiel].")
