"""Claims, endings, tie-breaks and waiting for programs, with the pure functions alone."""

import pytest

from tests.tournaments.support import Rehearsal
from tictac.cluster.tournament_messages import TableClaim
from tictac.protocol.club import tournaments as cmd
from tictac.tournaments import results, seating
from tictac.tournaments.standings import standings

BEATS = {(0, 1), (0, 2), (3, 0), (1, 2), (1, 3), (2, 3)}


def test_only_the_first_match_for_a_table_is_accepted_and_an_ending_counts_once():
    rehearsal = Rehearsal(2, "roundrobin", rounds=2).start()
    state, (pairing,) = rehearsal.state, rehearsal.seat()
    players = rehearsal.ids(pairing.players)
    assert results.claim(state, TableClaim("t", 1, "m1", players), 0) is None
    assert results.claim(state, TableClaim("t", 1, "spare", players), 0) == results.NOT_WANTED
    for winner in 0, 0, 1:
        rehearsal.end(pairing, [winner])
    assert [it.points for it in standings(state).values()] == [1, 0]


def test_sonneborn_berger_puts_first_whoever_beat_the_stronger():
    rehearsal = Rehearsal(4, "roundrobin", tiebreak="sonneborn").start()
    rehearsal.play_out(lambda it: [it.players[it.players not in BEATS]])
    rows = standings(rehearsal.state)
    assert [(entry, it.rank, it.points, it.sonneborn) for entry, it in rows.items()] == [
        (0, 1, 2, 3),
        (1, 2, 2, 2),
        (3, 3, 1, 2),
        (2, 4, 1, 1),
    ]


def test_buchholz_is_the_sum_of_the_opponents_points():
    rehearsal = Rehearsal(12, "swiss", rounds=3).start()
    pairings = rehearsal.play_out(lambda it: [min(it.players)])
    rows = standings(rehearsal.state)
    for entry, row in rows.items():
        others = [sum(it.players) - entry for it in pairings if entry in it.players]
        assert row.buchholz == sum(rows[it].points for it in others)
    merits = [(it.points, it.buchholz) for it in rows.values()]
    assert merits == sorted(merits, reverse=True) and len(set(merits)) > len(dict(merits))


@pytest.mark.parametrize(("patience", "earned"), [(60, 0), (None, 1)])
def test_a_program_that_only_fails_earns_nothing_from_another_that_does(patience, earned):
    rehearsal = Rehearsal(2, "roundrobin", rounds=2, patience=patience).start()
    while running := rehearsal.seat():
        first, second = running[0].players
        if patience:
            rehearsal.order(cmd.ReportFault, f"p{first}", running[0].match, "crashed")
        rehearsal.end(running[0], [second], {first: "resign"}, moved=[])
        rehearsal.order(cmd.JoinTournament, f"p{first}")
    assert [it.points for it in standings(rehearsal.state).values()] == [earned] * 2


@pytest.mark.parametrize("comes_back", [True, False])
def test_a_program_that_timed_out_is_given_time_to_get_ready(comes_back):
    rehearsal = Rehearsal(2, "roundrobin", rounds=2, patience=60).start()
    rehearsal.end(rehearsal.seat()[0], [0], {1: "timeout"})
    assert rehearsal.seat() == []
    if comes_back:
        rehearsal.order(cmd.JoinTournament, "p1")
    else:
        rehearsal.now += results.REST
    assert len(rehearsal.seat()) == 1


def test_the_matches_of_a_program_that_is_away_come_last_and_are_then_forfeited():
    rehearsal = Rehearsal(4, "roundrobin", patience=5, free_pace=True).start()
    seating.note_logins(rehearsal.state, {3: None}, rehearsal.now)
    played = rehearsal.play_out(lambda _: ())
    assert len(played) == 3 and rehearsal.state.header.phase == "playing"
    rehearsal.now += 5000
    walkovers = [it for it in rehearsal.play_out(lambda _: ()) if not it.match]
    assert [it.result.left for it in walkovers] == [{3: "absent"}] * 3
    assert [it.points for it in standings(rehearsal.state).values()] == [2, 2, 2, 0]


def test_no_more_matches_run_than_there_are_tables():
    rehearsal = Rehearsal(8, "roundrobin", tables=3, free_pace=True).start()
    assert len(rehearsal.seat()) == 3


def test_a_larger_table_plays_on_without_one_who_has_withdrawn():
    rehearsal = Rehearsal(3, "roundrobin", seats=3).start()
    rehearsal.order(cmd.LeaveTournament, "p2")
    pairings = rehearsal.play_out(lambda _: ())
    assert [(it.missing, it.result.left) for it in pairings] == [((2,), {2: "withdrawn"})] * 3


def test_a_knockouts_result_can_be_corrected_until_the_next_round_is_drawn():
    rehearsal = Rehearsal(4, "knockout").start()
    first, second = rehearsal.seat()
    rehearsal.end(first)
    name = rehearsal.ids(first.players)[1]
    assert rehearsal.order(cmd.CorrectResult, "o", first.match, (name,)) is None
    rehearsal.end(second, second.players[:1])
    (final,) = rehearsal.seat()
    assert set(final.players) == {first.players[1], second.players[0]}
    assert rehearsal.order(cmd.CorrectResult, "o", first.match, (), True).code == "forbidden"


@pytest.mark.parametrize(("count", "seats"), [(4, 2), (6, 3)])
def test_a_knockout_that_has_ended_without_a_final_keeps_one_winner(count, seats):
    rehearsal = Rehearsal(count, "knockout", seats=seats, least=2).start()
    first, second = rehearsal.seat()
    rehearsal.end(first, left=dict.fromkeys(first.players, "abandoned"))
    rehearsal.end(second, second.players[:1])
    assert rehearsal.seat() == []
    assert (rehearsal.state.header.phase, rehearsal.state.header.round) == ("finished", 1)
    late = tuple(rehearsal.ids(first.players[:1]))
    assert rehearsal.order(cmd.CorrectResult, "o", first.match, late).code == "forbidden"
    assert rehearsal.order(cmd.CorrectResult, "o", second.match) is None
    assert rehearsal.order(cmd.CorrectResult, "o", first.match, late) is None
    rows = standings(rehearsal.state).values()
    assert tuple(it.name for it in rows if it.status != "out") == late


def test_a_program_that_dies_in_a_match_is_waited_for_only_by_patience():
    rehearsal = Rehearsal(2, "roundrobin", rounds=2, patience=4).start()
    rehearsal.end(rehearsal.seat()[0], [0], {1: "timeout"})
    seating.note_logins(rehearsal.state, {1: None}, rehearsal.now)
    assert rehearsal.seat() == [] and rehearsal.state.header.phase == "playing"
    rehearsal.now += 4000
    assert rehearsal.seat() == [] and rehearsal.state.header.phase == "finished"


def test_a_round_that_is_ended_before_any_result_gives_no_bye():
    rehearsal = Rehearsal(3, "swiss").start()
    rehearsal.seat()
    rehearsal.order(cmd.EndTournament)
    assert [it.points for it in standings(rehearsal.state).values()] == [0, 0, 0]


def test_a_replay_that_a_correction_makes_needless_counts_for_nothing():
    rehearsal = Rehearsal(2, "knockout").start()
    first, _ = rehearsal.play_out(lambda it: [0] * (it.number - 1))
    assert rehearsal.order(cmd.CorrectResult, "o", first.match, ("p1",)) is None
    assert {entry: it.points for entry, it in standings(rehearsal.state).items()} == {1: 1, 0: 0}
    assert rehearsal.order(cmd.CorrectResult, "o", first.match, (), True).code == "forbidden"
