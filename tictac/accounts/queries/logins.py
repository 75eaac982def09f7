"""Checking logins, and an account's devices."""

from collections import defaultdict
from typing import Any

from sqlalchemy import Row, delete, select, update

from tictac.accounts import requests as rq
from tictac.accounts.queries.members import KEPT_CHANGES, note_change, require_member
from tictac.accounts.requests import LoginQuestion, LoginVerdict
from tictac.accounts.tables import accounts, blocks, changes, devices, former_ids, sanctions
from tictac.store.records.request import RefusalError
from tictac.store.records.transaction import Transaction, answers, club

MOST_CHANGES = 1000
USE_GRAIN = 6 * 3600 * 1000
"""A device's time of last use is stored this rarely, so that resuming seldom writes."""


@answers
def check_logins(tx: Transaction, request: rq.CheckLogins) -> list[LoginVerdict]:
    as_of, names = tx.value(select(club.c.writes)), [it.name for it in request.logins]
    found = {it.folded: it for it in tx.rows(select(accounts).where(accounts.c.folded.in_(names)))}
    sanctioned = tx.rows(select(sanctions).where(sanctions.c.folded.in_(names)))
    banned = {it.folded for it in sanctioned if it.banned}
    muted = {it.folded for it in sanctioned if it.muted}
    guests = [it.player for it in request.logins if not (it.device or it.token)]
    former = tx.rows(select(former_ids).where(former_ids.c.id.in_(guests))) if guests else ()
    owned: dict[str, list[Row[Any]]] = defaultdict(list)
    blocked: dict[str, list[str]] = defaultdict(list)
    if ids := [it.id for it in found.values()]:
        asked = devices.c.id.in_([it.device for it in request.logins if it.device])
        given = devices.c.token.in_([it.token for it in request.logins if it.token])
        for row in tx.rows(select(devices).where(devices.c.account.in_(ids), asked | given)):
            owned[row.account].append(row)
        for row in tx.rows(select(blocks).where(blocks.c.account.in_(ids)).order_by("folded")):
            blocked[row.account].append(row.folded)

    def judge(login: LoginQuestion) -> LoginVerdict:
        account, is_muted = found.get(login.name), login.name in muted
        if login.name in banned:
            return LoginVerdict("banned", as_of)
        if not (login.device or login.token):
            if account is None and any(it.id == login.player for it in former):
                return LoginVerdict("revoked", as_of)
            return LoginVerdict("name_taken" if account else "ok", as_of, muted=is_muted)
        for it in owned[account.id] if account else ():
            if account and (it.token == login.token or it.id == login.device):
                is_old = it.used < tx.now - USE_GRAIN
                rights = is_muted, blocked[account.id]
                return LoginVerdict("ok", as_of, account.name, account.id, it.id, *rights, is_old)
        return LoginVerdict("revoked", as_of)

    return list(map(judge, request.logins))


def verdict_on(tx: Transaction, name: str, device: str) -> LoginVerdict:
    return check_logins(tx, rq.CheckLogins([LoginQuestion(name, device=device)]))[0]


@answers
def read_changes(tx: Transaction, request: rq.ReadChanges) -> rq.ChangedNames:
    as_of = tx.value(select(club.c.writes))
    if as_of == request.after:
        return rq.ChangedNames(as_of, [])
    later = select(changes.c.folded).where(changes.c.number > request.after).limit(MOST_CHANGES)
    names = [it.folded for it in tx.rows(later)]
    is_whole = 0 <= request.after < as_of < request.after + KEPT_CHANGES
    return rq.ChangedNames(as_of, sorted(names) if is_whole and len(names) < MOST_CHANGES else None)


@answers
def note_device_used(tx: Transaction, request: rq.NoteDeviceUsed) -> None:
    it = (devices.c.account == request.by.account) & (devices.c.id == request.by.device)
    tx.run(update(devices).where(it).values(used=tx.now))


@answers
def revoke_device(tx: Transaction, request: rq.RevokeDevice) -> None:
    account = require_member(tx, request.by)
    own = devices.c.account == account.id
    if not tx.run(delete(devices).where(own, devices.c.id == request.device)):
        raise RefusalError("You have no such device. ACT 1 lists them.", "bad_argument")
    if not account.password and tx.row(select(devices).where(own)) is None:
        raise RefusalError("A bot has no password, so it could never log in again.", "forbidden")
    note_change(tx, account.folded)


@answers
def read_account(tx: Transaction, request: rq.ReadAccount) -> rq.AccountDetails:
    it = require_member(tx, request.by)
    verdict = verdict_on(tx, it.folded, request.by.device)
    own = select(devices).where(devices.c.account == it.id)
    rows = tx.rows(own.order_by(devices.c.used.desc(), devices.c.id))
    entries = [rq.DeviceEntry(row.id, row.label, row.created, row.used) for row in rows]
    rights = verdict.muted, verdict.blocked
    return rq.AccountDetails(it.name, it.bot, it.moderator, it.created, *rights, entries)
