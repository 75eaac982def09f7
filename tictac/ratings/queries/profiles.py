"""Reading what the records say of one player."""

from typing import Any

from sqlalchemy import Row, Table, bindparam, select

from tictac.accounts.queries.members import find_account
from tictac.accounts.tables import blocks
from tictac.ratings import requests as rq
from tictac.ratings.tables import achievements, rating_changes, ratings, tallies
from tictac.store.records.transaction import Transaction, answers

HISTORY = 100
"""How many of a rating's latest changes a profile has."""
GAMES_WITH_HISTORY = 5
"""A profile has them for this many games, the most played."""

_c = rating_changes.c
_HISTORY = (
    select(_c.at, _c.after)
    .where(_c.account == bindparam("account"), _c.game == bindparam("game"))
    .where(_c.games > bindparam("older"))
    .order_by(_c.games)
)


@answers
def read_profile(tx: Transaction, request: rq.ReadProfile) -> rq.MemberProfile | None:
    account = find_account(tx, request.name)
    return None if account is None else _profile(tx, account, request.game)


def _profile(tx: Transaction, account: Row[Any], game: str) -> rq.MemberProfile:
    """The profile of a row of `accounts`, for one game or for all."""

    def own(table: Table) -> list[Row[Any]]:
        rows = select(table).where(table.c.account == account.id)
        return list(tx.rows(rows.where(table.c.game == game) if game else rows))

    rated = sorted(own(ratings), key=lambda it: (-it.games, it.game))
    played = sorted(own(tallies), key=lambda it: (-it.wins - it.draws - it.losses, it.game))
    earned = sorted(own(achievements), key=lambda it: (-it.first, it.game, it.title))
    return rq.MemberProfile(
        account.name,
        account.id,
        account.bot,
        account.created,
        {it.game: _rating(tx, it, at < GAMES_WITH_HISTORY) for at, it in enumerate(rated)},
        {it.game: rq.GameTally(it.wins, it.draws, it.losses) for it in played},
        [rq.EarnedAchievement(it.game, it.title, it.caption, it.times, it.first) for it in earned],
    )


def _rating(tx: Transaction, row: Row[Any], with_history: bool) -> rq.GameRating:
    latest = {"account": row.account, "game": row.game, "older": row.games - HISTORY}
    history = [(at, to) for at, to in tx.db.execute(_HISTORY, latest)] if with_history else []
    return rq.GameRating(row.rating, row.games, rq.is_provisional(row.games), row.best, history)


@answers
def read_seeker(tx: Transaction, request: rq.ReadSeeker) -> rq.SeekerFacts:
    own = (ratings.c.account == request.account) & (ratings.c.game == request.game)
    rating = tx.value(select(ratings.c.rating).where(own))
    blocked = tx.rows(select(blocks.c.folded).where(blocks.c.account == request.account))
    return rq.SeekerFacts(rq.FIRST_RATING if rating is None else rating, [it[0] for it in blocked])
