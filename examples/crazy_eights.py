"""Serve it with: tictac node --game crazy_eights.py

A card is its rank and then its suit: `7H`, `10S`, `QD`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from tictac import Action, Card, Chance, Game, Outcome, Seat, Setup, View, Zone

RANKS = ("2", "3", "4", "5", "6", "7", "9", "10", "J", "Q", "K", "A", "8")
SUITS = {"S": "♠", "H": "♥", "C": "♣", "D": "♦"}
DECK = tuple(rank + suit for suit in SUITS for rank in RANKS)
DEALT = 5


@dataclass(frozen=True)
class State:
    chance: Chance
    stock: tuple[str, ...]
    pile: tuple[str, ...] = ()
    suit: str = ""  # The top card's, or the one that an eight has called.
    hands: dict[Seat, tuple[str, ...]] = field(default_factory=dict)
    order: tuple[Seat, ...] = ()  # The first is to move.
    shown: bool = False


class CrazyEights(Game[State, str]):
    """Be first to play all your cards. Follow the top card's suit or rank (7H), or else draw.
    An eight is wild and calls a suit (8C H). A two makes the next player draw two, a queen
    skips them, and an ace reverses the order."""

    name = "eights"
    title = "Crazy Eights"
    min_seats, max_seats = 3, 6
    clock = 60

    def setup(self, setup: Setup) -> State:
        return State(setup.chance.next(), stock=setup.chance.shuffled(DECK))

    def start(self, state: State, players: int) -> State:
        top, *stock = state.stock
        state = State(state.chance, tuple(stock), (top,), top[-1], order=tuple(range(players)))
        for seat in state.order:
            state = drawn(state, seat, DEALT)
        return state

    def turn(self, state: State) -> tuple[Seat, ...]:
        return state.order[:1]

    def legal_moves(self, state: State, seat: Seat) -> Iterator[Action]:
        fitting = [card for card in state.hands[seat] if fits(card, state)]
        for card in fitting:
            if card[0] == "8":
                for suit, sign in SUITS.items():
                    yield Action(f"{card} {suit}", f"{face(card).label}, call {sign}", piece=card)
            else:
                yield Action(card, face(card).label, piece=card)
        if not fitting:
            yield Action("draw", "Draw a card", keys=["space"])

    def play(self, state: State, seat: Seat, move: str) -> State:
        if move == "draw":
            state = drawn(state, seat, 1)
            return state if any(fits(card, state) for card in state.hands[seat]) else passed(state)
        card = move.split()[0]
        hands = state.hands | {seat: tuple(held for held in state.hands[seat] if held != card)}
        state = replace(state, hands=hands, pile=(*state.pile, card), suit=move[-1])
        match card[:-1]:
            case "2":
                return passed(passed(drawn(state, state.order[1], 2)))
            case "Q":
                return passed(passed(state))
            case "A":
                return replace(state, order=state.order[::-1])
        return passed(state)

    def leave(self, state: State, seat: Seat) -> State | None:
        """The others play on, and the leaver's cards go under the stock."""
        if len(state.order) == 2:
            return None
        return replace(
            state,
            stock=state.stock + state.hands[seat],
            hands={other: hand for other, hand in state.hands.items() if other != seat},
            order=tuple(other for other in state.order if other != seat),
        )

    def outcome(self, state: State) -> Outcome | None:
        out = [seat for seat, hand in state.hands.items() if not hand]
        return Outcome(winners=out) if out else None

    def finish(self, state: State) -> State:
        return replace(state, shown=True)

    def view(self, state: State, seat: Seat | None) -> View:
        zones = [
            Zone("Stock", [Card()] * len(state.stock)),
            Zone("Pile", [face(card) for card in state.pile[-1:]]),
        ]
        for holder, hand in state.hands.items():
            visible = holder == seat or state.shown
            zones.append(Zone("hand", [face(card) if visible else Card() for card in hand], holder))
        if not state.pile:
            return View(zones=zones)
        own = None if seat is None else state.hands.get(seat)
        status = {"top": state.pile[-1], "suit": state.suit, "hand": own}
        caption = f"Follow with {SUITS[state.suit]} or {state.pile[-1][:-1]}."
        return View(status, zones=zones, caption="" if state.shown else caption)

    def resample_hidden(self, state: State, seat: Seat | None, chance: Chance) -> State:
        """Shuffle the stock with the others' hands, and deal each as many cards as before."""
        others = {other: hand for other, hand in state.hands.items() if other != seat}
        unseen = sorted(state.stock + sum(others.values(), ()))
        hands = state.hands | dict.fromkeys(others, ())
        state = replace(state, chance=chance.next(), stock=chance.shuffled(unseen), hands=hands)
        for other, hand in others.items():
            state = drawn(state, other, len(hand))
        return state

    def suggest(self, view: View, seat: Seat, actions: Sequence[Action], chance: Chance) -> Action:
        """The strong bot saves its eights, and steers toward its longest suit."""
        suits = [card[-1] for card in view.status["hand"] if card[0] != "8"]
        return max(
            chance.shuffled(actions), key=lambda it: (it.move[0] != "8", suits.count(it.move[-1]))
        )


def fits(card: str, state: State) -> bool:
    return card[:-1] in ("8", state.pile[-1][:-1]) or card[-1] == state.suit


def face(card: str) -> Card:
    return Card(card[:-1] + SUITS[card[-1]], "#dc2626" if card[-1] in "HD" else "#18181b", id=card)


def passed(state: State) -> State:
    return replace(state, order=state.order[1:] + state.order[:1])


def drawn(state: State, seat: Seat, count: int) -> State:
    """Take cards from the stock. When that runs low, the pile is shuffled into it."""
    if len(state.stock) < count:
        stock = state.stock + state.chance.shuffled(state.pile[:-1])
        state = replace(state, chance=state.chance.next(), stock=stock, pile=state.pile[-1:])
    hand = sorted(state.hands.get(seat, ()) + state.stock[:count], key=DECK.index)
    return replace(state, stock=state.stock[count:], hands=state.hands | {seat: tuple(hand)})
