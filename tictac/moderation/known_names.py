"""Tells a name that somebody has, holds or has registered from a slip of the keyboard."""

from tictac.cluster.messages import LAST_STAMP, NameClaim, NameStatus
from tictac.moderation.requests import IsNameKnown, no_such_player
from tictac.protocol.names import fold
from tictac.records.access import Records


async def require_known(records: Records, name: str) -> None:
    """Raises RefusalError unless the records or some node know the name."""
    if records.exist and await records.run(IsNameKnown(fold(name))):
        return
    claim = NameClaim(fold(name), "", LAST_STAMP, records.keeper.router.name)
    statuses = await records.queries.ask_all(claim, NameStatus, enough=_is_held)
    if not any(map(_is_held, statuses.values())):
        raise no_such_player(name)


def _is_held(status: NameStatus) -> bool:
    return status.connected or status.reserved
