"""Bans and mutes."""

from typing import Any

from sqlalchemy import delete, exists, insert, or_, select, update

from tictac.accounts.hashing import hash_secret
from tictac.accounts.queries import find_account, note_change
from tictac.accounts.tables import accounts, former_ids, resets, sanctions
from tictac.moderation import requests as rq
from tictac.moderation.queries.authority import add_to_log, require_below, require_moderator
from tictac.moderation.tables import reports
from tictac.protocol.names import fold
from tictac.store.records.transaction import Transaction, answers

FORFEITS_AT_ONCE = 20
LONGEST_PAUSE = 3600 * 1000
"""Between two attempts at a banned player's seats. Each waits a quarter of the ban's age."""


@answers
def is_name_known(tx: Transaction, request: rq.IsNameKnown) -> bool:
    name = request.name
    places = [
        accounts.c.folded == name,
        sanctions.c.folded == name,
        former_ids.c.name == hash_secret(name),
        ~reports.c.closed & (reports.c.folded == name),
    ]
    return bool(tx.value(select(or_(*(exists().where(it) for it in places)))))


@answers
def set_sanction(tx: Transaction, request: rq.SetSanction) -> None:
    moderator, folded = require_moderator(tx, request.by), fold(request.name)
    require_below(moderator, account := find_account(tx, folded))
    name, own = account.name if account else request.name, sanctions.c.folded == folded
    imposed = request.action in ("ban", "mute")
    values: dict[str, Any] = {"muted": imposed}
    if request.action in ("ban", "unban"):
        values = {"banned": imposed, "forfeit_at": tx.now + request.grace if imposed else None}
    if imposed:
        values |= {"name": name, "moderator": moderator, "since": tx.now, "reason": request.text}
    if not tx.run(update(sanctions).where(own).values(values)) and imposed:
        tx.run(insert(sanctions).values(folded=folded, **values))
    tx.run(delete(sanctions).where(own, ~sanctions.c.banned, ~sanctions.c.muted))
    if request.action == "ban" and account is not None and account.moderator:
        tx.run(delete(resets).where(resets.c.maker == account.id))
    note_change(tx, folded)
    add_to_log(tx, moderator, request.action, name, request.text)


@answers
def read_due_forfeits(tx: Transaction, request: rq.ReadDueForfeits) -> list[str]:
    due = select(sanctions.c.folded).where(sanctions.c.forfeit_at <= tx.now)
    oldest_first = due.order_by(sanctions.c.forfeit_at, sanctions.c.folded)
    return [it.folded for it in tx.rows(oldest_first.limit(FORFEITS_AT_ONCE))]


@answers
def note_forfeits(tx: Transaction, request: rq.NoteForfeits) -> None:
    listed = sanctions.c.folded.in_([*request.done, *request.again])
    for it in tx.rows(select(sanctions).where(listed, sanctions.c.forfeit_at <= tx.now)):
        later = tx.now + min(LONGEST_PAUSE, (tx.now - it.since) // 4)
        row = update(sanctions).where(sanctions.c.folded == it.folded)
        tx.run(row.values(forfeit_at=later if it.folded in request.again else None))
