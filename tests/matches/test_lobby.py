import pytest

from tests.matches.games import Tally


def pages(player, *options):
    after = []
    for _ in range(20):
        reply = player.ok("LSG", *options, *after)
        yield [word.split(":")[0] for word in reply.words[2:] if "=" not in word], reply["total"]
        if "next" not in reply.fields:
            return
        after = [f"after={reply['next']}"]
    pytest.fail("the pages never end")


def test_filters_and_pages_with_free_seats_first(embed):
    node = embed(Tally())
    ana, bob = node.player("ana"), node.player("bob")
    full, waiting, late = [[ana.ok("NEW", game).match for _ in "abc"] for game in ("", "", "tally")]
    for match in full:
        bob.ok("ACC", match)
    ana.ok("NEW", "private=yes")
    ana.ok("PLA", ana.ok("NEW").match, "resign")

    for options, expected in {
        "": waiting + late + full,
        "status=open": waiting + late,
        "status=waiting": waiting,
        "status=playing": late + full,
        "game=tictactoe": waiting + full,
        "game=tally status=waiting": [],
    }.items():
        for limit in (1, 2, 3, 100):
            chunks = [expected[at : at + limit] for at in range(0, len(expected), limit)] or [[]]
            total = str(len(expected))
            assert list(pages(bob, options, f"limit={limit}")) == [(it, total) for it in chunks]


def test_a_page_holds_100_and_paging_survives_the_end_of_its_last_match(embed):
    ana = embed().player("ana")
    made = {ana.ok("NEW").match for _ in range(130)}
    reading = pages(ana)
    first, _ = next(reading)
    ana.ok("PLA", first[-1], "resign")
    ((second, total),) = reading
    assert (len(first), len(second), total) == (100, 30, "129")
    assert {*first, *second} == made


def test_a_challenge_is_listed_only_once_it_plays_and_is_never_open(embed):
    node = embed(Tally())
    ana, bob = node.player("ana"), node.player("bob")
    ana.ok("MOD", "json")
    match = ana.ok("NEW", "match.for=bob", "clock.bank=300", "clock.increment=3").match
    assert ana.ok("LSG").fields == {"matches": [], "total": 0}
    bob.ok("ACC", match)
    (entry,) = ana.ok("LSG")["matches"]
    assert (entry["instanceID"], entry["open"]) == (match, False)
    assert {"move": 0, "bank": 300, "increment": 3}.items() <= entry["terms"].items()

    ana.ok("NEW", "tally", "match.for=bob")  # It has room, and takes players after its start.
    assert ana.ok("LSG", "status=open")["matches"] == []
