"""A player keeps their seat through a reload, a lost connection and a restarted node."""

from playwright.sync_api import expect

from tests.support.nodes import new_match_on
from tictac.sessions.registry import CloseConnection

DOUBTFUL = CloseConnection("replaced", doubtful=True)


def test_a_reload_and_a_reopened_tab_keep_the_seat(embed, browse):
    node = embed()
    leo = node.player("leo")
    match = leo.ok("NEW").match
    mia = browse(node, "mia")
    mia.join("leo")
    mia.reload()
    leo.ok("PLA", match, 1)
    mia.move(5)
    leo.update(turn="leo", seq="3")
    mia.page.close()

    again = browse(node, beside=mia)
    again.page.get_by_role("link", name="Resume").click()
    expect(again.cell(5)).to_have_accessible_name("5, O (mia)")


def test_a_second_tab_is_a_second_player(embed, browse):
    mia = browse(embed(), "mia")
    mia.start("Tic-tac-toe", "Invite a friend")
    other = browse(beside=mia)
    other.open(mia.invitation)
    expect(other.log_in("leo").headline).to_have_text("Waiting for mia")
    expect(mia.headline).to_have_text("Your move")


def test_a_replaced_tab_stays_away_until_it_is_asked_back(embed, browse):
    node = embed()
    mia = browse(node, "mia")
    token = mia.page.evaluate("JSON.parse(sessionStorage['tictac.player']).token")
    elsewhere = node.player("mia", token)
    expect(mia.sign).to_contain_text("another window")
    elsewhere.ok("PNG")
    mia.button("Play here").click()
    elsewhere.update("closing", reason="replaced")
    expect(mia.sign).to_be_empty()


def test_a_login_that_was_given_up_on_and_lands_late_does_not_end_the_tab(embed, browse):
    node, tokens = embed(), []

    def relay(page_end):
        def pass_on(line):
            if "token=" in line:
                tokens.append(line.split("token=")[1].strip())
                if len(tokens) == 1:
                    return page_end.close()
            return server.send(line)

        server = page_end.connect_to_server()
        page_end.on_message(pass_on)

    mia = browse()
    mia.page.route_web_socket("**/ws", relay)
    match = mia.visit(node).log_in("mia").create("Tic-tac-toe")
    mia.page.reload()
    node.player("leo").ok("ACC", match)
    expect(mia.headline).to_have_text("Your move")

    late = node.player("mia", tokens[0])  # As when a paused node wakes.
    mia.until(lambda: len(tokens) == 3)
    expect(mia.sign).to_be_empty()
    late.update("closing", reason="replaced")
    node.player("mia", tokens[0])
    expect(mia.sign).to_contain_text("another window")


def close_and_see_it_resume(node, tab, closing):
    sessions = node.node.parts.sessions
    before = sessions.logins["mia"]
    node.call(sessions.tell_all, closing)
    tab.until(lambda: sessions.logins.get("mia", before) != before)
    # The node knows of the login before the page does, which would count it as given up on.
    expect(tab.sign).to_be_empty()


def test_a_doubtful_replacement_ends_the_tab_only_if_it_has_lost_no_login(embed, browse):
    node = embed()
    mia = browse(node, "mia")
    close_and_see_it_resume(node, mia, CloseConnection(""))
    close_and_see_it_resume(node, mia, DOUBTFUL)
    node.call(node.node.parts.sessions.tell_all, DOUBTFUL)
    expect(mia.sign).to_contain_text("another window")


def test_a_login_that_is_cut_off_just_after_its_reply_counts_as_lost(embed, browse):
    node, cuts = embed(), []

    def relay(page_end):
        def pass_on(line):
            lines.append(line)
            if line.startswith("PNG") and "token=" in lines[-2] and not cuts:
                cuts.append(line)
                server.close()
                return page_end.close()
            return server.send(line)

        lines, server = [""], page_end.connect_to_server()
        page_end.on_message(pass_on)

    mia = browse()
    mia.page.route_web_socket("**/ws", relay)
    mia.visit(node).log_in("mia").create("Tic-tac-toe")
    mia.page.reload()
    expect(mia.headline).to_contain_text("Waiting")
    assert cuts
    close_and_see_it_resume(node, mia, DOUBTFUL)
    node.call(node.node.parts.sessions.tell_all, DOUBTFUL)
    expect(mia.sign).to_contain_text("another window")


