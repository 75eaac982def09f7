import pytest

from tests.testing.faulty import Race
from tests.testing.support import report, reproduce, variant
from tictac import (
    Action,
    Board,
    Card,
    Grid,
    Link,
    Map,
    Marker,
    Number,
    Option,
    Pick,
    Piece,
    Place,
    Pos,
    Refusal,
    Score,
    Table,
    Team,
    Text,
    View,
    Zone,
    depending,
)
from tictac.testing import FakeTable, Fault

A, B = Place("a", 0, 0), Place("b", 1, 0)
X = Piece("x", Pos(0, 0), "X")


def showing(*boards, pictures="", **fields):
    return variant(Race(), view=lambda *_: View(boards=boards, **fields), pictures=pictures)


def offering(move, *, place="", board="", **blanks):
    action = Action(move, blanks=blanks, place=place, board=board)
    return variant(Race(), legal_moves=lambda *_: [action], quit_words=["fold"])


def with_teams(*teams):
    return variant(Race(), teams=lambda *_: teams)


@pytest.mark.parametrize(
    ("game", "words"),
    [
        (showing(Map("m", [A], [Link("a", "c")])), "leads to no place: none has the id 'c'"),
        (showing(Map("m", [A], markers=[Marker("k", "c", "K")])), "'k' on the map 'm' stands on"),
        (showing(Map("m", [A, A])), "two places or links with the id 'a'"),
        (showing(Map("m", [A, B], [Link("a", "b", "b")])), "two places or links with the id 'b'"),
        (showing(Map("m", [A], markers=[Marker("k", "a", "K")] * 2)), "two markers with the id"),
        (showing(Map("m", [Place("Old Town", 0, 0)])), "needs an id of one word"),
        (showing(Map("m", [A]), Map("m", [B])), "two boards called 'm'"),
        (showing(Map("m", [A], color="red")), "has the colour 'red'. A colour is #rrggbb."),
        (showing(Map("m", [A, B], [Link("a", "b", seat=2)])), "has seat 2, but the seats are 0 to"),
        (showing(Map("m", [A], picture="sea.png")), "the game names no folder"),
        (showing(Map("m", [A], size=(0, 5))), "the map 'm' has the size (0, 5). A size is"),
        (showing(Map("m", [A], size=(5, -1))), "has the size (5, -1)"),
        (showing(Map("m", [A], size=(5, float("inf")))), "at `$.boards[0].size[1]`"),
        (showing(zones=[Zone("z", [Card("oak", count=-1)])]), "'z' has the count -1"),
        (showing(Grid("g", Board(1, 1), [X, X])), "two pieces with the id 'x'"),
        (showing(Grid("g", Board(2, 2, terrain=["..", "."]))), "terrain of the grid 'g'"),
        (showing(Grid("g", Board(2, 1, col_names=["A"]))), "needs one name for each"),
        (showing(Grid("g", Board(1, 1), [Piece("x", X.pos, "X", span=[Pos(1, 0)])])), "covers 1,0"),
        (showing(zones=[Zone("z", [Card("A", fill="#12")])]), "the card 'A' in the zone 'z' has"),
        (showing(zones=[Zone("z", layout="grid", cols=0)]), "cols must be at least 1"),
        (showing(scores=[Score("Gold", 1, 5)]), "the score 'Gold' has seat 5"),
        (showing(tables=[Table("t", ["a", "b"], [[1]])]), "one cell for each column"),
        (offering("bid {n} {suit}", n=Number(1, 2)), "has {suit}, but no blank of that name"),
        (
            offering("bid {n}!", n=Number(1, 2)),
            "must have its blank {n} once, as a word",
        ),
        (offering("{n} up", n=Number(1, 2)), "must start with a fixed word"),
        (offering("resign {n}", n=Number(1, 2)), "starts with resign, which is a word for leaving"),
        (offering("fold {n}", n=Number(1, 2)), "starts with fold"),
        (offering("bid {n}", n=Number(3, 2)), "can't be filled: it goes from 3 to 2"),
        (offering("pass {cards}", cards=Pick(["a", "b"], 3)), "it takes 3 of 2 choices"),
        (offering("pass {cards}", cards=Pick(["a", "a"], 2)), "has the choice 'a' twice"),
        (offering("pass {cards}", cards=Pick(["a", ""])), "a choice that is empty"),
        (offering("say {it}", it=Text(words=1, examples=["a b"])), "its own example 'a b'"),
        (offering("go {to}", to=depending("by", {"bus": Pick(["a"])})), "no earlier blank"),
        (
            offering("go {by} {to}", by=Pick(["bus"]), to=depending("by", {"bus": Pick([])})),
            "no value of by leaves anything for it",
        ),
        (offering("go {to}", to=Pick(["A1"], board="sea")), "the view has no such Grid"),
        (offering("1", board="sea"), "the view has no such Grid"),
        (offering("1", place="a"), "has the place 'a', which is on no map"),
        (with_teams(Team("Red", [0, 2])), "the team 'Red' has seat 2"),
        (with_teams(Team("Red", [0]), Team("Blue", [0, 1])), "lists seat 0 twice"),
        (variant(Race(), options={"n": Option("N", 5, 1, 3)}), "is 5, not a number from 1 to 3"),
        (variant(Race(), options={"n": Option("N", "big")}), "not one of its choices"),
    ],
)
def test_a_mistake_gets_a_sentence(game, words):
    (finding,) = report(game).findings
    assert (finding.fault.kind, words in str(finding)) == ("malformed", True), str(finding)
    with pytest.raises(Fault):
        reproduce(game, finding)


def test_a_picture_must_be_a_file_in_the_games_folder(tmp_path):
    (tmp_path / "art").mkdir()
    (tmp_path / "art" / "ace.png").touch()
    (tmp_path / "beside.png").touch()

    def table(picture):
        zones = [Zone("z", [Card("A", picture=picture)])]
        return FakeTable(showing(zones=zones, pictures=str(tmp_path / "art")))

    assert table("ace.png").view().zones[0].cards[0].picture == "ace.png"
    for picture in ("king.png", "../beside.png"):
        with pytest.raises(Fault, match=f"has the picture '{picture}', which is no file in"):
            table(picture)


@pytest.mark.parametrize(
    ("game", "words"),
    [
        (variant(Race(), roles={"chief": 1}), "roles must have room"),
        (showing(board=Board(1, 1), pieces=[X, X]), "two pieces with the id 'x'"),
        (showing(zones=[Zone("z", [Card("A", "red")])]), "has the colour 'red'"),
        (
            variant(Race(), legal_moves=lambda *_: [Action("add {n}")], parse=lambda *_: "1"),
            "has {n}, but no blanks",
        ),
    ],
)
def test_what_the_first_release_let_pass_is_only_a_warning(game, words):
    found = report(game)
    assert found.findings == []
    assert words in " ".join(found.warnings.values())


def test_blanks_that_the_server_would_not_check_are_a_mistake():
    action = Action("+ {n}", blanks={"n": Number(1, 2)})
    game = variant(Race(), legal_moves=lambda *_: [action], evaluate=lambda *_: Refusal("No."))
    with pytest.raises(Fault, match="must start with a letter"):
        FakeTable(game)
