"""Connects moderation."""

from tictac.commands.moderation import ModerationHandlers
from tictac.moderation.forfeits import Forfeits
from tictac.moderation.service import ModerationService
from tictac.node.club_wiring import ClubParts


def connect(club: ClubParts) -> None:
    service = ModerationService(club.records, club.watcher, club.locator, club.settings)
    club.handlers.append(ModerationHandlers(service))
    club.on_start.append(Forfeits(club.records).run)
    club.moderate = service.as_operator
