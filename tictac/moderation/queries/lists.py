"""The lists that moderators read, a page at a time. Times are given in seconds since 1970."""

from typing import Any

from sqlalchemy import ColumnElement, Select, false, func, select

from tictac.accounts.tables import accounts, invitations, sanctions
from tictac.moderation import requests as rq
from tictac.moderation.columns import COLUMNS, TIMES
from tictac.moderation.queries.access import invitation_id
from tictac.moderation.queries.authority import require_moderator
from tictac.moderation.queries.reports import is_visible_to
from tictac.moderation.tables import log, reports
from tictac.protocol.names import fold
from tictac.store.records.transaction import Transaction, answers


@answers
def read_list(tx: Transaction, request: rq.ReadModerationList) -> rq.ModerationPage:
    key, query = _source(request, require_moderator(tx, request.by), tx.now)
    if request.kind in ("reports", "log"):
        query = query.order_by(key.desc())
        query = query.where(key < int(request.after)) if request.after else query
    else:
        query = query.order_by(key).where(key > fold(request.after))
    found = tx.rows(query.limit(request.limit + 1))
    shown, columns = found[: request.limit], COLUMNS[request.kind]
    rows = [{name: _cell(name, it[at]) for at, name in enumerate(columns)} for it in shown]
    # The cursor is the first column: an id, or a name as it is written. A folded name may be too
    # long, or have other characters, to be accepted as `after`.
    return rq.ModerationPage(rows, str(shown[-1][0]) if len(found) > len(shown) else None)


def _source(
    request: rq.ReadModerationList, moderator: str, now: int
) -> tuple[ColumnElement[Any], Select[*tuple[Any, ...]]]:
    """The column that orders a list, and a query for its COLUMNS."""
    match request.kind:
        case "members":
            it, state = accounts.c, sanctions.c
            flags = (func.coalesce(flag, false()) for flag in (state.banned, state.muted))
            joined = accounts.outerjoin(sanctions, state.folded == it.folded)
            query = select(it.name, it.bot, it.moderator, *flags, it.created)
            return it.folded, query.select_from(joined)
        case "sanctions":
            it = sanctions.c
            return it.folded, select(
                it.name, it.banned, it.muted, it.since, it.moderator, it.reason
            )
        case "invitations":
            it = invitations.c
            query = select(invitation_id, it.uses, it.expires, it.moderator, it.note)
            return invitation_id, query.where(it.expires > now)
        case "reports":
            it = reports.c
            query = select(it.number, it.created, it.reporter, it.guest, it.name, it.match, it.text)
            return it.number, query.where(it.closed == request.closed, is_visible_to(moderator))
        case "log":
            it = log.c
            return it.number, select(
                it.number, it.created, it.moderator, it.action, it.target, it.text
            )


def _cell(column: str, value: Any) -> Any:
    if column in TIMES:
        return value // 1000
    return value or None if column in ("by", "instanceID") else value
