"""The commands of the archive."""

from tictac.protocol.commands import Command


class ListArchive(Command, frozen=True, tag=160):
    """ARC. An empty filter lets every match through. The page starts below position `before`."""

    player: str
    game: str
    result: str
    limit: int
    before: int


class ExportAccount(Command, frozen=True, tag=161):
    """ACT export: a page of all that the records hold about the caller."""

    after: str = ""
