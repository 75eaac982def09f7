"""Getting into a match: names, links, bots, and doing it all on a phone or by keyboard."""

import re

from playwright.sync_api import expect

from tests.support.nodes import free_port
from tests.web.games import HOSTILE, Riddle
from tests.web.tabs import PHONE


def test_a_newcomer_plays_a_bot_by_keyboard_alone(embed, browse):
    tab = browse(embed())
    keys = tab.page.keyboard
    expect(tab.page.get_by_label("Your name", exact=True)).to_be_focused()
    keys.press("Enter")
    tab.tab_to(tab.button("Play a bot"))
    keys.press("Enter")
    expect(tab.headline).to_have_text("Your move")

    for key in ("ArrowUp", "ArrowLeft", "Enter"):
        keys.press(key)
    expect(tab.cell(1)).to_have_accessible_name(re.compile("1, X"))
    expect(tab.cell(5)).to_have_accessible_name("5, O (bot1)")  # Any other answer loses.
    keys.press("2")
    expect(tab.cell(3)).to_have_accessible_name("3, O (bot1)")
    keys.press("9")
    expect(tab.headline).to_have_text("bot1 won")

    tab.tab_to(tab.button("Rematch"))
    keys.press("Enter")
    expect(tab.headline).to_have_text("Your move")
    expect(tab.players).to_contain_text("bot1")


def test_a_refused_name_or_option_is_explained_and_can_be_mended(embed, browse):
    node = embed()
    node.player("mia")
    tab = browse(node)
    for name in ("<b>", "MIA"):
        tab.page.get_by_label("Your name", exact=True).fill(name)
        tab.page.keyboard.press("Enter")
        refusal = node.connect().say(f"CON {name}")
        expect(tab.page.get_by_role("alert")).to_have_text(" ".join(refusal.words[3:]))
    tab.log_in("leo")

    tab.button("Options").click()
    tab.page.get_by_role("combobox", name="Clock").select_option("move")
    tab.page.get_by_label("Seconds for").fill("99999999")
    tab.button("Create").click()
    expect(tab.page.get_by_role("alert")).to_contain_text("clock")
    tab.page.get_by_label("Seconds for").fill("0")
    tab.button("Create").click()
    expect(tab.headline).to_have_text("Waiting for players")


def test_an_invitation_seats_one_friend_in_a_private_match(embed, browse):
    node = embed()
    mia = browse(node, "mia")
    match = mia.start("Tic-tac-toe", "Invite a friend")
    link = mia.invitation
    assert node.player("spy").ok("LSG")["total"] == "0"

    friend, late = browse(), browse()
    friend.open(link)
    expect(friend.log_in("leo").headline).to_have_text("Waiting for mia")
    late.visit(node, f"#/join/{match}").log_in("ida")
    expect(late.page.get_by_role("heading")).to_have_text("There is no such match")
    late.open(link)
    expect(late.page.get_by_text("You are watching.", exact=True)).to_be_visible()
    late.reload()
    mia.move(5)
    expect(late.cell(5)).to_have_accessible_name("5, X (mia)")


def test_links_begin_with_the_public_url(embed, browse):
    public = f"https://127.0.0.1:{free_port()}/club"
    mia = browse(embed(public_url=public), "mia")
    match = mia.create("Tic-tac-toe")
    assert mia.invitation == f"{public}/#/join/{match}"


def test_the_lobby_follows_matches_and_calls_a_player_back(embed, browse):
    node = embed()
    mia, leo = browse(node, "mia"), node.player("leo")
    expect(mia.page.get_by_text("Nobody else is playing")).to_be_visible()
    match = leo.ok("NEW").match
    mia.join("leo")
    mia.page.go_back()
    expect(mia.page.get_by_role("region", name="Your matches")).to_contain_text("Waiting for leo")
    leo.ok("PLA", match, 1)
    mia.page.get_by_role("link", name="Your move in Tic-tac-toe").click()
    expect(mia.headline).to_have_text("Your move")


