"""GoldChase: find the one real gold among the fool's gold, and carry it off the map."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from goldchase import maps, views
from goldchase.maps import GoldMap, MapError
from goldchase.state import GoldPlayer, GoldState
from tictac import (
    Achievement,
    Action,
    Chance,
    Game,
    Joiner,
    Notice,
    Outcome,
    Pacing,
    Refusal,
    Seat,
    Setup,
    View,
)

DEFAULT_MAP = "mine"

_STEP_NAMES = {name: step for step, word in views.DIRECTIONS.items() for name in (step, word)}


class GoldChase(Game[GoldState, str]):
    """The rules of GoldChase. A move is one step: `h`, `j`, `k` or `l`."""

    name = "goldchase"
    title = "GoldChase"
    help = (
        "Move with h, j, k and l (left, down, up, right), whenever you like. One gold is real:"
        " find it, then step off the map at an exit. Q leaves."
    )
    min_seats = 1
    max_seats = maps.MAX_PLAYERS
    late_join = True
    pacing = Pacing.FREE
    clock = 0
    quit_words = ("Q",)
    join_options: Mapping[str, str] = {
        "seat": "In a match with gateway=yes: the seat to take, from 0 to 4.",
        "at": "In a match with gateway=yes: the offset to start on, if it is free for that.",
    }

    def __init__(self) -> None:
        self._maps = maps.shipped()
        self._default = DEFAULT_MAP
        self._list_options()

    def configure(self, key: str, value: str) -> None:
        """Set the default map: `map` is a shipped map's name, or a file, named by its stem."""
        if key != "map":
            raise ValueError(f"goldchase has no setting called {key}. It has map.")
        path = Path(value).expanduser()
        self._default = "-".join(path.stem.lower().split())
        if value not in self._maps or path.is_file():
            self._maps[self._default] = maps.load(path)
        self._list_options()

    def setup(self, setup: Setup) -> GoldState | Refusal:
        world = self._choose_map(setup.options)
        if isinstance(world, Refusal):
            return world
        gateway = setup.options.get("gateway", "no").lower()
        if gateway not in ("yes", "no"):
            return _bad_argument("gateway is yes or no.")
        free, gold, chance = list(world.region), [], setup.chance
        for _ in range(world.gold):
            gold.append(free.pop(chance.below(len(free))))
            chance = chance.next()
        return GoldState(world, chance, tuple(sorted(gold)), gold[0], gateway=gateway == "yes")

    def choose_seat(self, state: GoldState, free: Sequence[Seat], joiner: Joiner) -> Seat | Refusal:
        if joiner.options and not state.gateway:
            return _bad_argument("Only a match with gateway=yes lets you pick seat or at.")
        seat = _number_below(self.max_seats, joiner.options.get("seat", str(free[0])))
        return _bad_argument("seat is a number from 0 to 4.") if seat is None else seat

    def join(self, state: GoldState, seat: Seat, joiner: Joiner) -> GoldState | Refusal:
        world, gold = state.map, set(state.gold)
        cell = None
        if "at" in joiner.options:
            cell = _number_below(len(world.cells), joiner.options["at"])
            if cell is None or world.cells[cell] == maps.WALL:
                return _bad_argument("at is the offset of a floor cell.")
        if cell is None or cell in gold or cell not in world.region:
            taken = gold.union(player.at for player in state.players.values())
            cell = state.chance.choice([free for free in world.region if free not in taken])
        players = dict(sorted({**state.players, seat: GoldPlayer(joiner.name, cell)}.items()))
        return replace(state, players=players, chance=state.chance.next())

    def leave(self, state: GoldState, seat: Seat) -> GoldState:
        players = dict(state.players)
        leaver = players.pop(seat)
        if not leaver.holding:
            return replace(state, players=players)
        gold = tuple(sorted([*state.gold, leaver.at]))
        return replace(state, players=players, gold=gold, real=leaver.at, dropped=True)

    def parse(self, text: str) -> str | Refusal:
        step = _STEP_NAMES.get(text.lower())
        return step or Refusal("A move is h, j, k or l (left, down, up, right). Q leaves.")

    def respell(self, state: GoldState, seat: Seat, text: str) -> str:
        return text  # No move has blanks, so none need be looked for among the legal ones.

    def evaluate(self, state: GoldState, seat: Seat, move: str) -> GoldState:
        player = state.players[seat]
        to = state.map.beside(player.at, move)
        if to is None:
            return replace(state, winner=seat) if player.holding else state
        if state.map.cells[to] == maps.WALL:
            return state
        player = replace(player, at=to)
        if to == state.real:
            player, state = replace(player, holding=True), replace(state, real=None)
        elif to in state.gold:
            player = replace(player, fools=player.fools + 1)
        gold = tuple(cell for cell in state.gold if cell != to)
        return replace(state, players={**state.players, seat: player}, gold=gold)

    def legal_moves(self, state: GoldState, seat: Seat) -> list[Action]:
        return views.actions(state, seat)

    def outcome(self, state: GoldState) -> Outcome | None:
        return None if state.winner is None else Outcome([state.winner])

    def view(self, state: GoldState, seat: Seat | None) -> View:
        return views.view(state, seat)

    def notices(self, before: GoldState, after: GoldState) -> Iterator[Notice]:
        for seat, now in after.players.items():
            earlier = before.players.get(seat, now)
            if now.fools > earlier.fools:
                yield Notice(seat, "You found fool's gold.", {"found": "fool"})
            if now.holding and not earlier.holding:
                yield Notice(seat, "You found the real gold! Now get out.", {"found": "real"})
        if after.winner != before.winner:
            yield Notice(after.winner, "You Won!")

    def achievements(self, state: GoldState) -> Iterator[Achievement]:
        for seat, player in state.players.items():
            if player.fools >= 3:
                yield Achievement(seat, "All That Glitters", "You dug up three fool's golds.")
            if player.holding and state.dropped:
                yield Achievement(seat, "Finders Keepers", "You took the gold that another left.")
            if seat == state.winner:
                yield Achievement(seat, "Getaway", "You carried the real gold off the map.")
            if seat == state.winner and not player.fools and state.map.gold > 1:
                yield Achievement(seat, "Nobody's Fool", "You won and touched no fool's gold.")

    def suggest(
        self, view: View, seat: Seat, actions: Sequence[Action], chance: Chance
    ) -> Action | None:
        step = views.best_step(view, seat)
        return next((action for action in actions if action.move == step), None)

    def _choose_map(self, options: Mapping[str, str]) -> GoldMap | Refusal:
        if "layout" not in options:
            known = self._maps.get(options.get("map", self._default).lower())
            return known or _bad_argument(f"map is one of {', '.join(self._maps)}.")
        if "map" in options:
            return _bad_argument("Give map or layout, not both.")
        try:
            return maps.from_layout(options["layout"])
        except MapError as error:
            return _bad_argument(f"That layout is no map: {error}")

    def _list_options(self) -> None:
        self.options = {
            "map": f"One of {', '.join(self._maps)}; {self._default} by default.",
            "layout": "Your own map: golds/row/row..., with * for wall, . for floor, 3* for ***.",
            "gateway": "yes lets the original clients join, and shows which gold is real.",
        }


def _number_below(limit: int, text: str) -> int | None:
    is_number = text.isascii() and text.isdigit() and len(text) < 10
    return int(text) if is_number and int(text) < limit else None


def _bad_argument(reason: str) -> Refusal:
    return Refusal(reason, "bad_argument")
