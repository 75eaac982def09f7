"""A table as each viewer is told of it. Nothing of a game's state leaves except through here."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tictac.matches.table import Table
from tictac.protocol.text import Mode, to_comments, to_fields, to_json
from tictac.rules.drawing import draw
from tictac.rules.game import AnyGame, Seat, not_among
from tictac.rules.view import View


class Scene(Struct, gc=False):
    """Renders one table, making each view once however many viewers share it.

    A seat of None is an observer. `arriving` adds what never changes, for somebody new.
    """

    game: AnyGame
    table: Table
    node: str
    clock_left: float = 0.0
    _views: dict[Seat | None, View] = {}
    _shared_text: str = ""

    def view(self, seat: Seat | None) -> View:
        if self.game.open_information:
            seat = None
        view = self._views.get(seat)
        if view is None:
            view = self._views[seat] = self.game.view(self.table.state, seat)
        return view

    def reply(self, seat: Seat | None, mode: Mode, arriving: bool = False) -> str:
        """STATE, as it stands in an OK."""
        if mode == "json":
            return to_json(self.form(seat, arriving))
        text = self._shared_text or self._text(seat)
        if arriving:
            text += to_fields(self.view(seat).fixed)
            if self.table.code and seat is not None:
                text += f" code={self.table.code}"
        return text if mode == "text" else text + to_comments(self._drawing(seat))

    def changed(self, seat: Seat | None, mode: Mode, arriving: bool = False) -> str:
        """The payload of `stateChanged`."""
        if mode == "json":
            return to_json({"event": "stateChanged", **self.form(seat, arriving)})
        if mode == "text" and self._shared_text and not arriving:
            return "event=stateChanged " + self._shared_text
        return "event=stateChanged " + self.reply(seat, mode, arriving)

    def finished(self, seat: Seat | None, mode: Mode) -> str:
        """The payload of `matchFinished`. The last drawing has been sent already."""
        if mode != "json":
            return "event=matchFinished " + self.reply(seat, "text")
        table, winners = self.table, self._ids(self.table.winners)
        moves = () if seat is None else table.player(seat).moves
        return to_json(
            {
                "event": "matchFinished",
                "instanceID": table.id,
                "seq": table.seq,
                "winner": winners[0] if len(winners) == 1 else None,
                "score": None if seat is None else table.scores[seat],
                "gameBoard": self.form(seat),
                "moves": [self._move_form(move) for move in moves],
            }
        )

    def form(
        self, seat: Seat | None, arriving: bool = False, offering: bool = True
    ) -> dict[str, Any]:
        """The generic JSON form of the state. `offering` adds the seat's legal moves."""
        table, view, taken = self.table, self.view(seat), self.table.taken()
        turn, playing = self._ids(table.turn), table.phase == "playing"
        actions = (
            self.game.legal_moves(table.state, seat) if offering and seat in table.turn else ()
        )
        form = {
            "instanceID": table.id,
            "gameID": self.game.name,
            "seq": table.seq,
            "phase": table.phase,
            "node": self.node,
            "players": {player.id: player.name for player in table.seats if player},
            "seats": self._ids(taken),
            "seatNumbers": {table.player(number).id: number for number in taken},
            "bots": {player.id: player.bot for player in table.seats if player and player.bot},
            "seat": seat,
            "minSeats": self.game.min_seats,
            "open": table.has_room(self.game.late_join),
            "capacity": len(table.seats),
            "turn": turn,
            "userToPlay": turn[0] if len(turn) == 1 else None,
            "winners": self._ids(table.winners),
            "reason": table.reason or None,
            "clock": {"seconds": table.clock, "left": round(self.clock_left, 1)}
            if table.clock and playing
            else None,
            "status": {**view.status, **view.fixed} if arriving else view.status,
            "board": view.board if arriving or not view.board else replace(view.board, terrain=()),
            "currentBoard": {piece.id: piece for piece in view.pieces},
            "zones": view.zones,
            "actions": list(actions),
            "caption": view.caption,
            "text": view.text,
        }
        if arriving and view.fixed:
            form["fixed"] = list(view.fixed)
        if table.code and seat is not None:
            form["code"] = table.code
        return form

    def _text(self, seat: Seat | None) -> str:
        table, game = self.table, self.game
        players = ""
        for player in table.seats:
            if player is not None:
                players = f"{players},{player.name}" if players else player.name
        text = (
            f"game={game.name} seq={table.seq} status={table.phase} node={self.node}"
            f" players={players} turn={self._names(table.turn)}{to_fields(self.view(seat).status)}"
        )
        if table.reason:
            text += f" winner={self._names(table.winners)} reason={table.reason}"
        if game.open_information:
            self._shared_text = text
        return text

    def _drawing(self, seat: Seat | None) -> list[str]:
        table = self.table
        lines = draw(self.view(seat), {at: table.player(at).name for at in table.taken()})
        if table.phase == "waiting":
            return [*lines, f"Waiting for players. They join with: ACC 1 {table.id}"]
        if table.phase == "finished":
            winners = f"Winner: {self._names(table.winners)}" if table.winners else "No winner"
            return [*lines, f"{winners} ({table.reason})."]
        if seat in table.turn:
            if self.view(seat).board is None:
                actions = self.game.legal_moves(table.state, seat)
                lines.append(not_among([action.move for action in actions]).reason)
            return [*lines, f"Your move: PLA 1 {table.id} MOVE"]
        return [*lines, f"To move: {self._names(table.turn)}"]

    def _move_form(self, text: str) -> dict[str, Any]:
        place = self.game.position(self.game.parse(text))
        return {"play": text} if place is None else {"play": text, "pos1": place}

    def _names(self, seats: tuple[Seat, ...]) -> str:
        if len(seats) == 1:
            return self.table.player(seats[0]).name
        return ",".join([self.table.player(seat).name for seat in seats]) or "-"

    def _ids(self, seats: tuple[Seat, ...]) -> list[str]:
        return [self.table.player(seat).id for seat in seats]
