"""An OpenSpiel game behind the Game interface."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

import msgspec

from tictac import Action, Chance, Game, Outcome, Pacing, Refusal, Seat, Setup, View
from tictac.openspiel import poker, typed_moves
from tictac.openspiel.bindings import Position
from tictac.openspiel.boards import LAYOUTS, CellLayout, offer, read_grid
from tictac.openspiel.help import help_for
from tictac.rules.game import not_among

# By default a deal of bridge is scored by a solver, which takes about a second, and not played.
DEFAULTS = {"bridge": {"use_double_dummy_result": "False"}}

_decode_stored = msgspec.msgpack.Decoder(tuple[str, bytes, list[int], int, int, bool, bool]).decode


@dataclass(frozen=True)
class SpielState:
    """The state of an OpenSpiel match: the position, and how seats map to OpenSpiel's players."""

    position: Position
    first: int
    """The OpenSpiel player in seat 0. The other players follow in order."""
    started: bool = False
    over: bool = False

    def player(self, seat: Seat) -> int:
        return (seat + self.first) % self.position.players

    def seat(self, player: int) -> Seat:
        return (player - self.first) % self.position.players


class OpenSpielGame(Game[SpielState, str]):
    """One of OpenSpiel's games."""

    def __init__(self, short_name: str, title: str, players: int, kind: str) -> None:
        self.name, self.title = f"openspiel.{short_name}", title
        self._short_name, self.help = short_name, help_for(short_name, kind)
        self._parameters = DEFAULTS.get(short_name, {})
        self._set_traits(players, kind)

    def configure(self, key: str, value: str) -> None:
        if re.search(r"[(),=]", value):
            raise ValueError(f"{self.name}.{key} can't hold a comma, a bracket or an equals sign.")
        self._parameters = self._parameters | {key: value}

    def check_settings(self) -> None:
        from tictac.openspiel.preflight import try_out

        self._set_traits(*try_out(self._spec))

    def setup(self, setup: Setup) -> SpielState:
        position = Position.opening(self._spec, setup.chance)
        return SpielState(position, first=min(position.movers, default=0))

    def capacity(self, state: SpielState) -> int:
        return state.position.players

    def start(self, state: SpielState, players: int) -> SpielState:
        return replace(state, started=True)

    def turn(self, state: SpielState) -> list[Seat]:
        return sorted(map(state.seat, state.position.movers))

    def legal_moves(self, state: SpielState, seat: Seat) -> list[Action]:
        player = state.player(seat)
        legal, grid = (
            state.position.menu(player),
            self._grid(self._seen(state, player) if self._short_name in LAYOUTS else ""),
        )
        if grid is not None:
            return grid.actions(player, legal.moves(), legal.labels)
        return [offer(move, legal.labels[number]) for number, move in legal.moves().items()]

    def respell(self, state: SpielState, seat: Seat, text: str) -> str | Refusal:
        return typed_moves.meant(self._short_name, state.position, state.player(seat), text)

    def evaluate(self, state: SpielState, seat: Seat, move: str) -> SpielState | Refusal:
        legal = state.position.menu(state.player(seat))
        if (action := legal.find(move)) is None:
            return not_among(list(legal.moves().values()))
        if self.pacing is Pacing.ROUNDS:
            return state
        return replace(state, position=state.position.after({state.player(seat): action}))

    def close_round(self, state: SpielState, moves: Mapping[Seat, str | None]) -> SpielState:
        position = state.position
        chosen = {
            player: action
            for player in position.movers
            if (action := position.menu(player).find(moves[state.seat(player)] or "")) is not None
        }
        return replace(state, position=position.after(chosen))

    def outcome(self, state: SpielState) -> Outcome | None:
        if (returns := state.position.returns) is None:
            return None
        scores = {state.seat(player): won for player, won in enumerate(returns)}
        # The best payoff wins, if it is above the worst. A lone player must score above 0.
        beaten, best = min(returns) if len(returns) > 1 else 0, max(returns)
        return Outcome([seat for seat, won in scores.items() if won == best > beaten], scores)

    def finish(self, state: SpielState) -> SpielState:
        return replace(state, over=True)

    def view(self, state: SpielState, seat: Seat | None) -> View:
        position, player = state.position, None if seat is None else state.player(seat)
        has_grid = self._short_name in LAYOUTS
        seen = (
            self._seen(state, player) if state.started or has_grid or self.open_information else ""
        )
        grid, mover = self._grid(seen), player
        if not (state.started or self.open_information):
            return View(board=grid.board() if grid else None)
        if self.open_information:
            mover = next(iter(position.movers), None)
        status = {
            "first": state.first,
            "observation": seen or None,
            "legal": [] if mover is None or state.over else position.legal(mover),
        }
        if grid is not None:
            return View(status, grid.board(), grid.pieces(state.first, position.players))
        hidden = player is None and not seen
        # The poker games put all their [fields] on one line, which is too wide for a phone.
        text = seen.replace("][", "]\n[") if "[Pot: " in seen else seen
        return View(status, text=text, caption="This game is secret until it ends." * hidden)

    def search_state(self, state: SpielState, seat: Seat, seconds: float) -> str | None:
        action = state.position.search(seconds)
        return None if action is None else state.position.menu(state.player(seat)).moves()[action]

    def encode(self, state: SpielState) -> bytes:
        at = state.position
        kept = (at.spec, at.chance.seed, at.actions, at.moves)
        return msgspec.msgpack.encode((*kept, state.first, state.started, state.over))

    def decode(self, data: bytes) -> SpielState:
        spec, seed, actions, moves, first, started, over = _decode_stored(data)
        position = Position.rebuilt(spec, Chance(seed), actions, moves)
        return SpielState(position, first, started, over)

    @property
    def _spec(self) -> str:
        listed = ",".join(f"{key}={value}" for key, value in self._parameters.items())
        return f"{self._short_name}({listed})"

    def _set_traits(self, players: int, kind: str) -> None:
        self.min_seats = self.max_seats = players
        self.pacing = Pacing.ROUNDS if kind == "rounds" else Pacing.TURNS
        self.open_information = kind == "open"

    def _seen(self, state: SpielState, player: int | None) -> str:
        if (seen := poker.VIEWS.get(self._short_name)) is not None:
            return seen(state.position, player, state.over)
        if state.over and not self.open_information:
            return str(state.position.state)
        return state.position.observation(None if self.open_information else player)

    def _grid(self, seen: str) -> CellLayout | None:
        layout = LAYOUTS.get(self._short_name)
        return None if layout is None else read_grid(layout, seen)
