"""An OpenSpiel game behind the Game interface."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import msgspec

from tictac import Action, Chance, Game, Outcome, Pacing, Refusal, Seat, Setup, View
from tictac.openspiel.boards import LAYOUTS, Grid
from tictac.openspiel.engine import Position
from tictac.rules.game import not_among

# By default a deal of bridge is scored by a solver, which takes about a second, and not played.
DEFAULTS = {"bridge": {"use_double_dummy_result": "False"}}

_Stored = tuple[str, bytes, list[int], int, int, bool, bool]


@dataclass(frozen=True)
class State:
    position: Position
    first: int
    """The OpenSpiel player in seat 0. The others follow round the table."""
    started: bool = False
    over: bool = False

    def player(self, seat: Seat) -> int:
        return (seat + self.first) % self.position.players

    def seat(self, player: int) -> Seat:
        return (player - self.first) % self.position.players


class OpenSpielGame(Game[State, str]):
    """One of OpenSpiel's games. A move is a legal action's text or its number; any other move
    is answered with those that you have."""

    def __init__(self, short_name: str, title: str, players: int, kind: str) -> None:
        self.name, self.title = f"openspiel.{short_name}", title
        self._short_name = short_name
        self._parameters = DEFAULTS.get(short_name, {})
        self._shape(players, kind)

    def configure(self, key: str, value: str) -> None:
        if re.search(r"[(),=]", value):
            raise ValueError(f"{self.name}.{key} can't hold a comma, a bracket or an equals sign.")
        self._parameters = self._parameters | {key: value}

    def check_settings(self) -> None:
        from tictac.openspiel.trial import try_out

        self._shape(*try_out(self._spec))

    def setup(self, setup: Setup) -> State:
        position = Position.opening(self._spec, setup.chance)
        return State(position, first=min(position.movers, default=0))

    def capacity(self, state: State) -> int:
        return state.position.players

    def start(self, state: State, players: int) -> State:
        return replace(state, started=True)

    def turn(self, state: State) -> list[Seat]:
        return sorted(map(state.seat, state.position.movers))

    def legal_moves(self, state: State, seat: Seat) -> Iterator[Action]:
        player = state.player(seat)
        menu, grid = state.position.menu(player), self._grid(state, player)
        for number, move in menu.moves().items():
            label = menu.labels[number]
            origin, to = grid.cells(player, number, label) if grid else (None, None)
            yield Action(move, "" if label == move else label, to, origin)

    def evaluate(self, state: State, seat: Seat, move: str) -> State | Refusal:
        menu = state.position.menu(state.player(seat))
        if (action := menu.find(move)) is None:
            return not_among(list(menu.moves().values()))
        if self.pacing is Pacing.ROUNDS:
            return state
        return replace(state, position=state.position.after({state.player(seat): action}))

    def close_round(self, state: State, moves: Mapping[Seat, str | None]) -> State:
        position = state.position
        chosen = {
            player: action
            for player in position.movers
            if (action := position.menu(player).find(moves[state.seat(player)] or "")) is not None
        }
        return replace(state, position=position.after(chosen))

    def outcome(self, state: State) -> Outcome | None:
        if (returns := state.position.returns) is None:
            return None
        scores = {state.seat(player): won for player, won in enumerate(returns)}
        # A lone player wins by beating 0, and others by beating somebody.
        beaten, best = min(returns) if len(returns) > 1 else 0, max(returns)
        return Outcome([seat for seat, won in scores.items() if won == best > beaten], scores)

    def finish(self, state: State) -> State:
        return replace(state, over=True)

    def view(self, state: State, seat: Seat | None) -> View:
        position, player = state.position, None if seat is None else state.player(seat)
        grid = self._grid(state, player)
        if not (state.started or self.open_information):
            return View(board=grid.board() if grid else None)
        seen, mover = self._seen(state, player), player
        if self.open_information:
            mover = next(iter(position.movers), None)
        status = {
            "first": state.first,
            "observation": seen or None,
            "legal": [] if mover is None or state.over else position.legal(mover),
        }
        if grid is not None:
            return View(status, grid.board(), grid.pieces(state.seat))
        hidden = player is None and not seen
        # The poker games put all their [fields] on one line, which is too wide for a phone.
        text = seen.replace("][", "]\n[") if "[Pot: " in seen else seen
        return View(status, text=text, caption="This game is secret until it ends." * hidden)

    def search_state(self, state: State, seat: Seat, seconds: float) -> str | None:
        action = state.position.search(seconds)
        return None if action is None else state.position.menu(state.player(seat)).moves()[action]

    def encode(self, state: State) -> bytes:
        at = state.position
        kept = (at.spec, at.chance.seed, at.actions, at.moves)
        return msgspec.msgpack.encode((*kept, state.first, state.started, state.over))

    def decode(self, data: bytes) -> State:
        spec, seed, actions, moves, first, started, over = msgspec.msgpack.decode(
            data, type=_Stored
        )
        return State(Position.rebuilt(spec, Chance(seed), actions, moves), first, started, over)

    @property
    def _spec(self) -> str:
        listed = ",".join(f"{key}={value}" for key, value in self._parameters.items())
        return f"{self._short_name}({listed})"

    def _shape(self, players: int, kind: str) -> None:
        self.min_seats = self.max_seats = players
        self.pacing = Pacing.ROUNDS if kind == "rounds" else Pacing.TURNS
        self.open_information = kind == "open"

    def _seen(self, state: State, player: int | None) -> str:
        if state.over and not self.open_information:
            return str(state.position.state)
        return state.position.observation(None if self.open_information else player)

    def _grid(self, state: State, player: int | None) -> Grid | None:
        layout = LAYOUTS.get(self._short_name)
        return None if layout is None else layout.read(self._seen(state, player))
