"""A match with no node."""

from tests.cluster.streams import open_link
from tests.matches.alone import ANA, BOB, CLOCK, GRACE, with_match
from tictac.cluster.messages import Caller, Detach, NameHolder, NameHolders
from tictac.protocol.commands import Attach, Play


@with_match
async def test_nobody_hears_of_a_move_before_it_is_committed(match):
    match.store.gate.clear()
    assert await match.call(ANA, Play(match.id, "5")) == {}
    assert await match.call(ANA, Play(match.id, "6")) == {}

    match.store.gate.set()
    sent = await match.after(0.1)

    assert "board=.../.X./..." in sent[ANA.conn][0]
    assert sent[ANA.conn][1:] == ["not_your_turn"]
    assert sent[BOB.conn] == [f"event=stateChanged {sent[ANA.conn][0]}"]


@with_match
async def test_a_call_from_a_replaced_login_changes_nothing(match):
    earlier = Caller("a", 3, "text", "ana-id", "ana", stamp=4)
    assert await match.call(earlier, Play(match.id, "5")) == {3: ["unavailable"]}


@with_match
async def test_the_clock_ends_the_match_and_not_a_moment_early(match):
    assert await match.after(CLOCK - 1) == {}
    assert "winner=bob reason=timeout" in (await match.after(2))[ANA.conn][-1]


@with_match
async def test_a_player_who_stays_away_loses_after_the_grace_period(match):
    match.registry.pass_on(Detach(match.id, BOB.conn))
    dropped = f"event=presence from=bob here=no left={GRACE}"
    assert await match.after(GRACE - 1) == {ANA.conn: [dropped]}
    assert "winner=ana reason=abandoned" in (await match.after(2))[ANA.conn][-1]


@with_match
async def test_a_slow_commit_is_charged_to_nobody(match):
    match.store.gate.clear()
    await match.call(ANA, Play(match.id, "5"))
    await match.after(10 * CLOCK)
    match.store.gate.set()
    assert "status=playing" in (await match.after(CLOCK - 1))[BOB.conn][-1]


@with_match
async def test_of_two_logins_on_nodes_that_are_apart_the_earlier_hears_of_the_later(match):
    router, told = match.registry.context.router, []
    router.routes[NameHolders] = lambda news: told.extend(news.holders)
    router.links["b"] = open_link()
    later = Caller("b", 9, "text", "ana-id", "ana", stamp=6)
    await match.call(later, Attach(match.id))
    match.hang_up(later)
    await match.call(ANA, Play(match.id, "5"))
    connected = True, False, False  # As it attaches, as it closes, and as the earlier one moves.
    assert told == [NameHolder("ana", "ana-id", 6, match.id, it) for it in connected]
