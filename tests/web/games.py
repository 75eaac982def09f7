"""Games whose views reach each part of the generic table."""

from tictac import (
    Achievement,
    Action,
    Board,
    Card,
    Game,
    Grid,
    Link,
    Map,
    Marker,
    Notice,
    Number,
    Option,
    Outcome,
    Pick,
    Piece,
    Place,
    Pos,
    Refusal,
    Score,
    Table,
    Team,
    Text,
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


class HostilePanels(OneMove):
    """Has markup in every text of maps, panels and blanks, and an address in every colour."""

    name = "panels"
    options = {"taste": Option(HOSTILE, HOSTILE, choices=[HOSTILE])}  # noqa: RUF012
    roles = {HOSTILE: 1}  # noqa: RUF012
    blanks = {  # noqa: RUF012
        "a": Pick(["x", "constructor"], names={"x": HOSTILE}, label=HOSTILE),
        "b": Pick.amounts({"toString": 2}, 0, label=HOSTILE),
    }
    actions = (Action("go {a} {b}", HOSTILE, blanks=blanks, main=True),)

    def teams(self, state):
        return [Team(HOSTILE, [0], "url(/a)")]

    def view(self, state, seat):
        places = [
            Place("p", 0, 0, HOSTILE, "url(/b)", badge=HOSTILE),
            Place("q", 0, 0, shape="hex"),
        ]
        links = [Link("p", "q", "l", None, "url(/c)", HOSTILE), Link("p", "nowhere")]
        markers = [Marker("m", "p", HOSTILE, None, "url(/d)", HOSTILE), Marker("n", "nowhere", "")]
        card = Card(HOSTILE, text=HOSTILE, fill="url(/e)", picture="../../api/config", face=HOSTILE)
        return View(
            boards=[
                Map(HOSTILE, places, links, markers, "url(/f)"),
                Map("empty", []),
                Grid(HOSTILE, Board(1, 1)),
            ],
            zones=[Zone("cards", [card], layout="grid", cols=0)],
            scores=[Score(HOSTILE, HOSTILE, None, "url(/g)"), Score(HOSTILE, HOSTILE, 0)],
            tables=[Table(HOSTILE, [HOSTILE], [[HOSTILE]])],
            log=[HOSTILE],
            caption=state and f"Played {state}",
        )


class Auction(Game[tuple, str]):
    """Both players bid at once, for a lot and with a remark, until one bids 9."""

    name = title = "auction"
    clock = 600

    def setup(self, setup):
        return ()

    def turn(self, state):
        return [0, 1]

    def legal_moves(self, state, seat):
        lots = Pick([lot for lot in ("vase", "lamp", "rug") if lot not in " ".join(state)])
        blanks = {"lot": lots, "coins": Number(len(state) + 1, 9), "remark": Text()}
        yield Action("bid {lot} {coins} {remark}", f"Bid {len(state) + 1}+", blanks=blanks)

    def play(self, state, seat, move):
        return Refusal("Mind your language.") if "drat" in move else (*state, move)

    def outcome(self, state):
        return Outcome([0]) if state and " 9 " in state[-1] else None

    def view(self, state, seat):
        lots = [Card(lot, id=lot) for lot in ("vase", "lamp", "rug")]
        return View(zones=[Zone("Lots", lots, layout="row")], log=state)


class Settings(OneMove):
    name = "settings"
    options = {  # noqa: RUF012
        "size": Option("Size", 5, low=3, high=9),
        "wrap": Option("Wrap around", default=True),
        "sea": Option("Sea", "calm", choices=["calm", "very rough"]),
    }
    actions = (Action("end"),)

    def setup(self, setup):
        return " ".join(f"{key}={value}" for key, value in sorted(setup.options.items()))

    def outcome(self, state):
        return None

    def view(self, state, seat):
        return View(caption=state)