def test_a_new_name_resigns_and_frees_the_old_one(embed, browse):
    node = embed()
    leo = node.player("leo")
    leo.ok("NEW")
    tab = browse(node, "mia")
    tab.join("leo")
    tab.button("mia: change your name").click()
    tab.page.get_by_role("dialog").get_by_role("button", name="Resign").click()
    assert leo.update("matchFinished")["reason"] == "resign"
    expect(tab.log_in("ida").headline).to_have_text("leo won by resignation")
    node.player("mia")


def test_a_move_whose_reply_is_lost_is_sent_again_with_its_key(embed, browse):
    node, moves, replies = embed(), [], []

    def relay(page_end):
        server, ids = page_end.connect_to_server(), []

        def from_page(line):
            if line.startswith("PLA"):
                ids.append(line.split()[1])
                moves.append(line.split()[2:])
            server.send(line)

        def from_server(line):
            if line.startswith("OK") and line.split()[1] in ids:
                replies.append(line)
                if len(replies) == 1:
                    return page_end.close()
            return page_end.send(line)

        page_end.on_message(from_page)
        server.on_message(from_server)

    mia = browse()
    mia.page.route_web_socket("**/ws", relay)
    match = mia.visit(node).log_in("mia").create("Tic-tac-toe")
    leo = node.player("leo")
    leo.ok("ACC", match)
    mia.move(5)
    expect(mia.headline).to_have_text("Waiting for leo")
    # That state came with the new login. The page takes no move until it has the reply too.
    mia.until(lambda: len(replies) == 2)
    leo.ok("PLA", match, 1)
    mia.move(9)
    expect(mia.cell(9)).to_have_accessible_name("9, X (mia)")
    first, again, second = moves
    assert first == again and first[-1] != second[-1]


def test_a_connection_that_falls_silent_is_replaced(embed, browse):
    node, sockets, dead = embed(), [], []

    def relay(page_end):
        sockets.append(page_end)
        server = page_end.connect_to_server()
        server.on_message(lambda line: page_end in dead or page_end.send(line))

    mia = browse()
    mia.expects_outage = True  # The second jump in time may cut a new connection short.
    mia.page.clock.install()
    mia.page.route_web_socket("**/ws", relay)
    match = mia.visit(node).log_in("mia").create("Tic-tac-toe")
    dead += sockets
    node.player("leo").ok("ACC", match)
    for _ in range(2):  # Until the page asks something, and until it gives up on the answer.
        mia.page.clock.fast_forward(11_000)
    expect(mia.headline).to_have_text("Your move")
    assert len(sockets) > len(dead)


def test_a_match_outlives_its_node_and_both_sides_are_told(cluster, browse):
    a, b = cluster.start("ab", store="sqlite")
    host = b.player("host")
    match = new_match_on(a, host).match
    near, far, operator = browse(a, "near"), browse(b, "far"), browse().visit(b, "#/cluster")
    near.expects_outage = True
    near.join("host")
    far.visit(b, f"#/match/{match}")
    host.ok("PLA", match, 1)
    expect(far.headline).to_have_text("Waiting for near")
    expect(near.headline).to_have_text("Your move")
    node_a = operator.page.get_by_role("region", name="Node a")
    expect(operator.page.locator(".shares li")).to_have_text(["a1 match", "b0 matches"])
    expect(
        operator.page.get_by_role("row", name="Arrived at b").locator("td").first
    ).not_to_have_text("0")
    expect(node_a.locator("polyline")).to_be_attached()

    a.kill()
    expect(near.sign).to_contain_text("Reconnecting")
    near.move(5)
    far.reload()
    expect(far.sign).to_contain_text("Reaching the match's node")
    expect(node_a).to_contain_text("down")

    a.start()
    for tab in (near, far):
        expect(tab.cell(5)).to_have_accessible_name("5, O (near)")
        expect(tab.sign).to_be_empty()
    expect(operator.page.get_by_text("2 of 2 nodes up")).to_be_visible()


def test_a_match_that_a_restart_lost_is_said_to_be_gone(cluster, browse):
    [node] = cluster.start("a")
    mia = browse(node, "mia")
    mia.expects_outage = True
    mia.create("Tic-tac-toe")
    node.kill()
    node.start()
    mia.page.get_by_role("link", name="Go to the lobby").click()
    expect(mia.page.get_by_text("0 live matches")).to_be_visible()
    expect(mia.page.get_by_role("region", name="Your matches")).to_have_count(0)
