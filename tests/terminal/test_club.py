import json
import stat

import pytest

from tests.client.support import Clients, next_event, unpaired, until
from tests.support.club import PASSWORD, QuickHashing, operate
from tests.terminal.support import at_terminal, play_moves
from tests.widgets.support import shown
from tictac.client import Account, Disconnected, RatingChanged, Terms, dialling
from tictac.terminal.plot import plot
from tictac.terminal.tokens import SavedToken


@pytest.fixture
def start(embed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *games, **settings: embed(*games, hashing=QuickHashing(), **settings)


def saved(node):
    return SavedToken(f"127.0.0.1:{node.port}", "ana")


async def register_ana(node, save=True):
    async with Clients() as connect:
        client = await connect("ana", node)
        await client.account.register(PASSWORD, device="phone [b]")
        if save:
            saved(node).save(client.token)


async def test_register_in_a_match_and_quit_while_another_terminal_plays_on(start, tmp_path):
    node = start(signup="invite", club_name="[b]Rooks", welcome="Hello [/]")
    code = operate(node, "invite")["code"]
    async with at_terminal(node) as ana:
        await ana.sees("[b]Rooks")
        await ana.sees("Hello [/]")
        (bob,) = await ana.invite("bob")
        match = (await bob.new()).match
        await ana.click("1/2  bob")
        await ana.on("Waiting for bob", "A")
        await ana.fill("Invitation code", code, PASSWORD, "another one")
        await ana.submit("passwords differ", code, PASSWORD, PASSWORD)
        await until(lambda: saved(node).load().startswith("account-"))
        async with at_terminal(node) as second:
            await second.on("your seat", "q")
            await second.choose("Quit without resigning")
            await until(lambda: second.app.return_code is not None)
        await bob.play(match, 1)
        await ana.on("Your move", "5")
        await ana.sees("Waiting for bob")
    (file,) = (tmp_path / "tictac" / "tokens").iterdir()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert file.read_text() == ana.app.client.token


async def test_a_password_leaves_unencrypted_only_if_confirmed_and_log_out(start, monkeypatch):
    node = start()
    await register_ana(node, save=False)
    monkeypatch.setattr(dialling, "names_this_machine", lambda host: False)
    async with at_terminal(node) as ana:
        await ana.fill("ana is a member's name", PASSWORD)
        await ana.choose("Don't send it")
        await ana.fill("was not sent", "wrong password")
        await ana.choose("Send it unencrypted")
        await ana.fill("password is wrong", PASSWORD)
        await ana.on("Account", "a")
        await ana.choose("Devices")
        await ana.sees("phone [b]")
        ana.app.screen._table.move_cursor(
            row=[it.current for it in ana.app.screen._items].index(False)
        )
        await ana.pilot.press("enter")
        await ana.choose("Log it out")
        await until(
            lambda: "(this one)" in (text := "".join(shown(ana.app))) and "phone" not in text
        )
        await ana.pilot.press("escape", "a")
        await ana.choose("Log out")
        await ana.sees("will need your password")
        await ana.choose("Log out")
        await until(lambda: ana.app.return_code is not None)
    assert (ana.app.farewell, ana.app.failure, saved(node).load()) == (
        "You are logged out.",
        "",
        None,
    )


async def test_members_only_a_reset_link_and_a_ban(start):
    node = start(guests=False)
    await register_ana(node, save=False)
    link = operate(node, "reset", "ana")["link"]
    async with at_terminal(node, name="eve") as ana:
        await ana.on("is for members. Join as eve", "escape")
        await ana.on("If you are one", "f3")
        await ana.fill("Reset link", f"https://example.org/{link}", "a new one", "a new one")
        await ana.sees("ana · 1 online")
        operate(node, "ban", "ana")
        await until(lambda: ana.app.return_code is not None)
    assert ana.app.failure == "A moderator has banned you from this server."


async def test_join_a_members_only_server_and_tend_the_account_to_its_end(start, tmp_path):
    node = start(guests=False, notify=["json://127.0.0.1:9/{handle}"])
    async with at_terminal(node) as ana:
        await ana.fill("Join as ana", PASSWORD, PASSWORD)
        await ana.on("Account", "a")
        await ana.choose("Notifications")
        await ana.on("your handle", "enter")
        await ana.submit("Your handle", "ana1")
        await until(lambda: any("json" in it and "ana1" in it for it in shown(ana.app)))
        await ana.pilot.press("escape", "a")
        await ana.choose("Change password")
        await ana.submit("New password", PASSWORD, "a new one", "a new one")
        await ana.on("Account", "a")
        await ana.choose("Download my data")
        await until((file := tmp_path / "tictac-ana.json").exists)
        assert json.loads(file.read_text())["noticeChannels"][0]["address"] == "ana1"
        assert stat.S_IMODE(file.stat().st_mode) == 0o600
        await ana.pilot.press("a")
        await ana.choose("Delete my account")
        await ana.fill("can't be undone", PASSWORD)
        await ana.fill("not your password", "a new one")
        await until(lambda: ana.app.return_code is not None)
    assert (ana.app.farewell, saved(node).load()) == ("Your account is deleted.", None)


async def test_rated_quick_match_then_leaderboard_profile_and_replay(start, tmp_path, monkeypatch):
    monkeypatch.setattr("tictac.terminal.leaderboard.PAGE", 1)
    node = start()
    await register_ana(node)
    async with at_terminal(node) as ana:
        await ana.sees("Account")
        me, bob = ana.app.client, await ana.member("bob")
        await ana.pilot.press("enter")
        await ana.choose("Quick match: play whoever asks next")
        await ana.on("Rated", "down", "right")
        with unpaired():
            match = (await bob.queue("tictactoe", Terms(rated=True))).match
            await ana.pilot.press("enter")
            await ana.sees("Waiting for players")
            assert ana.state.match != match
        await ana.sees("Waiting for bob")
        await ana.sees("bob new")
        await play_moves(match, [bob, me], "1 4 2 5 3")
        await ana.sees("Your rating: 1421? (-79)")
        await ana.sees("bob 1579?")

        await ana.pilot.press("escape", "c")
        await ana.choose("Leaderboards")
        await ana.on("Type to search", "enter")
        await ana.on("ana (you)  1421?", "enter")
        await ana.on("First win", "h")
        await ana.on("won +79", "s")
        await ana.fill("Until", "bob", "yesterday")
        await ana.submit("Write the day", "ana", "")
        await ana.on("lost -79", "enter")
        await ana.on("Step 0 of 5", "right")
        await ana.on("bob plays 1.", "end", "W")
        await ana.sees("bob won.")
        assert await until(lambda: list(tmp_path.glob(f"*{match}*")))


async def test_report_block_and_moderate(start):
    node = start()
    await register_ana(node)
    operate(node, "grant", "ana")
    async with at_terminal(node) as ana:
        await ana.sees("Account")
        me, bob = ana.app.client, await ana.member("bob")
        match = (await bob.new()).match
        await ana.click("1/2  bob")
        await ana.on("Waiting for bob", "P")
        await ana.choose("Report to the moderators")
        await ana.submit("What happened", "[red]rude\u202e[/]")
        await ana.on("Lobby", "P")
        await ana.choose("Block")
        while not (await me.account.info()).blocked:
            await me.ping()
        await ana.on("Lobby", "escape", "a")
        await ana.choose("Blocked names")
        await ana.sees("Unblock")
        await ana.on("│ bob", "enter")
        await ana.on("blocked nobody", "escape", "c")
        await ana.choose("Moderate")
        await ana.on(f"In match {match}: [red]rude\\u202e[/]", "enter")
        await ana.choose(f"Abort match {match}")
        await ana.submit("Reason", "a test")
        await ana.on("By name", "n")
        await ana.choose("Make a reset link for a name")
        await ana.fill("Reason", "bob")
        await ana.on(f"http://127.0.0.1:{node.port}/#/reset/bob/", "escape")
        await ana.on("In match", "enter")
        await ana.choose("Ban bob")
        await ana.submit("Reason")
        with pytest.raises(Disconnected, match="banned"):
            await next_event(bob, RatingChanged)
        await ana.on("By name", "left")
        await ana.sees("a test")


async def test_a_crash_in_a_form_does_not_print_the_password(start, monkeypatch, capsys):
    async def fail(self, password, **options):
        raise ZeroDivisionError

    monkeypatch.setattr(Account, "register", fail)
    with pytest.raises(Exception, match="ZeroDivisionError"):
        async with at_terminal(start(guests=False)) as ana:
            await ana.fill("Join as ana", PASSWORD, PASSWORD)
            await until(lambda: ana.app.return_code)
    printed = "".join(capsys.readouterr())
    assert "ZeroDivisionError" in printed and PASSWORD not in printed


def test_a_plot_runs_from_corner_to_corner_and_takes_a_flat_line():
    assert plot([1500, 1600], 8, 2) == ["1600 │ ⡜", "1500 │⡰⠁"]
    assert plot([1500], 8, 2) == ["1500 │⠉⠉", "     │  "]
