"""A small game for each element of a view and each kind of blank, for tests and for pictures."""

from tests.web.games import OneMove
from tictac import (
    Action,
    Board,
    Card,
    Grid,
    Hexes,
    Link,
    Map,
    Mark,
    Marker,
    Number,
    Pick,
    Piece,
    Place,
    Pos,
    Score,
    Table,
    Text,
    Tile,
    Zone,
    depending,
    name_of,
)


def exhibit(name, *actions, **shown):
    """A game of one move that shows these parts of a view."""
    parts = {"name": name, "actions": actions or (Action("end"),), "shown": shown}
    return type("Exhibit", (OneMove,), {**parts, "pictures": "art", "__module__": __name__})()


def cards(codes):
    return [Card.standard(code) for code in codes.split()]


HEXES = Hexes([2, 3, 2])
ISLAND = HEXES.map(
    "Island",
    [
        HEXES.cell("A1", "wood", "#a3c771", "6"),
        HEXES.cell("B2", "clay", "#c99b6d", "9"),
        HEXES.cell("C2", "lake", "#8ecae6"),
    ],
    [Marker("hut", "6", "H", 0, shape="house"), Marker("fort", "19", "T", 1, shape="tower")],
    {"6-10": 0, "10-14": 0, "15-19": 1},
    "#2b6c8f",
)
RAILS = Map(
    "Rails",
    [
        Place("ash", 0, 0, "Ashby"),
        Place("bay", 4, 0.4, "Bayford", "#8ecae6"),
        Place("cob", 1.2, 2.4, "Cobham", "#f6b73c", "square", "3"),
        Place("dun", 5, 2.8, "Dunmore"),
    ],
    [
        Link("ash", "bay", "ash-bay", color="#d93a56", label="4"),
        Link("ash", "cob", "ash-cob", seat=0),
        Link("cob", "dun", "cob-dun", color="#178548", label="3"),
        Link("cob", "dun", "cob-dun2", color="#f6b73c", label="3"),
        Link("bay", "dun", "bay-dun", label="2"),
    ],
    [Marker("train", "bay", "T", 0, label="train", shape="pawn")],
)
TILES = {".": Tile(" ", "#cfe8bf", "grass"), "~": Tile("~", "#9cc9ea", "water")}
SEA = Board(4, 3, col_names="ABCD", row_names="123")
FLEET = [Piece("ketch", Pos(0, 1), "K", 0, label="ketch", span=[Pos(1, 1), Pos(2, 1)])]
HAND = Zone("hand", cards("2C 7C 10D KS QH AH"), 0)

