"""The queries of tournaments. They store what the director gives them, and decide nothing."""

import functools
from collections.abc import Sequence
from typing import Any

import msgspec
from sqlalchemy import Executable, Table, delete, func, insert, select, update
from sqlalchemy.dialects import postgresql, sqlite

from tictac.accounts.tables import accounts
from tictac.protocol.names import fold
from tictac.store.records.request import RefusalError, encode
from tictac.store.records.transaction import Transaction, answers
from tictac.tournaments import requests as rq
from tictac.tournaments.stored import Entrant, StoredPairing, TournamentHeader
from tictac.tournaments.tables import entrants, pairings, tournaments

MOST_ORGANISED = 20
"""How many unfinished tournaments one organiser may have."""
KEEP_CANCELLED = 24 * 3600 * 1000

_header = msgspec.msgpack.Decoder(TournamentHeader).decode
_entrant = msgspec.msgpack.Decoder(Entrant).decode
_pairing = msgspec.msgpack.Decoder(StoredPairing).decode


@answers
def create_tournament(tx: Transaction, request: rq.CreateTournament) -> None:
    header, c = request.header, tournaments.c
    for expired in tx.rows(select(c.id).where(c.expires <= tx.now).limit(2)):
        tx.run(delete(tournaments).where(c.id == expired.id))
    active = select(func.count()).where(c.active)
    if tx.value(active.where(c.organiser == header.organiser.id)) >= MOST_ORGANISED:
        raise RefusalError(f"You may organise {MOST_ORGANISED} tournaments at once.", "limit")
    if tx.value(active) >= request.most:
        raise RefusalError("The server has all the tournaments that it may have.", "limit")
    if tx.row(select(c.id).where(c.id == header.id)):
        raise RefusalError("The tournament drew an id that is taken. Try again.", "unavailable")
    facts = {
        "game": header.rules.new.game,
        "organiser": header.organiser.id,
        "folded": fold(header.organiser.name),
        "private": bool(header.code),
    }
    row = {"id": header.id, "position": tx.number, "version": 0, "active": True}
    tx.run(insert(tournaments).values(phase=header.phase, body=encode(header), **row, **facts))


@answers
def save_tournament(tx: Transaction, request: rq.SaveTournament) -> None:
    header, c = request.header, tournaments.c
    keep = header.keep if header.round else KEEP_CANCELLED
    row = {
        "version": request.version + 1,
        "active": request.active,
        "phase": header.phase,
        "expires": None if request.active or keep is None else header.finished + keep,
        "body": encode(header),
    }
    if not tx.run(
        update(tournaments).where(c.id == header.id, c.version == request.version).values(row)
    ):
        raise RefusalError(rq.CONFLICT, "unavailable")
    people = [
        {"entry": it.entry, "player": it.person.id * it.is_listed, "body": encode(it)}
        for it in request.entrants
    ]
    _put(tx, entrants, header.id, people)
    tables = [
        {"number": it.number, "stamp": it.stamp, "body": encode(it)} for it in request.pairings
    ]
    _put(tx, pairings, header.id, tables)
    own = update(pairings).where(pairings.c.tournament == header.id)
    for number, text in request.files.items():
        tx.run(own.where(pairings.c.number == number).values(pgn=text))


def _put(tx: Transaction, table: Table, tournament: str, rows: Sequence[dict[str, Any]]) -> None:
    """Insert the rows, or set their columns where they exist."""
    if rows:
        statement = _upsert(tx.db.dialect.name, table, tuple(rows[0]))
        tx.run(statement, [{"tournament": tournament, **row} for row in rows])


@functools.cache  # Building the statement costs more than running it.
def _upsert(dialect: str, table: Table, columns: tuple[str, ...]) -> Executable:
    adding = (sqlite if dialect == "sqlite" else postgresql).insert(table)
    changed = {it: adding.excluded[it] for it in columns if not table.c[it].primary_key}
    either: Executable = adding.on_conflict_do_update(
        index_elements=table.primary_key, set_=changed
    )
    return either


@answers
def load_tournament(tx: Transaction, request: rq.LoadTournament) -> rq.TournamentPart | None:
    if (row := tx.row(select(tournaments).where(tournaments.c.id == request.id))) is None:
        return None
    everybody = select(entrants.c.body).where(entrants.c.tournament == request.id)
    people = [] if request.after else tx.rows(everybody.order_by(entrants.c.entry))
    c = pairings.c
    later = select(c.body).where(c.tournament == request.id, c.stamp > request.after)
    tables = tx.rows(later.order_by(c.stamp).limit(request.limit))
    return rq.TournamentPart(
        _header(row.body),
        row.version,
        [_entrant(it.body) for it in people],
        [_pairing(it.body) for it in tables],
    )


@answers
def read_versions(tx: Transaction, request: rq.ReadVersions) -> dict[str, int]:
    c = tournaments.c
    wanted = select(c.id, c.version).where(c.id == request.id if request.id else c.active)
    return {it.id: it.version for it in tx.rows(wanted.order_by(c.position))}


@answers
def find_accounts(tx: Transaction, request: rq.FindAccounts) -> list[str]:
    found = select(accounts.c.id).where(accounts.c.id.in_(request.players))
    return [it.id for it in tx.rows(found.order_by(accounts.c.id))]


@answers
def read_rated_game(tx: Transaction, request: rq.ReadRatedGame) -> str:
    body = tx.value(select(tournaments.c.body).where(tournaments.c.id == request.id))
    return rules.new.game if body and (rules := _header(body).rules).rated else ""


@answers
def search_tournaments(tx: Transaction, request: rq.SearchTournaments) -> rq.TournamentPage:
    c = tournaments.c
    entered = c.id.in_(select(entrants.c.tournament).where(entrants.c.player == request.viewer))
    own = entered | (c.organiser == request.viewer)
    given = (c.phase, request.phase), (c.game, request.game), (c.folded, request.organiser)
    filters = [own if request.mine else own | ~c.private, *(a == b for a, b in given if b)]
    page = select(c.position, c.body, entered.label("entered")).where(*filters)
    newest = page.where(c.position < request.before).order_by(c.position.desc())
    rows = tx.rows(newest.limit(request.limit + 1))
    return rq.TournamentPage(
        [(_header(it.body), bool(it.entered)) for it in rows[: request.limit]],
        tx.value(select(func.count()).select_from(tournaments).where(*filters)),
        rows[-2].position if len(rows) > request.limit else None,
    )


@answers
def list_unfinished(tx: Transaction, request: rq.ListUnfinished) -> rq.TournamentPage:
    c = tournaments.c
    unfinished = c.active, c.phase != "finished"
    newest = select(c.body).where(*unfinished).order_by(c.position.desc()).limit(request.limit)
    total = tx.value(select(func.count()).where(*unfinished))
    return rq.TournamentPage([(_header(it.body), False) for it in tx.rows(newest)], total)


@answers
def read_game_files(tx: Transaction, request: rq.ReadGameFiles) -> tuple[str, int | None]:
    c, text, most_rows = pairings.c, "", 200
    later = select(c.number, c.pgn).where(c.tournament == request.id, c.number > request.after)
    rows = tx.rows(later.where(c.pgn.is_not(None)).order_by(c.number).limit(most_rows))
    for row in rows:
        text += row.pgn
        if len(text) >= request.most:
            return text, row.number
    return text, rows[-1].number if len(rows) == most_rows else None
