"""The club in a real browser: accounts, rated play, the archive and moderation."""

import json
import re
from pathlib import Path

from playwright.sync_api import expect

from tests.support.club import (
    PASSWORD,
    QuickHashing,
    another_device,
    is_closed,
    member,
    moderator,
    operate,
    start_match,
    win_at_tictactoe,
)
from tests.web.members import dialog, expect_member, from_menu, link, log_in, order, stored, submit
from tests.web.tabs import PHONE

MARKUP = "<img src=x> & <b>co</b>"
RATED_QUEUE = ("QUE", "tictactoe", "match.rated=yes", "match.chat=separate")
ODD_PASSWORD = 'two  "spaces" \\ and é'


def downloaded(tab, control):
    with tab.page.expect_download() as download:
        control.click()
    return Path(download.value.path()).read_text()


class Wire:
    """Notes a tab's lines. It can lose the answer to a REG, and act just before a QUE."""

    def __init__(self, tab):
        self.sent, self.heard, self.loses_registration = [], [], False
        self.before_queueing = lambda: None
        tab.page.route_web_socket("**/ws", self._relay)

    def _relay(self, page_end):
        def up(line):
            self.sent.append(line)
            if line.startswith("QUE"):
                self.before_queueing()
            server.send(line)

        def down(line):
            self.heard.append(line)
            if self.loses_registration and '"token":"account-' in line:
                self.loses_registration = False
                return page_end.close()
            return page_end.send(line)

        server = page_end.connect_to_server()
        page_end.on_message(up)
        server.on_message(down)


def test_register_play_rated_from_two_devices_find_it_in_the_archive_and_ban(embed, browse):
    node = embed(hashing=QuickHashing())
    leo, mia = member(node, "leo"), browse()
    wire = Wire(mia)
    casual = mia.visit(node).log_in("mia").create("Tic-tac-toe")
    leo.ok("ACC", casual)
    mia.move(1)
    other_tab = browse(node, beside=mia)
    expect(other_tab.button("Continue as mia")).to_be_visible()

    # She registers in mid-match, and the answer is lost on its way.
    wire.loses_registration = True
    from_menu(mia, "Register")
    submit(dialog(mia), "Register", Password=PASSWORD)
    expect_member(mia, "mia")
    expect_member(other_tab, "mia")
    assert not wire.loses_registration and PASSWORD not in stored(mia)
    leo.ok("PLA", casual, "resign")
    expect(mia.headline).to_have_text("You won by resignation!")

    phone = log_in(browse(node, device=PHONE), "mia")
    link(mia, "Lobby").click()
    rated = leo.ok(*RATED_QUEUE).match
    expect(mia.region("Open matches")).to_contain_text(re.compile(r"rated.*leo 1500\?"))
    mia.page.get_by_role("switch", name="Rated quick match").check()
    assert mia.start("Tic-tac-toe", "Quick match") == rated
    expect(mia.page.locator(".terms")).to_contain_text("Rated")
    phone.my_matches.get_by_role("link", name="Resume").click()
    for theirs, device, ours in ((4, mia, 1), (5, phone, 2), (9, mia, 3)):
        expect(device.headline).to_have_text("Waiting for leo")
        leo.ok("PLA", rated, str(theirs))
        device.move(ours)
        for it in (mia, phone):
            expect(it.cell(ours)).to_have_accessible_name(re.compile("mia"))
    for device in (mia, phone):
        expect(device.players.locator(".change")).to_have_text(["\u221279", "+79"])
    expect(mia.players.locator(".rating")).to_contain_text(["1421?", "1579?"])

    from_menu(phone, "Archive")
    phone.page.get_by_role("textbox", name="Player").fill("leo")
    phone.page.get_by_label("Their result").select_option("lost")
    phone.button("Search").click()
    found = phone.region("Matches").get_by_role("listitem")
    expect(found).to_contain_text([re.compile(r"mia \+79.*rated.*mia won"), "by resignation"])
    assert "leo" in downloaded(phone, found.first.get_by_role("button", name="Download"))
    assert phone.barriers() == []
    found.first.get_by_role("link", name="Replay").click()
    expect(phone.page.get_by_label("Replay link")).to_have_value(re.compile(rated))

    operate(node, "grant", "mia")
    from_menu(mia.reload(), "Leaderboards")
    expect(mia.region("Leaderboard").get_by_role("rowheader")).to_have_text(["mia", "leo"])
    link(mia, "leo").click()
    expect(mia.page.get_by_role("img", name="From 1500 to 1421 over 1 match")).to_be_visible()
    assert mia.barriers() == []
    order(mia, "Ban", "leo", "Sore loser")
    expect(mia.button("Unban leo")).to_be_visible()  # The wire carries the order meanwhile.
    assert is_closed(leo)["cause"] == "banned"

    mia.button("mia: your account").click()
    mia.page.get_by_role("main").get_by_role("button", name="Log out", exact=True).click()
    for tab in (mia, other_tab):
        expect(tab.page.get_by_label("Your name", exact=True)).to_be_visible()
    assert "account-" not in stored(mia)
    expect_member(phone.reload(), "mia")


