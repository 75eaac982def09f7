"""Holds what clients were told against each other, and against each match's history. Pure."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from chaos.record import Story

Kind = Literal["lost", "repeated", "forked", "unfinished", "failed"]


@dataclass(frozen=True)
class Violation:
    """A broken promise. `failed` is an error that reached a client's caller, or a node's own."""

    kind: Kind
    detail: str

    def __str__(self) -> str:
        return f"{self.kind}: {self.detail}"


Findings = Iterator[tuple[Kind, str]]


def check(stories: Mapping[str, Story]) -> list[Violation]:
    """The first finding of each check, in each match."""
    return [
        Violation(found[0], f"in match {match}, {found[1]}")
        for match, story in stories.items()
        for one in (_states_are_kept, _time_goes_forward, _moves_count_once, _all_agree, _it_ended)
        if (found := next(one(story), None))
    ]


def _states_are_kept(story: Story) -> Findings:
    kept = {step.seq for step in story.history}
    for told in story.told:
        if told.seq not in kept:
            yield "lost", f"{told.client} was told of change {told.seq}, which the history lacks"


def _time_goes_forward(story: Story) -> Findings:
    latest: dict[str, int] = {}
    for told in story.told:
        if told.seq < latest.get(told.client, 0):
            yield "lost", f"{told.client} was told seq {told.seq} after {latest[told.client]}"
        latest[told.client] = told.seq


def _moves_count_once(story: Story) -> Findings:
    """A client makes one move at a time, so the history must list just those, in their order."""
    movers = {move.client for move in story.moves} | {step.mover for step in story.history}
    for client in sorted(movers - {""}):
        made = [move for move in story.moves if move.client == client]
        kept = [step for step in story.history if step.mover == client]
        if len(kept) > len(made):
            yield "repeated", f"{client} made {len(made)} moves, and the history has {len(kept)}"
        for number, move in enumerate(made):
            if move.seq is None:
                continue
            step = kept[number] if number < len(kept) else None
            # The OK of a repeated key shows the present state, which may be a later one.
            if step is None or step.move not in (move.move, None) or step.seq > move.seq:
                yield "lost", f"{client}'s move {move.move} had its OK at {move.seq}; kept: {step}"


def _all_agree(story: Story) -> Findings:
    """The history is one more witness. It shows the secrets of a match that is over."""
    known: dict[tuple[int, str], tuple[str, Any]] = {}
    witnesses = [(told.client, told.seq, told.facts) for told in story.told]
    witnesses += [("the history", step.seq, step.facts) for step in story.history]
    for who, seq, facts in witnesses:
        for key, value in json.loads(facts).items():
            first, earlier = known.setdefault((seq, key), (who, value))
            if value != earlier:
                yield "forked", f"at {seq}, {key} was {earlier} to {first} but {value} to {who}"


def _it_ended(story: Story) -> Findings:
    """No fault outlasts a clock or a grace period, so neither may have ended a match."""
    reason = json.loads(story.history[-1].facts)["reason"] if story.history else None
    if reason not in ("win", "draw", "resign") and not (story.stray and reason == "abandoned"):
        yield "unfinished", f"play did not reach an end ({reason or 'it is still going'})"
