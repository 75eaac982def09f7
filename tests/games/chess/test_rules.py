import subprocess
import sys
from pathlib import Path

import chess
import pytest

from tests.games.chess.positions import CASTLING, PASSANT, PROMOTION, START, after, random_game
from tictac import Mark, Outcome, Pos, Score
from tictac.engine.deltas import shorten
from tictac.games import chess as package
from tictac.games.chess.rules import Chess
from tictac.testing import FakeTable, check

SHUFFLE = "Nf3 Nf6 Ng1 Ng8 "


def view(moves="", fen=START):
    return Chess().view(after(moves, fen), None)


def ids(moves, fen):
    shown = view(moves, fen)
    return {shown.board.cell_name(piece.pos): piece.id for piece in shown.pieces}


def test_a_game_to_checkmate():
    FakeTable(Chess()).expect("""
        bob> e5
        bob< ERROR not_your_turn …
        ana> f3
        bob< … turn=bob fen="rnbqkbnr/pppppppp/8/8/8/5P2/PPPPP1PP/RNBQKBNR b KQkq - 0 1"
        bob> e7e5
        ana> g4
        bob> qh4
        ana< … winner=bob reason=win
    """)


def test_random_matches():
    check(Chess(), matches=2, options={"fen": "4k3/1P4p1/8/8/8/8/1p4P1/4K3 w"}, slow=5)


@pytest.mark.parametrize(
    ("fen", "moves", "caption", "outcome"),
    [
        (START, "", "White moves first.", None),
        (START, "e4 f5 Qh5", "White played Qh5+. Black is in check.", None),
        (START, "f3 e5 g4 Qh4", "Black played Qh4#. Checkmate: Black wins.", Outcome((1,))),
        ("k7/8/1K6/8/8/8/8/2Q5 w", "Qc7", "White played Qc7. Draw by stalemate.", Outcome()),
        (
            "k7/8/8/8/8/8/1p6/KN6 w",
            "Kxb2",
            "White played Kxb2. Draw by insufficient material.",
            Outcome(),
        ),
        (START, SHUFFLE * 2, "Black played Ng8. Draw by threefold repetition.", Outcome()),
        (
            "k7/8/1K6/8/8/8/8/7R w - - 99 80",
            "Rh2",
            "White played Rh2. Draw by the fifty-move rule.",
            Outcome(),
        ),
        (
            "k7/8/1K6/8/8/8/8/7R w - - 99 80",
            "Rh8",
            "White played Rh8#. Checkmate: White wins.",
            Outcome((0,)),
        ),
        (
            "4k3/8/8/p1p1p1p1/P1P1P3/6P1/8/4K3 w",
            "g4",
            "White played g4. Draw by dead position: neither side can ever mate.",
            Outcome(),
        ),
    ],
)
def test_the_caption_says_what_happened(fen, moves, caption, outcome):
    assert view(moves, fen).caption == caption
    assert Chess().outcome(after(moves, fen)) == outcome


@pytest.mark.parametrize(
    ("fen", "moves"), [(CASTLING, "Ke2 Ke7 Ke1 Ke8 "), (PASSANT, "Ke2 Ke7 Ke1 Ke8 ")]
)
def test_a_position_with_other_rights_is_no_repetition(fen, moves):
    assert after(moves * 2, fen).ending is None
    assert after(moves * 2 + "Ke2 Ke7"[: 3 if fen == PASSANT else 7], fen).ending is not None


def test_a_double_step_that_nothing_can_take_counts_towards_repetition():
    assert after("e4 " + "Nf6 Nf3 Ng8 Ng1 " * 2).ending == "threefold repetition"


@pytest.mark.parametrize("seed", range(6))
def test_games_end_when_the_library_says_so(seed):
    for state, board in random_game(seed, "k7/p7/8/8/8/8/1PP5/1KN5 w - - 0 1"):
        over = board.is_game_over() or board.is_repetition() or board.is_fifty_moves()
        assert (state.fen, state.ending is not None) == (board.fen(), over)
    recent = state.board_with_history()
    assert recent == board and len(recent.move_stack) == board.halfmove_clock


@pytest.mark.parametrize(
    ("fen", "winners"), [(START, ["bob"]), ("4k3/8/8/8/8/8/8/3QK3 w", []), (PROMOTION, ["bob"])]
)
def test_only_a_side_that_could_mate_wins_on_time(fen, winners):
    table = FakeTable(Chess(), options={"fen": fen})
    table.time_out()
    assert table.finished and table.winners == winners


@pytest.mark.parametrize(
    ("fen", "move", "changes"),
    [
        (CASTLING, "O-O", {"e1": "g1", "h1": "f1"}),
        (CASTLING, "O-O-O", {"e1": "c1", "a1": "d1"}),
        (PROMOTION, "exd8=N", {"e7": "d8", "d8": None}),
        (PASSANT, "exd6", {"e5": "d6", "d5": None}),
    ],
)
def test_pieces_keep_their_ids(fen, move, changes):
    moved = {changes.get(square, square): id for square, id in ids("", fen).items()}
    moved.pop(None, None)
    assert ids(move, fen) == moved


def test_the_view_marks_the_last_move_and_the_check_and_counts_material():
    shown = view("e4 f5 exf5 a6 Qh5")
    alert = Mark(Pos(4, 0), "alert", label="in check")
    assert shown.marks == [Mark(Pos(3, 7)), Mark(Pos(7, 3)), alert]
    assert shown.scores == [Score("Material", "+1", seat=0)]
    knight = next(it for it in shown.pieces if it.pos == Pos(6, 0))
    assert (knight.label, knight.seat, knight.picture) == ("black knight", 1, "black-knight.svg")


def test_every_piece_has_its_picture():
    folder = Path(package.__file__).parent / Chess.pictures
    assert {it.picture for it in view().pieces} == {it.name for it in folder.iterdir()}


def test_promotions_are_labelled_moves_between_the_same_squares():
    actions = Chess().legal_moves(after(fen=PROMOTION), 0)
    found = [(it.move, it.label) for it in actions if (it.origin, it.to) == (Pos(4, 1), Pos(4, 0))]
    assert found == [("e8=Q", "Queen"), ("e8=N", "Knight"), ("e8=R", "Rook"), ("e8=B", "Bishop")]


def test_a_late_move_makes_one_move_on_the_board_and_stores_little(monkeypatch):
    game, pushed = Chess(), []
    state = [state for state, _ in random_game(3, plies=250)][-1]
    assert len(state.moves.split()) == 249
    move, push = game.legal_moves(state, state.seat)[0].move, chess.Board.push
    monkeypatch.setattr(chess.Board, "push", lambda *given: pushed.append(push(*given)))
    following = game.evaluate(state, state.seat, move)
    assert len(pushed) == 1
    stored = shorten(game.encode(state), game.encode(following)).middle
    assert sum(map(len, stored)) < 150


def test_without_the_library_there_is_no_game(monkeypatch):
    monkeypatch.setitem(sys.modules, "chess", None)
    assert package.games() == []


def test_a_node_does_not_import_the_engine_support():
    script = (
        "import sys, tictac.games.chess as it; it.games(); print('chess.engine' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], timeout=60).strip() == b"False"
