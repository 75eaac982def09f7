"""Fogbound, a game of hidden fleets. Try it with: tictac dev fogbound.py

A cell is its column's letter and its row's number: `C4`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from tictac import (
    Action,
    Board,
    Chance,
    Game,
    Grid,
    Outcome,
    Pick,
    Piece,
    Pos,
    Score,
    Seat,
    Setup,
    Tile,
    View,
    depending,
    name_of,
)

COLUMNS, ROWS = tuple("ABCDEFGH"), tuple("12345678")
CELLS = {f"{c}{r}": Pos(x, y) for y, r in enumerate(ROWS) for x, c in enumerate(COLUMNS)}
SHIPS = {"barque": 4, "ketch": 3, "sloop": 3, "dinghy": 2}
STEPS = {"across": (1, 0), "down": (0, 1)}
TILES = {
    ".": Tile("·", "#cfe3f0", "fog"),
    "o": Tile("o", "#7fb2d6", "miss"),
    "x": Tile("X", "#e8590c", "hit"),
}

Cells = tuple[str, ...]
Fleet = dict[str, Cells]


@dataclass(frozen=True)
class Side:
    chance: Chance
    fleet: Fleet = field(default_factory=dict)
    shots: Cells = ()  # Those that have been fired at this side.

    @property
    def hits(self) -> list[str]:
        return [it for it in self.shots if any(it in cells for cells in self.fleet.values())]

    @property
    def sunk(self) -> Fleet:
        return {ship: cells for ship, cells in self.fleet.items() if set(cells) <= set(self.shots)}


@dataclass(frozen=True)
class State:
    sides: tuple[Side, ...]
    shown: bool = False
    log: tuple[str, ...] = ()

    @property
    def placing(self) -> list[Seat]:
        return [seat for seat, side in enumerate(self.sides) if len(side.fleet) < len(SHIPS)]

    def with_side(self, seat: Seat, side: Side) -> "State":
        return replace(self, sides=(*self.sides[:seat], side, *self.sides[seat + 1 :]))


class Fogbound(Game[State, str]):
    """Hide your four ships (place ketch down C4, from its top or left end), or let the tide do it
    (scatter). Then take turns to fire into the fog (E5). The first to sink the other fleet wins."""

    name = "fogbound"
    title = "Fogbound"

    def setup(self, setup: Setup) -> State:
        return State(tuple(Side(Chance(setup.chance.next().seed + bytes([it]))) for it in (0, 1)))

    def turn(self, state: State) -> list[Seat]:
        return state.placing or [sum(len(side.shots) for side in state.sides) % 2]

    def legal_moves(self, state: State, seat: Seat) -> Iterator[Action]:
        if not state.placing:
            for cell, pos in CELLS.items():
                if cell not in state.sides[1 - seat].shots:
                    yield Action(cell, to=pos, board=waters(1 - seat))
            return
        fleet = state.sides[seat].fleet
        ships = [ship for ship in SHIPS if ship not in fleet]
        cells = {
            ship: depending(
                "way",
                {
                    way: Pick([it[0] for it in berths(ship, fleet, [way])], board=waters(seat))
                    for way in STEPS
                },
            )
            for ship in ships
        }
        names = {ship: f"{ship} ({SHIPS[ship]})" for ship in ships}
        blanks = {
            "ship": Pick(ships, names=names),
            "way": Pick(list(STEPS)),
            "cell": depending("ship", cells, "First cell"),
        }
        yield Action("place {ship} {way} {cell}", "Place the ship", blanks=blanks, main=True)
        yield Action("scatter", "Scatter the rest")

    def play(self, state: State, seat: Seat, move: str) -> State:
        side = state.sides[seat]
        match move.split():
            case ["place", ship, way, cell]:
                berth = next(it for it in berths(ship, side.fleet, [way]) if it[0] == cell)
                return state.with_side(seat, replace(side, fleet=side.fleet | {ship: berth}))
            case ["scatter"]:
                ships = [ship for ship in SHIPS if ship not in side.fleet]
                fleet = hidden(ships, side.fleet, (), (), side.chance) or side.fleet
                return state.with_side(seat, Side(side.chance.next(), fleet))
        target = state.sides[1 - seat]
        target = replace(target, shots=(*target.shots, move))
        sunk = [ship for ship, cells in target.sunk.items() if move in cells]
        result = f"sinks the {sunk[0]}" if sunk else "hits" if move in target.hits else "misses"
        line = f"{name_of(seat)} fires at {move}, and {result}."
        return replace(state.with_side(1 - seat, target), log=(*state.log[-19:], line))

    def outcome(self, state: State) -> Outcome | None:
        beaten = [seat for seat, side in enumerate(state.sides) if len(side.sunk) == len(SHIPS)]
        return Outcome([1 - beaten[0]]) if beaten else None

    def finish(self, state: State) -> State:
        return replace(state, shown=True)

    def view(self, state: State, seat: Seat | None) -> View:
        own, other = seat or 0, 1 - (seat or 0)
        order = [own] if state.placing and seat is not None else [other, own]
        boards = [chart(state.sides[it], it, it == seat or state.shown) for it in order]
        afloat = [len(SHIPS) - len(side.sunk) for side in state.sides]
        target = state.sides[other]
        burning = [it for it in target.hits if not any(it in ship for ship in target.sunk.values())]
        return View(
            {"afloat": afloat, "fired": target.shots, "burning": burning},
            boards=boards,
            scores=[Score("Ships afloat", count, it) for it, count in enumerate(afloat)],
            log=state.log,
            caption="Both fleets take their places." if state.placing else "".join(state.log[-1:]),
        )

    def resample_hidden(self, state: State, seat: Seat | None, chance: Chance) -> State:
        """Put the ships that are afloat anywhere that fits the shots so far."""
        for other, side in enumerate(state.sides):
            chance = chance.next()
            if other != seat and not state.shown:
                afloat = [ship for ship in side.fleet if ship not in side.sunk]
                fleet = hidden(afloat, side.sunk, side.shots, side.hits, chance)
                side = replace(side, fleet=fleet or side.fleet)
            state = state.with_side(other, replace(side, chance=chance.next()))
        return state

    def suggest(self, view: View, seat: Seat, actions: Sequence[Action], chance: Chance) -> Action:
        """Fire where the most ships could lie, and above all beside a hit."""
        if actions[-1].move == "scatter":
            return actions[-1]
        burning = set(view.status["burning"])
        empty = set(view.status["fired"]) - burning
        possible = [it for ship in SHIPS for it in berths(ship, {}) if empty.isdisjoint(it)]

        def odds(action: Action) -> int:
            return sum(20 ** len(burning.intersection(it)) for it in possible if action.move in it)

        return max(chance.shuffled(actions), key=odds)


def waters(seat: Seat) -> str:
    return f"{name_of(seat)}'s waters"


def berths(ship: str, fleet: Fleet, ways: Sequence[str] = tuple(STEPS)) -> list[Cells]:
    """Every way in which a ship can lie beside a fleet."""
    taken = {cell for cells in fleet.values() for cell in cells}
    return [it for way in ways for it in LINES[SHIPS[ship], way] if taken.isdisjoint(it)]


def lines(length: int, across: int, down: int) -> Iterator[Cells]:
    for pos in CELLS.values():
        steps = [(pos.x + across * step, pos.y + down * step) for step in range(length)]
        if steps[-1][0] < len(COLUMNS) and steps[-1][1] < len(ROWS):
            yield tuple(COLUMNS[x] + ROWS[y] for x, y in steps)


LINES = {(n, way): tuple(lines(n, *STEPS[way])) for n in set(SHIPS.values()) for way in STEPS}


def hidden(
    ships: list[str], fleet: Fleet, shots: Cells, hits: Sequence[str], chance: Chance
) -> Fleet | None:
    """The fleet with these ships added at random: afloat, on every hit, and on no miss."""
    uncovered = [it for it in hits if not any(it in cells for cells in fleet.values())]
    if not ships:
        return None if uncovered else fleet
    misses = set(shots).difference(hits)
    tries = [
        (ship, berth)
        for ship in (ships if uncovered else ships[:1])
        for berth in berths(ship, fleet)
        if misses.isdisjoint(berth) and not set(berth) <= set(shots)
        if not uncovered or uncovered[0] in berth
    ]
    for ship, berth in chance.shuffled(tries):
        rest = [other for other in ships if other != ship]
        if found := hidden(rest, fleet | {ship: berth}, shots, hits, chance.next()):
            return found
    return None


def chart(side: Side, seat: Seat, visible: bool) -> Grid:
    hits, sunk = side.hits, side.sunk
    marks = {cell: "x" if cell in hits else "o" for cell in side.shots}
    terrain = ["".join(marks.get(column + row, ".") for column in COLUMNS) for row in ROWS]
    board = Board(8, 8, terrain=terrain, tiles=TILES, col_names=COLUMNS, row_names=ROWS)
    ships, fires = [], []
    for ship, cells in (side.fleet if visible else sunk).items():
        bow, *rest = (CELLS[cell] for cell in cells)
        glyph, gone = ship[0].upper(), ship in sunk
        ships.append(Piece(f"{ship}{seat}", bow, glyph, seat, "", ship, "disc", gone, rest))
        fires += [it for it in cells if it in hits and not gone]
    marked = [
        Piece(f"hit{seat}{it}", CELLS[it], "X", color="#e8590c", label="hit", shape="disc")
        for it in fires
    ]
    return Grid(waters(seat), board, ships + marked)
