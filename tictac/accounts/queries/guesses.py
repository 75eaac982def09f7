"""Limits on wrong passwords and on new accounts, for the whole cluster.

One address gets few guesses at one account, so it can't use up the account's allowance. Many
addresses can, but that does not stop the owner's tokens, or a password from a known address.
"""

from sqlalchemy import delete, insert, select, update

from tictac.accounts.tables import guesses, known_addresses
from tictac.store.records.request import RefusalError
from tictac.store.records.transaction import Transaction

WINDOW = 15 * 60 * 1000
BY_PAIR, BY_ACCOUNT, BY_ADDRESS = 10, 50, 100
"""Wrong passwords in a window: for an account from an address, for an account, from an address."""
SIGNUPS = 300
"""New accounts in a window, from one address. A school's pupils may share one."""


def check_guess(tx: Transaction, account: str, address: str) -> None:
    known = known_addresses.c
    limits = _limits(account, address)
    if tx.row(select(known.used).where(known.account == account, known.address == address)):
        limits = {f"{account} {address}": BY_PAIR}
    check_limits(tx, limits, "There have been too many wrong passwords.")


def count_guess(tx: Transaction, account: str, address: str) -> None:
    for key in _limits(account, address):
        count(tx, key)


def forgive(tx: Transaction, account: str) -> None:
    tx.run(delete(guesses).where(guesses.c.key.startswith(account)))


def check_limits(tx: Transaction, limits: dict[str, int], complaint: str) -> None:
    rows = tx.rows(select(guesses).where(guesses.c.key.in_(limits), guesses.c.until > tx.now))
    if ends := [it.until for it in rows if it.tries >= limits[it.key]]:
        minutes = (max(ends) - tx.now) // 60_000 + 1
        raise RefusalError(f"{complaint} Try again in {minutes} min.", "limit")


def count(tx: Transaction, key: str) -> None:
    tx.run(delete(guesses).where(guesses.c.until <= tx.now))
    if not tx.run(update(guesses).where(guesses.c.key == key).values(tries=guesses.c.tries + 1)):
        tx.run(insert(guesses).values(key=key, tries=1, until=tx.now + WINDOW))


def _limits(account: str, address: str) -> dict[str, int]:
    return {f"{account} {address}": BY_PAIR, account: BY_ACCOUNT, f"from {address}": BY_ADDRESS}
