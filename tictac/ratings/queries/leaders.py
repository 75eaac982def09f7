"""Leaderboards, and their counts of players."""

from sqlalchemy import delete, func, insert, literal, select, tuple_, update

from tictac.accounts.tables import accounts
from tictac.ratings import requests as rq
from tictac.ratings.tables import leaderboards, ratings
from tictac.store.records.transaction import Transaction, answers

_r, _boards = ratings.c, leaderboards.c
_DELETED = (
    select(_r.game, func.count().label("players")).where(_r.account.is_(None)).group_by(_r.game)
)
"""How many of each game's rows are those of deleted accounts."""


@answers
def read_leaderboard(tx: Transaction, request: rq.ReadLeaderboard) -> rq.LeaderboardPage:
    page = (
        select(accounts.c.name, _r.rating, _r.games, accounts.c.bot, _r.entry)
        .join_from(ratings, accounts)
        .where(_r.game == request.game)
        .order_by(_r.rating.desc(), _r.entry.desc())
    )
    if request.after is not None:
        page = page.where(tuple_(_r.rating, _r.entry) < tuple_(*map(literal, request.after)))
    rows = tx.rows(page.limit(request.limit + 1))
    total = tx.value(select(_boards.players).where(_boards.game == request.game)) or 0
    total -= sum(it.players for it in tx.rows(_DELETED.where(_r.game == request.game)))
    leaders = [rq.Leader(**row._asdict()) for row in rows[: request.limit]]
    return rq.LeaderboardPage(leaders, total, len(rows) > request.limit)


def new_entry(tx: Transaction, game: str) -> int:
    """Count one more player on a game's leaderboard, and give the `entry` for their row."""
    board = _boards.game == game
    if (entries := tx.value(select(_boards.entries).where(board))) is None:
        tx.run(insert(leaderboards).values(game=game, players=1, entries=1))
        return 1
    tx.run(
        update(leaderboards).where(board).values(players=_boards.players + 1, entries=entries + 1)
    )
    return int(entries) + 1


def remove_deleted(tx: Transaction) -> None:
    """Remove the ratings of deleted accounts, and take them off the counts."""
    for it in tx.rows(_DELETED):
        game, fewer = it.game, _boards.players - it.players
        tx.run(update(leaderboards).where(_boards.game == game).values(players=fewer))
        tx.run(delete(ratings).where(_r.account.is_(None), _r.game == game))
