"""Tells a name that somebody has, holds or has registered from a slip of the keyboard."""

from tictac.cluster.messages import NameClaim, NameStatus
from tictac.moderation.requests import IsNameKnown, no_such_player
from tictac.protocol.names import fold
from tictac.records.access import Records

# A claim with this stamp loses to every other, so it only asks who holds the name.
_LAST_STAMP = (1 << 63) - 1


async def require_known(records: Records, name: str) -> None:
    """Raises RefusalError unless the records or some node know the name."""
    if records.exist and await records.run(IsNameKnown(fold(name))):
        return
    claim = NameClaim(fold(name), "", _LAST_STAMP, records.keeper.router.name)
    statuses = await records.queries.ask_all(claim, NameStatus, enough=_is_held)
    if not any(map(_is_held, statuses.values())):
        raise no_such_player(name)


def _is_held(status: NameStatus) -> bool:
    return status.connected or status.reserved