def test_no_page_is_wider_than_a_phone(embed, browse):
    node = embed()
    tab = browse(node, "W" * 24, device=PHONE)

    def overhang():
        return (
            tab.page.evaluate("document.documentElement.scrollWidth") - PHONE["viewport"]["width"]
        )

    match = node.player("M" * 24).ok("NEW").match
    expect(tab.page.get_by_role("link", name="Join")).to_be_visible()
    assert overhang() == 0
    tab.join("M")
    tab.say("w" * 400)
    expect(tab.log).to_contain_text("www")
    assert overhang() == 0
    for route, part in ((f"#/replay/{match}", ".replay .steps"), ("#/cluster", ".flow")):
        expect(tab.visit(node, route).page.locator(part)).to_be_visible()
        assert overhang() == 0


def test_the_theme_follows_the_system_until_it_is_switched(embed, browse):
    tab = browse(embed(), color_scheme="dark")
    root = tab.page.locator("html")
    expect(root).to_have_css("color-scheme", "dark")
    tab.button("Switch between light and dark").click()
    tab.reload()
    expect(root).to_have_css("color-scheme", "light")


def test_a_family_is_one_card_with_a_list_to_search(embed, browse):
    members = [type("Member", (Riddle,), {"name": f"kin.{name}"})() for name in ("oak", "elm")]
    tab = browse(embed(*members), "mia")
    expect(tab.page.locator(".game h2")).to_have_text(["Tic-tac-toe", "kin"])
    tab.button("Browse").click()
    tab.page.get_by_label("Search").fill("EL")
    tab.page.locator(".family").get_by_role("button").click()
    tab.start("kin.elm", "Play")
    expect(tab.reload().page.get_by_role("heading", level=1)).to_have_text("kin.elm")


def test_an_idle_lobby_only_pings_and_follows_again_after_a_resume(embed, browse):
    node, sockets, verbs = embed(), [], []

    def relay(page_end):
        sockets.append(page_end)
        server = page_end.connect_to_server()
        page_end.on_message(lambda line: (verbs.append(line.split()[0]), server.send(line)))

    mia = browse()
    # Only this test moves the page's time: the lobby asks for its tournaments every 15 seconds.
    mia.page.clock.install(time=0)
    mia.page.clock.pause_at(3600)
    mia.page.route_web_socket("**/ws", relay)
    online = mia.visit(node).log_in("mia").region("Online")
    leo = node.player("leo")
    expect(online).to_contain_text("2 players")
    verbs.clear()
    mia.page.clock.run_for(12_000)
    leo.ok("NEW", "clock.bank=300", "clock.increment=3")
    expect(mia.region("Open matches")).to_contain_text("5+3")
    assert set(verbs) == {"PNG"}

    mia.page.clock.resume()
    sockets[0].close()
    mia.until(lambda: "LOB" in verbs)
    leo.ok("BYE")
    expect(online).to_contain_text("1 player · 0 live matches")
    mia.page.get_by_role("link", name="Cluster").click()
    mia.until(lambda: verbs.count("LOB") == 2)


def test_the_lobbys_chat_stays_text_and_keeps_what_is_refused(embed, browse):
    node = embed()
    leo = node.player("leo")
    leo.ok("LOB")
    leo.ok("MSG", "lobby", HOSTILE)
    mia = browse(node, "mia")
    lines = mia.page.get_by_role("log", name="Lobby messages").locator("p")
    field = mia.page.get_by_label("Message to the lobby")
    expect(lines).to_have_text([f"leo {HOSTILE}"])
    field.fill("to=all hello")
    field.press("Enter")
    assert leo.update("lobbyMessage")["text"].strip() == "to=all hello"
    leo.ok("MSG", "lobby", "hi")
    expect(lines).to_have_text([f"leo {HOSTILE}", "mia to=all hello", "leo hi"])

    field.evaluate("it => { for (let n = 0; n < 9; n++) it.value = n, it.form.requestSubmit() }")
    expect(mia.toasts).to_contain_text("Slow down")
    expect(field).not_to_be_empty()
