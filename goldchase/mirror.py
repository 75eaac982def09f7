"""One daemon's copy of a match: what it asks for, and what it must be told. No I/O.

The mirror tracks what the daemon believes, its own claims included. Telling it of other people's
moves and undoing its false claims are then one act: send what differs from the truth.
"""

import re
from collections.abc import Container, Mapping

from msgspec import Struct

from goldchase import frames
from goldchase.frames import Changes, Frame, Message, Players, seats_in
from goldchase.maps import MAX_PLAYERS, WALL, Map
from goldchase.paths import route
from tictac import Seat

_signed = re.compile(r"Player ([0-9]+) says: ?(.*)", re.DOTALL).fullmatch


class Truth(Struct, frozen=True):
    """A match with `gateway=yes`, at one `seq`."""

    seq: int
    names: Mapping[Seat, str]
    at: Mapping[Seat, int]
    gold: frozenset[int]
    real: int | None
    over: bool = False
    winner: Seat | None = None


class Join(Struct, frozen=True):
    seat: Seat
    cell: int


class Walk(Struct, frozen=True):
    seat: Seat
    steps: str


class Say(Struct, frozen=True):
    seat: Seat
    to: str
    text: str


class Leave(Struct, frozen=True):
    """From a border cell, `way_out` is the step with which a holder of the real gold wins."""

    seat: Seat
    way_out: str | None


Wish = Join | Walk | Say | Leave


