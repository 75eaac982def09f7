"""Storing, reading and pruning archived matches."""

from msgspec.structs import asdict, replace
from sqlalchemy import ColumnElement, delete, func, insert, select, update

from tictac.archive import requests as rq
from tictac.archive.lists import POSITIONS_A_MILLISECOND
from tictac.archive.queries import listing
from tictac.archive.tables import archived, pieces
from tictac.store.records.request import encode
from tictac.store.records.transaction import Transaction, answers

PRUNED_MATCHES, PRUNED_CHAPTERS = 10, 20
"""The most that one write removes of each."""


@answers
def archive_match(tx: Transaction, request: rq.ArchiveMatch) -> bool:
    row = tx.row(select(archived).where(archived.c.id == request.match))
    if row is not None and row.summary is not None:
        return False
    summary = request.summary
    if summary is not None:
        members = listing.members_of(tx, (it.id for it in summary.players))
        players = [replace(it, member=it.id in members) for it in summary.players]
        summary = replace(summary, players=players)
        if not members:  # A registration failed, or the accounts have been deleted.
            if row is not None:
                tx.run(delete(pieces).where(pieces.c.position == row.position))
                tx.run(delete(archived).where(archived.c.position == row.position))
            return False
    stored = None if summary is None else encode(summary)
    if row is None:
        position = _free_position(tx, request.ended)
        tx.run(insert(archived).values(position=position, id=request.match, summary=stored))
    else:
        position = row.position
        _remove_earlier_attempt(tx, position, request.pieces)
        tx.run(update(archived).where(archived.c.position == position).values(summary=stored))
    tx.run(insert(pieces), [{"position": position, **asdict(it)} for it in request.pieces])
    if summary is not None:
        listing.add_to_lists(tx, position, summary)
    return summary is None


@answers
def read_log_piece(tx: Transaction, request: rq.ReadLogPiece) -> rq.LogPiece | None:
    is_visible = (archived.c.id == request.match) & archived.c.summary.is_not(None)
    position = select(archived.c.position).where(is_visible).scalar_subquery()
    found = select(pieces).where(pieces.c.position == position, pieces.c.number == request.number)
    if request.chapter is None:
        found = found.order_by(pieces.c.chapter.desc())
    else:
        found = found.where(pieces.c.chapter >= request.chapter).order_by(pieces.c.chapter)
    row = tx.row(found.limit(1))
    return None if row is None else rq.LogPiece(row.chapter, row.number, row.pieces, row.data)


@answers
def check_expired(tx: Transaction, request: rq.CheckExpired) -> bool:
    oldest = select(archived.c.position).where(_is_older(tx, request.age)).limit(1)
    return tx.row(oldest) is not None


@answers
def prune_archive(tx: Transaction, request: rq.PruneArchive) -> None:
    oldest = select(archived).where(_is_older(tx, request.age)).order_by(archived.c.position)
    allowance = PRUNED_CHAPTERS
    for row in tx.rows(oldest.limit(PRUNED_MATCHES)):
        this, own = archived.c.position == row.position, pieces.c.position == row.position
        if row.summary is not None:
            listing.remove_from_lists(tx, row.position, listing.decode_summary(row.summary))
        chapters = select(pieces.c.chapter).where(own).distinct().order_by(pieces.c.chapter)
        found = tx.rows(chapters.limit(allowance + 1))
        if len(found) > allowance:
            tx.run(delete(pieces).where(own, pieces.c.chapter < found[-1].chapter))
            tx.run(update(archived).where(this).values(summary=None))
            return
        tx.run(delete(pieces).where(own))
        tx.run(delete(archived).where(this))
        if not (allowance := allowance - len(found)):
            return


def _is_older(tx: Transaction, age: int) -> ColumnElement[bool]:
    return archived.c.position < max(0, tx.now - age) * POSITIONS_A_MILLISECOND


def _free_position(tx: Transaction, ended: int) -> int:
    position, column = ended * POSITIONS_A_MILLISECOND, archived.c.position
    while True:
        span = column.between(position, position + POSITIONS_A_MILLISECOND - 1)
        if (taken := tx.value(select(func.max(column)).where(span))) is None:
            return position
        if taken < position + POSITIONS_A_MILLISECOND - 1:
            return int(taken) + 1
        position += POSITIONS_A_MILLISECOND


def _remove_earlier_attempt(tx: Transaction, position: int, new: list[rq.LogPiece]) -> None:
    """Make way for these pieces, and drop those of a chapter that was cut differently before."""
    for piece in new:
        same = (pieces.c.position == position) & (pieces.c.chapter == piece.chapter)
        is_stale = (pieces.c.number == piece.number) | (pieces.c.pieces != piece.pieces)
        tx.run(delete(pieces).where(same, is_stale))
