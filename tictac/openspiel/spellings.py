"""The other ways in which players write the moves of some games.

Each function reduces a move to what identifies it, or gives None for text of another form. A typed
move means the legal action that reduces to the same.
"""

import re
from collections.abc import Callable
from itertools import pairwise


def _squares(text: str) -> object:
    """From one square to another: `a2b3`, `a2-b3`, `a2 b3`, `a2xb3` or `a2b3*`."""
    found = re.fullmatch(r"([a-z]\d+) ?(?:->?|[x:,])? ?([a-z]\d+)\*?", text)
    return found and found.groups()


def _shogi(text: str) -> object:
    """The same with shogi's squares. A final `+` promotes, and `=` declines to."""
    found = re.fullmatch(r"(\d[a-i]) ?[-x]? ?(\d[a-i])(?:(\+)|=)?", text)
    return found and found.groups()


def _numbers(text: str) -> object:
    """Two or more numbers, without the words and brackets around them: `1 2` for `x(1,2)`."""
    numbers = re.findall(r"\d+", text)
    return numbers if len(numbers) > 1 else None


def _peg(text: str) -> object:
    """A square, without the player's mark before it: `b3` for `xb3`."""
    found = re.fullmatch(r"[xo]?([a-z]\d+)", text)
    return found and found[1]


def _backgammon(text: str) -> object:
    """The steps of a turn in any order, with or without `*`, and with `(2)` written out or not."""
    steps: list[tuple[str, str]] = []
    for part in text.replace(",", " ").replace("*", "").replace("pass", "").split():
        found = re.fullmatch(r"(\w+(?:[/-]\w+)+)(?:\(([2-4])\))?", part)
        if found is None:
            return None
        steps += list(pairwise(re.split("[/-]", found[1]))) * int(found[2] or 1)
    return sorted(steps) or None


def _bet(text: str) -> object:
    """`fold` for `player=0 move=Fold`."""
    return re.sub(r"^player=\d+ move=|[ -]", "", text)


SPELLINGS: dict[str, Callable[[str], object]] = {
    "backgammon": _backgammon,
    "shogi": _shogi,
    "twixt": _peg,
    "universal_poker": _bet,
    **dict.fromkeys(["breakthrough", "checkers", "clobber", "lines_of_action"], _squares),
}
"""By game. Each is given text in lower case."""

BY_NUMBERS = {
    "amazons",
    "banqi",
    "chinese_checkers",
    "gomoku",
    "latent_ttt",
    "mnk",
    "nim",
    "nine_mens_morris",
    "phantom_ttt",
    "phantom_ttt_ir",
    "tic_tac_toe",
    "xiangqi",
}
"""The games in which the numbers of a move are enough to name it."""


def fitting(game: str, typed: str, labels: dict[int, str]) -> list[int]:
    """The actions that the text is another spelling of."""
    # Typed words could name another piece or player than the action's, so only numbers count.
    by_numbers = game in BY_NUMBERS and not any(map(str.isalpha, typed))
    reduce = _numbers if by_numbers else SPELLINGS.get(game)
    if reduce is None or (wanted := reduce(typed.lower())) is None:
        return []
    found = [action for action, label in labels.items() if reduce(label.lower()) == wanted]
    if found or game != "backgammon":
        return found
    # A checker that moves twice may be written without the point on the way: `8/2` for `8/4/2`.
    direct = {action: re.sub(r"/[^/ ]+/", "/", label) for action, label in labels.items()}
    return [action for action, label in direct.items() if reduce(label.lower()) == wanted]
