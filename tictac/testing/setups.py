"""Varies the options and the roles from one random match to the next."""

import random
from collections.abc import Mapping, Sequence

from tictac.rules.added_names import roles_of
from tictac.rules.game import AnyGame
from tictac.rules.options import Option


def varied_option(game: AnyGame, given: Mapping[str, object], seed: int) -> dict[str, str]:
    """Every other match has one of the typed options that were not given at one of its ends."""
    ends = [
        {name: value}
        for name, option in game.options.items()
        if isinstance(option, Option) and name not in given
        for value in _ends(option)
    ]
    return ends[seed // 2 % len(ends)] if ends and seed % 2 else {}


def is_highest(game: AnyGame, options: Mapping[str, str]) -> bool:
    """Whether one of these options is a number at its high end, which may make a match long."""
    typed = ((game.options[name], value) for name, value in options.items())
    return any(isinstance(it, Option) and value == str(it.high) for it, value in typed)


def chosen_roles(game: AnyGame, players: Sequence[str], seed: int) -> dict[str, str]:
    """In two matches of three the players choose roles, which leaves none empty if it can."""
    if not (known := roles_of(game)) or seed % 3 == 0:
        return {}
    chance = random.Random(seed)
    spare = [role for role, most in known.items() for _ in range(min(most, len(players)) - 1)]
    roles = [*chance.sample(list(known), len(known)), *chance.sample(spare, len(spare))]
    return dict(zip(chance.sample(players, len(players)), roles, strict=False))


def _ends(option: Option) -> list[str]:
    if option.kind == "switch":
        return ["no" if option.default else "yes"]
    values = [option.low, option.high] if option.kind == "number" else option.choices
    return [str(value) for value in values if value != option.default]
