"""Forgiving the letter case of a typed move, except where the case says which move is meant."""

from collections.abc import Collection

from tictac.rules.refusal import Refusal


def same_letters(typed: str, listed: Collection[str]) -> list[str]:
    """The listed moves that differ from `typed` in letter case at most."""
    folded = typed.casefold()
    return [move for move in listed if move.casefold() == folded]


def check_case(typed: str, alike: list[str], listed: Collection[str]) -> Refusal | None:
    """Refuse to take `typed` for one of `alike` if it could mean another move."""
    if len(alike) > 1:
        return Refusal(f"{typed} could be {' or '.join(alike)}, which differ only in letter case.")
    if _case_has_meaning(typed, alike[0], listed):
        return Refusal(f"{typed} is not legal, and letter case matters here. {alike[0]} is legal.")
    return None


def _case_has_meaning(typed: str, move: str, listed: Collection[str]) -> bool:
    """Whether these moves are a notation in which the first letter's case has a meaning.

    The sign of that is that they hold digits and begin in both cases, as `Bxc4` and `bxc4` do.
    """
    if typed[0] == move[0] or not _is_notation(move):
        return False
    initials = {it[0] for it in listed if _is_notation(it)}
    if typed[0] in initials:
        return True
    one_case = typed.isupper() or typed.islower()
    return not one_case and typed[0].isupper() and any(map(str.isupper, initials))


def _is_notation(move: str) -> bool:
    return any(map(str.isdigit, move))
