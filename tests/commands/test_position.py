"""POS gives out an open game's state, and no secret."""

import base64

import pytest

from tests.support.dice import CupDice, Dice, HexDice, Rolls
from tests.support.transcripts import Conversation
from tictac import Chance, Pacing
from tictac.commands.position import MAX_BYTES
from tictac.config.settings import Limits


def dice(**attributes):
    return type("Variant", (Dice,), attributes)()


def started(node):
    conversation = Conversation(node, "ana", "bob")
    conversation.expect("""
        ana> NEW 1 dice
        ana< OK 1 $m …
        bob> ACC 1 $m
        bob< OK 1 $m …
        ana< UPD …
    """)
    return conversation


def test_whoever_may_watch_a_running_match_gets_its_state(embed):
    Conversation(embed(), "ana", "bob", "cy").expect("""
        ana> NEW 1 private=yes
        ana< OK 1 $m … code=$code
        ana> POS 2 $m
        ana< ERROR 2 not_started …
        bob> ACC 1 $m code=$code
        bob< OK 1 …
        ana< UPD …
        ana> POS 3 $m
        ana< OK 3 $m gameID=tictactoe version=1 seq=1 seats=0,1 state=…
        cy> POS 1 $m
        cy< ERROR 1 no_such_match …
        cy> POS 2 $m code=$code
        cy< OK 2 $m gameID=tictactoe …
        cy> LEA 3 $m
        cy< ERROR 3 …
    """)


@pytest.mark.parametrize("game", [Dice(), HexDice()])
def test_the_chance_is_blank_however_the_game_encodes_it(embed, game):
    node = embed(game)
    ana, bob = node.player("ana"), node.player("bob")
    match = ana.ok("NEW", "dice").match
    bob.ok("ACC", match)
    rolled = int(ana.ok("PLA", match, "roll")["rolled"])
    sent = game.decode(base64.b64decode(bob.ok("POS", match)["state"]))
    assert sent == Rolls(Chance(), (rolled,))
    guess = game.play(sent, 1, "roll").rolled
    assert bob.ok("PLA", match, "roll")["rolled"] != ",".join(map(str, guess))


@pytest.mark.parametrize(
    "game", [dice(open_information=False), dice(pacing=Pacing.ROUNDS), CupDice()]
)
def test_a_secret_is_refused(embed, game):
    started(embed(game)).expect("""
        ana> POS 2 $m
        ana< ERROR 2 secret …
    """)


def test_a_large_state_is_refused(embed):
    game = dice(
        encode=lambda self, state: Dice.encode(self, state) + bytes(MAX_BYTES),
        decode=lambda self, data: Dice.decode(self, data[:-MAX_BYTES]),
    )
    started(embed(game)).expect("""
        ana> POS 2 $m
        ana< ERROR 2 limit …
    """)
    assert Limits.unsent_bytes > MAX_BYTES * 2


def test_rules_that_fail_cost_one_error(embed):
    def encode(self, state):
        assert state.chance.seed
        return Dice.encode(self, state)

    started(embed(dice(encode=encode))).expect("""
        ana> POS 2 $m
        ana< ERROR 2 internal …
        ana> PLA 3 $m roll
        ana< OK 3 …
        bob< UPD …
    """)
