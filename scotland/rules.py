"""The rules of Scotland Yard. A move is the square to go to.

The server collects each round's sealed moves, and passes them to `close_round` together.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from types import MappingProxyType

from scotland import bot, views
from scotland.city import PLACES, SQUARES
from scotland.state import (
    DETECTIVE_START,
    FEATS,
    FUGITIVE,
    FUGITIVE_START,
    MAX_DETECTIVES,
    NOWHERE,
    ScotlandState,
    play_round,
)
from tictac import (
    Achievement,
    Action,
    Chance,
    Game,
    Joiner,
    Outcome,
    Pacing,
    Pos,
    Refusal,
    Seat,
    Setup,
    View,
)

ROUNDS = 25
MAX_ROUNDS = 1000

_is_number = re.compile(r"[0-9]{1,9}").fullmatch


class ScotlandYard(Game[ScotlandState, int]):
    """A hidden fugitive runs from up to five detectives, in rounds of sealed moves."""

    name = "scotland"
    title = "Scotland Yard"
    help = (
        "The creator is a hidden fugitive, who moves like a queen and shows every fifth round."
        " Detectives move like rooks, and win by landing on the fugitive. Everybody moves at once."
        " A move is a square from 0 to 63; your own square stays put."
    )
    min_seats = 1
    max_seats = 1 + MAX_DETECTIVES
    late_join = True
    pacing = Pacing.ROUNDS
    clock = 60
    options = MappingProxyType(
        {
            "detectives": f"How many may join, from 1 to {MAX_DETECTIVES} (the default).",
            "rounds": f"How many the fugitive must last, up to {MAX_ROUNDS}; {ROUNDS} by default.",
            "idle": "What a player does whose clock runs out: stay (the default) or leave.",
        }
    )

    def setup(self, setup: Setup) -> ScotlandState | Refusal:
        detectives = _count(setup.options, "detectives", MAX_DETECTIVES, MAX_DETECTIVES)
        if isinstance(detectives, Refusal):
            return detectives
        rounds = _count(setup.options, "rounds", ROUNDS, MAX_ROUNDS)
        if isinstance(rounds, Refusal):
            return rounds
        idle = setup.options.get("idle", "stay")
        if idle not in ("stay", "leave"):
            return Refusal("idle is stay or leave.")
        return ScotlandState((NOWHERE,) * (1 + detectives), rounds, idlers_leave=idle == "leave")

    def capacity(self, state: ScotlandState) -> int:
        return len(state.squares)

    def join(self, state: ScotlandState, seat: Seat, joiner: Joiner) -> ScotlandState:
        return state.placing(seat, FUGITIVE_START if seat == FUGITIVE else DETECTIVE_START)

    def leave(self, state: ScotlandState, seat: Seat) -> ScotlandState:
        if seat == FUGITIVE:
            return replace(state, gave_up=True, plans=())
        return state.placing(seat, NOWHERE)

    def time_out(self, state: ScotlandState, seat: Seat) -> ScotlandState | None:
        return None if state.idlers_leave else state

    def parse(self, text: str) -> int | Refusal:
        if _is_number(text) and int(text) in SQUARES:
            return int(text)
        return Refusal("A move is a square from 0 to 63: 8 times the row, plus the column.")

    def position(self, move: int) -> Pos:
        return PLACES[move]

    def evaluate(self, state: ScotlandState, seat: Seat, move: int) -> ScotlandState | Refusal:
        if move in state.reach(seat):
            return replace(state, plans=(*state.plans, (seat, move)))
        lines = "row, column or diagonals" if seat == FUGITIVE else "row or column"
        return Refusal(f"You are on {state.squares[seat]}, and {move} is not on its {lines}.")

    def legal_moves(self, state: ScotlandState, seat: Seat) -> tuple[Action, ...]:
        return _actions(seat, state.squares[seat], state.reach(seat))

    def close_round(self, state: ScotlandState, moves: Mapping[Seat, int | None]) -> ScotlandState:
        return play_round(state, moves)

    def outcome(self, state: ScotlandState) -> Outcome | None:
        if state.caught or state.gave_up:
            return Outcome(state.detectives)
        return Outcome((FUGITIVE,)) if state.escaped else None

    def finish(self, state: ScotlandState) -> ScotlandState:
        return replace(state, over=True)

    def view(self, state: ScotlandState, seat: Seat | None) -> View:
        return views.view(state, seat)

    def achievements(self, state: ScotlandState) -> list[Achievement]:
        return [Achievement(seat, title, FEATS[title]) for seat, title in state.feats]

    def suggest(self, view: View, seat: Seat, actions: Sequence[Action], chance: Chance) -> Action:
        move = str(bot.choose(view, seat, chance))
        return next(action for action in actions if action.move == move)


@cache
def _actions(seat: Seat, at: int, reach: tuple[int, ...]) -> tuple[Action, ...]:
    actions, piece = [], views.piece_id(seat)
    for to in reach:
        label, keys = ("Stay put", ("space",)) if to == at else ("", ())
        actions.append(Action(str(to), label, PLACES[to], PLACES[at], piece, keys, place=str(to)))
    return tuple(actions)


def _count(options: Mapping[str, str], name: str, default: int, most: int) -> int | Refusal:
    text = options.get(name, str(default))
    if _is_number(text) and 1 <= int(text) <= most:
        return int(text)
    return Refusal(f"{name} is a whole number from 1 to {most}.")
