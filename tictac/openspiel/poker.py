"""What a viewer sees of the two poker games whose own observations show too much or too little.

In both, a player's cards are shown to others only at a showdown, even after the match has ended.
"""

import re
from collections.abc import Callable

from tictac.openspiel.bindings import Position

_cards = re.compile(r"(?m)^(Cards \(public .*\): \S+ )(.*)$")
_private = re.compile(r"\[Private: [^]]*]")


def _repeated_leduc(position: Position, player: int | None, over: bool) -> str:
    """Between hands OpenSpiel shows its whole state, so cards that were not shown become `?`."""
    text = str(position.state) if over else position.observation(player)
    hand_over = position.state.is_terminal() or " finished." in text
    staying = _not_folded(text, position.players)
    shown = {player, *(staying if hand_over and len(staying) > 1 else ())}

    def masked(line: re.Match[str]) -> str:
        cards = enumerate(line[2].split())
        return line[1] + " ".join(card if owner in shown else "?" for owner, card in cards)

    return _cards.sub(masked, text)


def _not_folded(text: str, players: int) -> list[int]:
    """Follow the betting of a hand of Leduc. Each round begins with the lowest player left."""
    staying = list(range(players))
    for sequence in re.findall(r"(?m)^Round \d sequence: (.+)$", text):
        order = list(staying)
        for action in sequence.split(", "):
            mover = order.pop(0)
            if action == "Fold":
                staying.remove(mover)
            else:
                order.append(mover)
    return staying


def _universal(position: Position, player: int | None, over: bool) -> str:
    """OpenSpiel's observation lacks the board and the betting, which its information state has."""
    if player is None and not over:
        return ""
    state, text = position.state, position.observation(player or 0)
    known: str = state.information_state_string(player or 0)
    public = known[known.index("[Public: ") :]
    text = (text if player is not None else _private.sub("", text)) + public
    if state.is_terminal() and "f" not in public.partition("Sequences: ")[2]:
        hands = (_private.findall(position.observation(it))[0] for it in range(position.players))
        text += "".join(it.replace("Private", f"Shown by {n}") for n, it in enumerate(hands))
    return text


VIEWS: dict[str, Callable[[Position, int | None, bool], str]] = {
    "repeated_leduc_poker": _repeated_leduc,
    "universal_poker": _universal,
}
"""By game: the text for a player, or for an observer if that is None, and whether it is over."""
