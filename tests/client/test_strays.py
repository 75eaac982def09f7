from types import SimpleNamespace

from tictac.client.strays import Strays


def test_only_an_untouched_match_of_ours_is_a_stray_and_only_one_for_each_lost_attempt():
    strays = Strays()
    strays.expect("Nim")
    stray = {"match": "m", "game": "nim", "seq": 0, "seat": 1, "creator": 1}
    for other in ({"game": "go"}, {"seq": 20}, {"seat": None}, {"seat": 0}):
        assert not strays.claim(SimpleNamespace(**stray | other))
    assert strays.claim(SimpleNamespace(**stray)) and "m" in strays
    assert not strays.claim(SimpleNamespace(**stray | {"match": "n"}))


async def test_a_stray_can_be_looked_at_and_watched_after_all(embed, connect):
    node = embed()
    ana, bob = await connect("ana", node), await connect("bob", node)
    match = (await bob.new()).match
    strays = ana._tracker.strays
    strays.expect("tictactoe")
    assert strays.claim(SimpleNamespace(match=match, game="tictactoe", seq=0, seat=0, creator=0))
    assert (await ana.observe(match)).match in ana.states
