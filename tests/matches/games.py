"""Small games that reach what tic-tac-toe can't."""

from dataclasses import dataclass, replace

from tictac import Action, Chance, Game, Notice, Outcome, Pacing, Refusal, View


@dataclass(frozen=True)
class Heap:
    stones: int
    chance: Chance
    order: tuple[int, ...] = ()
    winner: int | None = None


class Nim(Game[Heap, int]):
    """Three to five take one or two stones in turn, and the last stone wins. Leavers drop out."""

    name = "nim"
    min_seats, max_seats = 3, 5
    options = {"stones": "How many there are."}  # noqa: RUF012

    def setup(self, setup):
        stones = setup.options.get("stones", "9")
        return Heap(int(stones), setup.chance) if stones.isdigit() else Refusal("Give a number.")

    def start(self, state, players):
        return replace(state, order=tuple(range(players)))

    def turn(self, state):
        return state.order[:1]

    def parse(self, text):
        return int(text) if text in ("1", "2") else Refusal("Take 1 or 2.")

    def evaluate(self, state, seat, move):
        stones = max(0, state.stones - move)
        return Heap(stones, state.chance.next(), (*state.order[1:], seat), None if stones else seat)

    def legal_moves(self, state, seat):
        return [Action("1"), Action("2")]

    def leave(self, state, seat):
        order = tuple(other for other in state.order if other != seat)
        return replace(state, order=order, winner=order[0] if len(order) == 1 else None)

    def outcome(self, state):
        return None if state.winner is None else Outcome([state.winner])

    def view(self, state, seat):
        own = {} if seat is None else {"mine": seat}
        return View({"stones": state.stones, **own}, fixed={"most": 2})


class Tally(Game[int, str]):
    """Up to three join at any time and count for ever. `wait` is ignored, and `wink` noticed."""

    name = "tally"
    min_seats, max_seats = 1, 3
    late_join = True
    pacing = Pacing.FREE
    quit_words = ("Q",)

    def setup(self, setup):
        return 0

    def evaluate(self, state, seat, move):
        return state if move == "wait" else state + (1000 if move == "wink" else 1)

    def legal_moves(self, state, seat):
        return [Action("add")]

    def leave(self, state, seat):
        return state

    def outcome(self, state):
        return None

    def notices(self, before, after):
        return [Notice(0, "Somebody winked.", {"eye": "left"})] if after == before + 1000 else []

    def view(self, state, seat):
        return View({"count": state})


class Sealed(Tally):
    """The same in rounds: the count rises by one for each move, once all are in."""

    name = "sealed"
    pacing = Pacing.ROUNDS

    def evaluate(self, state, seat, move):
        return state

    def close_round(self, state, moves):
        return state + len(moves)
