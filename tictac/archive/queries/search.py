"""Pages of the archive. One costs the same however many matches there are."""

import heapq

from sqlalchemy import BigInteger, bindparam, select

from tictac.accounts.queries import find_account, require_member
from tictac.archive import requests as rq
from tictac.archive.lists import ListKey
from tictac.archive.queries.listing import decode_summary, members_of
from tictac.archive.tables import archived, entries, lists
from tictac.ratings.queries import changes_in_matches
from tictac.store.records.request import RefusalError
from tictac.store.records.transaction import Transaction, answers

_LISTS = select(lists.c.id, lists.c.total).where(lists.c.key.in_(bindparam("keys", expanding=True)))
_NEWEST = (
    select(entries.c.position, archived.c.summary)
    .join_from(entries, archived, archived.c.position == entries.c.position)
    .where(entries.c.list == bindparam("list"), entries.c.position < bindparam("before"))
    .order_by(entries.c.position.desc())
    .limit(bindparam("limit", type_=BigInteger))
)


@answers
def search_archive(tx: Transaction, request: rq.SearchArchive) -> rq.ArchivePage:
    viewer = require_member(tx, request.viewer).id if request.viewer else None
    account = find_account(tx, request.player) if request.player else None
    if request.player and account is None:
        raise RefusalError(rq.NO_SUCH_MEMBER, "no_such_player")
    key = ListKey(viewer, account.id if account else None, request.game, request.result)
    return read_page(tx, key, request.before, request.limit, request.most_bytes)


def read_page(
    tx: Transaction, key: ListKey, before: int, limit: int, most_bytes: int
) -> rq.ArchivePage:
    """Merge the viewer's list of private matches with the same list of public ones."""
    found = tx.db.execute(_LISTS, {"keys": [str(key), str(key._replace(viewer=None))]}).all()
    bounds = {"before": before, "limit": limit + 1}
    each = [tx.db.execute(_NEWEST, {"list": it.id, **bounds}).all() for it in found]
    matches: list[rq.PastMatch] = []
    last = cursor = None
    for position, summary in heapq.merge(*each, key=lambda row: row[0], reverse=True):
        most_bytes -= len(summary)
        if len(matches) == limit or (matches and most_bytes < 0):
            cursor = last
            break
        matches.append(decode_summary(summary))
        last = position
    changes: dict[str, dict[str, int]] = {}
    for change in changes_in_matches(tx, [it.id for it in matches]):
        changes.setdefault(change.match, {})[change.account] = change.after - change.before
    # A rating change is deleted with its account, so those who have one need no look-up.
    members = {account for it in changes.values() for account in it}
    members |= members_of(tx, {p.id for it in matches for p in it.players if p.member} - members)
    shown = [
        rq.ArchiveEntry(it, [p.id for p in it.players if p.id in members], changes.get(it.id))
        for it in matches
    ]
    return rq.ArchivePage(shown, sum(it.total for it in found), cursor)
