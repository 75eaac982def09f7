"""Chess and go in an 80x24 terminal, with clocks, offers and the list of moves."""

import pytest

from tests.client.support import next_event, until
from tests.terminal.support import GO_GAME, at_terminal, play_moves
from tests.widgets.support import shown
from tictac.client import Declined, MatchFinished, Message, Offered, Terms, play_out
from tictac.games.go import Go

Chess = pytest.importorskip("tictac.games.chess.rules").Chess


def square(name):
    return "abcdefgh".index(name[0]), 8 - int(name[1])


def text_of(ana):
    return "\n".join(shown(ana.app))


async def joined(ana, game, terms=None, **options):
    """Bob opens a match, and ana takes its second seat in the lobby."""
    (bob,) = await ana.invite("bob")
    match = (await bob.new(game, terms, **options)).match
    await ana.click("1/2  bob")
    await ana.sees("Waiting for bob")
    return bob, match, ana.app.screen.table.board


async def test_chess_with_a_drag_a_takeback_a_draw_a_record_and_a_rematch(
    embed, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    async with at_terminal(embed(Chess())) as ana:
        bob, match, board = await joined(ana, "chess", Terms(bank=300, increment=3))
        await ana.sees("h    g    f")
        await ana.on("5+3", "F")
        await ana.sees("a    b    c")
        await bob.play(match, "e4")
        await ana.sees("Your move")
        await ana.drag(board, square("a7"), square("a3"))
        await ana.drag(board, square("c7"), square("c5"))
        await ana.on("1.  e4         c5", "U")
        assert (await next_event(bob, Offered)).offer == "takeback"
        await ana.sees("You ask for a takeback. N withdraws.")
        await bob.offer(match, "takeback")
        await ana.on("You take back a move", ":", *"e5", "enter")
        await ana.on("1.  e4         e5", "[", "[")
        await ana.sees("This is move 0 of 2")
        await bob.play(match, "Nf3")
        await ana.sees("This is move 0 of 3")
        assert not board.offered
        await ana.click("Nf3")
        await until(lambda: board.offered)

        await bob.offer(match, "draw")
        await ana.on("bob offers a draw", "N")
        assert (await next_event(bob, Declined)).offer == "draw"
        await bob.offer(match, "draw")
        await ana.on("bob offers a draw", "Y")
        await ana.on("It's a draw, by agreement.", "b", *"gg", "enter")
        assert (await next_event(bob, Message)).text == "gg"
        await ana.on("ana: gg", "W", "W")
        await until(lambda: len(list(tmp_path.glob("*.pgn"))) == 2)
        assert {it.read_text() for it in tmp_path.glob("*.pgn")} == {(await bob.record(match)).text}

        await bob.rematch(match, swap=True)
        await ana.on("bob offers a rematch", "N")
        assert (await next_event(bob, Declined)).offer == "rematch"
        await ana.pilot.press("R")
        await ana.sees("Waiting for players")
        await bob.rematch(match)
        await ana.sees("Your move")
        assert (ana.state.seat, ana.state.terms.bank) == (0, 300)


async def test_the_moves_of_a_match_that_is_entered_late_leave_out_those_taken_back(embed):
    async with at_terminal(embed(Chess())) as ana:
        bob, cy = await ana.invite("bob", "cy")
        match = (await cy.accept((await bob.new("chess")).match)).match
        await play_moves(match, [bob, cy], "e4 e5 Qh5")
        await cy.offer(match, "takeback")
        await bob.offer(match, "takeback")
        await cy.play(match, "d5")
        await ana.click("bob, cy")
        await ana.sees("1.  e4         d5")
        assert "Qh5" not in text_of(ana)


async def test_a_bot_keeps_its_level_and_changes_sides_in_a_rematch(embed):
    async with at_terminal(embed(Chess())) as ana:
        await ana.click("Chess")
        await ana.on("Play a bot", "enter")
        await ana.on("Level", "left", "down", "down", "right", "enter")
        await ana.sees("Your move")
        level, code = list(ana.state.bot_levels.values()), ana.state.code
        assert level and code and (ana.state.seat, ana.state.terms.chat) == (0, "separate")
        await ana.pilot.press("Q")
        await ana.on("Give up your seat", "enter")
        await ana.on("won by resignation", "R")
        await until(lambda: getattr(ana.app.screen, "state", None) and ana.state.seat == 1)
        assert list(ana.state.bot_levels.values()) == level


async def test_go_is_counted_with_a_click_and_a_python_bot_waits_once_it_has_accepted(embed):
    async with at_terminal(embed(Go())) as ana:
        bob, match, board = await joined(ana, "go", size=9)
        await play_moves(match, [bob, ana.app.client], GO_GAME)
        await ana.sees("Accept the count")
        await ana.point(board, (1, 4))
        await until(lambda: bob.states[match].status.get("dead") == ["B5"])
        playing = ana.app.run_worker(play_out(bob, match, lambda state: state.actions[0]))
        await until(lambda: ana.state.status["accepted"] == ["black"])
        await ana.click("Accept the count")
        await ana.sees("bob won.")
        assert (await playing.wait()).status["score"] == {"black": 45, "white": 43.5}


async def test_a_full_go_board_fits_with_an_offer_and_a_dropped_player(embed):
    async with at_terminal(embed(Go())) as ana:
        bob, match, board = await joined(ana, "go", Terms(bank=600, periods=5, period=30))
        await bob.play(match, "A19")
        await ana.sees("Your move")
        await ana.point(board, (18, 18))
        await ana.sees("1.  A19        T1")
        await bob.offer(match, "takeback")
        await bob.close()
        await ana.sees("dropped, ")
        for part in ("19 ●", " 1 └─", "A B C D E F G H J", "+5\u00d730", "bob asks for a takeback"):
            await ana.sees(part)


async def test_a_promotion_mates_and_the_rematch_is_declined(embed):
    async with at_terminal(embed(Chess())) as ana:
        bob, match, board = await joined(ana, "chess", fen="8/8/8/8/8/1k6/7p/K7 w - - 0 1")
        await bob.play(match, "Kb1")
        await ana.sees("Your move")
        await ana.drag(board, square("h2"), square("h1"))
        await ana.click("Rook")
        await ana.sees("h1=R#")
        await ana.on("You won!", "R")
        await ana.sees("Waiting for players")
        await bob.say(match, "no more")
        await ana.sees("bob: no more")
        await bob.decline(match)
        await ana.sees("The invitation was declined.")


async def test_a_win_on_time(embed):
    async with at_terminal(embed(Chess())) as ana:
        (bob,) = await ana.invite("bob")
        match = (await bob.new("chess", Terms(bank=0.2))).match
        await ana.click("1/2  bob")
        assert (await next_event(bob, MatchFinished)).match == match
        await ana.sees("You won on time!")
