"""Who gets which of a game's roles.

Players who choose none get what is left. If there are players enough, every role gets one.
A role that an edit of the game has since removed counts as no choice.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

from tictac.engine.state import Player
from tictac.rules.options import choose
from tictac.rules.refusal import Refusal

OPTION = "match.role"
"""The option of NEW and ACC that chooses a role."""
ANY = "any"


def chosen(
    roles: Mapping[str, int], text: str, others: Sequence[Player], seats: int
) -> str | Refusal:
    """The role that a text names, if it has room beside the `others`; "" for no choice."""
    role = choose(text, list(roles))
    if role is None:
        if text.lower() in ("", ANY):
            return ""
        known = (
            f"is one of {', '.join(roles)}" if roles else "is not for this game: it has no roles"
        )
        return Refusal(f"{OPTION} {known}.", "bad_argument")
    held = Counter(player.role for player in others if player.role in roles)
    if held[role] >= roles[role]:
        return Refusal(f"{role} is taken. Choose another role.", "full")
    empty = [it for it in roles if not held[it] and it != role]
    if len(roles) <= seats < held.total() + 1 + len(empty):
        return Refusal(f"That would leave nobody for {' and '.join(empty)}.", "full")
    return role


def assign(roles: Mapping[str, int], players: Sequence[Player]) -> list[str] | Refusal:
    """Each player's role. Those who chose none go, in turn, to the role with the fewest."""
    held, given = Counter(player.role for player in players), []
    for player in players:
        role = player.role
        if role not in roles:
            with_room = [it for it in roles if held[it] < roles[it]]
            role = min(with_room, key=held.__getitem__, default="")
            held[role] += 1
        given.append(role)
    if len(players) >= len(roles) and (empty := [it for it in roles if not held[it]]):
        return Refusal(f"Somebody must choose {' and '.join(empty)} first.", "not_started")
    return given
