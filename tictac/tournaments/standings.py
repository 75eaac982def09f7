"""Ranks a tournament's entrants."""

from tictac.protocol.tournament_forms import Standing
from tictac.tournaments.pairing import knockout
from tictac.tournaments.pairing.tables import Seating
from tictac.tournaments.state import TournamentState
from tictac.tournaments.stored import BYE, Entrant, StoredPairing


def standings(state: TournamentState) -> dict[int, Standing]:
    """Each entry's row, best first. Those whom nothing separates share a rank."""
    rules, seeded = state.rules, state.seeded()
    points = {it.entry: state.tallies[it.entry].points for it in seeded}
    reached, out = _progress(state) if rules.format == "knockout" else ({}, set[int]())
    breaks: dict[int, tuple[float, float]] = {}
    merits: dict[int, tuple[float, ...]] = {}
    for entry in points:
        tally = state.tallies[entry]
        buchholz = sum(times * points[other] for other, times in tally.met.items())
        sonneborn = sum(score * points[other] for other, score in tally.scored.items())
        breaks[entry] = buchholz, sonneborn
        if rules.format == "knockout":
            merits[entry] = (reached.get(entry, 0),)
        else:
            order = 1 if rules.tiebreak == "buchholz" else -1
            merits[entry] = points[entry], *breaks[entry][::order]
    rows: dict[int, Standing] = {}
    ranks: dict[tuple[float, ...], int] = {}
    for place, it in enumerate(sorted(seeded, key=lambda it: merits[it.entry], reverse=True), 1):
        rank = ranks.setdefault(merits[it.entry], place)
        rows[it.entry] = _row(state, it, rank, breaks[it.entry], it.entry in out)
    return rows


def survivors(state: TournamentState, round: int) -> dict[int, Seating]:
    """Who goes on from each table of a knockout's round that is decided. A tie goes by seed."""
    seeds = {it.entry: seed for seed, it in enumerate(state.seeded())}
    found = {}
    is_cut_short = bool(state.header.ending) and round == state.header.round
    for table, every in legs_of(state, round).items():
        legs = [it for it in every if is_cut_short or not it.is_cancelled]
        for leg in legs:
            if leg.result is None or leg.is_cancelled:
                break
            still_in, is_tied = knockout.verdict(leg.players, leg.result)
            if not is_tied or leg is legs[-1]:
                found[table] = (min(still_in, key=seeds.__getitem__),) if is_tied else still_in
                break
    return found


def legs_of(state: TournamentState, round: int) -> dict[int, list[StoredPairing]]:
    """The matches at each table of a round: the first, and then its replays."""
    legs: dict[int, list[StoredPairing]] = {}
    for number in sorted(state.by_round[round]):
        legs.setdefault(state.pairings[number].table, []).append(state.pairings[number])
    return legs


def _progress(state: TournamentState) -> tuple[dict[int, float], set[int]]:
    """How far each entrant of a knockout has come, and who is out."""
    reached: dict[int, float] = {}
    out: set[int] = set()
    for round in range(1, state.header.round + 1):
        through = survivors(state, round)
        for table, (first, *_) in legs_of(state, round).items():
            # One who was out may have been needed for the final.
            out.difference_update(first.players)
            for entry in first.players:
                if table in through and entry not in through[table]:
                    reached[entry] = round
                    out.add(entry)
                else:  # A win counts for more than a bye, or than a match that is not over.
                    has_won = table in through and first.result and first.result.reason != BYE
                    reached[entry] = round + (0.75 if has_won else 0.5)
    return reached, out


def _row(
    state: TournamentState, it: Entrant, rank: int, breaks: tuple[float, float], is_out: bool
) -> Standing:
    tally, status = state.tallies[it.entry], str(it.status)
    if status in ("active", "absent") and is_out:
        status = "out"
    elif status == "active" and it.entry in state.away and state.header.phase != "finished":
        status = "away"
    return Standing(
        rank=rank,
        name=it.person.name,
        points=tally.points,
        played=tally.won + tally.drawn + tally.lost,
        won=tally.won,
        drawn=tally.drawn,
        lost=tally.lost,
        forfeits=tally.forfeits,
        byes=tally.byes,
        buchholz=breaks[0],
        sonneborn=breaks[1],
        status=status,
    )
