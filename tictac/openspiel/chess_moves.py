"""Reads chess moves in algebraic, long algebraic and UCI notation, for chess and its variants.

Only the mover's legal actions and own pieces are consulted, so a refusal reveals no secret.
"""

import re
from collections.abc import Iterator, Mapping
from string import ascii_lowercase
from typing import NamedTuple

from tictac.rules.refusal import Refusal

ACTIONS_A_SQUARE = {
    "antichess": 76,
    "chess": 73,
    "crazyhouse": 73,
    "dark_chess": 73,
    "kriegspiel": 73,
    "rbc": 73,
}
"""The games of chess. An action's number, divided by this, is the square where the move starts."""
LONGEST = 40
"""No move has more characters than this, even with its number and remarks."""

# Crazyhouse has letters of its own for pieces that were pawns.
_PROMOTED = str.maketrans("ECAH", "QRBN")
_SYMBOLS = str.maketrans(
    "♔♕♖♗♘♙♚♛♜♝♞♟:\N{MULTIPLICATION SIGN}\N{EN DASH}\N{EM DASH}", "KQRBNPKQRBNPxx--"
)
_remarks = re.compile(r"^\d+(\.+|…)|([+#!?]|\(?e\.?p\.?\)?)+$", re.IGNORECASE)
_castling = re.compile(r"[o0]-?[o0](?P<long>-?[o0])?", re.IGNORECASE).fullmatch
_after_piece = re.compile(
    r"((?P<drop>@)|(?P<file>[a-h])?(?P<rank>[1-8])?(-|(?P<capture>x))?)(?P<to>[a-h][1-8])"
    r"([=/(]?(?P<promotion>[qrbnk])\)?)?"
).fullmatch


class _Move(NamedTuple):
    """A legal move, or as much of one as was typed. What is unknown or absent is empty."""

    piece: str
    file: str
    rank: str
    to: str
    promotion: str = ""
    capture: bool = False
    drop: bool = False


