"""Today's `tictac play` against a node of the first release."""

from tests.terminal.support import at_terminal
from tests.widgets.support import shown


async def test_the_lobby_is_listed_on_a_key_and_a_bot_is_played_twice(
    cluster, monkeypatch, tmp_path
):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    async with at_terminal(cluster.add_old("a").start()) as ana:
        await ana.sees("Refresh")
        (bob,) = await ana.invite("bob")
        await bob.new()
        await ana.pilot.press("l")
        await ana.sees("1/2  bob")
        await ana.click("Tic-tac-toe", last=True)
        await ana.on("Play a bot", "enter")
        await ana.sees("Level")
        assert not any("Clock" in line for line in shown(ana.app))
        await ana.click("Start")
        await ana.on("Your move", "Q")
        await ana.on("Give up your seat", "enter")
        await ana.on("bot1 won by resignation", "R")
        await ana.sees("Your move")