def test_a_members_only_club_from_invitation_to_reset_ban_and_deletion(embed, browse):
    settings = {"guests": False, "signup": "invite", "club_name": MARKUP, "welcome": MARKUP}
    node = embed(hashing=QuickHashing(), notify=["json://127.0.0.1/{handle}"], **settings)
    ana, leo = browse(), browse()
    wires = [Wire(ana), Wire(leo)]
    ana.visit(node, f"#/join/{operate(node, 'invite')['code']}")
    expect(ana.page).to_have_title(f"Register · {MARKUP}")
    assert ana.page.url.endswith("#/register") and ana.barriers() == []
    submit(ana.page, "Register", Name="ana", Password=ODD_PASSWORD)
    expect(expect_member(ana, "ana").page.locator(".lobby-bar")).to_contain_text(MARKUP)
    operate(node, "grant", "ana")
    ana.reload().visit(node, "#/moderation/invitations")
    ana.button("New invitation").click()
    submit(dialog(ana), "Invite")
    invitation = ana.page.get_by_role("textbox", name="Link").input_value()
    ana.button("Done").click()
    submit(leo.open(invitation).page, "Register", Name="leo", Password=PASSWORD)
    expect_member(leo, "leo")

    link(ana, "Members").click()
    order(ana, "Reset", "leo's password")
    reset = ana.page.get_by_role("textbox", name="Link").input_value()
    ana.button("Done").click()
    phone = browse(device=PHONE).open(reset)
    expect(phone.page.get_by_label("Name")).to_have_value("leo")
    assert phone.page.url.endswith("#/reset")
    submit(phone.page, "Set the password", New="a new password")
    expect_member(phone, "leo")
    expect(leo.page.get_by_text("This device has been logged out.")).to_be_visible()
    submit(leo.page, "Log in", Name="leo", Password=PASSWORD)
    expect(leo.page.get_by_text("The name or the password is wrong.")).to_be_visible()
    submit(leo.page, "Log in", Password="a new password")

    leo.button("leo: your account").click()
    expect(leo.region("Devices").get_by_role("listitem")).to_have_count(2)
    submit(leo.region("Password"), "Change password", Current="a new password", New=PASSWORD)
    expect(leo.region("Devices").get_by_role("listitem")).to_have_count(1)
    expect(phone.page.get_by_text("This device has been logged out.")).to_be_visible()
    leo.page.get_by_label("Name to block").fill("ana")
    leo.button("Block").click()
    expect(leo.button("Unblock ana")).to_be_visible()
    leo.button("Turn on json").click()
    submit(dialog(leo), "Turn on", Your="leo_42")
    expect(leo.region("Notifications")).to_contain_text("leo_42")
    leo.button("Turn off json").click()
    expect(leo.button("Turn on json")).to_be_focused()
    data = json.loads(downloaded(leo, leo.button("Download my data")))
    assert (data["account"][0]["name"], data["blocks"]) == ("leo", [{"folded": "ana"}])
    assert leo.barriers() == []

    order(ana, "Ban", "leo", MARKUP)
    expect(leo.page.get_by_text("A moderator has banned you")).to_be_visible()
    link(ana, "Sanctions").click()
    expect(ana.region("Sanctions")).to_contain_text(MARKUP)
    assert ana.barriers() == []
    order(ana, "Unban", "leo")
    expect(ana.page.get_by_text("Nobody is banned or muted.")).to_be_visible()
    submit(leo.page, "Log in", Name="leo", Password=PASSWORD)
    leo.button("Delete my account").click()
    submit(dialog(leo), "Delete for good", Password=PASSWORD)
    expect(leo.toasts).to_contain_text("Your account is deleted.")
    assert node.connect().ask("CON", "leo", f"password={PASSWORD}").code == "bad_login"
    another_device(node, "ana", json.dumps(ODD_PASSWORD).replace(" ", "\\u0020"))

    for wire in wires:
        is_guest = False
        for line in wire.sent:
            assert not is_guest or line.startswith(("REG", "PNG", "CON")), line
            if line.startswith("CON"):
                is_guest = "=" not in line

    # Nothing is sent to this address: the form only reads it.
    leo.page.evaluate(
        "async () => (await import('/static/net/client.js')).session.node = 'http://club.test/'"
    )
    leo.button("Register").click()
    expect(leo.page.get_by_text("This connection is not encrypted.")).to_be_visible()


def test_a_requeued_player_follows_and_a_moderator_reads_a_report_and_aborts(embed, browse):
    node = embed(hashing=QuickHashing())
    ana, leo, eve = moderator(node, "ana"), member(node, "leo"), member(node, "eve")
    for _ in range(2):
        win_at_tictactoe(leo, eve, start_match(leo, eve, "tictactoe", "match.rated=yes"))
        leo.update("ratingChanged")
    tab = log_in(browse(node), "ana")
    tab.button("Challenge leo").click()
    dialog(tab).get_by_role("switch", name="Rated").check()
    tab.button("Challenge").click()
    assert ana.ok("OBS", tab.match)["match.rated"] == "yes"
    tab.button("Cancel").click()
    eve.close()
    loser, queued = browse(), []
    wire = Wire(loser)
    log_in(loser.visit(node), "eve")
    loser.page.get_by_role("switch", name="Rated quick match").check()
    # Their ratings are too far apart to be paired at once.
    wire.before_queueing = lambda: queued.append(leo.ok(*RATED_QUEUE).match)
    loser.start("Tic-tac-toe", "Quick match")
    expect(loser.headline).to_have_text("Waiting for leo")
    [match] = queued
    assert loser.match == match and any('"event":"requeued"' in it for it in wire.heard)

    loser.button("Report").click()
    loser.button("Report leo").click()
    submit(dialog(loser), "Send", What=MARKUP)
    expect(loser.toasts).to_contain_text("The moderators have your report.")
    from_menu(tab, "Moderation")
    expect(tab.region("Reports")).to_contain_text(MARKUP)
    link(tab, "The match").click()
    tab.button("Moderate").click()
    order(tab, "Mute", "leo")
    expect(tab.button("Unmute leo")).to_be_visible()
    assert leo.ask("MSG", match, "hello").code == "forbidden"
    order(tab, "Abort", "this match")
    expect(loser.headline).to_have_text("The match was aborted")
    assert ana.ok("OBS", match)["match.ending"] == "aborted"
