"""Connects the archive."""

from tictac.archive.expiry import ArchiveExpiry
from tictac.archive.reader import ArchiveReader
from tictac.archive.writer import ArchiveWriter
from tictac.commands.archive import ArchiveHandlers
from tictac.node.club_wiring import ClubParts

MOST_BYTES = 1 << 18
"""The size of a piece of a log, or of a page of a list, if link frames are large enough."""


def connect(club: ClubParts) -> None:
    records, context = club.records, club.matches.context
    most_bytes = max(1, min(MOST_BYTES, club.settings.limits.frame_bytes // 4))
    context.bus.on_ended.append(ArchiveWriter(records, context.store, most_bytes).archive)
    reader = ArchiveReader(records, context.store, club.catalogue)
    club.locator.find_archived = reader.find
    context.past_logs.read_archived = reader.read
    club.handlers.append(ArchiveHandlers(records, club.catalogue, most_bytes))
    if club.settings.keep_archived > 0:
        expiry = ArchiveExpiry(records, club.settings.keep_archived)
        club.on_start.append(expiry.start)
        club.on_stop.append(expiry.stop)