VIEWS = [
    exhibit(
        "board",
        board=Board(4, 3, "checkered", col_names="abcd", row_names="321"),
        pieces=[Piece("n", Pos(1, 2), "♞", 0), Piece("o", Pos(2, 0), "O", 1, shape="disc")],
    ),
    exhibit(
        "marks",
        board=Board(5, 3, intersections=True, stars=[Pos(3, 1)]),
        pieces=[
            Piece("b", Pos(1, 1), "X", 0, "#16161a", shape="disc"),
            Piece("w", Pos(2, 1), "O", 1, "#f8f8f4", shape="disc"),
        ],
        marks=[Mark(Pos(2, 1)), *(Mark(Pos(0, y), "owned", "#16161a") for y in range(3))],
    ),
    exhibit(
        "terrain",
        board=Board(4, 3, "lines", 1, ["..~~", ".~~.", "...."], TILES),
    ),
    exhibit(
        "pieces",
        board=SEA,
        pieces=[
            *FLEET,
            *(Piece(f"chip{at}", Pos(3, 0), "", 1, label="chip", shape="disc") for at in range(3)),
            Piece("army", Pos(1, 0), "A", 2, label="army", shape="disc", count=12),
            Piece("x", Pos(3, 2), "X", 0, shape="disc"),
            Piece("y", Pos(3, 2), "Y", 1, shape="disc"),
        ],
    ),
    exhibit("boards", boards=[Grid("Your fleet", SEA, FLEET), Grid("Their fleet", SEA)]),
    exhibit("hexes", boards=[ISLAND]),
    exhibit("map", boards=[RAILS]),
    exhibit("hand", zones=[HAND]),
    exhibit(
        "pile",
        zones=[
            Zone("Stock", [Card()] * 24, layout="pile"),
            Zone("Discards", cards("3S 9H JD"), layout="pile"),
        ],
    ),
    exhibit(
        "row",
        zones=[Zone("Trick", [Card.standard("9S", 0), Card.standard("JS", 1)], layout="row")],
    ),
    exhibit(
        "grid",
        zones=[
            Zone(
                "Words",
                [
                    *(Card(word) for word in ("anchor", "comet", "kettle", "owl")),
                    Card("tide", text="Teal", fill="#4fc3b8"),
                    Card("drum", text="Amber", fill="#f6b73c", faded=True),
                ],
                layout="grid",
                cols=3,
            )
        ],
    ),
    exhibit(
        "cards",
        zones=[
            Zone(
                "Market",
                [
                    Card("Mill", text="Take 2 grain each turn", fill="#fdf0c8"),
                    Card("7", "#2f6fe4"),
                    Card("Wool", count=3),
                    Card("Sold", faded=True),
                    Card(),
                ],
                layout="row",
            )
        ],
    ),
    exhibit("dice", zones=[Zone("Dice", [Card.die(it) for it in (1, 4, 6, 20)], layout="row")]),
    exhibit(
        "pictures",
        zones=[
            Zone(
                "Landscapes",
                [Card("Dawn", picture="sun.svg"), Card("Wood", picture="tree.svg")],
                layout="row",
            )
        ],
    ),
    exhibit(
        "scores", scores=[Score("Points", 12, 0), Score("Coins", 3, 0), Score("Round", "2 of 5")]
    ),
    exhibit(
        "table",
        tables=[Table("Prices", ["Good", "Buy", "Sell"], [["wool", 4, 3], ["salt", 11, 9]])],
    ),
    exhibit("log", log=[f"{name_of(0)} {it}." for it in ("rolls 8", "buys wool", "builds a hut")]),
    exhibit("text", text="+---+\n|   O\n|  /|\\\n\n_ a _ _ e"),
]


def asking(name, move, label, blanks, **shown):
    return exhibit(f"blank-{name}", Action(move, label, blanks=blanks, main=True), **shown)


BLANKS = [
    asking("text", "clue {word}", "Give the clue", {"word": Text(label="Clue")}),
    asking("number", "bid {coins}", "Bid", {"coins": Number(3, 12)}),
    asking("words", "call {suit}", "Call", {"suit": Pick(["clubs", "hearts", "spades"])}),
    asking(
        "cards",
        "pass {cards}",
        "Pass",
        {"cards": Pick([card.id for card in HAND.cards], 3)},
        zones=[HAND],
    ),
    asking(
        "places",
        "build {route}",
        "Build",
        {"route": Pick(["ash-bay", "cob-dun", "bay-dun"])},
        boards=[RAILS],
    ),
    asking(
        "cells",
        "move {ship} {to}",
        "Sail",
        {"ship": Pick(["ketch", "buoy"]), "to": Pick(["A1", "B1", "A3", "B3"])},
        board=SEA,
        pieces=[*FLEET, Piece("buoy", Pos(3, 2), "B", 0, label="buoy", shape="disc")],
    ),
    asking(
        "amounts",
        "offer {give} for {get}",
        "Offer",
        {
            "give": Pick.amounts({"wool": 3, "salt": 1}, most=3, label="You give"),
            "get": Pick.amounts({"wood": 4, "clay": 4}, 0, label="You get"),
        },
    ),
    asking(
        "depending",
        "sell {good} {amount}",
        "Sell",
        {
            "good": Pick(["wool", "salt"]),
            "amount": depending("good", {"wool": Number(1, 5), "salt": Number(1, 2)}),
        },
    ),
]
GALLERY = {game.name: game for game in VIEWS + BLANKS}
