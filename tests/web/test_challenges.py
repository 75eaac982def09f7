"""Challenges by name, for the challenger and the challenged, on whatever page they are."""

from playwright.sync_api import expect


def test_a_click_on_a_name_challenges_and_both_are_taken_to_the_match(club, browse):
    mia, leo = browse(club, "mia"), browse(club, "leo").visit(club, "#/cluster")

    def challenge():
        mia.button("Challenge leo").click()
        mia.page.get_by_role("combobox", name="Game").select_option("Go")
        mia.page.get_by_role("radio", name="White").check()
        mia.button("Challenge").click()
        match = mia.match
        mia.page.go_back()
        return match

    challenge()
    expect(mia.my_matches).to_contain_text(["Challenge sent"])
    expect(leo.challenges).to_contain_text("mia challenges youGo · 20 min + 5\u00d730 s")
    expect(leo.challenges).to_contain_text("You play Black")
    expect(leo.page).to_have_title("(1) Challenge · Cluster · tictac")
    assert leo.barriers() == []
    leo.challenges.get_by_role("link", name="Go").click()
    expect(leo.challenges).to_be_empty()
    leo.page.go_back()
    leo.button("Decline Go with mia").click()
    expect(mia.toasts).to_have_text("Your challenge to Go was declined by leo.")
    expect(leo.page).to_have_title("Cluster · tictac")
    expect(mia.my_matches).to_have_count(0)

    match = challenge()
    leo.button("Accept Go with mia").click()
    assert mia.match == leo.match == match
    expect(leo.page).to_have_title("Your move · Go · tictac")
    expect(leo.challenges).to_be_empty()


def test_a_challenge_says_when_it_is_withdrawn_or_expires(embed, browse):
    node = embed()
    ana, mia = node.player("ana"), browse(node, "mia")
    match = ana.ok("NEW", "match.for=MIA").match
    mia.button("Answer later").click()
    expect(mia.challenges).to_be_empty()
    expect(mia.my_matches).to_contain_text(["Challenges you"])
    ana.ok("DEC", match)
    expect(mia.toasts).to_contain_text("ana's challenge to Tic-tac-toe was withdrawn.")
    ana.ok("NEW", "match.for=mia", "match.expires=0.3")
    expect(mia.toasts).to_contain_text("ana's challenge to Tic-tac-toe has expired.")
    expect(mia.my_matches).to_have_count(0)
    expect(mia.challenges).to_be_empty()


def test_a_name_is_taken_as_people_type_it_and_the_challenge_waits_for_a_login(embed, browse):
    node = embed()
    mia = browse(node, "mia")
    mia.button("Options").click()
    mia.page.get_by_label("Play with").select_option("named")
    for typed, problem in ((" , ", "Name somebody"), ("Mia", "yourself"), (" @Leo Baker, ", "")):
        mia.page.get_by_label("Their name").fill(typed)
        mia.page.keyboard.press("Enter")
        if problem:
            expect(mia.page.get_by_role("alert")).to_contain_text(problem)
    match = mia.match
    leo = browse(node, "leo_baker")
    leo.button("Accept Tic-tac-toe with mia", within="Your matches").click()
    assert leo.match == match


def test_a_match_that_starts_does_not_take_a_player_from_a_running_clock(embed, browse):
    node = embed()
    ana, bob, mia = node.player("ana"), node.player("bob"), browse(node, "mia")
    waiting = mia.create("Tic-tac-toe", "named", Their="bob")
    mia.page.go_back()
    running = ana.ok("NEW").match
    mia.join("ana")
    bob.ok("ACC", waiting)
    expect(mia.toasts.get_by_role("link")).to_have_text("Your move in Tic-tac-toe")
    expect(mia.page).to_have_title("(1) Tic-tac-toe · tictac")
    assert mia.match == running
