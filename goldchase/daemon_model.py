"""Tracks one daemon's copy of a match, and turns its frames into requests. No I/O.

The model holds the server's state, and also what the daemon shows, including the changes that the
daemon made itself. `sync` sends the difference between the two. That one step both reports other
players' moves and undoes any change by the daemon that the server did not accept.

A mask is a set of seats, with one bit for each.
"""

import re
from collections.abc import Container, Mapping

from msgspec import Struct

from goldchase import frames
from goldchase.frames import GOODBYE, Frame, MapFrame, MessageFrame, PlayersFrame
from goldchase.maps import MAX_PLAYERS, WALL, GoldMap
from goldchase.paths import route
from tictac import Seat

_match_sender = re.compile(r"Player ([0-9]+) says: ?(.*)", re.DOTALL).fullmatch


class ServerState(Struct, frozen=True):
    """What the server says of a match with `gateway=yes`, at one `seq`."""

    seq: int
    names: Mapping[Seat, str]
    at: Mapping[Seat, int]
    gold: frozenset[int]
    real: int | None
    over: bool = False
    winner: Seat | None = None


class JoinRequest(Struct, frozen=True):
    """Seat a new player of the daemon, starting on `cell`."""

    seat: Seat
    cell: int


class WalkRequest(Struct, frozen=True):
    """Move one of the daemon's players. Each letter of `steps` is one move."""

    seat: Seat
    steps: str


class SayRequest(Struct, frozen=True):
    """Send chat from one of the daemon's players to the player named `to`."""

    seat: Seat
    to: str
    text: str


class LeaveRequest(Struct, frozen=True):
    """Take one of the daemon's players out of the match.

    If the player is on the border, `way_out` is the step off the map. That step wins the match for
    a player who holds the real gold.
    """

    seat: Seat
    way_out: str | None


DaemonRequest = JoinRequest | WalkRequest | SayRequest | LeaveRequest


