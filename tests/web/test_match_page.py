"""What surrounds the board: the move list, clocks, offers, invitations and chat."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.examples import FOGBOUND
from tests.web.gestures import listed_moves, seat_of
from tests.web.seats import Seat, go_to, host

READ = """async (cases) => {
    const { readClock } = await import("./static/pages/seat-clock.js");
    return cases.map(([terms, bank, age]) => {
        const { text, note, low } = readClock({ terms, banks: { a: bank }, turn: [] }, "a", age);
        return [text, note.replace("\\u00d7", "x"), low];
    });
}"""
BLITZ, OVERTIME = {"bank": 300}, {"bank": 600, "periods": 3, "period": 30}
READINGS = [
    (BLITZ, {"left": 300}, 50, ["5:00", "", False]),
    (BLITZ, {"left": 300, "running": True}, 50.5, ["4:09", "", False]),
    (BLITZ, {"left": 40, "running": True}, 3, ["0:37", "", True]),
    (BLITZ, {"left": 12, "running": True}, 2.65, ["0:09.3", "", True]),
    (BLITZ, {"left": 12, "running": True}, 20, ["0:00.0", "", True]),
    ({"bank": 7200}, {"left": 3849}, 0, ["1:04:09", "", False]),
    ({"bank": 259200}, {"left": 259200, "running": True}, 1, ["2 d 23 h", "", False]),
    (OVERTIME, {"left": 5, "running": True, "periods": 3}, 0, ["0:05.0", "+ 3 x 30 s", False]),
    (OVERTIME, {"left": 5, "running": True, "periods": 3}, 7, ["0:28", "3 x 30 s", False]),
    (OVERTIME, {"left": 5, "running": True, "periods": 3}, 60, ["0:05.0", "2 x 30 s", True]),
    (
        OVERTIME,
        {"left": 4, "running": True, "periods": 2, "overtime": True},
        5,
        ["0:29", "1 x 30 s", False],
    ),
    (
        OVERTIME,
        {"left": 4, "running": True, "periods": 1, "overtime": True},
        5,
        ["0:00.0", "", True],
    ),
]


@pytest.fixture
def node(embed):
    return embed(FOGBOUND)


@pytest.fixture
def mia(node, browse):
    return browse(node, "mia")


def verbs_sent(tab):
    """A list that grows by the verb of each command that a tab sends, after this reload."""
    verbs = []
    tab.page.on("websocket", lambda it: it.on("framesent", lambda line: verbs.append(line[:3])))
    tab.reload()
    return verbs


def exchange(tab, other, own, answer):
    tab.move(own)
    expect(tab.headline).to_have_text("Waiting for leo")
    other.play(answer)
    expect(tab.headline).to_have_text("Your move")


def test_a_clock_reads_right_at_any_age(mia):
    assert mia.page.evaluate(READ, [it[:3] for it in READINGS]) == [it[3] for it in READINGS]


def test_the_past_can_be_stepped_through_while_the_match_goes_on(node, mia):
    leo = Seat(node, "leo", host(mia, "tictactoe", clock_bank=600))
    exchange(mia, leo, 5, 1)
    verbs = verbs_sent(mia)
    expect(listed_moves(mia)).to_have_text(["5", "1"])
    mia.move(3)
    expect(mia.headline).to_have_text("Waiting for leo")

    mia.page.keyboard.press("ArrowLeft")
    expect(mia.headline).to_have_text("Earlier: leo played 1")
    expect(mia.cell(3)).to_have_accessible_name("3, empty")
    clock = seat_of(mia, "leo").get_by_role("timer")
    expect(clock).not_to_have_text(clock.inner_text())
    leo.play(7)
    expect(mia.page.locator(".spoken")).to_have_text("leo played 7")
    expect(listed_moves(mia)).to_have_text(["5", "1", "3", "7"])
    expect(mia.cell(7)).to_have_accessible_name("7, empty")
    assert mia.barriers() == []
    mia.page.keyboard.press("Home")
    expect(mia.headline).to_have_text("Earlier: the start")
    listed_moves(mia).first.click()
    expect(mia.page.locator(".piece")).to_have_count(1)
    mia.button("Back to your move").click()
    exchange(mia, leo, 4, 6)
    assert verbs.count("HIS") == 1

    go_to(mia, "replay", leo.match)
    moves = mia.page.locator(".steps :is(.first, .second) button")
    expect(moves).to_have_text([re.compile(rf"^{it} \d+\.\d s$") for it in "513746"])


def test_the_past_of_a_game_with_secrets_keeps_them_until_the_end(node, mia):
    leo = Seat(node, "leo", host(mia, FOGBOUND.name))
    for _ in range(2):
        leo.play_any()
    expect(listed_moves(mia)).to_have_text(["leo moved"] * 2)
    mia.button("Previous").click()
    expect(mia.headline).to_have_text("Earlier: leo moved")
    expect(mia.page.locator(".piece")).to_have_count(0)
    mia.button("Back to your move").click()
    leo.play("resign")
    expect(mia.headline).to_have_text("You won by resignation!")
    mia.button("Previous").click()
    expect(mia.headline).to_contain_text("Earlier: leo played ")


def test_a_draw_is_offered_withdrawn_and_agreed_and_a_rematch_declined(node, mia, browse):
    leo = go_to(browse(node, "leo"), "join", host(mia, "tictactoe"))
    mia.button("Offer draw").click()
    expect(leo.page.get_by_role("group", name="Offer of a draw")).to_contain_text("mia offers")
    assert leo.barriers() == []
    mia.button("Withdraw").click()
    expect(leo.log).to_have_text("mia withdrew the offer of a draw.")
    expect(leo.button("Accept")).to_have_count(0)
    leo.button("Offer draw").click()
    mia.reload().button("Accept").click()
    for tab in (mia, leo):
        expect(tab.headline).to_have_text("Draw by agreement")

    mia.button("Rematch").click()
    leo.button("Decline").click()
    expect(mia.headline).to_have_text("The invitation was declined")
    expect(leo.button("Rematch")).to_be_visible()


def test_who_has_dropped_is_shown_with_their_time(node, mia):
    leo = Seat(node, "leo", host(mia, "tictactoe", grace=600))
    leo.player.close()
    expect(seat_of(mia, "leo")).to_contain_text(re.compile(r"Offline, 9:\d\d to return"))
    node.player("leo", leo.player.token)
    expect(seat_of(mia, "leo")).not_to_contain_text("Offline")
    expect(mia.page.locator(".spoken")).to_have_text("leo is back")


def test_a_challenge_is_declined_or_accepted_on_its_page(node, mia, browse):
    leo = browse(node, "leo")
    terms = {"match_for": "LEO", "match_slow": "yes", "clock_move": 3 * 86400, "match_seat": 1}
    go_to(leo, "join", host(mia, "tictactoe", **terms))
    expect(mia.headline).to_have_text("Waiting for LEO to accept")
    expect(mia.page.get_by_text(re.compile(r"^The invitation expires in \d+ d"))).to_be_visible()
    expect(leo.headline).to_have_text("mia challenges you")
    expect(leo.page.locator(".terms")).to_contain_text("3 days a move")
    assert mia.barriers() == []
    leo.button("Decline", within="Match").click()
    expect(mia.headline).to_have_text("The invitation was declined")
    expect(leo.page).to_have_url(re.compile("#/$"))  # His own reply sends him to the lobby.

    go_to(leo, "join", host(mia, "tictactoe", **terms))
    leo.button("Accept", within="Match").click()
    expect(leo.headline).to_have_text("Your move")
    expect(seat_of(mia, "leo").get_by_role("timer")).to_have_text("2 d 23 h")
    expect(mia.page.get_by_text("You can close this tab.")).to_be_visible()


def test_an_invitation_that_expired_says_so_to_whoever_opens_it(node, mia):
    ann = node.player("ann")
    match = ann.ok("NEW", "tictactoe", "match.expires=1").match
    ann.update("matchFinished")
    expect(go_to(mia, "join", match).headline).to_have_text("The invitation expired")
    expect(mia.page.get_by_role("link", name="Download")).to_have_count(0)


def test_a_bot_is_seated_at_a_level_and_again_on_the_other_side(mia):
    first = host(mia, "tictactoe", private="yes")
    mia.page.get_by_label("The bot's level").select_option("random")
    mia.button("Add a bot").click()
    expect(seat_of(mia, "random bot")).to_have_attribute("data-seat", "1")
    mia.button("Offer draw").click()
    mia.page.get_by_role("dialog").get_by_role("button", name="Draw").click()
    expect(mia.page.get_by_role("link", name="Download")).to_have_attribute(
        "href", re.compile(rf"/api/matches/{first}/record\?code=\w+")
    )
    mia.button("Rematch").click()
    expect(seat_of(mia, "random bot")).to_have_attribute("data-seat", "0")


def test_an_observer_is_told_that_the_players_cannot_hear(node, mia):
    ann = node.player("ann")
    match = ann.ok("NEW", "tictactoe", "match.chat=separate").match
    leo = Seat(node, "leo", match)
    hint = go_to(mia, "match", match).page.get_by_text("Only other observers hear you")
    expect(hint).to_be_visible()
    leo.play("resign")
    expect(hint).to_be_hidden()
