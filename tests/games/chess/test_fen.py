import pytest

from tests.games.chess.positions import START, WALL
from tictac import Refusal, Setup
from tictac.games.chess.rules import Chess

ENDING = "8/8/4k3/8/8/8/4P3/4K3 b - - 0 1"


def set_up(text):
    return Chess().setup(Setup({"fen": text}))


@pytest.mark.parametrize(
    ("text", "fen"),
    [
        ("", START),
        (START.split()[0], START),
        (START.removesuffix(" 0 1"), START),
        (START.replace(" w ", " W "), START),
        (START.replace(" w ", "/ w "), START),
        (f"  {ENDING.replace(' ', '  ')}\n", ENDING),
        (f'[FEN "{ENDING}"]', ENDING),
        (f"FEN: '{ENDING}'", ENDING),
        (f"FEN:{ENDING}", ENDING),
        (f"\u201c{ENDING}\u201d", ENDING),
        (ENDING.replace(" ", "_"), ENDING),
        (ENDING.replace("-", "\u2013"), ENDING),
        (f"https://example.org/editor/{ENDING.replace(' ', '_')}?color=white", ENDING),
        (f"https://example.org/?fen={ENDING.replace(' ', '%20').replace('/', '%2F')}&x=1", ENDING),
        ("8/8/4k3/8/8/8/4P3/4K3 B", ENDING),
        ("8/8/4k3/8/8/8/4P3/4K3 b KQkq - 0 0", ENDING),
        ('8/8/4k3/8/8/8/4P3/4K3 b - - bm Ke5; id "one";', ENDING),
        ("8/8/4k3/8/8/8/4P3/4K3 b - - 12 40", "8/8/4k3/8/8/8/4P3/4K3 b - - 12 40"),
    ],
)
def test_a_fen_is_read_as_people_paste_it(text, fen):
    assert set_up(text).fen == fen


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("hello", "eight ranks"),
        ("8/8/4k3/8/8/4P3/4K3 w", "eight ranks"),
        ("8/8/8/4k3/8/8/8/4P3/4K3 w", "eight ranks"),
        ("8/8/4k4/8/8/8/4P3/4K3 w", "eight squares"),
        ("8/8/4k3/8/8/8/4X3/4K3 w", "eight squares"),
        ("8/8/4k3/8/8/8/4P3/4K3 white", "not a FEN"),
        (ENDING + "9" * 30, "not a FEN"),
        ("8/8/8/8/8/8/4P3/4K3 w", "needs a king"),
        ("k7/8/4k3/8/8/8/4P3/4K3 w", "more than one king"),
        ("P7/8/4k3/8/8/8/8/4K3 w", "first or the last rank"),
        ("8/8/4k3/8/8/8/4R3/4K3 w", "not to move is in check"),
        ("8/8/4k3/8/8/8/4P3/4K3 w - e6", "en passant"),
        ("k7/8/8/8/8/7P/PPPPPPPP/4K3 w", "more pieces"),
        ("k6R/8/1K6/8/8/8/8/8 b", "over in that position, by checkmate"),
        ("k7/2Q5/1K6/8/8/8/8/8 b", "by stalemate"),
        ("k7/8/1KB5/8/8/8/8/8 b", "by insufficient material"),
        ("8/8/4k3/8/8/8/4P3/4K3 b - - 100 90", "by the fifty-move rule"),
        (WALL, "by dead position"),
    ],
)
def test_a_bad_fen_is_refused_with_its_cause(text, cause):
    refusal = set_up(text)
    assert isinstance(refusal, Refusal) and cause in refusal.reason
