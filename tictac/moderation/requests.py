"""What moderation asks of the records. `by` is None for the operator, and no secret is here."""

from typing import Any

from msgspec import Struct

from tictac.accounts.requests import Member
from tictac.protocol.club.moderation import ListAction, SanctionAction
from tictac.store.records.request import RecordsRead, RecordsWrite, RefusalError


def no_such_player(name: str) -> RefusalError:
    return RefusalError(f"Nobody is called {name}.", "no_such_player")


def no_such_member(name: str) -> RefusalError:
    return RefusalError(f"No member is called {name}.", "no_such_player")


class CheckModerator(RecordsRead[None], frozen=True):
    by: Member


class IsNameKnown(RecordsRead[bool], frozen=True):
    """Whether a folded name was ever registered, or has a sanction or an open report."""

    name: str


class SetSanction(RecordsWrite[None], frozen=True):
    by: Member | None
    action: SanctionAction
    name: str
    text: str
    grace: int
    """For a ban: the milliseconds for which the player keeps their seats."""


class SetModerator(RecordsWrite[None], frozen=True):
    """For the operator only."""

    name: str
    on: bool
    text: str


class IssuedReset(Struct, frozen=True):
    name: str
    expires: int


class IssueReset(RecordsWrite[IssuedReset], frozen=True):
    by: Member | None
    name: str
    secret: str
    text: str


class IssueInvitation(RecordsWrite[int], frozen=True):
    """Gives the time at which it expires."""

    by: Member | None
    code: str
    uses: int
    days: int
    text: str


class WithdrawInvitation(RecordsWrite[None], frozen=True):
    by: Member | None
    id: str
    text: str


class LogAbort(RecordsWrite[int], frozen=True):
    """Comes before the abort, so that none goes unlogged. Gives the entry's number."""

    by: Member | None
    match: str
    text: str


class UnlogAbort(RecordsWrite[None], frozen=True):
    """Removes the entry of an abort that certainly did not happen."""

    number: int


class FileReport(RecordsWrite[int], frozen=True):
    """Gives the report's id. `member` is None if the reporter is a guest."""

    member: Member | None
    reporter: str
    address: str
    name: str
    match: str
    text: str


class CloseReport(RecordsWrite[None], frozen=True):
    by: Member | None
    number: int
    text: str


class SetBlock(RecordsWrite[list[str]], frozen=True):
    """Gives the folded names that are then blocked."""

    by: Member
    name: str
    on: bool


class ModerationPage(Struct, frozen=True):
    """Rows as JSON has them. `next` is the `after` of the next page, if there is one."""

    rows: list[dict[str, Any]] = []
    next: str | None = None


class ReadModerationList(RecordsRead[ModerationPage], frozen=True):
    by: Member | None
    kind: ListAction
    closed: bool
    """For reports: whether to list those that are closed."""
    limit: int
    after: str


class ReadDueForfeits(RecordsRead[list[str]], frozen=True):
    """Some banned names whose seats are now to be given up."""


class NoteForfeits(RecordsWrite[None], frozen=True):
    """The names in `done` have no seat left. Those in `again` are to be tried later."""

    done: list[str]
    again: list[str]
