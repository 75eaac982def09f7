"""Properties of the three formats, for 2 to 200 entrants with random results and withdrawals."""

import itertools
import math
import random
from collections import Counter

import pytest

from tests.tournaments.support import Rehearsal
from tictac.protocol.club import tournaments as cmd
from tictac.tournaments.pairing import round_robin, swiss
from tictac.tournaments.standings import standings

SIZES = [*range(2, 18), 31, 32, 33, 64, 101, 200]


def chance_results(draw):
    return lambda pairing: draw.choice([(), *((it,) for it in pairing.seated)])


def withdrawing(rehearsal, draw, gone):
    """Now and then somebody withdraws. `gone` gets the last round that each was in."""

    def between():
        state = rehearsal.state
        for entry in range(len(state.entrants)):
            if entry not in gone and draw.random() < 0.3 / max(3, state.header.rounds):
                rehearsal.order(cmd.LeaveTournament, f"p{entry}")
                gone[entry] = state.header.round

    return between


def check_common(rehearsal, pairings, gone):
    """Nobody plays twice in a round or after withdrawing, and the points are the results'."""
    state = rehearsal.state
    assert state.header.phase == "finished"
    tables = {(it.round, it.table, entry) for it in pairings for entry in it.players}
    assert len(tables) == len({(round, entry) for round, _, entry in tables})
    earned = Counter()
    for it in pairings:
        if it.match:
            assert all(gone.get(e, it.round) >= it.round for e in it.players if e not in it.missing)
        for entry in it.players if len(it.players) > 1 or state.rules.format == "swiss" else ():
            drew = it.result.drawn and entry not in it.result.left
            earned[entry] += 1 if entry in it.result.winners else 0.5 * drew
    rows = standings(state)
    assert {entry: it.points for entry, it in rows.items()} == {it: earned[it] for it in rows}
    if state.rules.format != "knockout":
        assert [it.points for it in rows.values()] == sorted(map(earned.__getitem__, rows))[::-1]


@pytest.mark.parametrize("count", SIZES)
@pytest.mark.parametrize("cycles", [1, 2])
def test_a_round_robin_is_complete_short_and_even(count, cycles):
    request = round_robin.RoundRobinRequest([(it, 1) for it in range(count)], 2, cycles, 0)
    rounds = round_robin.schedule(request)
    tables = list(itertools.chain(*rounds))
    assert len(rounds) == cycles * (count - 1 + count % 2)
    assert all(len(set(itertools.chain(*it))) == 2 * len(it) for it in rounds)
    met = Counter(map(frozenset, tables))
    assert len(met) == math.comb(count, 2) and set(met.values()) == {cycles}
    first, second = (Counter(seat) for seat in zip(*tables, strict=True))
    assert all(abs(first[it] - second[it]) <= cycles % 2 for it in range(count))
    assert len(tables) == round_robin.count_matches(count, 2, cycles)


@pytest.mark.parametrize("count", [*SIZES[:-2], 200])
@pytest.mark.parametrize("free_pace", [False, True])
def test_a_round_robin_with_withdrawals_and_a_late_entry(count, free_pace):
    draw, gone = random.Random(count), {}
    count = min(count, 60) if free_pace else count
    rehearsal = Rehearsal(count, "roundrobin", free_pace=free_pace).start()
    withdraw, late = withdrawing(rehearsal, draw, gone), [draw.randint(1, count - 1)]

    def between():
        withdraw()
        if late and rehearsal.state.header.round >= late[0]:
            assert rehearsal.order(cmd.JoinTournament, f"p{count}") is None
            late.clear()

    pairings = rehearsal.play_out(chance_results(draw), between)
    check_common(rehearsal, pairings, gone)
    met = Counter(frozenset(it.players) for it in pairings)
    assert len(met) == math.comb(count + 1, 2) and set(met.values()) == {1}


@pytest.mark.parametrize(("count", "seats"), [(3, 3), (5, 3), (6, 4), (12, 3), (40, 5), (200, 4)])
def test_at_larger_tables_everybody_has_every_seat_equally_often(count, seats):
    request = round_robin.RoundRobinRequest([(it, 1) for it in range(count)], seats, 1, 7)
    rounds = round_robin.schedule(request)
    tables = list(itertools.chain(*rounds))
    assert all(len(set(itertools.chain(*it))) == seats * len(it) for it in rounds)
    had = Counter(it for table in tables for it in enumerate(table))
    assert len(had) == count * seats and len(set(had.values())) == 1
    assert len(tables) == round_robin.count_matches(count, seats, 1)
    assert rounds == round_robin.schedule(request)


def has_fresh_pairing(players, met, may_rest):
    """By brute force, whether all can be paired with no repeat. One of `may_rest` may sit out."""
    if len(players) % 2:
        return any(has_fresh_pairing(players - {it}, met, ()) for it in may_rest)
    first = min(players, default=None)
    fresh = (it for it in players if it != first and {first, it} not in met)
    return not players or any(has_fresh_pairing(players - {first, it}, met, ()) for it in fresh)


