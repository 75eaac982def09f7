"""The operator's bounds on new matches."""

from tests.matches.alone import ANA, LoneMatches, virtually
from tests.matches.games import Tally
from tictac.protocol.arguments import MAX_SECONDS
from tictac.protocol.commands import Play


@virtually
async def test_by_default_any_clock_and_grace_are_accepted():
    matches = LoneMatches()
    for seconds in (0, 0.000001, MAX_SECONDS):
        await matches.new("tictactoe", clock=seconds, grace=seconds)
        assert (matches.state.clock, matches.state.grace) == (seconds, seconds)


@virtually
async def test_what_is_asked_beyond_a_bound_is_refused_and_a_default_is_brought_within_it():
    matches = LoneMatches(Tally(), min_clock=5, max_clock=60, max_grace=30)
    for settings in ({"clock": 4.9}, {"clock": 61}, {"clock": 0}, {"grace": 31}):
        assert await matches.new("tictactoe", **settings) == "limit"
    await matches.new("tictactoe")
    assert (matches.state.clock, matches.state.grace) == (60, 30)
    assert "game=tally" in await matches.new("tally", clock=0)


@virtually
async def test_a_full_node_creates_a_match_once_another_has_ended():
    matches = LoneMatches(node_matches=2)
    replies = [await matches.new("tictactoe") for _ in range(3)]
    assert [reply == "limit" for reply in replies] == [False, False, True]
    await matches.call(ANA, Play(matches.id, "resign"))
    assert "seq=0" in await matches.new("tictactoe")
