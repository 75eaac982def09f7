import random

import pytest

from tictac import Refusal, Setup
from tictac.engine import referee, replay
from tictac.engine.events import Joined, Played
from tictac.engine.state import Player
from tictac.openspiel.chess_moves import ACTIONS_A_SQUARE

PAWN_TAKES = "b3 d5 a3 c5 h3 c4"
BISHOP_TAKES = "e3 d5 a3 c5 h3 c4"
BOTH_TAKE = "b3 d5 e3 c5 h3 c4"
CASTLING = "e4 e5 Nf3 Nc6 Bc4 Bc5"
PROMOTION = "a4 h6 a5 h5 a6 h4 axb7 h3"
EN_PASSANT = "e4 a6 e5 d5"
TWO_KNIGHTS = "Nf3 a6 d3 a5"


def read(game, state, typed):
    """The move as it would be stored, or the sentence that refuses it."""
    move = game.respell(state, game.turn(state)[0], typed)
    return move.reason if isinstance(move, Refusal) else move


def after(game, moves):
    state = game.start(game.setup(Setup()), game.min_seats)
    for typed in moves.split():
        state = game.evaluate(state, game.turn(state)[0], read(game, state, typed))
    return state


@pytest.mark.parametrize(
    ("before", "spellings", "move"),
    [
        ("", "e2e4|E2E4|e2-e4|e2 e4|Pe4|E4|e4!?|1. e4|e4+", "e4"),
        ("", "g1f3|Ng1f3|Ng1-f3|Ngf3|N1f3|nf3|NF3|Nxf3|♘f3", "Nf3"),
        ("", "b1c3|B1C3", "Nc3"),
        ("", "b2b4|B4", "b4"),
        ("e4", "e7e5|1...e5", "e5"),
        ("e4 e5", "bb5|Bf1-b5|f1b5", "Bb5"),
        ("e4 e5", "bc4|BC4", "Bc4"),
        (PAWN_TAKES, "bc4|b3c4|b3xc4|b:c4|bxc4+", "bxc4"),
        (BOTH_TAKE, "Bc4|Bxc4!|f1c4", "Bxc4"),
        (BOTH_TAKE, "bxc4!|b3c4", "bxc4"),
        (CASTLING, "0-0|o-o|OO|O-O+|e1g1|Ke1-g1|e1h1", "O-O"),
        (PROMOTION, "b7a8n|bxa8N|ba8=n|bxa8(N)|b7xa8/N|BXA8=N", "bxa8=N"),
        (EN_PASSANT, "exd6 e.p.|exd6ep|ed6|e5d6|exd6 e.p.+", "exd6"),
        (TWO_KNIGHTS, "N1d2|b1d2|nbd2", "Nbd2"),
    ],
)
def test_chess_as_players_write_it(games, before, spellings, move):
    state = after(games["chess"], before)
    assert {read(games["chess"], state, it) for it in spellings.split("|")} == {move}


@pytest.mark.parametrize(
    ("before", "spellings", "complaint"),
    [
        (PAWN_TAKES, "Bxc4|Bc4|BXC4|Bxc4+", "is a bishop's move"),
        (BISHOP_TAKES, "bxc4|bc4", "is a pawn's move"),
        (BOTH_TAKE, "BXC4|bc4", "fits more than one move"),
        (PAWN_TAKES, "c4|Nxc4|xc4|B3c4", "You can play"),
        ("", "Bb3|Bb4|B2b4|B1c3|Ne4|Ne2e4|e2e5|e4q|P@e4|é|!", "You can play"),
        (TWO_KNIGHTS, "Nd2", "Say which: Nbd2 or Nfd2."),
        (PROMOTION, "bxa8|b7a8", "Say what the pawn becomes"),
        (CASTLING, "0-0-0", "can't castle"),
        (CASTLING, "Kg1|e1c1", "You can play"),
    ],
)
def test_no_chess_move_is_taken_for_another(games, before, spellings, complaint):
    state = after(games["chess"], before)
    for typed in spellings.split("|"):
        assert complaint in read(games["chess"], state, typed), typed


