"""Who may moderate whom, and the log of what they did."""

from typing import Any

from sqlalchemy import Row, delete, func, insert, select

from tictac.accounts.queries import require_member
from tictac.accounts.requests import Member
from tictac.moderation import requests as rq
from tictac.moderation.tables import log
from tictac.store.records.request import RefusalError
from tictac.store.records.transaction import Transaction, answers


def require_moderator(tx: Transaction, by: Member | None) -> str:
    """The moderator's name, or "" for the operator."""
    if by is None:
        return ""
    if not (account := require_member(tx, by)).moderator:
        raise RefusalError("Only a moderator may do that.", "forbidden")
    return str(account.name)


def require_below(moderator: str, account: Row[Any] | None) -> None:
    if moderator and account is not None and account.moderator:
        raise RefusalError("Only the server's operator may do that to a moderator.", "forbidden")


def add_to_log(tx: Transaction, moderator: str, action: str, target: str, text: str) -> int:
    """Returns the entry's number."""
    number = (tx.value(select(func.max(log.c.number))) or 0) + 1
    entry = {"moderator": moderator, "action": action, "target": target, "text": text}
    tx.run(insert(log).values(number=number, created=tx.now, **entry))
    return number


@answers
def check_moderator(tx: Transaction, request: rq.CheckModerator) -> None:
    require_moderator(tx, request.by)


@answers
def log_abort(tx: Transaction, request: rq.LogAbort) -> int:
    return add_to_log(tx, require_moderator(tx, request.by), "abort", request.match, request.text)


@answers
def unlog_abort(tx: Transaction, request: rq.UnlogAbort) -> None:
    tx.run(delete(log).where(log.c.number == request.number, log.c.action == "abort"))
