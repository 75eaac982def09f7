"""Requests that misbehave on demand, and that use only the table of former ids."""

import itertools

from sqlalchemy import insert, select, text

from tictac.accounts.tables import accounts, former_ids, guesses, resets
from tictac.store.records.base import RecordsJob
from tictac.store.records.request import RecordsRead, RecordsWrite, RefusalError, decode_result
from tictac.store.records.transaction import answers

SECRET = "hash-of-a-password"
HOOKS = {}
"""What a query calls, with its transaction, when a request names it."""
_keys = itertools.count()

HOOKS["refuse"] = lambda tx: _raise(RefusalError("No.", "forbidden"))
HOOKS["crash"] = lambda tx: _raise(KeyError("a bug"))
BAD_STATEMENTS = {
    "duplicate": insert(former_ids).values([{"id": SECRET}, {"id": SECRET}]),
    "no parent": insert(resets).values(account=SECRET, secret=SECRET, expires=1),
    "null": insert(guesses).values(key=SECRET, tries=None, until=1),
    "not a boolean": insert(accounts).values(id="", bot=SECRET),
    "not text": insert(former_ids).values(id=[SECRET]),
    "no such column": text("SELECT absent FROM tictac_club WHERE id = :id").bindparams(id=SECRET),
}
HOOKS.update({name: lambda tx, it=it: tx.run(it) for name, it in BAD_STATEMENTS.items()})


class AddProbe(RecordsWrite[int], frozen=True):
    """Stores a word, or else how many there are. Gives the write's number."""

    word: str = ""
    then: str = ""


class ListProbes(RecordsRead[list[str]], frozen=True):
    first: str = ""


@answers
def add_probe(tx, request: AddProbe) -> int:
    tx.run(insert(former_ids).values(id=request.word or str(len(tx.rows(select(former_ids))))))
    if request.then:
        HOOKS[request.then](tx)
    return tx.number


@answers
def list_probes(tx, request: ListProbes) -> list[str]:
    if request.first:
        HOOKS[request.first](tx)
    return sorted(row.id for row in tx.rows(select(former_ids)))


async def ask(records, request, key=None):
    job = RecordsJob(request, key or f"key{next(_keys)}", 0)
    return decode_result(request, await records.run(job))


def _raise(error):
    raise error
