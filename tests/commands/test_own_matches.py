"""MYM."""

import asyncio

import msgspec

from tests.sleep.club import NAP, SLOW, in_club
from tictac.protocol.forms import OwnMatch

DAY = 86400


async def fill(club):
    """Give bob a match of each kind. Returns their ids, in the order in which MYM lists them."""
    waits = await club.match(f"match.slow=yes clock={DAY}")
    later = await club.match(f"clock.bank={3 * DAY}", moves=[5])
    sooner = await club.match("clock=300", moves=[5], names=("cy", "bob"))
    untimed = await club.match("clock=0", moves=[5], names=("cy", "bob"))
    await club.match(names=("cy", "di"))
    await club.match(moves=[1, 4, 2, 5, 3])
    eve = await club.log_in("eve")
    challenge = (await eve.ok("NEW", SLOW, "private=yes match.for=BOB match.expires=7200")).match
    eve.leave()
    await club.start("b")
    await asyncio.sleep(NAP)
    return [sooner, later, untimed, challenge, waits]


@in_club
async def test_matches_at_your_turn_come_first_and_then_those_with_least_time(club):
    ids = await fill(club)
    reply = await (await club.log_in("bob", "b", "json")).ok("MYM")
    listed = msgspec.convert(reply["matches"], list[OwnMatch])
    assert [it.match for it in listed] == ids
    assert [it.your_turn for it in listed] == [True, True, True, False, False]
    assert [it.left and round(it.left / 60) for it in listed] == [5, 4320, None, 120, 1440]
    assert [it.get("challenge") for it in reply["matches"]] == [None, None, None, True, None]
    assert (
        reply["matches"][1]["terms"].items() >= {"bank": 3 * DAY, "slow": True, "move": 0}.items()
    )
    assert (reply["total"], listed[3].players) == (5, ["eve"])
    assert await club.is_asleep(ids[3])


@in_club
async def test_the_list_in_text_and_as_a_table(club):
    ids = await fill(club)
    bob = await club.log_in("bob")
    words = (await bob.ok("MYM", "limit=4")).words[2:]
    assert words[2] == f"{ids[2]}:tictactoe:playing:2/2:cy,bob:move:-"
    assert words[3].startswith(f"{ids[3]}:tictactoe:waiting:1/2:eve:answer:71")
    assert words[4:] == ["total=5"]

    await bob.ok("MOD", "board")
    await bob.ok("MYM")
    await bob.ok("PNG")
    rows = [" ".join(it.text.split()) for it in bob.updates if it.kind == "#"]
    assert f"# {ids[1]} tictactoe playing 3d ana,bob your move 2d 23h" in rows
    assert f"# {ids[3]} tictactoe waiting 1m/move eve your answer 1h 59m" in rows
    assert (await bob.ask("MYM", "limit=none")).code == "bad_argument"


@in_club
async def test_a_sleeper_that_could_not_be_woken_yet_is_listed(club):
    match = await club.sleeper(moves=[5])
    club.store.failing.add("find")
    bob = await club.log_in("bob", mode="json")
    assert (await bob.ok("MYM")).fields == {"matches": [], "total": 0, "missing": ["a"]}
    club.store.failing.clear()
    club.store.delays["wake"] = 1
    [listed] = (await bob.ok("MYM"))["matches"]
    assert (listed["instanceID"], listed["yourTurn"]) == (match, True)
    assert 50 < listed["left"] < 55


@in_club
async def test_a_declined_challenge_is_no_longer_listed(club):
    ana, bob = await club.log_in("ana"), await club.log_in("bob")
    match = (await ana.ok("NEW", "match.for=bob")).match
    assert [(await it.ok("MYM"))["total"] for it in (ana, bob)] == ["1", "1"]
    await bob.ok("DEC", match)
    assert [(await it.ok("MYM")).words[2:] for it in (ana, bob)] == [["total=0"]] * 2
