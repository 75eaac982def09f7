"""A table with much on it: many zones beside a board, and many words on a map."""

from itertools import combinations

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from tests.support.players import eventually
from tests.web.gallery import RAILS, SEA, exhibit
from tests.web.tabs import OUT_OF_SIGHT, PHONE
from tictac import Action, Board, Card, Grid, Link, Map, Pick, Place, Score, Zone

NAMES = "Applegarth,Birchwood End,Cove,Dunmore Cross,Elmstead,Fernley,Gorse Hill,Holt,Ivybridge"
TOWNS = [
    Place(name[0], 4 * (at % 3) + at // 3 % 2, 2.2 * (at // 3), name)
    for at, name in enumerate(NAMES.split(","))
]
ROUTES = "AB BC AD BE CF DE DE2 EF DG EH EH2 FI GH HI"
ROADS = [
    Link(id[0], id[1], id, color="#178548", label=f"{at} stone")
    for at, id in enumerate(ROUTES.split())
]
SHIRE = Map("Shire", TOWNS, ROADS)
PAVE = Action(
    "pave {road} {pay}",
    "Pave",
    main=True,
    blanks={"road": Pick([it.id for it in ROADS]), "pay": Pick.amounts({"stone": 2, "sand": 1})},
)
ZONES = [
    Zone("Market", [Card("stone")] * 5, layout="row"),
    *(Zone(name, [Card()] * 9, seat) for seat in range(1, 5) for name in ("Goods", "Plans")),
    Zone("Goods", [Card("stone")] * 8, 0),
    Zone("Plans", [Card("Cove to Holt", text="4 points")] * 3, 0),
]
BOARDS = {
    "low map": [SHIRE],
    "square": [Grid("Field", Board(8, 8))],
    "two": [Grid("Near", SEA), Grid("Far", SEA)],
}
BOXES = "all => all.map((it) => [it.textContent, it.getBoundingClientRect().toJSON()])"


def crowded(boards, zones=ZONES):
    on_map = isinstance(boards[0], Map)
    move = PAVE if on_map else replace(PAVE, blanks={**PAVE.blanks, "road": Pick(["up", "down"])})
    shown = {"boards": boards, "zones": zones, "scores": [Score("Round", 1)]}
    return exhibit("crowded", move, Action("stop"), **shown)


@pytest.mark.parametrize("boards", BOARDS)
def test_the_board_the_hand_and_the_moves_are_on_the_screen(sit, boards):
    tab = sit(crowded(BOARDS[boards]))
    expect(tab.button("Pave")).to_be_visible()
    eventually(lambda: tab.page.evaluate(OUT_OF_SIGHT) == [])
    for name in ("Goods", "Plans"):
        expect(tab.page.get_by_role("group", name=f"You · {name}")).to_be_in_viewport(ratio=0.99)


def test_zones_that_cannot_fit_scroll_and_start_at_the_hand(sit):
    market = Zone("Market", [Card("stone")] * 60, layout="row")
    tab = sit(crowded(BOARDS["square"], [market, Zone("Goods", [Card("sand")], 0)]))
    expect(tab.page.get_by_role("img", name="sand")).to_be_in_viewport(ratio=0.99)
    expect(tab.button("stop")).to_be_in_viewport(ratio=1)
    assert tab.barriers() == []


def test_on_a_phone_the_form_and_the_map_are_seen_together(embed, browse):
    tab = browse(embed(crowded([SHIRE])), "mia", device=PHONE)
    tab.start("crowded", "Play")
    tab.page.locator(".map").get_by_text("6 stone", exact=True).tap(force=True)
    expect(tab.form).to_contain_text("Dunmore Cross\N{EN DASH}Elmstead (6 stone)")
    tab.button("More: pay: sand").tap()
    for it in (tab.page.locator(".map"), tab.button("Pave")):
        expect(it).to_be_in_viewport(ratio=0.99)
    tab.button("Pave").tap()
    expect(tab.headline).to_have_text("You won!")


def test_each_word_on_a_map_is_drawn_once_and_covers_no_other(sit):
    tab = sit(crowded([SHIRE]))
    expect(tab.spot("AB").locator("path").last).to_have_css("stroke", "rgb(23, 133, 72)")
    words = tab.page.locator(".map text").evaluate_all(BOXES)
    assert sorted(text for text, _ in words) == sorted(it.label for it in (*TOWNS, *ROADS))
    for (one, a), (other, b) in combinations(words, 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
        assert min(across, down) < 2, (one, other)


def test_a_picture_covers_the_size_of_its_map(sit):
    places = [Place("a", 30, 20), Place("b", 90, 40)]
    tab = sit(exhibit("sized", boards=[Map("Land", places, picture="sun.svg", size=(120, 80))]))
    expect(tab.page.locator(".loaded image")).to_have_count(1)
    [(_, picture)] = tab.page.locator(".map image").evaluate_all(BOXES)
    drawn = tab.page.locator(".map .place").evaluate_all(BOXES)
    for place, (_, box) in zip(places, drawn, strict=True):
        x = (box["x"] + box["width"] / 2 - picture["x"]) / picture["width"]
        y = (box["y"] + box["height"] / 2 - picture["y"]) / picture["height"]
        assert (120 * x, 80 * y) == pytest.approx((place.x, place.y), abs=0.2)


def test_short_words_look_like_the_long_ones_beside_them(sit):
    places = [Place("ash", 0, 0), Place("birch", 4, 1)]
    zone = Zone("Goods", [Card(it) for it in ("ox", "oak", "copper")])
    tab = sit(exhibit("alike", boards=[Map("Land", places)], zones=[zone]))
    expect(tab.page.locator(".map .name")).to_have_text(["ash", "birch"])
    texts = tab.page.locator(".card text")
    expect(texts).to_have_text(["ox", "oak", "copper"])
    assert len({it.get_attribute("font-size") for it in texts.all()}) == 1


def test_a_card_carries_a_count(sit):
    zone = Zone("Goods", [Card("oak", count=12), Card(count=3), Card("clay")], 0)
    tab = sit(exhibit("counted", boards=[RAILS], zones=[zone]))
    times = "\N{MULTIPLICATION SIGN}"
    expect(tab.page.locator(".copies")).to_have_text([f"{times}12", f"{times}3"])
    expect(tab.page.get_by_role("img", name=f"oak {times} 12")).to_be_visible()
    expect(tab.page.locator(".zone .count")).to_have_text("16")
