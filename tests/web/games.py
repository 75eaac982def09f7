"""Games whose views reach each part of the generic table."""

from tictac import (
    Achievement,
    Action,
    Board,
    Card,
    Game,
    Notice,
    Outcome,
    Piece,
    Pos,
    Tile,
    View,
    Zone,
)

HOSTILE = """<img src=x onerror=alert(1)>"'&amp;</svg><script>alert(2)</script>{"""


class OneMove(Game[str, str]):
    """One player makes one move, which the caption then tells."""

    min_seats = max_seats = 1
    actions = ()
    shown = {}  # noqa: RUF012

    def __init__(self):
        self.title = self.title or self.name

    def setup(self, setup):
        return ""

    def evaluate(self, state, seat, move):
        return move

    def legal_moves(self, state, seat):
        return self.actions

    def outcome(self, state):
        return Outcome([0]) if state else None

    def view(self, state, seat):
        return View(**self.shown, caption=state and f"Played {state}")


class Bids(OneMove):
    name = "bids"
    actions = tuple(Action(f"b{number}", f"Bid {number}") for number in range(400))
    shown = {"text": "pot  7\n  <you>"}  # noqa: RUF012


class Riddle(OneMove):
    name = "riddle"
    shown = {"status": {"letters": 4, "tried": ["oak", "elm"]}}  # noqa: RUF012


class Hand(OneMove):
    name = "hand"
    actions = (
        Action("8 hearts", "Call hearts", piece="8C"),
        Action("8 spades", "Call spades", piece="8C"),
        Action("draw", "Draw"),
    )
    shown = {  # noqa: RUF012
        "zones": (
            Zone("Stock", [Card()] * 30),
            Zone("hand", [Card("8♣", id="8C"), Card("2♥", "#dc2626", "2H")], 0),
        )
    }


class Pawns(OneMove):
    name = "pawns"
    actions = (
        Action("a1b2", origin=Pos(0, 1), to=Pos(1, 0)),
        Action("c1b2", origin=Pos(2, 1), to=Pos(1, 0)),
    )
    shown = {  # noqa: RUF012
        "board": Board(3, 2, "checkered", col_names="abc", row_names="21"),
        "pieces": (Piece("a", Pos(0, 1), "♙", 0), Piece("c", Pos(2, 1), "♙", 0)),
    }


class Wells(OneMove):
    name = "wells"
    actions = (Action("left", to=Pos(0, 2)), Action("right", to=Pos(1, 1)))
    shown = {"board": Board(2, 3), "pieces": (Piece("a", Pos(1, 2), "X", 0),)}  # noqa: RUF012


class Hostile(OneMove):
    """Has markup wherever a game can put text."""

    name = "hostile"
    title = help = HOSTILE
    options = {"flavour": HOSTILE}  # noqa: RUF012
    actions = (Action("go", HOSTILE, keys=(HOSTILE,)),)

    def view(self, state, seat):
        tiles = {"a": Tile(HOSTILE, "url(/a)")}
        return View(
            board=Board(2, 1, terrain=["ab"], tiles=tiles, col_names=[HOSTILE] * 2),
            pieces=[Piece(HOSTILE, Pos(0, 0), HOSTILE, None, "url(/b)", HOSTILE, faded=True)],
            zones=[Zone(HOSTILE, [Card(HOSTILE, "url(/c)", HOSTILE)])],
            caption=HOSTILE,
        )

    def achievements(self, state):
        return [Achievement(0, HOSTILE, HOSTILE)] if state else []

    def notices(self, before, after):
        return [Notice(0, HOSTILE)] if after else []
