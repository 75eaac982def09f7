"""Thorns, a trick-taking game. Try it with: tictac dev thorns.py

A card is its rank and then its suit: `7H`, `10S`, `QD`.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

from tictac import (
    Action,
    Card,
    Chance,
    Game,
    Option,
    Outcome,
    Pick,
    Score,
    Seat,
    Setup,
    View,
    Zone,
    name_of,
)

RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
DECK = tuple(rank + suit for suit in "CDSH" for rank in RANKS)
ORDER = {card: at for at, card in enumerate(DECK)}
THORNS = {card: 1 for card in DECK if card[-1] == "D"} | {"KC": 7}
SEATS = range(4)

Cards = tuple[str, ...]
T = TypeVar("T")


@dataclass(frozen=True)
class State:
    chance: Chance
    deals: int
    deal: int = 0
    hands: tuple[Cards, ...] = ((),) * 4
    passed: tuple[Cards, ...] = ((),) * 4  # They stay in their hands until all four have chosen.
    leader: Seat = 0
    trick: Cards = ()
    last_trick: tuple[tuple[Seat, str], ...] = ()
    lacking: tuple[str, ...] = ("",) * 4  # The suits that each seat has failed to follow.
    thorns: tuple[int, ...] = (0,) * 4
    log: tuple[str, ...] = ()

    @property
    def passing(self) -> bool:
        return not all(self.passed)

    def receiver(self, seat: Seat) -> Seat:
        return (seat + 1 + (self.deal - 1) % 3) % 4


class Thorns(Game[State, str]):
    """Take as few thorns as you can: each diamond has one, and the king of clubs seven. First pass
    three cards (pass 2C KH AS). Then play tricks (QD): follow suit if you can, and the highest
    card of the suit that was led takes the trick."""

    name = "thorns"
    title = "Thorns"
    min_seats = max_seats = 4
    clock = 90
    options = {"deals": Option("Deals", default=3, low=1, high=12)}

    def setup(self, setup: Setup) -> State:
        return State(setup.chance, setup.options["deals"])

    def start(self, state: State, players: int) -> State:
        return dealt(state)

    def turn(self, state: State) -> list[Seat]:
        if state.passing:
            return [seat for seat in SEATS if not state.passed[seat]]
        return [(state.leader + len(state.trick)) % 4]

    def legal_moves(self, state: State, seat: Seat) -> Iterator[Action]:
        hand = state.hands[seat]
        if state.passing:
            label = f"Pass to {name_of(state.receiver(seat))}"
            yield Action("pass {cards}", label, blanks={"cards": Pick(hand, 3)}, main=True)
            return
        following = [card for card in hand if state.trick and card[-1] == state.trick[0][-1]]
        for card in following or hand:
            yield Action(card, piece=card)

    def play(self, state: State, seat: Seat, move: str) -> State:
        if state.passing:
            state = replace(state, passed=put(state.passed, seat, tuple(move.split()[1:])))
            return state if state.passing else exchanged(state)
        led, lacking = (*state.trick, move)[0][-1], state.lacking
        if move[-1] != led and led not in lacking[seat]:
            lacking = put(lacking, seat, lacking[seat] + led)
        hands = put(state.hands, seat, tuple(card for card in state.hands[seat] if card != move))
        state = replace(state, hands=hands, trick=(*state.trick, move), lacking=lacking)
        return taken(state) if len(state.trick) == 4 else state

    def time_out(self, state: State, seat: Seat) -> State:
        """The others need not start again because somebody has dozed off."""
        if state.passing:
            return self.play(state, seat, " ".join(("pass", *state.hands[seat][-3:])))
        return self.play(state, seat, next(self.legal_moves(state, seat)).move)

    def outcome(self, state: State) -> Outcome | None:
        if state.deal < state.deals or any(state.hands):
            return None
        fewest = [seat for seat in SEATS if state.thorns[seat] == min(state.thorns)]
        return Outcome(fewest, {seat: -state.thorns[seat] for seat in SEATS})

    def view(self, state: State, seat: Seat | None) -> View:
        if not state.deal:
            return View()
        leaving = state.passed[seat] if seat is not None and state.passing else ()
        hand = (
            [card for card in state.hands[seat] if card not in leaving] if seat is not None else []
        )
        zones = [
            Zone("Trick", [Card.standard(card, by) for by, card in plays(state)], layout="row"),
            Zone(
                "Last trick", [Card.standard(it, by) for by, it in state.last_trick], layout="row"
            ),
        ]
        for holder, cards in enumerate(state.hands):
            shown = [Card.standard(it) for it in hand] if holder == seat else [Card()] * len(cards)
            zones.append(Zone("hand", shown, holder))
        scores = [Score("Thorns", state.thorns[holder], holder) for holder in SEATS]
        scores.append(Score("Deal", f"{state.deal} of {state.deals}"))
        status = {"deal": state.deal, "hand": hand, "trick": state.trick, "thorns": state.thorns}
        return View(status, zones=zones, scores=scores, log=state.log, caption=caption(state, seat))

    def resample_hidden(self, state: State, seat: Seat | None, chance: Chance) -> State:
        """Deal the other hands afresh. Nobody gets a suit that they have shown to lack."""
        others = [other for other in SEATS if other != seat]
        known = () if seat is None or state.passing else state.passed[seat]
        kept = [[card for card in hand if card in known] for hand in state.hands]
        unseen = sorted(card for at in others for card in state.hands[at] if card not in known)
        for _ in range(20):
            chance = chance.next()
            hands = [list(state.hands[at] if at == seat else kept[at]) for at in SEATS]
            # The suits that fewest players can hold go first, while there is room for them.
            cards = sorted(
                chance.shuffled(unseen), key=lambda it: -"".join(state.lacking).count(it[-1])
            )
            for card in cards:
                chance = chance.next()
                fitting = [at for at in others if card[-1] not in state.lacking[at]]
                room = [at for at in fitting for _ in range(len(state.hands[at]) - len(hands[at]))]
                if not room:
                    break
                hands[chance.choice(room)].append(card)
            else:
                passed = tuple(
                    chance.shuffled(hands[at])[:3]
                    if at != seat and cards and state.passing
                    else cards
                    for at, cards in enumerate(state.passed)
                )
                return replace(state, chance=chance.next(), hands=in_order(hands), passed=passed)
        return replace(state, chance=chance.next())


def put(items: tuple[T, ...], at: int, item: T) -> tuple[T, ...]:
    return (*items[:at], item, *items[at + 1 :])


def in_order(hands: list[list[str]]) -> tuple[Cards, ...]:
    return tuple(tuple(sorted(hand, key=ORDER.__getitem__)) for hand in hands)


def dealt(state: State) -> State:
    deck = state.chance.shuffled(DECK)
    hands = in_order([list(deck[seat::4]) for seat in SEATS])
    fresh = State(state.chance.next(), state.deals, state.deal + 1, hands, leader=state.deal % 4)
    return replace(fresh, thorns=state.thorns, last_trick=state.last_trick, log=state.log)


def exchanged(state: State) -> State:
    hands = [[card for card in state.hands[at] if card not in state.passed[at]] for at in SEATS]
    for seat in SEATS:
        hands[state.receiver(seat)] += state.passed[seat]
    return replace(state, hands=in_order(hands))


def plays(state: State) -> tuple[tuple[Seat, str], ...]:
    return tuple(((state.leader + at) % 4, card) for at, card in enumerate(state.trick))


def taken(state: State) -> State:
    """Give the full trick to its winner, and deal again if it was the last."""
    following = [play for play in plays(state) if play[1][-1] == state.trick[0][-1]]
    winner, _ = max(following, key=lambda play: ORDER[play[1]])
    count = sum(THORNS.get(card, 0) for card in state.trick)
    what = f"{count} thorn{'s' * (count > 1)}" if count else "a clean trick"
    state = replace(
        state,
        leader=winner,
        trick=(),
        last_trick=plays(state),
        thorns=put(state.thorns, winner, state.thorns[winner] + count),
        log=(*state.log[-19:], f"{name_of(winner)} takes {what}."),
    )
    return dealt(state) if not any(state.hands) and state.deal < state.deals else state


def caption(state: State, seat: Seat | None) -> str:
    if not any(state.hands):
        return "The fewest thorns win."
    if not state.passing:
        return "Each ♦ has one thorn, and the K♣ seven."
    if seat is None or state.passed[seat]:
        return "Everybody passes three cards."
    return f"Choose three cards for {name_of(state.receiver(seat))}."
