"""Finds leaks in notices and achievements.

These are about a change, and two states that were each resampled are no change that could happen.
Also, a notice may rightly tell a secret, as a showdown or a look at a card does. So a notice is a
leak only if both of these hold:

1. It differs in a *twin* of the change. A twin is a real change, from a sample of the state
   before. The viewer is shown the same before and after it, and its result agrees with the true
   one in all that `resample_hidden` keeps.
2. What it tells is still secret afterwards: `resample_hidden` deals it afresh.
"""

import random
import re
from collections import Counter
from collections.abc import Callable, Iterator
from enum import Enum
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias, TypeVar

from msgspec.structs import replace

from tictac.engine import referee
from tictac.engine.events import Change, Played
from tictac.engine.notices import Notices, notices
from tictac.engine.state import MatchState
from tictac.rules.chance import Chance
from tictac.rules.game import AnyGame, Seat
from tictac.rules.random_moves import random_moves
from tictac.rules.sampling import parts_of, with_chance
from tictac.testing.faults import Fault, brief
from tictac.testing.leaks import ADVICE, called, difference, resampled, shown

SAMPLES = 16
"""How many samples of the state after a change show what `resample_hidden` keeps."""
TRIES = 20
"""How many changes are tried, to find the first twin with other notices."""
TWINS = 32
"""In how many twins a notice must name a hidden value. By luck, that is under one in a million."""
MAX_DEPTH = 20
RULES = {"message": "notices", "log": "view.log"}

T = TypeVar("T")
Path: TypeAlias = tuple[Any, ...]
Flat: TypeAlias = dict[Path, str]
"""Each plain value in a state, and the size of each container, by the keys that lead to it."""
_SIZE = object()


class _Twin(NamedTuple):
    told: Notices
    after: Flat


