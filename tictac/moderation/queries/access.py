"""Making moderators, reset links and invitations."""

from typing import Any

from sqlalchemy import Row, delete, func, insert, select, update

from tictac.accounts.queries import find_account
from tictac.accounts.tables import accounts, invitations, resets
from tictac.moderation import requests as rq
from tictac.moderation.inputs import INVITATION_ID
from tictac.moderation.queries.authority import add_to_log, require_below, require_moderator
from tictac.protocol.names import fold
from tictac.store.records.request import RefusalError
from tictac.store.records.transaction import Transaction, answers

DAY = 24 * 3600 * 1000
RESET_LIFETIME = DAY
MOST_INVITATIONS = 1000

invitation_id = func.substr(invitations.c.code, 1, INVITATION_ID)


@answers
def set_moderator(tx: Transaction, request: rq.SetModerator) -> None:
    account = _require_account(tx, request.name)
    tx.run(update(accounts).where(accounts.c.id == account.id).values(moderator=request.on))
    # A link to this account would make its holder a moderator, and one made by it would outlast
    # its maker's authority.
    tx.run(delete(resets).where((resets.c.account if request.on else resets.c.maker) == account.id))
    add_to_log(tx, "", "grant" if request.on else "revoke", account.name, request.text)


@answers
def issue_reset(tx: Transaction, request: rq.IssueReset) -> rq.IssuedReset:
    moderator = require_moderator(tx, request.by)
    require_below(moderator, account := _require_account(tx, request.name))
    expires, maker = tx.now + RESET_LIFETIME, request.by.account if request.by else ""
    tx.run(delete(resets).where((resets.c.account == account.id) | (resets.c.expires <= tx.now)))
    link = {"secret": request.secret, "expires": expires, "maker": maker}
    tx.run(insert(resets).values(account=account.id, **link))
    add_to_log(tx, moderator, "reset", account.name, request.text)
    return rq.IssuedReset(account.name, expires)


@answers
def issue_invitation(tx: Transaction, request: rq.IssueInvitation) -> int:
    moderator, expires = require_moderator(tx, request.by), tx.now + request.days * DAY
    tx.run(delete(invitations).where(invitations.c.expires <= tx.now))
    if tx.value(select(func.count()).select_from(invitations)) >= MOST_INVITATIONS:
        raise RefusalError(f"There are {MOST_INVITATIONS} invitations. Withdraw one.", "limit")
    terms = {"uses": request.uses, "expires": expires, "moderator": moderator, "note": request.text}
    tx.run(insert(invitations).values(code=request.code, **terms))
    add_to_log(tx, moderator, "invite", request.code[:INVITATION_ID], request.text)
    return expires


@answers
def withdraw_invitation(tx: Transaction, request: rq.WithdrawInvitation) -> None:
    moderator = require_moderator(tx, request.by)
    if not tx.run(delete(invitations).where(invitation_id == request.id)):
        raise RefusalError("There is no such invitation.", "bad_argument")
    add_to_log(tx, moderator, "withdraw", request.id, request.text)


def _require_account(tx: Transaction, name: str) -> Row[Any]:
    if (account := find_account(tx, fold(name))) is None:
        raise rq.no_such_member(name)
    return account
