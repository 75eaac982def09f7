"""Finding accounts, and giving them devices."""

from typing import Any

from sqlalchemy import Row, delete, insert, select

from tictac.accounts.requests import BANNED, Member, NewDevice
from tictac.accounts.tables import accounts, changes, devices, known_addresses, sanctions
from tictac.store.records.request import RefusalError
from tictac.store.records.transaction import Transaction

MOST_DEVICES = 1000
"""Beyond this, a login logs out the device that has gone unused the longest."""
KNOWN_ADDRESSES = 20
KEPT_CHANGES = 100_000
"""For how many writes a change is remembered."""


def find_account(tx: Transaction, name: str) -> Row[Any] | None:
    """The account with this folded name."""
    return tx.row(select(accounts).where(accounts.c.folded == name))


def require_member(tx: Transaction, by: Member) -> Row[Any]:
    """The account, unless its device has been logged out or it has been banned."""
    logged_in = (devices.c.account == by.account) & (devices.c.id == by.device)
    if (account := tx.row(select(accounts).join(devices).where(logged_in))) is None:
        raise RefusalError("This device has been logged out.", "forbidden")
    require_unbanned(tx, account.folded)
    return account


def require_unbanned(tx: Transaction, name: str) -> None:
    if tx.value(select(sanctions.c.banned).where(sanctions.c.folded == name)):
        raise RefusalError(BANNED, "forbidden")


def note_change(tx: Transaction, name: str) -> None:
    """Have every node check its logins under this folded name again."""
    same = (changes.c.number == tx.number) & (changes.c.folded == name)
    tx.run(delete(changes).where(same | (changes.c.number <= tx.number - KEPT_CHANGES)))
    tx.run(insert(changes).values(number=tx.number, folded=name))


def add_device(tx: Transaction, account: str, name: str, new: NewDevice) -> None:
    own = devices.c.account == account
    latest_first = select(devices.c.id).where(own).order_by(devices.c.used.desc(), devices.c.id)
    if tx.run(delete(devices).where(own, devices.c.id.in_(latest_first.offset(MOST_DEVICES - 1)))):
        note_change(tx, name)
    row = {"id": new.id, "token": new.token, "label": new.label, "created": tx.now, "used": tx.now}
    tx.run(insert(devices).values(account=account, **row))
    _remember_address(tx, account, new.address)


def _remember_address(tx: Transaction, account: str, address: str) -> None:
    known = known_addresses.c
    own = known.account == account
    oldest = select(known.address).where(own).order_by(known.used.desc()).offset(KNOWN_ADDRESSES)
    tx.run(
        delete(known_addresses).where(own, (known.address == address) | known.address.in_(oldest))
    )
    tx.run(insert(known_addresses).values(account=account, address=address, used=tx.now))
