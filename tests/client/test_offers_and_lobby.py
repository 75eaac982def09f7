import asyncio

import pytest

from tests.client.support import events_until, next_event, until
from tictac.client import (
    Challenged,
    Declined,
    Expired,
    LobbyChanged,
    LobbyMessage,
    MatchFinished,
    Offer,
    Offered,
    Presence,
    StateChanged,
    TakenBack,
    Terms,
    play_out,
)


@pytest.fixture
async def pair(embed, connect):
    node = embed()
    return node, await connect("ana", node), await connect("bob", node)


async def begun(ana, bob, terms=None):
    match = (await ana.new("tictactoe", terms)).match
    await bob.accept(match)
    await ana.ping()
    return match


async def test_terms_arrive_as_they_were_asked_for(pair):
    _, ana, bob = pair
    terms = Terms(90.5, 300, 3, 5, 30, True, "separate", "1", ("bob", "cy"), 1234567)
    state = await ana.new("tictactoe", terms)
    assert (state.terms, state.seat) == (terms, 1)
    assert await next_event(bob, Challenged) == Challenged(state.match, "ana", "tictactoe", terms)


async def test_quick_match_pairs_by_clock(pair):
    _, ana, bob = pair
    match = (await ana.queue("tictactoe", Terms(bank=300, increment=3))).match
    assert (await bob.queue("tictactoe", Terms(bank=60))).match != match
    assert (await bob.queue("tictactoe", Terms(bank=300, increment=3))).match == match


async def test_states_follow_offers_and_a_draw_leads_to_a_record_and_a_swapped_rematch(pair):
    _, ana, bob = pair
    match = await begun(ana, bob)
    await ana.offer(match, "draw")
    assert await next_event(bob, Offered) == Offered(match, "ana", "draw")
    assert bob.states[match].offers == ana.states[match].offers == [Offer("draw", ana.id, [ana.id])]
    await bob.decline(match)
    assert await next_event(ana, Declined) == Declined(match, "bob", "draw")
    assert ana.states[match].offers == bob.states[match].offers == []

    await bob.offer(match, "draw")
    await ana.offer(match, "draw")
    assert (await next_event(ana, MatchFinished)).state.ending == "agreed"
    record = await bob.record(match)
    assert match in record.name and "ana" in record.text
    assert (await ana.rematch(match, swap=True)).seat == 1


async def test_steps_have_times_and_takebacks(pair):
    _, ana, bob = pair
    match = await begun(ana, bob)
    await ana.play(match, 5)
    await ana.offer(match, "takeback")
    await bob.offer(match, "takeback")
    for client in (ana, bob):
        *_, changed, taken = await events_until(client, TakenBack)
        assert isinstance(changed, StateChanged) and taken == TakenBack(match, "ana", 1)
    steps = [step async for step in bob.steps(match)]
    assert [(it.agreed, it.to) for it in steps] == [("", None)] * 3 + [("takeback", 1)]
    assert [len(it.state.pieces) for it in steps] == [0, 0, 1, 0]
    assert 0 < steps[0].at <= steps[-1].at


async def test_a_takeback_whose_answer_is_lost_counts_once(embed, connect, faulty):
    line = faulty(embed())
    ana = await connect("ana", opener=line)
    match = (await ana.new()).match
    await ana.bot(match, "random")
    for _ in range(2):
        seq = (await ana.play(match, ana.states[match].actions[0])).seq
        await until(lambda seq=seq: ana.states[match].seq > seq)
    line.faults["OFR"] = "cut after"
    assert len((await ana.offer(match, "takeback")).pieces) == 2
    assert line.sent.count("OFR") == 1


async def test_a_bot_does_not_play_a_move_that_it_chose_before_a_takeback(pair):
    _, ana, bob = pair
    match = await begun(ana, bob)
    for client, move in [(ana, 1), (bob, 2), (ana, 3)]:
        await client.play(match, move)
    await bob.ping()
    seen = []

    async def bot(state):
        seen.append(len(state.pieces))
        if len(seen) == 1:
            await bob.offer(match, "takeback")
            await ana.offer(match, "takeback")
            await bob.ping()
        return 9 if len(seen) == 1 else "resign"

    end = await asyncio.wait_for(play_out(bob, match, bot), 30)
    assert (seen, end.status["board"]) == ([3, 1], "X../.../...")


async def test_states_follow_who_has_dropped(pair, connect):
    node, ana, bob = pair
    match = await begun(ana, bob)
    await bob.close()
    dropped = await next_event(ana, Presence)
    assert (dropped.name, dropped.here) == ("bob", False)
    assert 0 < ana.states[match].away[bob.id] - ana.age(match) <= dropped.left <= 120
    await connect("bob", node, token=bob.token)
    assert await next_event(ana, Presence) == Presence(match, "bob", True)
    assert ana.states[match].away == {}


async def test_a_challenge_is_declined_or_expires(pair):
    _, ana, bob = pair
    match = (await ana.new("tictactoe", Terms(invited=("bob",)))).match
    await bob.decline(match)
    assert (await next_event(ana, MatchFinished)).state.ending == "declined"
    match = (await ana.new("tictactoe", Terms(invited=("bob",), expires=0.1))).match
    assert await next_event(bob, Expired) == Expired(match)
    assert not bob.states


async def test_declining_a_waiting_match_leaves_nothing_of_it_in_the_client(pair):
    _, ana, bob = pair
    match = (await ana.new("tictactoe", Terms(invited=("bob", "cy")))).match
    await bob.observe(match)
    await bob.decline(match)
    assert (list(ana.states), list(bob.states)) == ([match], [])


async def test_leaving_can_keep_the_seats_of_slow_matches(pair, connect):
    node, ana, bob = pair
    fast, slow = await begun(ana, bob), await begun(ana, bob, Terms(move=86400, slow=True))
    async with ana:
        await ana.bye(keep_slow=True)
    ended = await next_event(bob, MatchFinished)
    assert (ended.match, ended.state.reason) == (fast, "resign")
    back = await connect("ana", node, token=ana.token)
    assert list(await until(lambda: back.states)) == [slow]
    assert [(it.match, it.your_turn) for it in await back.my_matches()] == [(slow, True)]
    await back.bye()
    assert (await next_event(bob, MatchFinished)).match == slow


async def test_the_lobby_stays_current_across_a_lost_connection(embed, connect, faulty):
    node = embed()
    line = faulty(node)
    ana, bob = await connect("ana", opener=line), await connect("bob", node)
    assert (await ana.watch_lobby()).matches == []
    line.cut()
    match = (await bob.new("tictactoe", Terms(bank=60))).match
    await until(lambda: ana.lobby.matches and line.sent.count("LOB") == 2)
    assert [(it.match, it.terms.bank) for it in ana.lobby.matches] == [(match, 60)]

    await bob.watch_lobby()
    await bob.say_in_lobby("anyone?")
    assert await next_event(ana, LobbyMessage) == LobbyMessage("", "bob", "anyone?")
    assert ana.lobby.chat == bob.lobby.chat != []
    await bob.bye()
    await until(lambda: not ana.lobby.matches and ana.lobby.online == 1)
    assert (await next_event(ana, LobbyChanged)).lobby.players[0].name == "ana"
    await ana.leave_lobby()
    assert ana.lobby is None
