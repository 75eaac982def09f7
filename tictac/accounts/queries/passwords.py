"""All that needs a password or a reset link.

The limit on guesses is checked again when a guess is counted. So however many are made at once,
only those within the limit learn whether they were right.
"""

from typing import Any

from sqlalchemy import Row, delete, insert, select, update

from tictac.accounts import requests as rq
from tictac.accounts.hashing import hash_secret
from tictac.accounts.queries import guesses
from tictac.accounts.queries.logins import verdict_on
from tictac.accounts.queries.members import (
    add_device,
    find_account,
    note_change,
    require_member,
    require_unbanned,
)
from tictac.accounts.tables import accounts, devices, former_ids, resets
from tictac.store.records.request import RefusalError
from tictac.store.records.transaction import Transaction, answers


@answers
def read_password(tx: Transaction, request: rq.ReadPassword) -> str:
    return str(_guessable(tx, request.name, request.address).password)


@answers
def log_in_by_password(tx: Transaction, request: rq.LogInByPassword) -> rq.LoginVerdict | None:
    if (account := _judge(tx, request.guess)) is None:
        return None
    require_unbanned(tx, account.folded)
    add_device(tx, account.id, account.folded, request.device)
    return verdict_on(tx, account.folded, request.device.id)


@answers
def set_password(tx: Transaction, request: rq.SetPassword) -> bool | None:
    account = require_member(tx, request.by)
    if _judge(tx, request.guess) is None:
        return None
    _replace_password(tx, account, request.password, keep=request.by.device)
    return True


@answers
def remove_account(tx: Transaction, request: rq.RemoveAccount) -> bool | None:
    account = require_member(tx, request.by)
    if account.password and _judge(tx, request.guess) is None:
        return None
    tx.run(delete(accounts).where(accounts.c.id == account.id))
    tx.run(insert(former_ids).values(id=account.id, name=hash_secret(account.folded)))
    guesses.forgive(tx, account.id)
    note_change(tx, account.folded)
    return True


@answers
def check_reset(tx: Transaction, request: rq.CheckReset) -> None:
    _to_be_reset(tx, request)


@answers
def log_in_by_reset(tx: Transaction, request: rq.LogInByReset) -> rq.LoginVerdict:
    account = _to_be_reset(tx, request.reset)
    _replace_password(tx, account, request.password)
    guesses.forgive(tx, account.id)
    add_device(tx, account.id, account.folded, request.device)
    return verdict_on(tx, account.folded, request.device.id)


def _guessable(tx: Transaction, name: str, address: str) -> Row[Any]:
    if (account := find_account(tx, name)) is None:
        raise RefusalError(rq.WRONG_LOGIN, "bad_login")
    guesses.check_guess(tx, account.id, address)
    return account


def _judge(tx: Transaction, guess: rq.Guess) -> Row[Any] | None:
    """The account, if the guess was right for the password that it still has."""
    account = _guessable(tx, guess.name, guess.address)
    if guess.is_right and guess.against == account.password:
        return account
    guesses.count_guess(tx, account.id, guess.address)
    return None


def _to_be_reset(tx: Transaction, reset: rq.CheckReset) -> Row[Any]:
    is_valid = (resets.c.secret == reset.secret) & (resets.c.expires > tx.now)
    account = tx.row(select(accounts).join(resets).where(accounts.c.folded == reset.name, is_valid))
    if account is None:
        raise RefusalError("That reset link has been used, or has expired.", "bad_login")
    require_unbanned(tx, account.folded)
    return account


def _replace_password(tx: Transaction, account: Row[Any], password: str, keep: str = "") -> None:
    tx.run(update(accounts).where(accounts.c.id == account.id).values(password=password))
    tx.run(delete(devices).where(devices.c.account == account.id, devices.c.id != keep))
    tx.run(delete(resets).where(resets.c.account == account.id))
    note_change(tx, account.folded)