@pytest.mark.parametrize("count", SIZES)
@pytest.mark.parametrize("seed", range(3))
def test_swiss_avoids_repeats_and_second_byes_and_evens_seats(count, seed):
    draw, gone = random.Random(f"{count} {seed}"), {}
    rounds = min(count, 9) if seed else 0
    rehearsal = Rehearsal(count, "swiss", rounds=rounds, lots=seed).start()
    pairings = rehearsal.play_out(chance_results(draw), withdrawing(rehearsal, draw, gone))
    check_common(rehearsal, pairings, gone)
    met, byes, balance = [], Counter(), Counter()
    for round, tables in itertools.groupby(pairings, key=lambda it: it.round):
        tables = [it.players for it in tables]
        players = set(itertools.chain(*tables))
        assert players == {it for it in range(count) if gone.get(it, round) >= round}
        resting = [it[0] for it in tables if len(it) == 1]
        may_rest = [it for it in players if byes[it] == min(byes[other] for other in players)]
        assert len(resting) == len(players) % 2 and set(resting) <= set(may_rest)
        pairs = [it for it in tables if len(it) == 2]
        if any(set(it) in met for it in pairs):
            assert len(players) < 14 and not has_fresh_pairing(players, met, may_rest)
        met += map(set, pairs)
        byes.update(resting)
        for first, second in pairs:
            assert balance[first] <= balance[second]
            balance.update({first: 1, second: -1})
        assert max(map(abs, balance.values())) <= (2 if count > 20 else 4)


def test_swiss_pairs_equal_scores_upper_half_against_lower():
    players = [swiss.SwissPlayer(it, it < 4, 0, {}, {}) for it in range(9)]
    tables = swiss.pair(swiss.SwissRequest(players, 2, 2))
    assert tables == [(0, 2), (3, 1), (4, 6), (7, 5), (8,)]


def test_swiss_looks_as_far_as_it_must_to_avoid_a_repeat():
    met = {it: {0: 1} for it in range(1, 199)} | {0: dict.fromkeys(range(1, 199), 1), 199: {}}
    players = [swiss.SwissPlayer(it, 200 - it, 0, met[it], {}) for it in range(200)]
    assert (0, 199) in swiss.pair(swiss.SwissRequest(players, 2, 2))


@pytest.mark.parametrize("count", SIZES)
def test_a_knockout_has_one_winner_and_bounded_replays(count):
    draw, gone = random.Random(count), {}
    rehearsal = Rehearsal(count, "knockout").start()
    between = withdrawing(rehearsal, draw, gone) if count % 2 else lambda: None
    pairings = rehearsal.play_out(chance_results(draw), between)
    check_common(rehearsal, pairings, gone)
    legs = {}
    for it in pairings:
        legs.setdefault((it.round, it.table), []).append(it)
    for table in legs.values():
        assert len(table) <= 3
        for earlier, later in itertools.pairwise(table):
            assert earlier.result.drawn and later.players == earlier.players[::-1]
    for it in (it for it in pairings if it.result.winners):
        beaten = set(it.players) - set(it.result.winners)
        assert all(
            beaten.isdisjoint(other.players) for other in pairings if other.number > it.number
        )
    if not gone:
        assert rehearsal.state.header.round == math.ceil(math.log2(count))
        assert sum(len(it[0].players) == 2 for it in legs.values()) == count - 1
        rows = list(standings(rehearsal.state).values())
        assert [it.rank for it in rows[:2]] == [1, 2]
        assert [it.status for it in rows] == ["active"] + ["out"] * (count - 1)


def test_the_best_seeds_get_the_byes_meet_last_and_go_on_after_three_draws():
    rehearsal = Rehearsal(6, "knockout").start()
    seeds = [it.entry for it in rehearsal.state.seeded()]
    pairings = rehearsal.play_out(lambda _: ())
    assert {it.players for it in pairings if not it.match} == {(seeds[0],), (seeds[1],)}
    assert set(pairings[-1].players) == set(seeds[:2])
    assert list(standings(rehearsal.state)) == seeds


@pytest.mark.parametrize("format", ["swiss", "knockout"])
@pytest.mark.parametrize(
    ("count", "seats", "least"), [(4, 4, 4), (9, 4, 4), (10, 4, 2), (50, 3, 3)]
)
def test_the_other_formats_fill_larger_tables(format, count, seats, least):
    draw, gone = random.Random(count), {}
    rehearsal = Rehearsal(count, format, seats, least=least).start()
    pairings = rehearsal.play_out(chance_results(draw), withdrawing(rehearsal, draw, gone))
    check_common(rehearsal, pairings, gone)
    assert all(len(it.players) == 1 or least <= len(it.players) <= seats for it in pairings)
    assert sum(len(it.players) for it in pairings if it.round == 1 and it.number <= count) >= count


def test_the_order_of_joining_makes_no_difference():
    def names(order):
        rehearsal = Rehearsal(0, "swiss")
        for name in order:
            rehearsal.order(cmd.JoinTournament, name)
        return [rehearsal.ids(it.players) for it in rehearsal.start().seat()]

    assert names("abcdefg") == names("gfedcba")


@pytest.mark.parametrize("count", range(4, 11))
def test_a_small_swiss_repeats_nothing_even_if_it_is_as_long_as_a_round_robin(count):
    for seed in range(12 if count < 9 else 3):
        rehearsal = Rehearsal(count, "swiss", rounds=count - 1, lots=seed).start()
        pairings = rehearsal.play_out(chance_results(random.Random(seed)))
        assert len({frozenset(it.players) for it in pairings}) == len(pairings)


@pytest.mark.parametrize("count", range(3, 20))
def test_a_knockout_for_three_has_a_final_and_one_winner(count):
    rehearsal = Rehearsal(count, "knockout", 3, least=3).start()
    *_, final = rehearsal.play_out(lambda it: it.players[:1])
    rows = standings(rehearsal.state)
    assert [it.rank for it in rows.values()][:3] == [1, 2, 2]
    assert next(iter(rows)) == final.players[0] and set(list(rows)[:3]) == set(final.players)
