import itertools
import subprocess
import sys

import chess
import psutil
import pytest

from tests.games.chess.positions import after, random_game
from tests.support.players import eventually
from tests.support.postgres import require
from tictac import Chance
from tictac.games import programs
from tictac.games.chess.bot import alpha_beta, stockfish
from tictac.games.chess.bot.alpha_beta import AlphaBeta
from tictac.games.chess.bot.evaluation import Evaluation
from tictac.games.chess.bot.levels import LEVELS
from tictac.games.chess.bot.mates import mating_move
from tictac.games.chess.bot.stockfish import Stockfish
from tictac.games.chess.rules import Chess
from tictac.games.programs import find_program

FOREVER = float("inf")
SCHOLAR = "e4 e5 Bc4 Nc6 Qh5"
MATE_IN_TWO = "kbK5/pp6/1P6/8/8/8/8/R7 w"
FORK = "q3k3/7p/8/3N4/8/8/7P/4K3 w"
FAKE_ENGINE = """#!{python}
import sys
for line in sys.stdin:
    word = line.split()[0]
    if word == "uci":
        print("option name Skill Level type spin default 20 min 0 max 20\\nuciok", flush=True)
    elif word == "isready":
        print("readyok", flush=True)
    elif word == "go":
        {on_go}
"""


def with_stockfish(value):
    game = Chess()
    game.configure("stockfish", value)
    return game


def searched(board, depth):
    return board.san(AlphaBeta(board, FOREVER).best_move(list(board.legal_moves), depth))


def ask(engine, board, seconds, level="club", moves=None):
    deadline = stockfish.monotonic() + seconds
    return engine.best_move(board, moves or list(board.legal_moves), LEVELS[level], deadline)


@pytest.fixture
def fake_engine(tmp_path):
    if sys.platform == "win32":
        pytest.skip("The fake engine is a script.")

    def write(on_go):
        path = tmp_path / "engine"
        path.write_text(FAKE_ENGINE.format(python=sys.executable, on_go=on_go))
        path.chmod(0o755)
        return str(path)

    return write


@pytest.fixture
def real_engine():
    require(find_program("stockfish"), "Stockfish is not installed.")
    return find_program("stockfish")


@pytest.mark.parametrize("seconds", [0, 0.02])
@pytest.mark.parametrize("level", [*Chess.bot_levels, "strong"])
def test_every_level_gives_scholars_mate_and_never_falls_for_it(level, seconds):
    game, threatened = with_stockfish("off"), after(SCHOLAR)
    for seed in range(3):
        chance = Chance(bytes([seed]))
        assert game.search_at_level(after(f"{SCHOLAR} Nf6"), 0, level, seconds, chance) == "Qxf7#"
        board = threatened.board()
        board.push_san(game.search_at_level(threatened, 1, level, seconds, chance))
        assert not any(map(board.gives_checkmate, list(board.legal_moves)))


def test_a_bot_that_can_not_stop_mate_still_moves():
    state = after(fen="7k/8/6K1/p7/8/8/8/1R6 b")
    assert with_stockfish("off").search_at_level(state, 1, "club", 0, Chance()) in ("a4", "Kg8")


@pytest.mark.parametrize(
    ("fen", "mate"),
    [
        ("8/8/8/8/8/8/4R1R1/k3K2R w K", "O-O#"),
        ("6nb/5Ppk/7p/8/8/8/8/K7 w", "f8=N#"),
        ("8/8/6Np/R2pP2k/6pp/8/8/KB6 w - d6", "exd6#"),
        ("kb6/p7/8/8/8/5P2/8/K6B w", "f4#"),
    ],
)
def test_unusual_mates_are_found(fen, mate):
    board = chess.Board(fen)
    mates = [board.san(it) for it in list(board.legal_moves) if board.gives_checkmate(it)]
    found = mating_move(board)
    assert mate in mates and board.san(found) in mates


def test_the_gain_of_a_move_is_the_change_in_the_score():
    fen = "r3k2r/1P6/8/3pP3/8/8/6p1/R3K2R w KQkq d6 0 2"
    for _, board in random_game(1, fen, plies=10):
        evaluation = Evaluation(board)
        for move in list(board.legal_moves):
            expected = evaluation.score(board) + evaluation.gain(board, move)
            board.push(move)
            assert -evaluation.score(board) == expected
            board.pop()


