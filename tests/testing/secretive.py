"""Small honest games of secrets, whose notices tell much."""

from dataclasses import dataclass, replace

from tictac import Action, Card, Chance, Game, Notice, Outcome, View, Zone

DECK = tuple(rank + suit for rank in "23456789" for suit in "CDH")


@dataclass(frozen=True)
class Cards:
    chance: Chance
    stock: tuple[str, ...] = ()
    hands: tuple[tuple[str, ...], ...] = ((), ())
    moves: int = 0
    seen: tuple[int, ...] = (0, 0)  # How many cards at the bottom of the stock each has looked at.


class Drawing(Game[Cards, str]):
    """Each draws in turn, and is told the card. Or they discard, look, or call for a showdown."""

    name = "drawing"
    moves = ("draw",)

    def setup(self, setup):
        return Cards(setup.chance)

    def start(self, state, players):
        a, b, c, d, *stock = state.chance.shuffled(DECK)
        return Cards(state.chance.next(), tuple(stock), ((a, b), (c, d)), state.moves)

    def turn(self, state):
        return [state.moves % 2]

    def legal_moves(self, state, seat):
        return [Action(move) for move in self.moves if move != "discard" or state.hands[seat]]

    def play(self, state, seat, move):
        state, hands, seen = replace(state, moves=state.moves + 1), [*state.hands], [*state.seen]
        if move == "show":
            return self.start(state, 2)
        if move == "look":
            seen[seat] += 1
            return replace(state, seen=tuple(seen))
        hands[seat] = hands[seat][1:] if move == "discard" else (*hands[seat], state.stock[0])
        return replace(state, hands=tuple(hands), stock=state.stock[move == "draw" :])

    def outcome(self, state):
        return Outcome() if state.moves == 8 else None

    def view(self, state, seat):
        zones = [
            Zone("hand", [self.card(it, holder == seat, at) for at, it in enumerate(hand)], holder)
            for holder, hand in enumerate(state.hands)
        ]
        return View({"stock": len(state.stock)}, zones=zones)

    def card(self, card, is_up, at):
        return Card(card, id=card) if is_up else Card()

    def notices(self, before, after):
        seat = before.moves % 2
        if after.moves == before.moves:
            return
        if after.chance != before.chance:
            yield Notice(None, f"The hands were {' and '.join(map(' '.join, before.hands))}.")
        elif after.seen != before.seen:
            yield Notice(seat, f"You see {before.stock[-after.seen[seat]]}.")
        else:
            for card in sorted(set(before.hands[seat]) - set(after.hands[seat])):
                yield Notice(None, f"Seat {seat} discards {card}.")
            for card in sorted(set(after.hands[seat]) - set(before.hands[seat])):
                yield Notice(seat, f"You draw {card}.")
                yield Notice(None, f"Seat {seat} has {len(after.hands[seat])} cards.")


class Resampled(Drawing):
    def resample_hidden(self, state, seat, chance):
        """The shuffle depends on the true order, as that of most authors will."""
        unseen = len(state.stock) - (0 if seat is None else state.seen[seat])
        others = [other for other in (0, 1) if other != seat]
        pool = chance.shuffled([*state.stock[:unseen], *sum((state.hands[o] for o in others), ())])
        hands = list(state.hands)
        for other in others:
            hands[other], pool = pool[: len(hands[other])], pool[len(hands[other]) :]
        stock = pool + state.stock[unseen:]
        return replace(state, chance=chance.next(), stock=stock, hands=tuple(hands))


@dataclass(frozen=True)
class Cups:
    chance: Chance
    dice: tuple[tuple[int, ...], ...] = ()
    rounds: int = 0


class Dice(Game[Cups, str]):
    """Each move shows all the dice, and rolls them again. Old and new dice are often alike."""

    name = "dice"

    def setup(self, setup):
        return self.play(Cups(setup.chance), 0, "")

    def turn(self, state):
        return [state.rounds % 2]

    def legal_moves(self, state, seat):
        return [Action("lift")]

    def play(self, state, seat, move):
        return replace(self.resample_hidden(state, None, state.chance), rounds=state.rounds + 1)

    def outcome(self, state):
        return Outcome() if state.rounds > 6 else None

    def view(self, state, seat):
        return View({"mine": None if seat is None else state.dice[seat]})

    def notices(self, before, after):
        return [Notice(None, f"The dice were {before.dice}.")] * (after.rounds > before.rounds)

    def resample_hidden(self, state, seat, chance):
        rolls = [it % 6 + 1 for it in chance.shuffled(range(60))]
        dice = [state.dice[at] if at == seat else tuple(rolls[5 * at :][:5]) for at in (0, 1)]
        return replace(state, chance=chance.next(), dice=tuple(dice))
