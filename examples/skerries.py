"""Skerries, a game of settling and trading on hexes. Try it with: tictac dev skerries.py"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from tictac import (
    Action,
    Card,
    Chance,
    Game,
    Hexes,
    Map,
    Marker,
    Option,
    Outcome,
    Pick,
    Score,
    Seat,
    Setup,
    Table,
    View,
    Zone,
    depending,
    name_of,
)

HEXES = Hexes([3, 4, 5, 4, 3])
GOODS = {"reed": "#a3c771", "peat": "#c99b6d", "fish": "#8ecae6", "slate": "#b9bcc9"}
LANDS = (*GOODS,) * 4 + ("reed", "peat", "fish")
NUMBERS = (2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 8, 8, 9, 9, 10, 10, 11, 11, 12)
COSTS = {
    "path": {"reed": 1, "peat": 1},
    "hut": {"reed": 2, "peat": 1, "fish": 1},
    "light": {"fish": 2, "slate": 3},
}
RATE = 3  # The market gives one of anything for this many of a kind.
OFFERS = 2  # In one turn.
ROUNDS = 40

Goods = dict[str, int]


@dataclass(frozen=True)
class Offer:
    give: Goods
    want: Goods
    undecided: tuple[Seat, ...]


@dataclass(frozen=True)
class State:
    chance: Chance
    target: int
    lands: dict[str, tuple[str, int]]  # Each cell's good and number.
    hands: tuple[Goods, ...] = ()
    huts: dict[str, Seat] = field(default_factory=dict)
    lights: tuple[str, ...] = ()  # The huts that have become lighthouses.
    paths: dict[str, Seat] = field(default_factory=dict)
    landings: tuple[Seat, ...] = ()  # Who is still to place a first hut, in order.
    turns: int = 0
    dice: tuple[int, ...] = ()
    offers: int = 0
    offer: Offer | None = None
    log: tuple[str, ...] = ()

    @property
    def mover(self) -> Seat:
        return self.landings[0] if self.landings else self.turns % len(self.hands)

    def points(self, seat: Seat) -> int:
        return sum(1 + (at in self.lights) for at, owner in self.huts.items() if owner == seat)


class Skerries(Game[State, str]):
    """Settle the islands. Each turn the dice name a number, and huts beside it gather its goods.
    Lay paths (path 4-8), build huts along them (hut 8), and turn huts into lighthouses (light 8),
    which gather double. Trade with the others (offer 2 reed for 1 fish) or the market (swap reed
    for fish). A hut is one point, and a lighthouse two."""

    name = "skerries"
    title = "Skerries"
    min_seats, max_seats = 2, 4
    clock = 180
    options = {"points": Option("Points to win", default=7, low=3, high=12)}

    def setup(self, setup: Setup) -> State:
        goods, numbers = setup.chance.shuffled(LANDS), setup.chance.next().shuffled(NUMBERS)
        lands = dict(zip(HEXES.cells, zip(goods, numbers, strict=True), strict=True))
        return State(setup.chance.next().next(), setup.options["points"], lands)

    def start(self, state: State, players: int) -> State:
        order = tuple(range(players))
        return replace(state, hands=tuple({} for _ in order), landings=order + order[::-1])

    def turn(self, state: State) -> Sequence[Seat]:
        return state.offer.undecided if state.offer else [state.mover]

    def legal_moves(self, state: State, seat: Seat) -> Iterator[Action]:
        hand = state.hands[seat]
        if state.landings:
            corners = free_corners(state)
            paths = depending("corner", {it: Pick(HEXES.edges_at(it)) for it in corners})
            blanks = {"corner": Pick(corners), "path": paths}
            yield Action("land {corner} {path}", "Land here", blanks=blanks, main=True)
        elif state.offer:
            if can_pay(hand, state.offer.want):
                yield Action("accept", "Accept the trade")
            yield Action("decline", "Decline")
        else:
            for kind, label in (("hut", "Hut"), ("light", "Lighthouse"), ("path", "Path")):
                if can_pay(hand, COSTS[kind]) and (places := sites(state, seat, kind)):
                    yield Action(kind + " {place}", label, blanks={"place": Pick(places)})
            if hand and state.offers < OFFERS:
                held = {good: hand.get(good, 0) for good in GOODS}
                give = Pick.amounts(held, most=6, label="You give")
                want = Pick.amounts(dict.fromkeys(GOODS, 4), most=6, label="You get")
                yield Action("offer {give} for {get}", "Trade", blanks={"give": give, "get": want})
            if spare := [good for good in GOODS if hand.get(good, 0) >= RATE]:
                rest = {good: Pick([it for it in GOODS if it != good]) for good in spare}
                blanks = {
                    "give": Pick(spare, label=f"Give {RATE}"),
                    "get": depending("give", rest, "Get 1"),
                }
                yield Action("swap {give} for {get}", "Market", blanks=blanks)
            yield Action("end", "End turn", keys=["space"], main=True)

    def play(self, state: State, seat: Seat, move: str) -> State:
        match move.split():
            case ["land", corner, path]:
                return landed(state, seat, corner, path)
            case ["path" | "hut" | "light" as kind, place]:
                return built(state, seat, kind, place)
            case ["swap", give, "for", get]:
                state = traded(state, seat, {give: RATE}, {get: 1})
                return noted(state, f"{name_of(seat)} swaps {RATE} {give} for 1 {get}.")
            case ["offer", give, "for", get]:
                others = tuple(other for other in range(len(state.hands)) if other != seat)
                offer = Offer(Pick.counts(give), Pick.counts(get), others)
                return replace(state, offer=offer, offers=state.offers + 1)
            case ["accept" | "decline"]:
                return answered(state, seat, move == "accept")
        return rolled(replace(state, turns=state.turns + 1, offers=0))

    def time_out(self, state: State, seat: Seat) -> State | None:
        return (
            None if state.landings else self.play(state, seat, "decline" if state.offer else "end")
        )

    def outcome(self, state: State) -> Outcome | None:
        points = {seat: state.points(seat) for seat in range(len(state.hands))}
        best = max(points.values(), default=0)
        if best < state.target and state.turns < ROUNDS * len(points):
            return None
        return Outcome([seat for seat in points if points[seat] == best], points)

    def view(self, state: State, seat: Seat | None) -> View:
        hand = {} if seat is None or not state.hands else state.hands[seat]
        scores = [
            Score(label, value, holder)
            for holder, goods in enumerate(state.hands)
            for label, value in (("Points", state.points(holder)), ("Goods", sum(goods.values())))
        ]
        scores.append(Score("To win", state.target))
        zones = [Zone("Dice", [Card.die(it) for it in state.dice], layout="row")] * bool(state.dice)
        if seat is not None and state.hands:
            goods = [Card(str(hand.get(it, 0)), text=it, fill=GOODS[it]) for it in GOODS]
            zones.append(Zone("goods", goods, seat, layout="row"))
        costs = [(kind, listed(cost)) for kind, cost in COSTS.items()]
        status = {"hand": hand, "dice": state.dice, "huts": state.huts, "paths": state.paths}
        return View(
            status | {"wanted": state.offer and state.offer.want},
            boards=[islands(state)],
            zones=zones,
            scores=scores,
            tables=[Table("Costs", (), costs)],
            log=state.log,
            caption=caption(state),
        )

    def resample_hidden(self, state: State, seat: Seat | None, chance: Chance) -> State:
        """The others keep their number of goods, and what they have put on offer."""
        hands = list(state.hands)
        for other, hand in enumerate(state.hands):
            if other != seat:
                goods = Counter(state.offer.give if state.offer and other == state.mover else {})
                for _ in range(sum(hand.values()) - goods.total()):
                    chance = chance.next()
                    goods[chance.choice(list(GOODS))] += 1
                hands[other] = dict(goods)
        return replace(state, chance=chance.next(), hands=tuple(hands))

    def suggest(self, view: View, seat: Seat, actions: Sequence[Action], chance: Chance) -> Action:
        """Build on the best land, and swap what is spare for what is scarcest."""
        moves, hand = {it.move.split()[0]: it for it in actions}, view.status["hand"]
        (board,) = (it for it in view.boards if isinstance(it, Map))
        odds = {it.id: 6 - abs(7 - int(it.badge)) for it in board.places if it.badge}

        def worth(corner: str) -> int:
            free = not {corner, *HEXES.corners_at(corner)} & view.status["huts"].keys()
            return sum(odds[cell] for cell in HEXES.cells_at(corner)) * free

        def best(action: Action, blank: str) -> str:
            pick = action.blanks[blank]
            assert isinstance(pick, Pick)
            places = chance.shuffled(pick.choices)
            return max(places, key=lambda it: max(map(worth, it.split("-"))))

        if "land" in moves:
            corner = best(moves["land"], "corner")
            return moves["land"].fill(corner=corner, path=chance.choice(HEXES.edges_at(corner)))
        if "decline" in moves:
            cheap = sum(view.status["wanted"].values()) == 1 and "accept" in moves
            return moves["accept" if cheap else "decline"]
        ends = {
            it for path, by in view.status["paths"].items() if by == seat for it in path.split("-")
        }
        for kind in ("light", "hut", *(["path"] * (not any(map(worth, ends))))):
            if kind in moves:
                return moves[kind].fill(place=best(moves[kind], "place"))
        scarce, *_, spare = sorted(chance.shuffled(GOODS), key=lambda good: hand.get(good, 0))
        if hand.get(spare, 0) > RATE + hand.get(scarce, 0):
            return moves["swap"].fill(give=spare, get=scarce)
        return moves["end"]


def free_corners(state: State) -> list[str]:
    """Huts may not be neighbours."""
    return [it for it in HEXES.corners if not {it, *HEXES.corners_at(it)} & state.huts.keys()]


def sites(state: State, seat: Seat, kind: str) -> list[str]:
    if kind == "light":
        return [it for it, by in state.huts.items() if by == seat and it not in state.lights]
    reached = {end for it, by in state.paths.items() if by == seat for end in HEXES.corners_at(it)}
    if kind == "hut":
        return [it for it in free_corners(state) if it in reached]
    free = (it for it in HEXES.edges if it not in state.paths)
    return [it for it in free if reached.intersection(HEXES.corners_at(it))]


def can_pay(hand: Goods, cost: Goods) -> bool:
    return all(hand.get(good, 0) >= amount for good, amount in cost.items())


def listed(goods: Mapping[str, int]) -> str:
    return ", ".join(f"{amount} {good}" for good, amount in goods.items())


def noted(state: State, line: str) -> State:
    return replace(state, log=(*state.log[-29:], line))


def traded(state: State, seat: Seat, give: Mapping[str, int], get: Mapping[str, int]) -> State:
    hand = dict(Counter(state.hands[seat]) + Counter(get) - Counter(give))
    return replace(state, hands=(*state.hands[:seat], hand, *state.hands[seat + 1 :]))


def landed(state: State, seat: Seat, corner: str, path: str) -> State:
    state = traded(state, seat, {}, Counter(state.lands[it][0] for it in HEXES.cells_at(corner)))
    huts, paths = state.huts | {corner: seat}, state.paths | {path: seat}
    state = replace(state, huts=huts, paths=paths, landings=state.landings[1:])
    state = noted(state, f"{name_of(seat)} lands at {corner}.")
    return state if state.landings else rolled(state)


def built(state: State, seat: Seat, kind: str, place: str) -> State:
    state = traded(state, seat, COSTS[kind], {})
    what = "lighthouse" if kind == "light" else kind
    state = noted(state, f"{name_of(seat)} builds a {what} at {place}.")
    if kind == "path":
        return replace(state, paths=state.paths | {place: seat})
    if kind == "hut":
        return replace(state, huts=state.huts | {place: seat})
    return replace(state, lights=(*state.lights, place))


def answered(state: State, seat: Seat, accepts: bool) -> State:
    offer, mover = state.offer, state.mover
    assert offer is not None
    if accepts:
        state = traded(traded(state, mover, offer.give, offer.want), seat, offer.want, offer.give)
        deal = f"{name_of(seat)} {listed(offer.give)} for {listed(offer.want)}"
        return noted(replace(state, offer=None), f"{name_of(mover)} gives {deal}.")
    if undecided := tuple(other for other in offer.undecided if other != seat):
        return replace(state, offer=replace(offer, undecided=undecided))
    return noted(replace(state, offer=None), f"Nobody takes {name_of(mover)}'s offer.")


def rolled(state: State) -> State:
    """Begin a turn: roll the dice, and let every hut beside that number gather."""
    dice = (1 + state.chance.below(6), 1 + state.chance.next().below(6))
    state = replace(state, chance=state.chance.next().next(), dice=dice)
    gains = [Counter[str]() for _ in state.hands]
    for corner, seat in state.huts.items():
        for good, number in map(state.lands.__getitem__, HEXES.cells_at(corner)):
            if number == sum(dice):
                gains[seat][good] += 1 + (corner in state.lights)
    line = f"{name_of(state.mover)} rolls {sum(dice)}."
    for seat, gain in enumerate(gains):
        state = traded(state, seat, {}, gain)
        line += f" {name_of(seat)} gets {listed(gain)}." if gain else ""
    return noted(state, line)


def islands(state: State) -> Map:
    cells = [HEXES.cell(it, good, GOODS[good], str(n)) for it, (good, n) in state.lands.items()]
    markers = [
        Marker(f"hut{at}", at, "L", seat, label="lighthouse", shape="tower")
        if at in state.lights
        else Marker(f"hut{at}", at, "H", seat, label="hut", shape="house")
        for at, seat in state.huts.items()
    ]
    return HEXES.map("The skerries", cells, markers, state.paths, "#2b6c8f")


def caption(state: State) -> str:
    if state.offer:
        deal = f"{listed(state.offer.give)} for {listed(state.offer.want)}"
        return f"{name_of(state.mover)} offers {deal}."
    if state.landings:
        return f"{name_of(state.mover)} lands: a hut on a corner, and a path beside it."
    return (
        f"Round {min(ROUNDS, 1 + state.turns // len(state.hands))} of {ROUNDS}."
        if state.hands
        else ""
    )
