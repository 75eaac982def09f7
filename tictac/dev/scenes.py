"""Writes what the page shows of a game, and of one state of its match."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import groupby, pairwise

from msgspec import Raw
from rich.pretty import pretty_repr

from tictac.dev.messages import GameSummary, SeatScene
from tictac.dev.replaying import ReplayedMatch
from tictac.engine.notices import notices
from tictac.rules.added_names import roles_of
from tictac.rules.game import AnyGame
from tictac.testing.table import names

NOTICE_STEPS = 10
"""A seat shows the notices of that many of the last steps."""
STATE_LINES = 2000
STATE_WIDTH = 100
LONGEST_LINE = 5000

_is_plain_item = re.compile(r"\s+('[^']*'|[\w.-]+|\([^()=]{0,20}\)),?").fullmatch


def summary(game: AnyGame, others: Sequence[str]) -> GameSummary:
    title, seats = game.title or game.name, (game.min_seats, names(game.max_seats))
    options, roles = dict(game.options), dict(roles_of(game))
    return GameSummary(
        game.name, title, game.help, game.pacing.value, *seats, options, roles, list(others)
    )


def seat_scenes(replayed: ReplayedMatch, position: int) -> list[SeatScene]:
    """What each player is shown, and last the observer."""
    match = replayed.states[position]
    renderer = replayed.table.renderer(match)
    recent = pairwise(replayed.states[max(0, position - NOTICE_STEPS) : position + 1])
    told = [it for before, after in recent for it in notices(renderer.game, before.state, after)]
    return [
        SeatScene(
            "" if seat is None else match.player(seat).name,
            Raw(renderer.reply(seat, "json", arriving=True)),
            renderer.reply(seat, "board", arriving=True),
            [
                fields["text"] if event == "message" else f"{fields['title']}: {fields['caption']}"
                for to, event, fields in told
                if to in (None, seat)
            ],
        )
        for seat in (*match.taken(), None)
    ]


def state_lines(replayed: ReplayedMatch, position: int) -> list[tuple[str, bool]]:
    """The game's state as Python would write it, with the lines that the last step changed."""
    before, after = (_lines(replayed.states[at].state) for at in (max(0, position - 1), position))
    blocks = SequenceMatcher(None, before, after).get_matching_blocks()
    kept = {line for _, start, size in blocks for line in range(start, start + size)}
    return [(text, number not in kept) for number, text in enumerate(after)]


def _lines(state: object) -> list[str]:
    text = pretty_repr(state, max_width=STATE_WIDTH, indent_size=2, max_length=500, max_string=500)
    lines: list[str] = []
    # A deck of cards would take a line for each, so plain items are joined.
    for is_plain, group in groupby(text.splitlines(), lambda line: bool(_is_plain_item(line))):
        first, *rest = group
        lines += [" ".join([first, *map(str.strip, rest)])] if is_plain else [first, *rest]
    lines = [line[:LONGEST_LINE] for line in lines]
    return lines if len(lines) <= STATE_LINES else [*lines[:STATE_LINES], "…"]