@pytest.mark.parametrize(
    ("fen", "depth", "move"),
    [
        (MATE_IN_TWO, 4, "Ra6"),
        (FORK, 2, "Nc7+"),
        ("4k3/8/2p5/3p4/n7/8/8/3QK3 w", 1, "Qxa4"),
    ],
    ids=["mate in two", "a fork", "the free piece"],
)
def test_our_search_finds(fen, depth, move):
    assert searched(chess.Board(fen), depth) == move


def test_our_search_repeats_a_position_when_it_is_lost():
    state = after("Kb1 Rg8 Ka1 Rh8", "k6r/pp6/8/8/8/8/PP6/K7 w")
    assert searched(state.board_with_history(), 1) == "Kb1"


def test_our_search_stops_at_its_deadline(monkeypatch):
    ticks, board = itertools.count(), chess.Board()
    monkeypatch.setattr(alpha_beta, "monotonic", lambda: next(ticks))
    assert AlphaBeta(board, 200).best_move(list(board.legal_moves), 32) in board.legal_moves
    assert next(ticks) == 202


def test_stockfish_plays_among_the_moves_given_and_stays_running(real_engine):
    engine, board = Stockfish(real_engine), chess.Board(FORK)
    before = set(psutil.Process().children())
    try:
        assert engine.is_ready(30)
        started = set(psutil.Process().children()) - before
        few = [board.parse_san("Kd2"), board.parse_san("h3")]
        assert all(ask(engine, board, 30, level, few) in few for level in Chess.bot_levels)
        deep = LEVELS["strong"]._replace(stockfish_depth=10)  # A depth is the same on any machine.
        best = engine.best_move(board, list(board.legal_moves), deep, stockfish.monotonic() + 60)
        assert board.san(best) == "Nc7+"
        assert len(started) == 1 and set(psutil.Process().children()) - before == started
    finally:
        engine.close()


@pytest.mark.parametrize("ending", ["pass", "os._exit(1)"])
def test_stockfish_ends_with_its_process(real_engine, ending):
    script = f"""
import os, psutil
from tictac.games.chess.bot.stockfish import Stockfish
assert Stockfish({real_engine!r}).is_ready(30)
print(psutil.Process().children()[0].pid, flush=True)
input()
{ending}
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as worker:
        engine = psutil.Process(int(worker.stdout.readline()))
        worker.communicate(b"\n", timeout=30)
    eventually(lambda: not engine.is_running() or engine.status() == psutil.STATUS_ZOMBIE)


def test_the_configured_engine_is_asked(fake_engine):
    game = with_stockfish(fake_engine("print('bestmove h2h3', flush=True)"))
    assert game.search_at_level(after(), 0, "club", 30, Chance()) == "h3"
    game._bot._stockfish.close()


@pytest.mark.parametrize("on_go", ["sys.exit(1)", "print('bestmove e2e5', flush=True)"])
def test_when_the_engine_fails_our_search_moves(fake_engine, on_go, caplog):
    game, state = with_stockfish(fake_engine(on_go)), after(fen="4k3/8/2p5/3p4/n7/8/8/3QK3 w")
    for _ in range(2):
        assert game.search_at_level(state, 0, "club", 30, Chance()) == "Qxa4"
    assert caplog.text.count("use their own search") == 1


def test_when_the_full_search_fails_the_short_one_counts(fake_engine):
    path = fake_engine("print('bestmove h2h3', flush=True) if 'depth' in line else sys.exit(1)")
    assert ask(Stockfish(path), chess.Board(), 30, "strong") == chess.Move.from_uci("h2h3")


def test_a_silent_engine_is_not_waited_for(fake_engine):
    engine = Stockfish(fake_engine("pass"))
    assert engine.is_ready(30)
    assert ask(engine, chess.Board(), 0.05) is None
    assert not engine.is_ready(0)
    engine.close()


@pytest.mark.parametrize(
    ("key", "value", "words"),
    [("stockfish", "/no/such/file", "is not a program"), ("engine", "off", "It has stockfish")],
)
def test_a_bad_setting_is_refused(key, value, words):
    with pytest.raises(ValueError, match=words):
        Chess().configure(key, value)


@pytest.mark.skipif(sys.platform == "win32", reason="A program there needs a suffix.")
def test_the_setting_takes_a_program_in_debians_folder_of_games(tmp_path, monkeypatch):
    (tmp_path / "codfish").touch(0o755)
    monkeypatch.setattr(programs, "_DEBIAN_GAMES", str(tmp_path))
    assert with_stockfish("codfish")._stockfish == str(tmp_path / "codfish")
