from tictac.arena.standings import Result, standings

RESULTS = [
    Result(1, ("a", "b", "c"), ["a"], "win", {"c": "crashed"}, "m1"),
    Result(2, ("b", "c", "a"), [], "draw", {}, "m2"),
    Result(3, ("c", "a", "b"), [], "unfinished", {"c": "crashed"}, "m3"),
]


def test_a_forfeit_ranks_behind_a_loss_and_is_never_a_draw():
    a, b, c = standings("cba", RESULTS)
    counts = [(it.bot, it.points, it.won, it.drawn, it.lost, it.forfeits) for it in (a, b, c)]
    assert counts == [("a", 2, 1, 2, 0, 0), ("b", 1, 0, 2, 1, 0), ("c", 0.5, 0, 1, 2, 2)]
    assert a.rating > b.rating > c.rating
    assert a.replays == ["m1", "m2", "m3"]


def test_the_order_of_endings_changes_nothing():
    assert standings("abc", RESULTS) == standings("abc", RESULTS[::-1])


def test_equal_points_share_a_rank():
    assert [row.rank for row in standings("abc", RESULTS[1:2])] == [1, 1, 1]
