"""A correct game, and a faulty variant for each kind of fault."""

import random
import time
from dataclasses import dataclass, field

from tictac import Action, Game, Outcome, Pacing, Piece, Pos, Refusal, View


@dataclass(frozen=True)
class Count:
    total: int = 0
    said: list[str] = field(default_factory=list)


class Race(Game[Count, str]):
    """Add 1 or 2 in turn. Whoever reaches 10 wins."""

    name = "race"

    def setup(self, setup):
        return Count()

    def turn(self, state):
        return [len(state.said) % 2]

    def legal_moves(self, state, seat):
        return [Action("1"), Action("2")]

    def play(self, state, seat, move):
        return Count(state.total + int(move), [*state.said, move])

    def outcome(self, state):
        return Outcome([1 - len(state.said) % 2]) if state.total >= 10 else None

    def view(self, state, seat):
        return View({"total": state.total})


class CrashesLate(Race):
    def play(self, state, seat, move):
        return super().play(state, seat, str(int(move) + 0 // (7 - state.total)))


class CrashesForObservers(Race):
    def view(self, state, seat):
        return View({"side": "XO"[seat]})


class CrashesOnATypo(Race):
    def evaluate(self, state, seat, move):
        return self.play(state, seat, move) if int(move) in (1, 2) else Refusal("1 or 2.")


class CrashesOnLeaving(Race):
    def leave(self, state, seat):
        raise KeyError(seat)


class CrashesOnTime(Race):
    def time_out(self, state, seat):
        raise KeyError(seat)


class CrashesWithFour(Race):
    max_seats = 4

    def view(self, state, seat):
        return View({"side": "abc"[seat or 0]})


class LacksCloseRound(Race):
    pacing = Pacing.ROUNDS


class Mutates(Race):
    def play(self, state, seat, move):
        state.said.append(move)
        return Count(state.total + int(move), state.said)


class MutatesInView(Race):
    def view(self, state, seat):
        state.said.sort()
        return View()


class RollsItsOwnDice(Race):
    def play(self, state, seat, move):
        return Count(state.total + 1, [*state.said, str(random.random())])


class TrustsASet(Race):
    def play(self, state, seat, move):
        order = "".join(set("abcdefghijklmnop")) if state.total > 4 else move
        return Count(state.total + int(move), [*state.said, order])


class RemembersOnSelf(Race):
    bonus = 0

    def setup(self, setup):
        self.bonus = 1
        return Count()

    def play(self, state, seat, move):
        return super().play(state, seat, str(int(move) + self.bonus))


class HoldsAnObject(Race):
    def play(self, state, seat, move):
        return Count(state.total + 1, [*state.said, object()])


class LiesAboutAType(Race):
    def play(self, state, seat, move):
        return Count(state.total + 1, [*state.said, int(move)])


class ComesBackAsAList(Race):
    def play(self, state, seat, move):
        return Count(state.total + 1, (*state.said, move))


class Dawdles(Race):
    def outcome(self, state):
        time.sleep(0.06 * (state.total > 2))
        return super().outcome(state)


class Hangs(Race):
    def play(self, state, seat, move):
        while True:
            pass


class NeverEnds(Race):
    def outcome(self, state):
        return None


class ForgetsTheDraw(NeverEnds):
    def legal_moves(self, state, seat):
        return super().legal_moves(state, seat) * (state.total < 10)


class RefusesItsOwnMove(Race):
    def evaluate(self, state, seat, move):
        allowed = ("1",) if state.total == 9 else ("1", "2")
        return self.play(state, seat, move) if move in allowed else Refusal("Too far.")


class ListsResign(Race):
    def legal_moves(self, state, seat):
        return [Action("1"), Action("resign")]

    def play(self, state, seat, move):
        return super().play(state, seat, "1")


class ForgetsToReturn(Race):
    def play(self, state, seat, move):
        super().play(state, seat, move)


class GivesAMissingSeat(Race):
    def turn(self, state):
        return [7]


class GivesABareSeat(Race):
    def turn(self, state):
        return len(state.said) % 2


class NumbersItsPieces(Race):
    def view(self, state, seat):
        return View(pieces=[Piece(1, Pos(0, 0), "X")])


class KeepsSecretsInTheOpen(Race):
    open_information = True

    def view(self, state, seat):
        return View({"you": seat})