class NoticeCheck:
    """Checks what one viewer is told of one change."""

    def __init__(
        self,
        game: AnyGame,
        step: tuple[MatchState, Change, MatchState],
        viewer: Seat | None,
        chance: random.Random,
    ) -> None:
        self._game, self._viewer, self._random = game, viewer, chance
        self._before, self._change, self._after = step

    def leak(self) -> tuple[Fault, bool] | None:
        """The fault, if any, and whether the notice only answers a move of the viewer's own."""
        told = self._told(self._before, self._after)
        if not told or self._is_plainly_public(told):
            return None
        twin = next((it for it in self._twins(TRIES) if _missing(told, it.told)), None)
        if twin is None:
            return None
        for notice in _missing(told, twin.told):
            if self._reads_secret(notice) or self._names_secret(notice, twin):
                seat, event, fields = notice
                rule = RULES.get(event, "achievements")
                other = [dict(it[2]) for it in _missing(twin.told, told)]
                detail = (
                    f"{rule} tells {called(self._after, self._viewer)} a secret. It gives\n"
                    f"    {brief(dict(fields))}\nand with other secrets but the same view it gives"
                    f"\n    {brief(other[0]) if other else 'nothing'}\n{ADVICE}"
                )
                is_answer = isinstance(self._change, Played) and seat == self._change.seat
                return Fault("leaks", detail, rule), is_answer
        return None

    def _told(self, before: MatchState, after: MatchState) -> Notices:
        everything = notices(self._game, before.state, after)
        return [notice for notice in everything if notice[0] in (None, self._viewer)]

    def _is_plainly_public(self, told: Notices) -> bool:
        """A quick first look: most notices are the same whatever the secrets are."""
        return told == _or_none(
            lambda: self._told(self._sample_before(), self._sample(self._after))
        )

    def _seen(self, match: MatchState) -> dict[str, Any]:
        return shown(self._game, match, self._viewer)

    def _flat(self, match: MatchState) -> Flat:
        return _flattened(match.state)

    def _reads_secret(self, notice: Any) -> bool:
        """Whether the notice depends on what is hidden after the change."""
        return any(
            notice not in (_or_none(self._told, self._before, sample) or ())
            for sample in self._samples
        )

    def _names_secret(self, notice: Any, first: _Twin) -> bool:
        """Whether the notice names a value that the change has put in a hidden place.

        That place must hold a word of the notices in every twin, and far less often hold a word of
        another twin's.
        """
        places: set[Path] = set()
        for word in _words([notice]) - _words(first.told):
            still = set.intersection(*(_places(it, {word}) for it in self._flat_samples))
            places |= _places(self._flat_after, {word}) - still
        twins: list[_Twin] = []
        for twin in self._twins(4 * TWINS) if places else ():
            twins.append(twin)
            places &= _places(twin.after, _words(twin.told))
            if not places or len(twins) == TWINS:
                break
        if not places or len(twins) < TWINS:
            return False
        constant = set.intersection(*(_words(twin.told) for twin in twins))
        places.intersection_update(*(_places(it.after, _words(it.told) - constant) for it in twins))
        by_luck = Counter(
            place
            for one, other in pairwise(twins)
            for place in _places(one.after, _words(other.told) - constant)
        )
        return any(by_luck[place] < TWINS / 2 for place in places)

    def _twins(self, tries: int) -> Iterator[_Twin]:
        return filter(None, (_or_none(self._try_twin) for _ in range(tries)))

    def _try_twin(self) -> _Twin | None:
        game, viewer, change = self._game, self._viewer, self._change
        before = self._sample_before()
        # Another seat's move is itself a secret, unless the view shows it.
        if isinstance(change, Played) and change.seat != viewer and self._random.random() < 0.5:
            actions = game.legal_moves(before.state, change.seat)
            change = Played(change.seat, next(random_moves(actions, self._random.randrange)))
        after = referee.apply(game, before, change)
        if not isinstance(after, MatchState) or after.phase != self._after.phase:
            return None
        if difference([self._seen(before), self._seen(after)], self._shown):
            return None
        flat = self._flat(after)
        if not self._kept.items() <= flat.items() or self._pool not in (None, _values(flat)):
            return None
        return _Twin(self._told(before, after), flat)

    @cached_property
    def _shown(self) -> list[dict[str, Any]]:
        return [self._seen(self._before), self._seen(self._after)]

    @cached_property
    def _samples(self) -> list[MatchState]:
        return [self._sample(self._after) for _ in range(SAMPLES)]

    @cached_property
    def _flat_after(self) -> Flat:
        return self._flat(self._after)

    @cached_property
    def _flat_samples(self) -> list[Flat]:
        return [self._flat(sample) for sample in self._samples]

    @cached_property
    def _kept(self) -> Flat:
        """What `resample_hidden` leaves where it is."""
        true = self._flat_after
        return {
            at: it for at, it in true.items() if all(s.get(at) == it for s in self._flat_samples)
        }

    @cached_property
    def _pool(self) -> Counter[str] | None:
        """The state's values, if `resample_hidden` only moves them about, as it does with cards."""
        pool = _values(self._flat_after)
        return pool if all(_values(it) == pool for it in self._flat_samples) else None

    def _sample(self, match: MatchState) -> MatchState:
        return resampled(self._game, match, self._viewer, self._new_chance)

    def _sample_before(self) -> MatchState:
        """A game need not be able to resample a match that has not started."""
        before = self._before
        sample = _or_none(self._sample, before)
        return sample or replace(before, state=with_chance(before.state, self._new_chance))

    def _new_chance(self) -> Chance:
        return Chance(self._random.randbytes(16))


def _or_none(step: Callable[..., T], *arguments: Any) -> T | None:
    """The step's result, or None if it raises. Rules need not cope with what could not happen."""
    try:
        return step(*arguments)
    except Fault:
        raise
    except Exception:
        return None


def _missing(told: Notices, other: Notices) -> Notices:
    return [notice for notice in told if notice not in other]


def _words(told: Notices) -> set[str]:
    """Each plain word, and each compound such as `ash/birch`."""
    text = " ".join(value for *_, fields in told for value in fields.values())
    return {*re.findall(r"\w+", text), *re.findall(r"\w+(?:[-/:]\w+)+", text)}


def _flattened(value: Any, path: Path = ()) -> Flat:
    if isinstance(value, Chance) or len(path) > MAX_DEPTH:
        return {}
    if isinstance(value, set | frozenset):
        value = sorted(value, key=repr)
    parts = {} if isinstance(value, Enum) else parts_of(value) or getattr(value, "__dict__", {})
    if not parts and not isinstance(value, dict | list | tuple):
        return {path: str(value)}
    flat = {(*path, _SIZE): str(len(parts))}
    for key, part in parts.items():
        flat |= _flattened(part, (*path, key))
    return flat


def _values(flat: Flat) -> Counter[str]:
    return Counter(value for path, value in flat.items() if _SIZE not in path)


def _places(flat: Flat, words: set[str]) -> set[Path]:
    """Where these words are in a state: each value's own path, and that of its container."""
    paths = [path for path, value in flat.items() if value in words and _SIZE not in path]
    return {*paths, *(path[:-1] for path in paths)}
