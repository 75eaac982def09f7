"""A member's data, a bounded page at a time.

A cursor is a section's name and the order columns of the last row given, as JSON in base64.
"""

import base64
import importlib
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from sqlalchemy import Column, Row, Table, literal, select, tuple_

from tictac.accounts.queries import require_member
from tictac.archive import requests as rq
from tictac.archive.forms import entry_row
from tictac.archive.lists import END_OF_TIME, ListKey
from tictac.archive.queries.search import read_page
from tictac.archive.sections import MATCHES, SECTIONS, ExportSection
from tictac.archive.tables import entries
from tictac.protocol.arguments import BAD_CURSOR
from tictac.store.records.request import RefusalError, encode
from tictac.store.records.transaction import Transaction, answers, metadata

PAGE_ROWS = 500

_Key = list[int | str]
_Rows = list[dict[str, Any]]
_NAMES = [*(section.name for section in SECTIONS), MATCHES]


@answers
def read_member_data(tx: Transaction, request: rq.ReadMemberData) -> rq.ExportPage:
    account = require_member(tx, request.by)
    first, after = _read_cursor(request.after) if request.after else (0, [])
    found: dict[str, _Rows] = {}
    rows_left, bytes_left = PAGE_ROWS, request.most_bytes
    for number, name in enumerate(_NAMES[first:], first):
        if rows_left <= 0 or bytes_left <= 0:
            return rq.ExportPage(found, _cursor(name, []))
        if name == MATCHES:
            rows, last = _matches(tx, account, after, rows_left, bytes_left)
        else:
            rows, last = _rows(tx, SECTIONS[number], account, after, rows_left, bytes_left)
        found[name] = rows
        if last is not None:
            return rq.ExportPage(found, _cursor(name, last))
        after, rows_left, bytes_left = [], rows_left - len(rows), bytes_left - len(encode(rows))
    return rq.ExportPage(found, None)


@cache
def all_tables() -> dict[str, Table]:
    """The tables of every feature, by name. Some features are in layers above this one."""
    for path in sorted(Path(__file__).parents[2].glob("*/tables.py")):
        importlib.import_module(f"tictac.{path.parent.name}.tables")
    return dict(metadata.tables)


def _rows(
    tx: Transaction, section: ExportSection, account: Row[Any], after: _Key, limit: int, size: int
) -> tuple[_Rows, _Key | None]:
    """Some of a section's rows and, if more follow, the key of the last."""
    table = all_tables()[section.table]
    shown, times = section.shown.split(), section.times.split()
    order = [table.c[name] for name in section.order.split()]
    owner = account.folded if section.owner == "folded" else account.id
    query = select(table).where(table.c[section.owner] == owner)
    if after:
        _check_key(order, after)
        bounds = [literal(value, it.type) for it, value in zip(order, after, strict=True)]
        query = query.where(tuple_(*order) > tuple_(*bounds))
    query = query.order_by(*order).limit(limit + 1) if order else query
    rows: _Rows = []
    last: _Key = []
    for stored in tx.db.execute(query).mappings().all():
        if order and (len(rows) == limit or size <= 0):
            return rows, last
        row = {name: stored[name] for name in shown}
        rows.append(row | {name: stored[name] and stored[name] // 1000 for name in times})
        last, size = [stored[column.name] for column in order], size - len(encode(rows[-1]))
    return rows, None


def _matches(
    tx: Transaction, account: Row[Any], after: _Key, limit: int, size: int
) -> tuple[_Rows, _Key | None]:
    if after:
        _check_key([entries.c.position], after)
    before = int(after[0]) if after else END_OF_TIME
    page = read_page(tx, ListKey(account.id, account.id), before, limit, size)
    return [entry_row(it) for it in page.entries], None if page.next is None else [page.next]


def _cursor(section: str, key: _Key) -> str:
    return base64.urlsafe_b64encode(msgspec.json.encode([section, key])).decode().rstrip("=")


def _read_cursor(cursor: str) -> tuple[int, _Key]:
    try:
        text = base64.urlsafe_b64decode(f"{cursor}==")
        section, key = msgspec.json.decode(text, type=tuple[str, _Key])
        return _NAMES.index(section), key
    except (ValueError, msgspec.DecodeError):
        raise RefusalError(BAD_CURSOR, "bad_argument") from None


def _check_key(order: list[Column[Any]], key: _Key) -> None:
    """A client can write any cursor, and a database raises for a value that no column can hold."""
    fits = len(order) == len(key) and all(
        type(value) is column.type.python_type
        and ("\0" not in value if isinstance(value, str) else 0 <= value <= END_OF_TIME)
        for column, value in zip(order, key, strict=True)
    )
    if not fits:
        raise RefusalError(BAD_CURSOR, "bad_argument")
