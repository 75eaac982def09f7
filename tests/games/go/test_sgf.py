from datetime import UTC, datetime

import pytest
from sgfmill import sgf, sgf_moves

from tests.games.go.positions import GNUGO_GAMES, GO, WALLS, after, play
from tictac import MatchSummary
from tictac.games.go.points import each, point_at


def read_back(state, names=("ana", "bob"), **facts):
    file = GO.export_record(state, MatchSummary("m1", dict(enumerate(names)), **facts))
    assert (file.extension, file.media_type) == ("sgf", "application/x-go-sgf")
    return sgf.Sgf_game.from_bytes(file.text.encode())


def accepted(state):
    return play(play(state, "accept", seat=0), "accept", seat=1)


@pytest.mark.parametrize("seed", range(1, 16))
def test_sgfmill_reads_back_the_same_position(seed):
    game = GNUGO_GAMES[seed]
    state = after(game["moves"], **game["options"])
    record = read_back(state)
    board, moves = sgf_moves.get_setup_and_moves(record)
    for color, move in moves:
        if move is not None:
            board.play(*move, color)
    stones = board.list_occupied_points()
    for side, ours in zip("bw", state.stones, strict=True):
        assert {point_at(x, y) for color, (y, x) in stones if color == side} == set(each(ours))
    assert len(moves) == len(game["moves"].split())
    assert (record.get_handicap() or 0) == game["options"]["handicap"]


def test_the_header_and_the_territory():
    state = accepted(after(f"{WALLS} pass pass", rules="territory", komi="-2.5"))
    created = datetime(2031, 2, 3, tzinfo=UTC)
    record = read_back(state, winners=[0], created=created, bank=600, periods=5, period=30)
    header = {name: record.root.get(name) for name in ("SZ", "KM", "RU", "RE", "DT", "TM", "OT")}
    assert header == {
        "SZ": 9,
        "KM": -2.5,
        "RU": "Japanese",
        "RE": "B+11.5",
        "DT": "2031-02-03",
        "TM": 600,
        "OT": "5x30 byo-yomi",
    }
    assert [len(record.get_last_node().get(name)) for name in ("TB", "TW")] == [36, 27]


@pytest.mark.parametrize(
    ("facts", "result"),
    [
        ({"winners": [1], "reason": "resign"}, "W+R"),
        ({"winners": [0], "reason": "timeout"}, "B+T"),
        ({"winners": [0], "reason": "abandoned"}, "B+F"),
        ({"reason": "abandoned"}, "Void"),
        ({"reason": "draw", "agreed": True}, "0"),
    ],
)
def test_a_result_that_was_not_counted(facts, result):
    record = read_back(after(f"{WALLS} pass pass"), **facts)
    assert record.root.get("RE") == result
    assert not record.get_last_node().has_property("TB")


def test_jigo():
    state = accepted(after(f"{WALLS} pass pass", komi="9"))
    assert GO.outcome(state).winners == ()
    assert read_back(state, reason="draw").root.get("RE") == "0"


def test_names_stay_text():
    names = ["x]RE[B+99];B[aa](\\", "本因坊:Zoë"]
    record = read_back(after("D4"), names)
    assert [record.get_player_name(color) for color in "bw"] == names
    assert (record.root.get("RE"), len(record.get_main_sequence())) == ("Void", 2)


def test_a_match_that_never_began():
    assert read_back(after(""), ["ana"], reason="abandoned").get_player_name("w") is None