class ChessMoves:
    """The legal moves in one position. `labels` has OpenSpiel's text for each action."""

    def __init__(self, game: str, fen: str, labels: Mapping[int, str]) -> None:
        placing, side, *_ = fen.split()
        rows = re.sub(r"\d", lambda run: "." * int(run[0]), placing.partition("[")[0]).split("/")
        self._labels, self._size, self._white = labels, len(rows), side == "w"
        self._own = {
            f"{ascii_lowercase[x]}{len(rows) - y}": mark.upper().translate(_PROMOTED)
            for y, row in enumerate(rows)
            for x, mark in enumerate(row)
            if mark != "." and mark.isupper() == self._white
        }
        self._promoted = set("".join(rows).upper()) & set("ECAH")
        self._moves: dict[int, _Move] = {}
        self._castlings: dict[bool, int] = {}
        """The actions that castle, by whether that is on the queen's side."""
        for action, label in labels.items():
            self._add(action, _bare(label), action // ACTIONS_A_SQUARE[game])

    def fitting(self, typed: str) -> list[int] | Refusal:
        """The actions that the text could mean, or a Refusal that says why it is none of them."""
        if len(typed) > LONGEST:
            return []
        text = _bare(typed)
        if castling := _castling(text):
            action = self._castlings.get(bool(castling["long"]))
            return Refusal("You can't castle on that side now.") if action is None else [action]
        if text[:1] in self._promoted and not text.isupper() and _after_piece(text[1:]):
            text = text[0].translate(_PROMOTED) + text[1:]
        readings = list(_readings(text))
        found = [it for it, move in self._moves.items() if any(_fits(r, move) for r in readings)]
        if not found:
            return [it for r in readings for it in self._castling_by_squares(r)]
        if text.startswith(("B", "bx")) and not text.isupper():
            piece = "B" if text[0] == "B" else "P"
            found = [it for it in found if self._moves[it].piece == piece] or found
        if all(self._moves[it].promotion for it in found) and not readings[0].promotion:
            choices = " or ".join(self._labels[it] for it in found)
            return Refusal(f"Say what the pawn becomes: {choices}.")
        return found if len(found) > 1 else self._check_letter_b(text, found[0]) or found

    def _add(self, action: int, label: str, square: int) -> None:
        if castling := _castling(label):
            self._castlings[bool(castling["long"])] = action
            return
        written = _after_piece(label[label[0].isupper() :].lower())
        if written is None:
            return
        to, promotion = written["to"], (written["promotion"] or "").upper()
        if written["drop"]:
            self._moves[action] = _Move(label[0], "", "", to, drop=True)
            return
        if written["file"] and written["rank"]:
            file, rank = written["file"], written["rank"]
        else:
            x, y = divmod(square, 8)
            file, rank = ascii_lowercase[x], str(y + 1 if self._white else self._size - y)
        piece = self._own.get(file + rank, "")
        if piece == "K" and abs(ord(file) - ord(to[0])) > 1:
            self._castlings[to[0] < file] = action
        else:
            self._moves[action] = _Move(piece, file, rank, to, promotion, bool(written["capture"]))

    def _castling_by_squares(self, typed: _Move) -> Iterator[int]:
        """Castling, written as the king's move to its new square or onto the rook."""
        if self._own.get(typed.file + typed.rank) != "K" or typed.piece not in ("", "K"):
            return
        for long, action in self._castlings.items():
            onto_rook = self._own.get(typed.to) == "R" and (typed.to[0] < typed.file) == long
            arrives = typed.to[0] == ("c" if long else "g") and typed.to not in self._own
            if typed.to[1] == typed.rank and (onto_rook or arrives) and not typed.promotion:
                yield action

    def _check_letter_b(self, text: str, action: int) -> Refusal | None:
        """Refuse a capture whose first letter, by its case, names the other of bishop and pawn."""
        move, label = self._moves[action], self._labels[action]
        if (
            move.promotion
            or move.to[0] not in "ac"
            or not re.match(f"b[-x]?{move.to}", text.lower())
        ):
            return None
        if text[0] == "B" and move.piece == "P":
            return Refusal(f"{text} is a bishop's move, and is not legal. The pawn's is {label}.")
        if text[0] == "b" and move.piece == "B" and (move.capture or "x" in text):
            return Refusal(f"{text} is a pawn's move, and is not legal. The bishop's is {label}.")
        return None


def _bare(text: str) -> str:
    """A move without spaces, its number, and remarks such as `+`, `!?` and `e.p.`."""
    return _remarks.sub("", text.translate(_SYMBOLS).replace(" ", ""))


def _readings(text: str) -> Iterator[_Move]:
    """What the text may say. A leading `b` can be a bishop or a file, so there may be two."""
    piece, lowered = text[:1].upper(), text.lower()
    has_origin = re.match(r"[a-h][1-8]", lowered) is not None
    named = _after_piece(lowered[1:]) if piece and piece in "KQRBNP" else None
    if named and not (text[0] == "b" and has_origin):
        yield _typed(piece, named)
    unnamed = _after_piece(lowered)
    if unnamed and not (named and has_origin and text[0] == "B" and not text.isupper()):
        yield _typed("" if unnamed["file"] and unnamed["rank"] else "P", unnamed)


def _typed(piece: str, parts: re.Match[str]) -> _Move:
    file, rank, promotion = (parts[name] or "" for name in ("file", "rank", "promotion"))
    capture, drop = bool(parts["capture"]), bool(parts["drop"])
    return _Move(piece, file, rank, parts["to"], promotion.upper(), capture, drop)


def _fits(typed: _Move, move: _Move) -> bool:
    if (typed.to, typed.drop) != (move.to, move.drop):
        return False
    if typed.piece == "P" and not typed.drop and not (typed.file and typed.rank):
        # A pawn's capture names the pawn's file, and its step forward names only the square.
        steps = move.file == move.to[0]
        if typed.rank or (steps and (typed.file or typed.capture)) or not (steps or typed.file):
            return False
    return all(
        getattr(typed, part) in ("", getattr(move, part))
        for part in ("piece", "file", "rank", "promotion")
    )
