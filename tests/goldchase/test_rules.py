import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from goldchase.rules import GoldChase
from tests.goldchase.boards import REAL, START, YARD, Arranged
from tictac import Chance, Joiner, Refusal, Setup

GAME = GoldChase()
PLAYTHROUGH = Path(__file__).with_name("playthrough.txt")


def test_the_recorded_playthrough(embed):
    """Lines with `>` are sent; those with `<` are all that each player hears, ids left out."""
    node = embed(Arranged())
    players = {name: node.player(name) for name in ("ana", "bob")}
    recorded, transcript, match = PLAYTHROUGH.read_text(), [], "?"
    for name, command in re.findall(r"(?m)^(\w+)> (.*)", recorded):
        for player in players.values():
            player.heard.clear()
        reply = players[name].say(command.replace("MATCH", match))
        match = reply.match if command.startswith("NEW") else match
        transcript.append(f"{name}> {command}")
        for listener in sorted(players, key=lambda other: other != name):
            players[listener].ok("PNG")
            transcript += [f"{listener}< {line.text}" for line in players[listener].heard[:-1]]
    played = re.sub(r"UPD \S+", "UPD", "\n".join(transcript)).replace(match, "MATCH")
    assert played.replace(" game=goldchase", "").splitlines() == recorded.splitlines()


@settings(max_examples=50)
@given(
    st.binary(max_size=4),
    st.lists(st.tuples(st.integers(0, 4), st.text("hjklQ", max_size=12)), max_size=30),
)
def test_no_play_loses_the_real_gold_or_leaves_the_region(seed, script):
    state = GAME.setup(Setup({"layout": YARD.layout()}, Chance(seed)))
    for seat, move in [(seat, move) for seat, moves in script for move in moves]:
        if seat not in state.players:
            taken = {*state.gold, *(player.at for player in state.players.values())}
            state = GAME.join(state, seat, Joiner(f"p{seat}"))
            assert state.players[seat].at not in taken
        state = GAME.leave(state, seat) if move == "Q" else GAME.evaluate(state, seat, move)
        holders = [seat for seat, player in state.players.items() if player.holding]
        assert len(holders) + (state.real in state.gold) == 1
        assert list(state.gold) == sorted(set(state.gold))
        assert {*state.gold, *(it.at for it in state.players.values())} <= set(YARD.region)
        if GAME.outcome(state):
            assert holders == [state.winner] and state.players[seat].at in YARD.exits
            break
    assert GAME.decode(GAME.encode(state)) == state


def test_five_play_and_the_match_ends_with_the_last(embed):
    node = embed(GoldChase())
    *players, sixth = [node.player(f"p{number}") for number in range(6)]
    match = players[0].ok("NEW", "goldchase", "layout=1/6.").match
    for player in players[1:]:
        state = player.ok("ACC", match)
    assert sorted([*re.findall(r":(\d)", state["at"]), state["gold"]]) == list("012345")
    assert sixth.ask("ACC", match).code == "full"
    endings = [player.ok("PLA", match, "Q") for player in players]
    assert [state["status"] for state in endings] == ["playing"] * 4 + ["finished"]
    assert endings[-1]["winner"] == "-"


@pytest.mark.parametrize(
    "options",
    [
        {"map": "goldchase/data/mine.txt"},
        {"map": "../data/mine"},
        {"map": "mine", "layout": "1/6."},
        {"layout": "1/5."},
        {"gateway": "maybe"},
    ],
)
def test_bad_options_are_refused(options):
    assert GAME.setup(Setup(options)).code == "bad_argument"


def test_only_a_gateway_match_lets_a_joiner_pick():
    plain, opted = (GAME.setup(Setup({"gateway": word})) for word in ("no", "YES"))
    assert isinstance(GAME.choose_seat(plain, [1, 3], Joiner("bob", {"at": "7"})), Refusal)
    assert GAME.choose_seat(opted, [1, 3], Joiner("bob", {"seat": "3"})) == 3
    for bad in ("5", "-1", "²", "", "9" * 5000):
        assert isinstance(GAME.choose_seat(opted, [1], Joiner("bob", {"seat": bad})), Refusal)
    for bad in ("0", "99999", "x"):
        assert isinstance(GAME.join(opted, 1, Joiner("bob", {"at": bad})), Refusal)


def earned(steps, **changes):
    game = Arranged()
    state = game.join(game.setup(Setup()), 0, Joiner("ana"))
    state = replace(state, **changes)
    for step in steps:
        state = game.evaluate(state, 0, step)
    return {feat.title for feat in game.achievements(state)}


def test_achievements():
    assert earned("llllhhhk") == set()
    assert earned("llllhhhkk") == {"Getaway", "Nobody's Fool"}
    assert earned("lllljhkhhkk") == {"Getaway"}
    assert earned("lll", gold=(START + 1, START + 2, START + 3, REAL)) == {"All That Glitters"}


def test_a_setting_makes_a_file_the_default_map(tmp_path):
    (tmp_path / "My Cave.txt").write_text("1\n*      \n")
    game = GoldChase()
    game.configure("map", str(tmp_path / "My Cave.txt"))
    assert game.setup(Setup()).map.cells == game.setup(Setup({"map": "my-cave"})).map.cells
    assert game.setup(Setup()).map.cells == "*......"
    game.configure("map", "burrow")
    assert game.setup(Setup()).map.rows == 9
    with pytest.raises(ValueError, match="no setting called size"):
        game.configure("size", "3")


def test_a_match_outlives_the_file_of_its_map(cluster, tmp_path):
    (tmp_path / "strip.txt").write_text("1\n*" + " " * 20 + "\n")
    node = cluster.add("a", "--set", f"goldchase.map={tmp_path / 'strip.txt'}", store="sqlite")
    ana = node.start().player("ana")
    match = ana.ok("NEW", "goldchase").match
    for step in "hll":
        ana.ok("PLA", match, step)
    before = ana.ok("OBS", match).fields
    node.kill()
    node.flags = ["--store", "sqlite"]
    resumed = node.start().player("ana", ana.token).update("stateChanged").fields
    assert resumed == {"event": "stateChanged", **before}
    assert resumed["map"] == "*" + "." * 20
