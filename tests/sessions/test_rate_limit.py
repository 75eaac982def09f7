"""The limits on what one connection may ask, and on what it may say to others."""

import pytest

from tictac.commands.table import VERBS
from tictac.config.settings import Limits
from tictac.protocol import commands as cmd
from tictac.sessions.rate_limit import RateLimiter

NASTY = "\x1b[2J\x9b1m\x07\x0b\x0c\x85\u2028\u2029\u202e\u2066\u200f"


@pytest.fixture
def limited(embed):
    return lambda **limits: embed(limits=Limits(loopback=True, **limits))


def accepted(limiter, command, now, tries):
    return sum(limiter.check(VERBS[type(command)], now) is None for _ in range(tries))


def test_a_rate_can_be_saved_up_for_five_seconds_and_no_longer():
    limiter = RateLimiter(Limits(commands=100, chat=2), 0)
    assert accepted(limiter, cmd.Ping(), 1000, 600) == 500
    assert accepted(limiter, cmd.Bye(), 1000, 1) == 1
    assert accepted(limiter, cmd.Ping(), 1001, 200) == 100
    assert accepted(limiter, cmd.Say("m", "hi", ""), 1002, 20) == 10
    assert not limiter.flooding


def test_asking_every_node_costs_more():
    assert accepted(RateLimiter(Limits(), 0), cmd.ListNodes(), 0, 1000) == 500


def test_chat_over_the_limit_is_refused_and_moves_go_on(limited):
    node = limited(chat=1)
    ana, bob = node.player("ana"), node.player("bob")
    bob.ok("ACC", ana.ok("NEW").match)

    ana.send("\r\n".join(["MSG 1 . hi"] * 60))
    codes = [ana.reply().code for _ in range(60)]

    assert (codes[:5], set(codes)) == (["OK"] * 5, {"OK", "limit"})
    ana.ok("PLA", ".", 5)
    bob.ok("MSG", ".", "enough")


@pytest.mark.parametrize("noise", [b"PNG 1\r\n", b"what\n", b"OK u1\r\n", b"\xff\xf1"])
def test_a_flood_of_any_kind_ends_that_connection_alone(limited, noise):
    node = limited(commands=10)
    ana, flooder = node.player("ana"), node.player("flooder")

    flooder.send(noise * (200_000 // len(noise)))

    assert flooder.update("closing")["reason"] == "limit"
    ana.ok("NEW")


def test_matches_watches_observers_and_json_depth(limited):
    node = limited(matches=2, watching=1, observers=1, json_depth=2)
    ana, bob, cy = map(node.player, ["ana", "bob", "cy"])
    first, second = ana.ok("NEW").match, ana.ok("NEW").match

    assert [ana.ask(verb, "tictactoe").code for verb in ("NEW", "QUE")] == ["limit", "limit"]
    assert [bob.ask("OBS", match).code for match in (first, second)] == ["OK", "limit"]
    assert [cy.ask("OBS", match).code for match in (first, second)] == ["limit", "OK"]
    cy.ok("ACC", first)
    assert "more than 2 deep" in ana.ask("PLA", first, '{"pos1":{"x":0,"y":0,"a":[]}}').text
    ana.ok("PLA", first, '{"pos1":{"x":0,"y":0}}')
    ana.ok("PLA", first, "resign")
    ana.update("matchFinished")
    ana.ok("NEW")


@pytest.mark.parametrize("mode", ["text", "json", "board"])
def test_a_players_text_stays_text_for_everybody(embed, mode):
    node = embed()
    ana, bob = node.player("ana"), node.player("bob")
    bob.ok("MOD", mode)
    bob.ok("ACC", ana.ok("NEW").match)

    assert {
        node.connect().say(f"CON 1 x{mark}y").code for mark in NASTY if mark not in "[2J1m"
    } == {"bad_name"}
    for words in (["NEW", NASTY], ["NEW", f"x{NASTY}=1"], ["PLA", ".", NASTY], ["OBS", NASTY]):
        assert ana.ask(*words).kind == "ERROR"
    ana.ok("MSG", ".", f"a{NASTY}z")

    assert bob.update("message")["text"] == f"a{NASTY}z"
    assert all(line.text.isprintable() for line in ana.heard + bob.heard)
