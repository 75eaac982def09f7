"""Finds face-down cards whose ids tell what they are. This needs no `resample_hidden`.

An id is harmless if it names a position, or if it is made afresh for each match. It tells if the
ids in a zone differ from one deal to the next, while each id always goes with the same face.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Generic, TypeAlias, TypeVar

from tictac.rules.game import Seat
from tictac.rules.view import Card, View, Zone
from tictac.testing.faults import Fault

REPEATS = 12
"""How often ids must have shown the same face again in another match, to rule out luck."""

T = TypeVar("T")
_ZoneKey: TypeAlias = tuple[int, Seat | None, str, Seat | None]
"""The number of viewers, the viewer, and the zone's name and seat."""


@dataclass
class _Backs(Generic[T]):
    """The face-down ids that a zone first showed, by match, and how to see the first of them."""

    where: T
    ids: dict[int, tuple[str, ...]] = field(default_factory=dict)


class CardIds(Generic[T]):
    """Collects the cards that are shown in many matches."""

    def __init__(self) -> None:
        self._backs: dict[_ZoneKey, _Backs[T]] = {}
        self._faces: dict[str, dict[tuple[str, str], set[int]]] = defaultdict(dict)
        """For each id, the faces that it has had, each with the matches in which it had it."""
        self._labels: set[str] = set()

    def note(self, match: int, views: Mapping[Seat | None, View], where: Callable[[], T]) -> None:
        """Take note of what each viewer sees at one moment of a match."""
        alike: dict[tuple[str, Seat | None, int, int], list[Card]] = defaultdict(list)
        for viewer, view in views.items():
            for number, zone in enumerate(view.zones):
                self._note_zone(match, (len(views), viewer, zone.name, zone.seat), zone, where)
                nth = sum(
                    (it.name, it.seat) == (zone.name, zone.seat) for it in view.zones[:number]
                )
                for at, card in enumerate(zone.cards):
                    alike[zone.name, zone.seat, nth, at].append(card)
        for cards in alike.values():
            # A card that lies face down for one viewer may lie face up for another.
            backs = {card.id for card in cards if card.id and _is_face_down(card)}
            for card in (it for it in cards if not _is_face_down(it)):
                self._labels.add(card.face or card.label)
                for id in {card.id} if card.id else backs:
                    self._faces[id].setdefault((card.label, card.face), set()).add(match)

    def leaks(self) -> Iterator[tuple[Fault, T]]:
        for (_, viewer, name, _), backs in self._backs.items():
            if len(set(backs.ids.values())) > 1 and (told := self._telling(backs)):
                who = "an observer" if viewer is None else f"seat {viewer}"
                detail = (
                    f"in the zone {name!r}, {who} sees face-down cards whose ids tell what they"
                    f" are: {told[0]!r} is always {told[1]}.\nGive such a card no id, or name its"
                    " position."
                )
                yield Fault("leaks", detail, f"ids in {name}"), backs.where

    def _note_zone(self, match: int, key: _ZoneKey, zone: Zone, where: Callable[[], T]) -> None:
        if ids := tuple(card.id for card in zone.cards if card.id and _is_face_down(card)):
            if key not in self._backs:
                self._backs[key] = _Backs(where())
            self._backs[key].ids.setdefault(match, ids)

    def _telling(self, backs: _Backs[T]) -> tuple[str, str] | None:
        """An id and the face that it tells, if these ids tell."""
        ids = list(dict.fromkeys(id for some in backs.ids.values() for id in some))
        known = {id: faces for id in ids if (faces := self._faces.get(id))}
        if any(len(faces) > 1 for faces in known.values()):
            return None
        labels = {id: next(iter(faces))[0] for id, faces in known.items()}
        # A number may be a position that only happens to be some card's label too.
        for id in ids:
            if id in self._labels and (labels.get(id) == id or not id.isdigit()):
                return id, labels.get(id, id)
        repeats = sum(len(seen) - 1 for faces in known.values() for seen in faces.values())
        return next(iter(labels.items())) if repeats >= REPEATS else None


def _is_face_down(card: Card) -> bool:
    return card.label in ("", "?") and not card.face and not card.text
