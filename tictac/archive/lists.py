"""Which of the archive's lists a match belongs in. No I/O."""

from typing import NamedTuple

from tictac.archive.requests import PastMatch

POSITIONS_A_MILLISECOND = 1000
END_OF_TIME = 2**63 - 1
"""A position above that of any match."""
MOST_PAIRED = 16
"""A private match with more members than this is found by each only under their own name."""


class ListKey(NamedTuple):
    """A search of the public matches or, with a `viewer`, of that account's private ones."""

    viewer: str | None = None
    player: str | None = None
    game: str = ""
    result: str = ""

    def __str__(self) -> str:
        return f"{self.viewer or ''}/{self.player or ''}/{self.result}/{self.game}"


def lists_of(match: PastMatch) -> list[ListKey]:
    """The searches that find this match."""
    members = [player for player in match.players if player.member]
    keys = []
    for viewer in [player.id for player in members] if match.code else [None]:
        is_crowded = viewer is not None and len(members) > MOST_PAIRED
        players = [player for player in members if player.id == viewer or not is_crowded]
        for game in ("", match.game):
            keys.append(ListKey(viewer, None, game))
            keys += [ListKey(viewer, it.id, game) for it in players]
            keys += [ListKey(viewer, it.id, game, it.result) for it in players if it.result]
    return keys
