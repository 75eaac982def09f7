"""Reads a starting position from a FEN, as people paste one."""

import re
from urllib.parse import unquote

import chess

from tictac import Refusal

# What comes before the eight ranks may be a link's path, but not a ninth rank.
_placement = re.compile(r"\b(?P<ninth>[1-8kqrbnp]+/)?\w+(/\w+){7}(?!/?\w)", re.IGNORECASE).search
_other_fields = re.compile(
    r"(?P<turn> [wb]( (?P<castling>-|[KQkqAHah]{1,4})( (?P<passant>-|[a-h][1-8]))?)?)?"
    r"( (?P<halfmoves>[0-9]{1,4})( (?P<number>[0-9]{1,4}))?)?"
    r"(?(passant)( [a-zA-Z]\w+ .*;)?)"  # EPD has operations here, such as `bm Qg6;`.
).fullmatch
_after_fen = re.compile(r"[?&#].*|[^\w;-]+$")
_SPELLINGS = str.maketrans("_+\N{EN DASH}\N{EM DASH}W", "  --w")
_LONGEST = 400
_NOT_A_FEN = f"That is not a FEN. One looks like this: {chess.STARTING_FEN}"
_FAULTS = {
    chess.Status.MISSING_KING: "each side needs a king",
    chess.Status.TOO_MANY_KINGS: "a side has more than one king",
    chess.Status.PAWNS_ON_BACKRANK: "a pawn is on the first or the last rank",
    chess.Status.TOO_MUCH_MATERIAL: "a side has more pieces than promotions could give it",
    chess.Status.OPPOSITE_CHECK: "the side that is not to move is in check",
    chess.Status.INVALID_EP_SQUARE: "no pawn has just passed its en passant square",
    chess.Status.IMPOSSIBLE_CHECK: "no move could have given that check",
}


def read_fen(text: str) -> chess.Board | Refusal:
    """The legal position that a FEN describes, alone or in a PGN tag or at the end of a link.

    Fields may be left off its end. White is then to move, and each side may castle if its king and
    rook are at home. A right to castle that the pieces rule out is dropped.
    """
    text = " ".join(unquote(text[:_LONGEST]).translate(_SPELLINGS).split())
    placement = _placement(text)
    if placement is None or placement["ninth"]:
        return Refusal(f"A FEN has eight ranks, with / between them: {chess.STARTING_FEN}")
    rest = _after_fen.sub("", text[placement.end() :].removeprefix("/"))
    fields = _other_fields(rest.replace(" B", " b", 1))
    if fields is None:
        return Refusal(_NOT_A_FEN)
    turn = (fields["turn"] or "w").split()[0]
    rights = f"{fields['castling'] or 'KQkq'} {fields['passant'] or '-'}"
    counters = f"{fields['halfmoves'] or 0} {fields['number'] or 1}"
    try:
        chess.BaseBoard(placement[0])
    except ValueError:
        return Refusal("Each rank of a FEN has eight squares: KQRBNP, kqrbnp, or digits for gaps.")
    try:
        board = chess.Board(f"{placement[0]} {turn} {rights} {counters}")
    except ValueError:
        return Refusal(_NOT_A_FEN)
    board.castling_rights = board.clean_castling_rights()
    if status := board.status():
        cause = next((words for it, words in _FAULTS.items() if it & status), "it breaks the rules")
        return Refusal(f"That position is not legal: {cause}.")
    return board
