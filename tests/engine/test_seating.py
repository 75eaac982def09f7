from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.matches.games import Nim
from tictac import Refusal, Setup
from tictac.engine import effects, referee, replay
from tictac.engine import events as ev
from tictac.engine.state import Player
from tictac.protocol.terms import Terms

GAME = Nim()


def waiting(terms, draw=0):
    origin = referee.Origin(1000, "run", draw)
    return referee.create(GAME, "m", Player("a", "a"), Setup(), terms=terms, origin=origin)


def names_after(match, *changes):
    for change in changes:
        match = referee.apply(GAME, match, change)
    return "".join(it.name if it else "." for it in match.seats), match.phase


def test_the_creator_keeps_the_chosen_seat_while_others_come_and_go():
    b, c, d = (ev.Joined(name, name) for name in "bcd")
    match = waiting(Terms(seat="2"))
    assert names_after(match, b, c, d) == ("bcad.", "waiting")
    assert names_after(match, b, c, d, ev.Left(0, "resign")) == ("cda..", "waiting")
    assert names_after(match, b, ev.Left(2, "resign"))[1] == "finished"
    assert names_after(waiting(Terms(seat="4")), b, c, ev.Begun()) == ("bca..", "playing")


def test_a_random_seat_is_drawn_only_at_the_start():
    b, c = (ev.Joined(name, name) for name in "bc")
    matches = [waiting(Terms(seat="random"), draw) for draw in range(3)]
    assert {names_after(it, b, c)[0] for it in matches} == {"abc.."}
    assert [names_after(it, b, c, ev.Begun())[0] for it in matches] == ["abc..", "bac..", "bca.."]


seats = st.integers(0, 3)
changes = st.one_of(
    st.sampled_from([*(ev.Joined(name, name) for name in "bcde"), ev.Begun(), ev.TimedOut()]),
    st.builds(ev.Played, seats, st.just("1")),
    st.builds(ev.OfferMade, seats, st.just("draw")),
    st.builds(ev.OfferDeclined, seats),
    st.builds(ev.Resumed, st.integers(0, 500), st.sampled_from(["", "next"])),
    st.just(ev.ChallengeDeclined("e")),
)


@given(st.lists(changes, max_size=30), st.sampled_from(["", "1", "4", "random"]))
def test_the_stored_effects_agree_with_a_replay_on_any_terms(script, seat):
    terms = Terms(bank=9, increment=1, periods=2, period=3, seat=seat, invited=tuple("bcde"))
    match = waiting(terms, draw=7)
    log = [replay.snapshot(GAME, match, 0)]
    for number, change in enumerate([ev.Joined("b", "b"), ev.Joined("c", "c"), *script]):
        at, is_seated = 1000 + 700 * number, getattr(change, "seat", match.creator) in match.taken()
        if not is_seated or (type(change) is ev.TimedOut and match.phase == "waiting"):
            continue
        after = referee.apply(GAME, match, replace(change, at=at))
        if not isinstance(after, Refusal):
            match = after
            log.append(effects.with_effect(change, match, GAME.encode(match.state), b"", at))
    stored = ev.decode_events(ev.encode_events(log))
    *_, last = effects.steps(stored)
    assert replay.rebuild(GAME, stored) == match
    assert effects.agree(last.match, match)
