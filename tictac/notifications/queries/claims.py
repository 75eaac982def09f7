"""Decides, for the whole cluster, whether a notice is sent: once, if wanted, and not too often."""

from sqlalchemy import delete, insert, select

from tictac.accounts.queries import find_account, require_member
from tictac.accounts.tables import accounts, blocks, sanctions
from tictac.notifications import requests as rq
from tictac.notifications.tables import chosen_channels, notice_counts, noticed_turns, subscriptions
from tictac.store.records.request import RefusalError
from tictac.store.records.transaction import Transaction, answers

HOUR = 3600 * 1000
TURNS, CHALLENGES, CHALLENGES_FROM_ONE, TESTS = 100, 10, 3, 5
"""The most notices in an hour for one member. No kind uses up another's share."""
KEPT_TURNS = 180 * 24 * HOUR


@answers
def check_turn(tx: Transaction, request: rq.CheckTurn) -> bool:
    turn, noticed = request.turn, noticed_turns.c
    if not _wants_notices(tx, turn.account):
        return False
    own = (noticed.account == turn.account) & (noticed.match == turn.match)
    if (last := tx.row(select(noticed_turns).where(own))) is None or last.ticket == turn.ticket:
        return True
    return bool(turn.seq > last.seq and not (turn.may_repeat and turn.mark == last.mark))


@answers
def claim_turn(tx: Transaction, request: rq.ClaimTurn) -> bool:
    turn, noticed = request.turn, noticed_turns.c
    if not check_turn(tx, rq.CheckTurn(turn)):
        return False
    own, same = noticed.account == turn.account, noticed.match == turn.match
    if tx.value(select(noticed.ticket).where(own, same)) == turn.ticket:
        return True
    is_due = not request.is_connected and _spend(tx, turn.account, {"turn": TURNS})
    tx.run(delete(noticed_turns).where(own, same | (noticed.at < tx.now - KEPT_TURNS)))
    row = {"account": turn.account, "match": turn.match, "seq": turn.seq, "mark": turn.mark}
    tx.run(insert(noticed_turns).values(**row, ticket=turn.ticket if is_due else "", at=tx.now))
    return is_due


@answers
def check_challenge(tx: Transaction, request: rq.CheckChallenge) -> str:
    if (account := find_account(tx, request.name)) is None or not _wants_notices(tx, account.id):
        return ""
    block = (blocks.c.account == account.id) & (blocks.c.folded == request.sender)
    if tx.row(select(blocks).where(block)) is not None:
        return ""
    return str(account.id) if _has_room(tx, account.id, _challenge_limits(request)) else ""


@answers
def claim_challenge(tx: Transaction, request: rq.ClaimChallenge) -> bool:
    account = check_challenge(tx, request.challenge)
    return bool(account) and _spend(tx, account, _challenge_limits(request.challenge))


@answers
def claim_test(tx: Transaction, request: rq.ClaimTestNotice) -> None:
    account = require_member(tx, request.by).id
    if not _wants_notices(tx, account):
        raise RefusalError("You have no notices turned on. NTF 1 shows the ways.", "bad_argument")
    if not _spend(tx, account, {"test": TESTS}):
        raise RefusalError(f"You can send yourself {TESTS} tests in an hour.", "limit")


def _challenge_limits(challenge: rq.CheckChallenge) -> dict[str, int]:
    return {"challenge": CHALLENGES, f"challenge by {challenge.sender}": CHALLENGES_FROM_ONE}


def _wants_notices(tx: Transaction, account: str) -> bool:
    ways = (select(it).where(it.c.account == account) for it in (subscriptions, chosen_channels))
    name = select(accounts.c.folded).where(accounts.c.id == account).scalar_subquery()
    banned = select(sanctions.c.banned).where(sanctions.c.folded == name)
    return any(tx.row(it.limit(1)) is not None for it in ways) and not tx.value(banned)


def _has_room(tx: Transaction, account: str, limits: dict[str, int]) -> bool:
    counted = _counted(tx, account)
    return all(counted.get(kind, (0, 0))[0] < most for kind, most in limits.items())


def _spend(tx: Transaction, account: str, limits: dict[str, int]) -> bool:
    """Count one notice of each of these kinds, unless one of them has reached its limit."""
    if not _has_room(tx, account, limits):
        return False
    counted, stored = _counted(tx, account), notice_counts.c
    outdated = stored.kind.in_(list(limits)) | (stored.until <= tx.now)
    tx.run(delete(notice_counts).where(stored.account == account, outdated))
    for kind in limits:
        sent, until = counted.get(kind, (0, tx.now + HOUR))
        tx.run(insert(notice_counts).values(account=account, kind=kind, sent=sent + 1, until=until))
    return True


def _counted(tx: Transaction, account: str) -> dict[str, tuple[int, int]]:
    """For each kind, how many notices the present hour has had, and when it ends."""
    current = (notice_counts.c.account == account) & (notice_counts.c.until > tx.now)
    return {it.kind: (it.sent, it.until) for it in tx.rows(select(notice_counts).where(current))}
