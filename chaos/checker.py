"""Compares the states that clients received with each other and with the histories. Pure."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from chaos.record import MatchLog

ViolationKind = Literal[
    "lost",
    "repeated",
    "forked",
    "unfinished",
    "failed",
    "miscounted",
    "two keepers",
    # Only the simulator can see the rest.
    "two owners",
    "mispaired",
    "unanswered",
    "leaked",
    "stale",
    "overcharged",
    "undercharged",
    "left over",
    "two holders",
    "intruded",
]


@dataclass(frozen=True)
class Violation:
    """A breach of a guarantee in docs/reliability.md.

    The kind `failed` means that an error reached a client's caller, or that a node itself failed.
    """

    kind: ViolationKind
    detail: str

    def __str__(self) -> str:
        return f"{self.kind}: {self.detail}"


Findings = Iterator[tuple[ViolationKind, str]]


def check(logs: Mapping[str, MatchLog]) -> list[Violation]:
    """Run every check on every match, and return the first violation that each finds."""
    checks = _states_are_kept, _seq_never_falls, _moves_count_once, _all_agree, _match_ended
    return [
        Violation(found[0], f"in match {match}, {found[1]}")
        for match, log in logs.items()
        for find in checks
        if (found := next(find(log), None))
    ]


def _states_are_kept(log: MatchLog) -> Findings:
    kept = {step.seq for step in log.history}
    for seen in log.told:
        if seen.seq not in kept:
            yield "lost", f"{seen.client} was told of change {seen.seq}, which the history lacks"


def _seq_never_falls(log: MatchLog) -> Findings:
    latest: dict[str, int] = {}
    for seen in log.told:
        if seen.seq < latest.get(seen.client, 0):
            yield "lost", f"{seen.client} was told seq {seen.seq} after {latest[seen.client]}"
        latest[seen.client] = seen.seq


def _moves_count_once(log: MatchLog) -> Findings:
    """The history must list each client's acknowledged moves in order, and no extra move.

    A client makes one move at a time, so its moves can be compared by position.
    """
    movers = {move.client for move in log.moves} | {step.mover for step in log.history}
    for client in sorted(movers - {""}):
        made = [move for move in log.moves if move.client == client]
        kept = [step for step in log.history if step.mover == client]
        if len(kept) > len(made):
            yield "repeated", f"{client} made {len(made)} moves, and the history has {len(kept)}"
        for number, move in enumerate(made):
            if move.seq is None:
                continue
            step = kept[number] if number < len(kept) else None
            # The OK of a repeated key shows the present state, which may be a later one.
            if step is None or step.move not in (move.move, None) or step.seq > move.seq:
                yield "lost", f"{client}'s move {move.move} had its OK at {move.seq}; kept: {step}"


def _all_agree(log: MatchLog) -> Findings:
    """All clients, and the history, must give a field the same value at the same `seq`.

    The history of a finished match shows secret fields too, so those are compared as well.
    """
    known: dict[tuple[int, str], tuple[str, Any]] = {}
    sources = [(seen.client, seen.seq, seen.facts) for seen in log.told]
    sources += [("the history", step.seq, step.facts) for step in log.history]
    for who, seq, facts in sources:
        for key, value in json.loads(facts).items():
            first, earlier = known.setdefault((seq, key), (who, value))
            if value != earlier:
                yield "forked", f"at {seq}, {key} was {earlier} to {first} but {value} to {who}"


def _match_ended(log: MatchLog) -> Findings:
    """A match must end by a win, a draw or a resignation, unless its log allows more.

    No fault lasts as long as a move clock or a grace period, so neither should end a match.
    """
    reason = json.loads(log.history[-1].facts)["reason"] if log.history else None
    if reason not in ("win", "draw", "resign", *log.may_end_by):
        yield "unfinished", f"play did not reach an end ({reason or 'it is still going'})"
