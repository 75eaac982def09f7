"""What any player can do about a nuisance: report them, or block them."""

from sqlalchemy import ColumnElement, delete, func, insert, select, update

from tictac.accounts.queries import find_account, note_change, require_member, require_unbanned
from tictac.accounts.tables import blocks
from tictac.moderation import requests as rq
from tictac.moderation.queries.authority import add_to_log, require_moderator
from tictac.moderation.tables import reports
from tictac.protocol.names import fold
from tictac.store.records.request import RefusalError
from tictac.store.records.transaction import Transaction, answers

BY_REPORTER, BY_GUESTS, BY_ALL = 10, 200, 1000
"""The most open reports. Guests can change names, so theirs count by address, and have a share."""
KEPT_CLOSED = 10_000
MOST_BLOCKS = 200


@answers
def file_report(tx: Transaction, request: rq.FileReport) -> int:
    is_guest, folded = request.member is None, fold(request.name)
    require_unbanned(tx, fold(request.reporter))
    member = require_member(tx, request.member).id if request.member else None
    source = member or f"from {request.address}"
    if _count_open(tx, reports.c.source == source) >= BY_REPORTER:
        raise RefusalError(f"The moderators have yet to close {BY_REPORTER} of yours.", "limit")
    if _count_open(tx) >= BY_ALL or (is_guest and _count_open(tx, reports.c.guest) >= BY_GUESTS):
        raise RefusalError("Too many reports wait for the moderators. Try later.", "limit")
    account = find_account(tx, folded)
    who = {"reporter": request.reporter, "account": member, "guest": is_guest, "source": source}
    whom = {"name": account.name if account else request.name, "folded": folded}
    what = {"match": request.match, "text": request.text, "closed": False}
    tx.run(insert(reports).values(number=tx.number, created=tx.now, **who, **whom, **what))
    return tx.number


@answers
def close_report(tx: Transaction, request: rq.CloseReport) -> None:
    moderator = require_moderator(tx, request.by)
    wanted = reports.c.number == request.number, ~reports.c.closed, is_visible_to(moderator)
    if not tx.run(update(reports).where(*wanted).values(closed=True, source="")):
        raise RefusalError("There is no such open report.", "bad_argument")
    newest_first = (
        select(reports.c.number).where(reports.c.closed).order_by(reports.c.number.desc())
    )
    if (cut := tx.value(newest_first.offset(KEPT_CLOSED).limit(1))) is not None:
        tx.run(delete(reports).where(reports.c.closed, reports.c.number <= cut))
    add_to_log(tx, moderator, "close", str(request.number), request.text)


@answers
def set_block(tx: Transaction, request: rq.SetBlock) -> list[str]:
    account, folded = require_member(tx, request.by), fold(request.name)
    own = blocks.c.account == account.id
    tx.run(delete(blocks).where(own, blocks.c.folded == folded))
    names = [it.folded for it in tx.rows(select(blocks.c.folded).where(own))]
    if request.on:
        if len(names) >= MOST_BLOCKS:
            raise RefusalError(f"You may block {MOST_BLOCKS} names.", "limit")
        tx.run(insert(blocks).values(account=account.id, folded=folded))
        names.append(folded)
    note_change(tx, account.folded)
    return sorted(names)


def is_visible_to(moderator: str) -> ColumnElement[bool]:
    """A moderator neither sees nor closes the reports about themselves."""
    return reports.c.folded != fold(moderator)


def _count_open(tx: Transaction, *conditions: ColumnElement[bool]) -> int:
    return int(tx.value(select(func.count()).where(~reports.c.closed, *conditions)))