@pytest.mark.parametrize(
    ("name", "before", "typed", "move"),
    [
        ("crazyhouse", "e4 d5 exd5 Qxd5", "@e4", "P@e4"),
        ("crazyhouse", "e4 d5 exd5 Qxd5", "p@E4", "P@e4"),
        ("antichess", "e3 b5", "f1b5", "Bxb5"),
        ("dark_chess", CASTLING, "e1g1", "O-O"),
        ("kriegspiel", CASTLING, "O-O", "e1g1"),
        ("kriegspiel", "", "Nf3", "g1f3"),
        ("rbc", "#0", "e4", "e2e4"),
        ("rbc", "#0", "PASS", "pass"),
        ("checkers", "", "A3-B4", "a3b4"),
        ("lines_of_action", "", "b1b3", "b1-b3"),
        ("breakthrough", "", "a7 a6", "a7a6"),
        ("tic_tac_toe", "", "1 2", "x(1,2)"),
        ("gomoku", "", "1 12", "1,12"),
        ("nim", "", "2 3", "pile:2, take:3;"),
        ("shogi", "", "7g-7f", "7g7f"),
        ("twixt", "", "c3", "xc3"),
        ("go", "", "Pass", "PASS"),
    ],
)
def test_other_games_as_players_write_them(games, name, before, typed, move):
    assert read(games[name], after(games[name], before), typed) == move


def test_a_promotion_in_shogi_is_not_played_as_a_plain_move(games):
    assert "You can play" in read(games["shogi"], after(games["shogi"], ""), "7g7f+")


def test_the_steps_of_backgammon_may_come_in_any_order(games):
    game = games["backgammon"]
    state = after(game, "")
    labels = state.position.menu(state.first).labels
    for typed, label in [("6/4 6/2",) * 2, ("13/11, 24/20", "24/20 13/11"), ("8/2", "8/4/2")]:
        assert labels[state.position.menu(state.first).find(read(game, state, typed))] == label


def test_cards_of_dou_dizhu_are_not_taken_for_the_number_of_an_action(games):
    game = games["dou_dizhu"]
    state = game.start(game.setup(Setup()), 3)
    state = game.evaluate(state, 0, "Bid 3")
    assert read(game, state, "55") == "55 is not legal. The action #55 is the move 33."
    assert read(game, state, "#55") == "33"


def test_a_bet_needs_no_player_number(games):
    game = games["universal_poker"]
    assert read(game, after(game, ""), "all in") == "player=0 move=AllIn"


@pytest.mark.parametrize("name", ["chess", "crazyhouse"])
def test_uci_agrees_with_openspiel_throughout_a_match(games, pyspiel, name):
    game, chance = games[name], random.Random(1)
    state = after(game, "")
    while state.position.movers and state.position.moves < 60:
        board, (player,) = state.position.state.board(), state.position.movers
        action, move = chance.choice(list(state.position.menu(player).moves().items()))
        assert (
            read(game, state, getattr(pyspiel, name).action_to_move(action, board).to_lan()) == move
        )
        state = game.evaluate(state, state.seat(player), move)


def test_every_game_of_chess_says_so_in_its_help(games):
    assert {name for name, game in games.items() if "g1f3" in game.help} == set(ACTIONS_A_SQUARE)


def test_a_log_of_the_first_release_replays_as_it_was_played(games):
    game = games["chess"]
    opening = replay.snapshot(game, referee.create(game, "m", Player("a", "a"), Setup()), 0)
    moves = [Played(n % 2, it) for n, it in enumerate(f"{PAWN_TAKES} Bxc4".split())]
    match = replay.rebuild(game, [opening, Joined("b", "b"), *moves])
    assert match.state.position == after(game, f"{PAWN_TAKES} bxc4").position


def test_a_node_stores_openspiels_own_spelling(games, embed):
    node = embed(games["chess"])
    ana, bob = node.player("ana"), node.player("bob")
    match = ana.ok("NEW", "openspiel.chess").match
    bob.ok("ACC", match)
    assert bob.ask("PLA", match, "e7e5").code == "not_your_turn"
    for number, move in enumerate(["b2b3", "d7-d5", "A3", "c5!", "h3", "c5c4"]):
        (ana, bob)[number % 2].ok("PLA", match, move)
    assert "bishop's move" in ana.ask("PLA", match, "Bxc4").text
    stored = [word.split(":")[3] for word in ana.ok("HIS", match).words if ":played:" in word]
    assert stored == PAWN_TAKES.split()
