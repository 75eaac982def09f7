"""Keeps the lists, and their totals, in step with the matches."""

from collections.abc import Iterable

import msgspec
from sqlalchemy import bindparam, delete, func, insert, select, update

from tictac.accounts.tables import accounts
from tictac.archive.lists import ListKey, lists_of
from tictac.archive.requests import PastMatch
from tictac.archive.tables import entries, lists
from tictac.store.records.transaction import Transaction

IDS_AT_ONCE = 10_000
"""Both databases limit the parameters of a statement."""

decode_summary = msgspec.msgpack.Decoder(PastMatch).decode

_MEMBERS = select(accounts.c.id).where(accounts.c.id.in_(bindparam("ids", expanding=True)))


def members_of(tx: Transaction, players: Iterable[str]) -> set[str]:
    """Those of the ids that are accounts'."""
    ids = sorted(players)
    batches = (ids[start : start + IDS_AT_ONCE] for start in range(0, len(ids), IDS_AT_ONCE))
    return {it for batch in batches for it in tx.db.scalars(_MEMBERS, {"ids": batch}).all()}


def add_to_lists(tx: Transaction, position: int, match: PastMatch) -> None:
    keys = lists_of(match)
    known = _find_lists(tx, keys)
    ids, new = list(known.values()), [key for key in keys if str(key) not in known]
    if ids:
        tx.run(update(lists).where(lists.c.id.in_(ids)).values(total=lists.c.total + 1))
    if new:
        first = (tx.value(select(func.max(lists.c.id))) or 0) + 1
        rows = [
            {"id": number, "key": str(key), "viewer": key.viewer, "player": key.player, "total": 1}
            for number, key in enumerate(new, first)
        ]
        tx.run(insert(lists), rows)
        ids += range(first, first + len(new))
    tx.run(insert(entries), [{"list": it, "position": position} for it in ids])


def remove_from_lists(tx: Transaction, position: int, match: PastMatch) -> None:
    """Undo `add_to_lists`. The lists of the accounts that have been deleted since are gone."""
    ids = list(_find_lists(tx, lists_of(match)).values())
    tx.run(delete(entries).where(entries.c.list.in_(ids), entries.c.position == position))
    tx.run(update(lists).where(lists.c.id.in_(ids)).values(total=lists.c.total - 1))
    tx.run(delete(lists).where(lists.c.id.in_(ids), lists.c.total == 0))


def _find_lists(tx: Transaction, keys: list[ListKey]) -> dict[str, int]:
    found = select(lists.c.key, lists.c.id).where(lists.c.key.in_([str(key) for key in keys]))
    return {row.key: row.id for row in tx.rows(found)}
