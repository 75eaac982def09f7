"""Tells somebody on telnet what they can type: their moves, or the roles that are free."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from tictac.drawing.words import columns, wrap, wrap_list
from tictac.rules.blanks import Blank, Pick, Text, parts, settled
from tictac.rules.filling import at_random
from tictac.rules.game import OFFERED, not_among, offered
from tictac.rules.reading import wanted
from tictac.rules.view import Action

MOST_CHOICES = 100
"""The most choices of one blank that are listed."""
_DEEP = " " * 6


def is_pointed(action: Action) -> bool:
    """Whether a move can be made by pointing at something on the table."""
    return bool(action.to or action.piece or action.place)


def blanks_in_order(action: Action) -> dict[str, Blank]:
    return {name: blank for name, blank in parts(action.move, action.blanks) if blank is not None}


def blank_to_fill(action: Action, name: str, values: Mapping[str, str]) -> Blank | None:
    """As `settled`, but a Text that is not at the end of the move says that it takes one word."""
    blank = settled(action.blanks[name], values)
    if isinstance(blank, Text) and not blank.words and action.move.split()[-1] != f"{{{name}}}":
        return replace(blank, words=1)
    return blank


def typed_words(actions: Sequence[Action]) -> set[str]:
    """The ids that a player may have to type for these moves."""
    words = {word for action in actions for word in action.move.split()}
    blanks = [blank for action in actions for blank in action.blanks.values()]
    while blanks:
        blank = blanks.pop()
        blanks += blank.cases.values()
        words.update(blank.choices if isinstance(blank, Pick) else ())
    return words


def move_lines(actions: Sequence[Action], board_shows_moves: bool) -> list[str]:
    """The moves that a player can make, the main one first, and what each blank takes."""
    if not any(it.blanks or it.main for it in actions):
        if board_shows_moves:
            return []
        # If the list is cut short, the moves that are left out are those that the table shows.
        ordered = sorted(actions, key=is_pointed) if len(actions) > OFFERED else actions
        return wrap_list(not_among([it.move for it in ordered]).reason)
    ordered = sorted(actions, key=lambda it: (not it.main, not it.blanks, is_pointed(it)))
    own_line = [it for it in ordered if it.main or it.blanks or it.label][:OFFERED]
    lines = ["You can play:"]
    for action in own_line:
        label = f"   ({action.label})" if action.label else ""
        lines += wrap(f"  {offered(action)}{label}", indent=_DEEP)
        lines += _blank_lines(action)
    if rest := [offered(it) for it in ordered if it not in own_line]:
        more = f" and {len(rest) - OFFERED} more" if len(rest) > OFFERED else ""
        lines += wrap_list(f"  {', '.join(rest[:OFFERED])}{more}", indent=_DEEP)
    return lines


def role_rows(roles: Mapping[str, int], chosen: Mapping[str, str]) -> list[tuple[str, str]]:
    """Each role, with who has chosen it and its free places. `chosen` is by player's name."""
    rows = []
    for role, most in roles.items():
        players = [name for name, it in chosen.items() if it == role]
        free = [f"{most - len(players)} free"] * (len(players) < most)
        rows.append((role, ", ".join(players + free)))
    undecided = [name for name, it in chosen.items() if not it]
    return rows + [("any", ", ".join(undecided))] * bool(undecided)


def role_lines(roles: Mapping[str, int], chosen: Mapping[str, str], match: str) -> list[str]:
    """The roles of a waiting match, as they are typed, and how to choose one."""
    rows = [(role.replace(" ", "-"), players) for role, players in role_rows(roles, chosen)]
    return [*columns(rows), *wrap(f"To choose or change a role: ACC 1 {match} match.role=ROLE")]


def _blank_lines(action: Action) -> list[str]:
    if not action.blanks:
        return []
    lines: list[str] = []
    values: dict[str, str] = {}
    """The first value of each blank so far, as an example for those that depend on it."""
    for name, blank in blanks_in_order(action).items():
        found = blank_to_fill(action, name, values)
        words = _wanted(found or blank)
        if blank.on and found is not None:
            earlier = _deciding(blank, values)
            case = ", ".join(values.get(it, "") for it in earlier)
            words = f"depends on {' and '.join(earlier).upper()}. For {case}: {words}"
        label = f" ({blank.label})" if blank.label.casefold() not in ("", name.casefold()) else ""
        lines += wrap_list(f"    {name.upper()}{label}: {words}", indent=_DEEP)
        values[name] = at_random("{it}", {"it": found}, _first) or "" if found else ""
    several = len(action.blanks) > 1 or any(
        isinstance(it, Pick) and (it.limits or it.sizes != range(1, 2))
        for it in action.blanks.values()
    )
    if several and (example := at_random(action.move, action.blanks, _first)):
        lines += wrap(f"    Such as: {example}", indent=_DEEP)
    return lines


def _deciding(blank: Blank, values: Mapping[str, str]) -> list[str]:
    """The names of the earlier blanks that lead to one case of a blank."""
    found = []
    while blank.on:
        found.append(blank.on)
        blank = blank.cases[values.get(blank.on, "")]
    return found


def _wanted(blank: Blank) -> str:
    if isinstance(blank, Pick) and blank.names and not blank.limits:
        names = {it: blank.names.get(it, it) for it in blank.choices}
        both = [
            name if name.split()[:1] == [it] else f"{it} ({name})" for it, name in names.items()
        ]
        blank = replace(blank, choices=both)
    return wanted(blank, MOST_CHOICES)


def _first(_: int) -> int:
    return 0