class DaemonModel:
    """One daemon's copy of a match, beside the server's state.

    Its requests concern only free seats and the daemon's own, and only what the rules allow.
    """

    def __init__(self, world: GoldMap, server: ServerState) -> None:
        self.server = server
        self.vanished: set[Seat] = set()
        """Players whom the daemon took off its map, as it does just before they leave."""
        self._world = world
        self._terrain = bytes(frames.WALL * (kind == WALL) for kind in world.cells)
        self._logins: dict[Seat, str] = {}
        self._leaving: set[Seat] = set()
        """Players whom the daemon has given up, and whose `LeaveRequest` is not yet handled."""
        self._shown = self._server_cells()
        """The cells as the daemon shows them. A cell that is not listed shows only its terrain."""
        self._announced = 0
        """The mask of joining players whose Player frame has come, but not yet their Map frame."""
        self._mask = self._server_mask()
        """The mask of the players that the daemon believes to be in the game."""

    @property
    def own(self) -> list[Seat]:
        """The seats that this daemon's players hold."""
        names = self.server.names
        return [seat for seat, name in sorted(self._logins.items()) if names.get(seat) == name]

    def recipients(self, dropped: Container[Seat] = ()) -> list[Seat]:
        """The seats that may be sent a Message. The original daemon crashes on one for any other.

        `dropped` holds the seats missing from Player frames that are not yet interpreted.
        """
        gone = self._leaving | self.vanished
        return [seat for seat in self.own if seat not in gone and seat not in dropped]

    def update(self, server: ServerState) -> None:
        """Store a server state, unless a later one has already come through another client."""
        if server.seq > self.server.seq:
            self.server = server
            self._announced &= ~self._server_mask()

    def joined(self, seat: Seat, name: str) -> None:
        """Record that a `JoinRequest` succeeded. The daemon needs no Player frame about it."""
        self._logins[seat] = name
        self._mask |= 1 << seat
        self.vanished.discard(seat)

    def left(self, seat: Seat) -> None:
        """Record that a `LeaveRequest` was handled, even if the match could not be reached."""
        del self._logins[seat]
        self._leaving.discard(seat)

    # From the daemon.

    def interpret(self, frame: Frame) -> list[DaemonRequest]:
        """The requests that a frame makes. The next `sync` undoes whatever does not succeed."""
        if isinstance(frame, PlayersFrame):
            return self._interpret_players(frame.mask)
        if isinstance(frame, MapFrame):
            return self._interpret_map(frame.cells)
        return self._interpret_message(frame)

    def _interpret_players(self, mask: int) -> list[DaemonRequest]:
        # Only a bit that the daemon itself turned on announces a new player. Any other bit may
        # belong to a player who has left since.
        self._announced = mask & (self._announced | ~self._mask) & ~self._server_mask()
        self._mask = mask
        leavers = [seat for seat in self.own if not mask >> seat & 1]
        self._leaving.update(leavers)
        return [LeaveRequest(seat, self._world.way_out(self.server.at[seat])) for seat in leavers]

    def _interpret_map(self, cells: Mapping[int, int]) -> list[DaemonRequest]:
        valid = {cell: value for cell, value in cells.items() if 0 <= cell < len(self._terrain)}
        self._shown.update(valid)
        if len(valid) < len(cells):
            return []
        own, requests = self.own, list[DaemonRequest | None]()
        for seat in range(MAX_PLAYERS):
            places = [cell for cell, value in cells.items() if value >> seat & 1]
            if seat in own:
                requests.append(self._walk(seat, places, cells))
            elif seat not in self.server.names and len(places) == 1:
                requests.append(self._join(seat, places[0], cells[places[0]]))
        return [request for request in requests if request is not None]

    def _join(self, seat: Seat, cell: int, value: int) -> JoinRequest | None:
        # When a daemon's player steps onto the cell of somebody who has just left, the frame has
        # both players' bits. The leaver's bit is then stale, and is no request to join.
        stale = not self._announced >> seat & 1 and any(value >> own & 1 for own in self.own)
        return None if stale or self._terrain[cell] else JoinRequest(seat, cell)

    def _walk(self, seat: Seat, places: list[int], cells: Mapping[int, int]) -> WalkRequest | None:
        start = self.server.at[seat]
        if places:
            self.vanished.discard(seat)
        elif start in cells:
            self.vanished.add(seat)
        goals = set(places) - {start}
        if len(goals) != 1 or min(goals) not in self._world.region:
            return None
        # A frame may cover several steps. If it clears gold, the player may have walked over that
        # gold, so prefer a route that does too.
        gold, any_gold = self.server.gold, frames.REAL_GOLD | frames.FOOLS_GOLD
        taken = {cell for cell in gold if not cells.get(cell, any_gold) & any_gold}
        steps = route(self._world, start, goals, avoid=gold - taken - goals, prefer=taken)
        return WalkRequest(seat, steps) if steps else None

    def _interpret_message(self, message: MessageFrame) -> list[DaemonRequest]:
        own, to = self.own, self.server.names.get(message.seat)
        if not own or to is None or len(message.text) > frames.MAX_TEXT:
            return []
        seat, text = own[0], message.text.partition(b"\0")[0].decode(errors="replace")
        if sender := _match_sender(text):
            seat, text = int(sender[1]) - 1, sender[2]
        return [SayRequest(seat, to, text)] if seat in own and text.strip() else []

    # To the daemon.

    def initial_frames(self) -> bytes:
        """The Initialize frame, and the Player frame that follows it."""
        cells = bytearray(self._terrain)
        for cell, value in self._shown.items():
            cells[cell] = value
        initialize = frames.initialize(self._world.rows, self._world.cols, bytes(cells))
        return initialize + frames.encode(PlayersFrame(self._mask))

    def sync(self, queued: Container[int] = ()) -> list[Frame]:
        """The frames that bring the daemon's copy in line with the server's state.

        `queued` holds the cells written by frames that have arrived but are not yet interpreted.
        Those cells are skipped: the daemon has a newer value there, and the model would not know
        that the value had been overwritten.
        """
        actual, shown, terrain = self._server_cells(), self._shown, self._terrain
        correct = {cell: terrain[cell] for cell in shown} | actual
        wrong = [cell for cell in correct if correct[cell] != shown.get(cell, terrain[cell])]
        changes = {cell: correct[cell] for cell in wrong if cell not in queued}
        updates: list[Frame] = [MapFrame(changes)] if changes else []
        mask = self._server_mask() | self._announced
        if mask != self._mask and not self.server.over:
            updates.append(PlayersFrame(mask))
        self._shown, self._mask = actual, mask
        return updates

    def chat(self, seat: Seat, sender: str, text: str) -> MessageFrame:
        """A chat frame for one of the daemon's players.

        The text goes to a terminal, so unprintable characters become spaces.
        """
        numbers = {name: f"Player {number + 1}" for number, name in self.server.names.items()}
        line = f"{numbers.get(sender, sender)} says: {text}"
        plain = "".join(letter if letter.isprintable() else " " for letter in line).encode()
        return MessageFrame(seat, plain[: frames.MAX_TEXT].decode(errors="ignore").encode())

    def final_frames(self, dropped: Container[Seat] = ()) -> list[Frame]:
        """The last frames to send: the final map and who won, if anybody did, then `GOODBYE`."""
        if self.server.winner is None:
            return [GOODBYE]
        text = f"Player {self.server.winner + 1} won!".encode()
        messages = [MessageFrame(seat, text) for seat in self.recipients(dropped)]
        return [*self.sync(), *messages, GOODBYE]

    def _server_cells(self) -> dict[int, int]:
        """The value of each cell that holds gold or a player, by the server's state."""
        server = self.server
        cells = dict.fromkeys(server.gold, frames.FOOLS_GOLD)
        if server.real in server.gold:
            cells[server.real] = frames.REAL_GOLD
        hidden = {server.winner, *self.vanished.intersection(self.own)}
        for seat, cell in server.at.items():
            if seat not in hidden:
                cells[cell] = cells.get(cell, 0) | 1 << seat
        return cells

    def _server_mask(self) -> int:
        return sum(1 << seat for seat in self.server.at)
