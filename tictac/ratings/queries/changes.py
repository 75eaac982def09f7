"""Reading what matches have done to ratings."""

from collections.abc import Collection

from sqlalchemy import select

from tictac.accounts.tables import accounts
from tictac.ratings.requests import RatingChange
from tictac.ratings.tables import rating_changes
from tictac.store.records.transaction import Transaction

_c = rating_changes.c
_CHANGES = select(
    _c.account, accounts.c.name, _c.game, _c.match, _c.at, _c.before, _c.after, _c.games
).join_from(rating_changes, accounts)


def changes_in_matches(tx: Transaction, matches: Collection[str]) -> list[RatingChange]:
    """The changes that these matches made, in no order. A deleted account's are gone."""
    return [RatingChange(**row._asdict()) for row in tx.rows(_CHANGES.where(_c.match.in_(matches)))]
