"""Builds the JSON forms of a tournament, as one caller may see it."""

import itertools
from collections.abc import Mapping

from msgspec.structs import asdict, replace

from tictac.cluster.messages import Caller
from tictac.protocol.club.tournaments import ShowTournament
from tictac.protocol.terms import OPTIONS, read_terms
from tictac.protocol.tournament_forms import Pairing, Standing, Tournament, TournamentInfo
from tictac.tournaments.orders import check_open
from tictac.tournaments.state import TournamentState, is_person
from tictac.tournaments.stored import BYE, StoredPairing, TournamentHeader

HIDDEN_FAULT = "failed"
"""What others than its author and the organiser read of a fault, which may quote a bot's code."""


def info(header: TournamentHeader, entered: bool) -> TournamentInfo:
    return TournamentInfo(
        id=header.id,
        name=header.rules.name,
        game=header.rules.new.game,
        format=header.rules.format,
        phase=header.phase,
        round=header.round,
        rounds=header.rounds or header.rules.rounds * (header.rules.format == "swiss"),
        organiser=header.organiser.name,
        entrants=header.entrants,
        private=bool(header.code),
        rated=header.rules.rated,
        created=header.created / 1000,
        due=header.due / 1000 or None,
        ending=header.ending,
        entered=entered,
    )


def whole(
    state: TournamentState,
    rows: Mapping[int, Standing],
    caller: Caller,
    asked: ShowTournament,
    now: int,
) -> Tournament:
    header, rules, own = state.header, state.rules, state.entrant_of(caller)
    newest_first = reversed(state.pairings.values())
    changed = list(itertools.takewhile(lambda it: it.stamp > asked.after, newest_first))[::-1]
    page, has_more = changed[: asked.limit], len(changed) > asked.limit
    cursor = str(page[-1].stamp if has_more else header.stamp)
    shown = [pairing(state, it, caller) for it in sorted(page, key=lambda it: it.number)]
    you = rows.get(own.entry) if own else None
    terms = read_terms(rules.new.options)
    return Tournament(
        **asdict(info(header, you is not None)),
        standings=list(itertools.islice(rows.values(), asked.top)),
        matches=[it for it in shown if it.match],
        unplayed=[it for it in shown if not it.match],
        total=sum(map(len, state.plan)) if state.plan else len(state.pairings),
        decided=state.decided,
        cursor=cursor,
        next=cursor if has_more else None,
        seats=rules.seats,
        tiebreak="" if rules.format == "knockout" else rules.tiebreak,
        pause=rules.pause,
        starts_in=max(0, header.due - now) / 1000 if header.due else None,
        may_join=check_open(state) is None,
        terms=replace(terms, move=rules.new.clock or terms.move),
        options={key: value for key, value in rules.new.options.items() if key not in OPTIONS},
        code=header.code,
        you=you,
        organising=is_person(header.organiser, caller),
    )


def pairing(state: TournamentState, it: StoredPairing, caller: Caller) -> Pairing:
    people, result = {entry: state.entrants[entry].person for entry in it.players}, it.result
    names = {entry: person.name for entry, person in people.items()}
    reads_all = is_person(state.header.organiser, caller)
    form = Pairing(
        number=it.number,
        round=it.round,
        table=it.table,
        match=it.match or None,
        phase="playing" if it.match else "waiting",
        players=list(names.values()),
        faults={
            names[entry]: text if reads_all or is_person(people[entry], caller) else HIDDEN_FAULT
            for entry, text in it.faults.items()
        },
    )
    if result is None:
        return form
    is_worthless = result.reason == BYE and state.rules.format != "swiss"
    return replace(
        form,
        phase="finished",
        winners=[names[entry] for entry in result.winners],
        points=[0.0 if is_worthless else result.score(entry) for entry in it.players],
        reason=result.reason,
        left={names[entry]: why for entry, why in result.left.items()},
        corrected=result.corrected,
    )
