import io
from datetime import UTC, datetime

import chess.pgn
import pytest

from tests.games.chess.positions import CASTLING, START, after, random_game
from tictac import MatchSummary
from tictac.games.chess.rules import Chess


def export(state, names=("ana", "bob"), **summary):
    return Chess().export_record(state, MatchSummary("m1", dict(enumerate(names)), **summary))


def read(file):
    game = chess.pgn.read_game(io.StringIO(file.text))
    assert game.errors == []
    return game


def test_a_whole_file():
    created = datetime(2026, 3, 9, tzinfo=UTC)
    state = after("f3 e5 g4 Qh4")
    file = export(state, winners=[1], reason="win", created=created, bank=300, increment=3)
    assert (file.extension, file.media_type) == ("pgn", "application/x-chess-pgn")
    assert file.text.splitlines() == [
        '[Event "Match m1"]',
        '[Site "tictac"]',
        '[Date "2026.03.09"]',
        '[Round "-"]',
        '[White "ana"]',
        '[Black "bob"]',
        '[Result "0-1"]',
        '[Termination "normal"]',
        '[TimeControl "300+3"]',
        "",
        "1. f3 e5 2. g4 Qh4# {Black wins by checkmate.} 0-1",
        "",
    ]


@pytest.mark.parametrize("fen", [START, CASTLING, "4k3/1P4p1/8/8/8/8/1p4P1/4K3 b - - 7 41"])
def test_the_library_reads_back_the_same_game(fen):
    *_, (state, board) = random_game(1, fen, plies=150)
    file = export(state, reason="draw")
    end = read(file).end().board()
    assert (end.fen(), end.root().fen()) == (state.fen, fen)
    assert end.move_stack == board.move_stack[: len(state.moves.split())]
    assert max(map(len, file.text.splitlines())) < 80


@pytest.mark.parametrize(
    ("reason", "winners", "result", "termination", "comment"),
    [
        ("resign", [0], "1-0", "normal", "Black resigns."),
        ("timeout", [0], "1-0", "time forfeit", "White wins on time."),
        ("timeout", [], "1/2-1/2", "time forfeit", "Draw: Black ran out of time, but White can't"),
        ("draw", [], "1/2-1/2", "normal", "Draw by agreement."),
        ("abandoned", [1], "0-1", "abandoned", "White left the game."),
        ("abandoned", [], "*", "abandoned", "The game was abandoned."),
    ],
)
def test_each_ending(reason, winners, result, termination, comment):
    file = export(after("e4"), reason=reason, winners=winners)
    tags = read(file).headers
    assert (tags["Result"], tags["Termination"]) == (result, termination)
    assert "{" + comment in file.text


@pytest.mark.parametrize(
    ("clocks", "tag"), [({}, "-"), ({"bank": 60}, "60+0"), ({"clock": 259200}, "1/259200")]
)
def test_time_controls(clocks, tag):
    assert read(export(after(), **clocks)).headers["TimeControl"] == tag


def test_names_stay_text():
    names = ['a"] [Result "1-0', 'b\\"\n1. e4 {']
    game = read(export(after(), names, reason="draw"))
    assert [game.headers[it] for it in ("White", "Black")] == [names[0], 'b\\" 1. e4 {']
    assert game.headers["Result"] == "1/2-1/2" and not list(game.mainline_moves())
