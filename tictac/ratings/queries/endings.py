"""Adding a finished match to its players' results, achievements and ratings."""

from collections.abc import Mapping

from sqlalchemy import func, insert, select, update

from tictac.accounts.tables import accounts
from tictac.ratings import requests as rq
from tictac.ratings.milestones import milestones
from tictac.ratings.model import Skill, rate
from tictac.ratings.queries import leaders
from tictac.ratings.tables import achievements, counted_matches, rating_changes, ratings, tallies
from tictac.store.records.transaction import Transaction, answers

MOST_ACHIEVEMENTS = 200
"""An account keeps this many different ones."""


@answers
def count_ending(tx: Transaction, request: rq.CountEnding) -> list[rq.RatingChange]:
    if tx.row(select(counted_matches).where(counted_matches.c.match == request.match)):
        return []
    tx.run(insert(counted_matches).values(match=request.match))
    leaders.remove_deleted(tx)
    known = accounts.c.id.in_([it.player for it in request.finishers])
    names = {it.id: it.name for it in tx.rows(select(accounts.c.id, accounts.c.name).where(known))}
    for it in request.finishers:
        if it.player in names:
            reached = milestones(_add_result(tx, request.game, it), it.result)
            for title, caption in (reached | it.achievements).items():
                _award(tx, it.player, request.game, title, caption)
    return _change_ratings(tx, request, names) if request.sides else []


def _add_result(tx: Transaction, game: str, finisher: rq.Finisher) -> rq.GameTally:
    own = (tallies.c.account == finisher.player) & (tallies.c.game == game)
    row = tx.row(select(tallies.c.wins, tallies.c.draws, tallies.c.losses).where(own))
    counts = row._asdict() if row else {"wins": 0, "draws": 0, "losses": 0}
    counts[finisher.result] += 1
    if row is None:
        tx.run(insert(tallies).values(account=finisher.player, game=game, **counts))
    else:
        tx.run(update(tallies).where(own).values(**counts))
    return rq.GameTally(**counts)


def _award(tx: Transaction, account: str, game: str, title: str, caption: str) -> None:
    c = achievements.c
    same = update(achievements).where(c.account == account, c.game == game, c.title == title)
    if tx.run(same.values(times=c.times + 1)):
        return
    if tx.value(select(func.count()).where(c.account == account)) < MOST_ACHIEVEMENTS:
        words = {"game": game, "title": title, "caption": caption}
        tx.run(insert(achievements).values(account=account, times=1, first=tx.now, **words))


def _change_ratings(
    tx: Transaction, request: rq.CountEnding, names: Mapping[str, str]
) -> list[rq.RatingChange]:
    """A player whose account has been deleted counts as a newcomer, and gets no rating."""
    game, c = request.game, ratings.c
    stored = select(ratings).where(c.account.in_(list(names)), c.game == game)
    rows = {it.account: it for it in tx.rows(stored)}
    skills = {it.player: Skill() for it in request.finishers}
    skills |= {account: Skill(it.mu, it.sigma) for account, it in rows.items()}
    changes = []
    for account, skill in rate(skills, request.sides, request.finishers).items():
        if account not in names:
            continue
        row, before, after = rows.get(account), round(skills[account].mu), round(skill.mu)
        games, best = (row.games + 1, max(row.best, after)) if row else (1, after)
        values = {**skill._asdict(), "rating": after, "best": best, "games": games}
        if row is None:
            entry = leaders.new_entry(tx, game)
            tx.run(insert(ratings).values(game=game, entry=entry, account=account, **values))
        else:
            tx.run(update(ratings).where(c.game == game, c.entry == row.entry).values(**values))
        changes.append(
            rq.RatingChange(
                account, names[account], game, request.match, tx.now, before, after, games
            )
        )
    columns = rating_changes.c.keys()
    tx.run(insert(rating_changes), [{key: getattr(it, key) for key in columns} for it in changes])
    return changes