class Mirror:
    """Wishes concern only free seats and the daemon's own, and only what the rules allow."""

    def __init__(self, world: Map, truth: Truth) -> None:
        self.truth = truth
        self.vanished: set[Seat] = set()
        """Players whom the daemon took off its map, as it does just before they leave."""
        self._world = world
        self._ground = bytes(frames.WALL * (kind == WALL) for kind in world.cells)
        self._logins: dict[Seat, str] = {}
        self._shown = self._true_cells()
        """The daemon's cells, wherever they may differ from the bare ground."""
        self._announced = 0
        """Joiners whose Player frame has come before their Map frame."""
        self._mask = self._true_mask()

    @property
    def own(self) -> list[Seat]:
        """The seats that this daemon's players hold."""
        names = self.truth.names
        return [seat for seat, name in sorted(self._logins.items()) if names.get(seat) == name]

    def learn(self, truth: Truth) -> None:
        """Take note of a state, unless a later one has come by another connection."""
        if truth.seq > self.truth.seq:
            self.truth = truth
            self._announced &= ~self._true_mask()

    def seated(self, seat: Seat, name: str) -> None:
        """A Join has been granted. The daemon needs no Player frame to tell it so."""
        self._logins[seat] = name
        self._mask |= 1 << seat
        self.vanished.discard(seat)

    def gave_up(self, seat: Seat) -> None:
        """A Leave is done with, even if the match could not be told. A winner stays, to hear it."""
        if seat != self.truth.winner:
            del self._logins[seat]

    # From the daemon.

    def hear(self, frame: Frame) -> list[Wish]:
        """What a frame asks for. Whatever is not granted, `catch_up` undoes."""
        if isinstance(frame, Players):
            return self._hear_players(frame.mask)
        if isinstance(frame, Changes):
            return self._hear_changes(frame.cells)
        return self._hear_message(frame)

    def _hear_players(self, mask: int) -> list[Wish]:
        # Only bits that the daemon itself has turned on: the others may be stale.
        self._announced = mask & (self._announced | ~self._mask) & ~self._true_mask()
        self._mask = mask
        leavers = [seat for seat in self.own if not mask >> seat & 1]
        return [Leave(seat, self._world.way_out(self.truth.at[seat])) for seat in leavers]

    def _hear_changes(self, cells: Mapping[int, int]) -> list[Wish]:
        valid = {cell: value for cell, value in cells.items() if 0 <= cell < len(self._ground)}
        self._shown.update(valid)
        if len(valid) < len(cells):
            return []
        own, wishes = self.own, list[Wish | None]()
        for seat in range(MAX_PLAYERS):
            places = [cell for cell, value in cells.items() if value >> seat & 1]
            if seat in own:
                wishes.append(self._walk(seat, places, cells))
            elif seat not in self.truth.names and len(places) == 1:
                wishes.append(self._join(seat, places[0], cells[places[0]]))
        return [wish for wish in wishes if wish is not None]

    def _join(self, seat: Seat, cell: int, value: int) -> Join | None:
        # Stepping onto somebody who has just left, a daemon sends their bit along with its own.
        stale = not self._announced >> seat & 1 and not set(self.own).isdisjoint(seats_in(value))
        return None if stale or self._ground[cell] else Join(seat, cell)

    def _walk(self, seat: Seat, places: list[int], cells: Mapping[int, int]) -> Walk | None:
        start = self.truth.at[seat]
        if places:
            self.vanished.discard(seat)
        elif start in cells:
            self.vanished.add(seat)
        goals = set(places) - {start}
        if len(goals) != 1 or min(goals) not in self._world.region:
            return None
        # Gold that the frame clears may have been run over between two of the daemon's frames.
        gold, any_gold = self.truth.gold, frames.REAL_GOLD | frames.FOOLS_GOLD
        taken = {cell for cell in gold if not cells.get(cell, any_gold) & any_gold}
        steps = route(self._world, start, goals, avoid=gold - taken - goals, prefer=taken)
        return Walk(seat, steps) if steps else None

    def _hear_message(self, message: Message) -> list[Wish]:
        own, to = self.own, self.truth.names.get(message.seat)
        if not own or to is None or len(message.text) > frames.MAX_TEXT:
            return []
        seat, text = own[0], message.text.partition(b"\0")[0].decode(errors="replace")
        if signed := _signed(text):
            seat, text = int(signed[1]) - 1, signed[2]
        return [Say(seat, to, text)] if seat in own and text.strip() else []

    # To the daemon.

    def opening(self) -> bytes:
        """The Initialize frame, and the Player frame that follows it."""
        cells = bytearray(self._ground)
        for cell, value in self._shown.items():
            cells[cell] = value
        world = self._world
        return frames.initialize(world.rows, world.cols, bytes(cells)) + frames.encode(
            Players(self._mask)
        )

    def catch_up(self, unheard: Container[int] = ()) -> list[Frame]:
        """The frames that make the daemon's copy true, but for cells in frames yet to be heard.

        The daemon has written those already, so a frame now would bury its newer value unnoticed.
        """
        true, shown, ground = self._true_cells(), self._shown, self._ground
        wrong = {
            cell: true.get(cell, ground[cell])
            for cell in true.keys() | shown.keys()
            if true.get(cell, ground[cell]) != shown.get(cell, ground[cell]) and cell not in unheard
        }
        news: list[Frame] = [Changes(wrong)] if wrong else []
        mask = self._true_mask() | self._announced
        if mask != self._mask and not self.truth.over:
            news.append(Players(mask))
        self._shown, self._mask = true, mask
        return news

    def chat(self, seat: Seat, sender: str, text: str) -> Message:
        """Chat for one of the daemon's players. It goes to a terminal, so it is made plain."""
        numbers = {name: f"Player {number + 1}" for number, name in self.truth.names.items()}
        line = f"{numbers.get(sender, sender)} says: {text}"
        plain = "".join(letter if letter.isprintable() else " " for letter in line).encode()
        return Message(seat, plain[: frames.MAX_TEXT].decode(errors="ignore").encode())

    def farewell(self) -> list[Frame]:
        """The last frames: who won, if anybody did, and the end."""
        if self.truth.winner is None:
            return [Players(0)]
        news = f"Player {self.truth.winner + 1} won!".encode()
        return [*self.catch_up(), *(Message(seat, news) for seat in self.own), Players(0)]

    def _true_cells(self) -> dict[int, int]:
        truth = self.truth
        cells = {
            cell: frames.REAL_GOLD if cell == truth.real else frames.FOOLS_GOLD
            for cell in truth.gold
        }
        hidden = {truth.winner, *self.vanished.intersection(self.own)}
        for seat, cell in truth.at.items():
            if seat not in hidden:
                cells[cell] = cells.get(cell, 0) | 1 << seat
        return cells

    def _true_mask(self) -> int:
        return sum(1 << seat for seat in self.truth.at)
