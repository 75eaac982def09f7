"""The parts of a view that the example games don't show, and several tables on one page."""

import re

from playwright.sync_api import expect

from tests.web import games
from tests.web.gallery import GALLERY, exhibit
from tests.web.seats import Seat
from tictac import Action, Board, Card, Game, Piece, Pos, Tile, View, Zone

TWO_TABLES = """async (state) => {
    const { Table } = await import("./static/table/table.js");
    const { completed } = await import("./client.js");
    window.played = [];
    const tables = ["left", "right"].map((side) => {
        const table = new Table(new AbortController().signal, (it) => played.push([side, it]));
        table.show(completed(state));
        return table.element;
    });
    document.querySelector("main").replaceChildren(...tables);
}"""


class Thaw(Game[int, str]):
    name = title = "thaw"
    min_seats = max_seats = 1

    def setup(self, setup):
        return 0

    def legal_moves(self, state, seat):
        return [Action("wait")]

    def play(self, state, seat, move):
        return state + 1

    def outcome(self, state):
        return None

    def view(self, state, seat):
        tiles = {"#": Tile("#", "#ffffff", "ice"), "~": Tile("~", "#0000ff", "water")}
        return View(board=Board(1, 1, first_number=1, terrain=["#~"[state % 2]], tiles=tiles))


def test_terrain_changes_and_changes_back(sit):
    tab = sit(Thaw())
    for label, color in (("water", "#0000ff"), ("ice", "#ffffff")):
        tab.button("wait").click()
        expect(tab.cell(1)).to_have_accessible_name(f"1, {label}")
        expect(tab.page.locator(f".board path[fill='{color}']")).to_be_visible()


def test_pieces_span_stack_and_carry_a_count(sit):
    tab = sit(GALLERY["pieces"])
    expect(tab.page.get_by_role("gridcell", name="ketch (mia)")).to_have_count(3)
    expect(tab.cell("B1")).to_have_accessible_name(re.compile("army . 12"))
    expect(tab.page.locator(".tally")).to_have_text(["3", "12"])
    expect(tab.page.locator("[data-piece=chip2] .tally")).to_be_visible()


def test_a_pile_shows_its_last_card_and_its_size(sit):
    tab = sit(GALLERY["pile"])
    expect(tab.page.get_by_role("img", name="24 cards, face down")).to_be_visible()
    discards = tab.page.get_by_role("group", name="Discards")
    expect(discards.get_by_role("img")).to_have_accessible_name("J♦")
    expect(discards.locator(".count")).to_have_text("3")


def test_a_picture_replaces_its_text_only_if_it_loads(sit):
    cards = [Card("Dawn", picture="sun.svg"), Card("Dusk", picture="missing.png")]
    piece = Piece("oak", Pos(0, 0), "T", picture="tree.svg")
    tab = sit(exhibit("art", zones=[Zone("Art", cards)], board=Board(1, 1), pieces=[piece]))
    expect(tab.page.locator(".loaded image")).to_have_count(2)
    expect(tab.page.locator("image")).to_have_count(2)
    expect(tab.page.get_by_role("img", name="Dawn").get_by_text("Dawn")).to_be_hidden()
    expect(tab.page.get_by_role("img", name="Dusk").get_by_text("Dusk")).to_be_visible()
    [fault] = tab.faults()
    assert "404" in fault
    tab.forget_faults()


def test_each_player_who_is_to_move_has_a_clock_of_their_own(embed, browse):
    node = embed(games.Auction())
    tab = browse(node, "mia")
    other = Seat(node, "leo", tab.create("auction"))
    timers = tab.players.get_by_role("timer")
    expect(timers.first).to_have_text(re.compile("^9:(?!59)"))
    other.play("bid vase 1 mine")
    expect(tab.events).to_be_visible()
    mine, theirs = ([*map(int, it.split(":"))] for it in timers.all_inner_texts())
    assert mine < theirs


def test_typed_options_are_a_form(embed, browse):
    tab = browse(embed(games.Settings()), "mia")
    tab.button("Options", within="settings").click()
    size = tab.page.get_by_role("spinbutton", name="Size")
    expect(size).to_have_value("5")
    assert tab.barriers() == []
    size.fill("10")
    tab.button("Create").click()
    expect(size).to_be_focused()
    size.fill("9")
    tab.page.get_by_role("switch", name="Wrap around").uncheck()
    tab.page.get_by_label("Sea").select_option("very rough")
    tab.button("Create").click()
    expect(tab.caption).to_have_text("sea=very rough size=9 wrap=False")


def test_keys_go_to_the_table_that_has_the_focus(embed, browse):
    node = embed()
    host = node.player("ann")
    match = host.ok("NEW").match
    Seat(node, "bob", match)
    host.ok("MOD", "json")
    tab = browse(node).visit(node, "#/nowhere")
    expect(tab.page.get_by_role("heading")).to_have_text("There is no such page")
    tab.page.evaluate(TWO_TABLES, host.ok("OBS", match).fields)
    tab.page.keyboard.press("1")
    tab.page.get_by_role("grid").last.press("2")
    tab.cell(3).first.click()
    assert tab.page.evaluate("played") == [["right", "2"], ["left", "3"]]
    ids = tab.page.get_by_role("gridcell").evaluate_all("all => all.map((it) => it.id)")
    assert len(set(ids)) == 18
