"""The lobby of `tictac play`: starting matches, challenges, chat, and quitting."""

import pytest

from tests.client.support import Clients, next_event, until
from tests.terminal.support import at_terminal
from tests.widgets.support import BASE, shown
from tictac.client import Challenged, LobbyMessage, MatchFinished, Record, Terms
from tictac.terminal.attention import Attention
from tictac.terminal.records import save_record
from tictac.terminal.tokens import SavedToken
from tictac.terminal.typed_clock import read_clock

DAYS = Terms(move=3 * 86400, slow=True)


async def test_chat_and_a_challenge_to_somebody_who_is_online(embed):
    async with at_terminal(embed()) as ana:
        await ana.sees("ana (you)")
        (bob,) = await ana.invite("bob")
        await bob.watch_lobby()
        await bob.say_in_lobby("[b]hi")
        await ana.on("bob: [b]hi", "b", *"qf", "enter")
        assert (await next_event(bob, LobbyMessage)).text == "qf"
        await ana.on("2 online", "left", "down", "enter")
        await ana.on("Challenge bob to", "enter")
        await ana.on("Whom", "down", "left", "down", *"soon", "enter")
        await ana.on("Write the clock as", "ctrl+u", *"2 d", "enter")
        challenge = await next_event(bob, Challenged)
        assert (challenge.terms.move, challenge.terms.slow) == (2 * 86400, True)
        await ana.sees("Waiting for bob to accept. Expires in")
        await bob.decline(challenge.match)
        await ana.sees("The invitation was declined.")


async def test_challenges_reach_a_player_at_a_table(embed):
    async with at_terminal(embed(), toasts=True) as ana:
        (bob,) = await ana.invite("bob")
        await bob.queue("tictactoe", Terms(bank=60, chat="separate"))
        await ana.click("Tic-tac-toe")
        await ana.click("Quick match")
        await ana.on("Clock", "right", "enter")
        await ana.sees("Waiting for bob")
        await bob.new("tictactoe", Terms(invited=("ana",), expires=0.2))
        await ana.sees("bob's challenge has expired.")
        match = (await bob.new("tictactoe", Terms(invited=("ana",)))).match
        await ana.on("bob challenges you", "C")
        await ana.on("Decline", "down", "enter")
        await until(lambda: match not in bob.states)
        match = (await bob.new("tictactoe", Terms(bank=180, increment=2, invited=("ana",)))).match
        await ana.on("Tic-tac-toe, 3+2.", "C")
        await ana.on("Accept", "enter")
        await ana.sees(f"3+2 · match {match}")


async def test_a_private_match_shows_a_link_that_the_lobby_takes(embed):
    node = embed()
    async with at_terminal(node) as ana:
        await ana.click("Tic-tac-toe")
        await ana.click("Open a private match")
        await ana.click("Start")
        await ana.sees("Send this link")
        link = next(line for line in shown(ana.app) if f"http://127.0.0.1:{node.port}/" in line)
        await ana.pilot.press("escape", "f")
        await ana.sees("Paste its link")
        ana.app.screen.query_one("Input").value = link
        await ana.pilot.press("enter")
        await ana.sees("Waiting for players")


async def test_quitting_resigns_no_slow_match_and_the_next_run_finds_it(embed):
    node = embed()
    async with Clients() as connect:
        bob = await connect("bob", node)
        async with at_terminal(node) as ana:
            await ana.sees("Nobody is playing")
            theirs = (await ana.app.client.accept((await bob.new("tictactoe", DAYS)).match)).match
            mine = (await bob.accept((await ana.app.client.new("tictactoe", DAYS)).match)).match
            fast = (await bob.accept((await ana.app.client.new()).match)).match
            await ana.on("your seat", "q")
            await ana.sees("Quitting resigns your live match. Your 2 slow matches")
        assert (await next_event(bob, MatchFinished)).match == fast
        assert "2 slow matches" in ana.app.farewell
        await bob.new("tictactoe", Terms(move=86400, slow=True, invited=("ana",)))

        async with at_terminal(node) as ana:
            await ana.sees("challenge bob: Tic-tac-toe, 1 day a move")
            await ana.sees("your seat")
            marks = [line[24:33] for line in shown(ana.app)]
            assert [it for it in marks if it.startswith(("your", "chall"))] == [
                "your move",
                "challenge",
                "your seat",
            ]
            assert set(ana.app.client.states) == {mine, theirs}


async def test_the_token_of_a_terminal_that_crashed_is_used_if_the_name_is_free(embed):
    node = embed()
    SavedToken(f":{node.port}", "ana").save("0" * 32)
    async with at_terminal(node) as ana:
        await ana.sees("Nobody is playing")
        assert ana.app.client.token == "0" * 32


@pytest.mark.parametrize(
    ("typed", "options"),
    [
        ("5+3", {"bank": "300", "increment": "3"}),
        (" 0,5 | 1 ", {"bank": "30", "increment": "1"}),
        ("10 Minutes", {"bank": "600", "increment": "0"}),
        ("20 min + 5\u00d730 s", {"bank": "1200", "periods": "5x30"}),
        ("45 s a move", {"move": "45"}),
        ("3 days", {"move": "259200", "slow": "yes"}),
        ("12h/move", {"move": "43200", "slow": "yes"}),
    ],
)
def test_clocks_as_players_write_them(typed, options):
    assert {key.partition(".")[2]: it for key, it in read_clock(typed).items()} == options


@pytest.mark.parametrize("typed", ["", "5+", "0+0", "31 days", "-5", "0 a move"])
def test_a_clock_that_makes_no_sense_is_explained(typed):
    with pytest.raises(ValueError, match=r"\.$"):
        read_clock(typed)


def test_the_bell_rings_once_a_turn_and_the_title_follows():
    written, rung = [], []
    attention = Attention(written.append, lambda: rung.append(1))
    for states in ([], [BASE], [BASE], [], [BASE]):
        attention.follow(states, 0)
    assert len(rung) == 2
    assert ["Your move" in it for it in written] == [False, True, False, True]


def test_a_record_is_saved_in_the_current_folder_whatever_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("../up.pgn", "/etc/x", ".profile", "", "a\x1b.sgf"):
        path = save_record(Record(name, "text/plain", "é"))
        assert path.parent == tmp_path and path.name[0] != "." and path.name.isprintable()
