from datetime import date

import pytest

from tests.client.support import events_until, next_event
from tests.support.club import PASSWORD, QuickHashing, operate
from tictac.client import (
    ClubInfo,
    Disconnected,
    MatchFinished,
    RatingChanged,
    Reconnected,
    Refused,
    RematchOffered,
    Results,
    Terms,
    play_out,
)


@pytest.fixture
def join(connect):
    async def join(name, node, **options):
        client = await connect(name, node, **options)
        await client.account.register(PASSWORD)
        return client

    return join


async def ana_wins(ana, bob, terms):
    match = (await ana.new("tictactoe", terms)).match
    await bob.accept(match)
    for client, cell in zip([ana, bob] * 3, "14253", strict=False):
        await client.play(match, cell)
    return match


async def test_a_rated_match_reaches_profile_leaderboard_archive_and_export(embed, join):
    node = embed(hashing=QuickHashing())
    ana, bob = await join("ana", node), await join("bob", node)
    match = await ana_wins(ana, bob, Terms(rated=True))
    changed = await next_event(bob, RatingChanged)
    assert changed == RatingChanged(match, "tictactoe", 1421, -79, 1, True)

    profile = await bob.club.profile("ana")
    assert [rating for _, rating in profile.ratings["tictactoe"].history] == [1579]
    assert profile.results == {"tictactoe": Results(1, 0, 0)}
    assert "First win" in [it.title for it in profile.achievements]
    first = await ana.club.leaderboard("tictactoe", limit=1)
    second = await ana.club.leaderboard("tictactoe", after=first.next)
    assert [(it.rank, it.name) for it in first.items + second.items] == [(1, "ana"), (2, "bob")]
    assert (second.total, second.next) == (2, None)

    while not (found := (await bob.club.archive(player="ana", result="won")).items):
        await bob.ping()
    assert (found[0].match, found[0].rating_changes) == (match, {"ana": 79, "bob": -79})
    assert not (await bob.club.archive(until=date(2001, 1, 1))).items
    data = await ana.account.export()
    assert (data["account"][0]["name"], data["matches"][0]["instanceID"]) == ("ana", match)


async def test_a_rematch_can_be_offered_as_rated(embed, join):
    node = embed(hashing=QuickHashing())
    ana, bob = await join("ana", node), await join("bob", node)
    match = await ana_wins(ana, bob, None)
    await ana.rematch(match, rated=True)
    assert (await next_event(bob, RematchOffered)).rated
    assert (await bob.rematch(match)).terms.rated


async def test_a_guest_of_a_members_only_server_registers_and_plays(embed, connect):
    node = embed(hashing=QuickHashing(), guests=False, signup="invite", club_name="Rooks")
    ana = await connect("ana", node)
    assert await ana.club.info() == ClubInfo("Rooks", "", False, "invite")
    with pytest.raises(Refused, match="for members"):
        await ana.new()
    await ana.account.register(PASSWORD, invite=operate(node, "invite")["code"])
    match = (await ana.new()).match
    await ana.bot(match, "random")
    assert (await play_out(ana, match, lambda state: state.actions[0])).finished


async def test_tabs_share_a_token_and_leaving_one_resigns_nothing(embed, join, connect):
    node = embed(hashing=QuickHashing())
    ana, bob = await join("ana", node), await connect("bob", node)
    match = (await ana.new()).match
    await bob.accept(match)
    async with await connect("ana", node, token=ana.token, tab="two") as tab:
        assert tab.states[match].seat == 0
    assert (await ana.play(match, 5)).phase == "playing"
    await ana.account.log_out()
    with pytest.raises(Disconnected, match="logged out"):
        await next_event(ana, MatchFinished)


async def test_moderators_commands_and_lists(embed, join, connect):
    node = embed(hashing=QuickHashing())
    ana, bob = await join("ana", node), await join("bob", node)
    with pytest.raises(Refused) as caught:
        await ana.moderation.members()
    assert caught.value.code == "forbidden"
    operate(node, "grant", "ana")
    rules, cy = ana.moderation, await connect("cy", node)

    match = (await bob.new()).match
    await cy.accept(match)
    number = await cy.club.report("bob", "match=none\nis text")
    await cy.club.report("bob", "stalls", match=match)
    later, report = (await rules.reports()).items
    assert (report.id, report.sender, report.match, later.match) == (number, "cy", None, match)
    assert report.text.strip() == "match=none is text"
    await rules.close_report(number)
    assert [it.id for it in (await rules.reports(closed=True)).items] == [number]
    await rules.abort(match)
    assert (await next_event(cy, MatchFinished)).state.ending == "aborted"

    made = await rules.invite("a=b class", uses=3)
    (listed,) = (await rules.invitations()).items
    assert (listed.id, listed.uses, listed.text.strip()) == (made.id, 3, "a=b class")
    await rules.withdraw(made.code)
    await rules.mute("bob", "rude")
    assert [(it.name, it.text) for it in (await rules.sanctions()).items] == [("bob", "rude")]
    await rules.unmute("bob")
    await rules.ban("bob")
    with pytest.raises(Disconnected, match="banned"):
        await events_until(bob, Reconnected)
    assert [it.banned for it in (await rules.members()).items] == [False, True]
    await rules.unban("bob")
    link = await rules.reset("bob")
    assert (await connect("bob", node, password="a new one", reset=link.secret)).id == bob.id
    assert [it.action for it in (await rules.log(limit=2)).items] == ["reset", "unban"]


async def test_blocks_and_notice_channels(embed, join):
    node = embed(hashing=QuickHashing(), notify=["json://127.0.0.1:9/{handle}"])
    ana = await join("ana", node)
    await ana.account.block("Bob")
    assert (await ana.account.info()).blocked == ["bob"]
    await ana.account.unblock("bob")
    assert (await ana.account.info()).blocked == []
    await ana.notices.turn_on("json", "ana1")
    (channel,) = await ana.notices.channels()
    assert (channel.on, channel.needs, channel.address) == (True, "handle", "ana1")
    await ana.notices.turn_off()
    with pytest.raises(Refused):
        await ana.notices.send_test()
