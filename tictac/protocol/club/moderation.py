"""The commands of moderation."""

from typing import Literal, TypeAlias

from tictac.protocol.commands import Command, MatchCommand

SanctionAction: TypeAlias = Literal["ban", "unban", "mute", "unmute"]
ListAction: TypeAlias = Literal["members", "sanctions", "invitations", "reports", "log"]
OtherAction: TypeAlias = Literal["abort", "reset", "invite", "withdraw", "close", "grant", "revoke"]


class Moderate(Command, frozen=True, tag=170):
    """ADM: act as a moderator. `tictac admin` sends the same, as the operator."""

    action: SanctionAction | ListAction | OtherAction
    target: str = ""
    """A name, a gameid, or the id of an invitation or a report. For `reports`, their status."""
    text: str = ""
    """The reason, for the log."""
    uses: int = 1
    days: int = 7
    limit: int = 100
    after: str = ""


class ReportPlayer(Command, frozen=True, tag=171):
    """RPT: tell the moderators about a player."""

    name: str
    text: str
    about_match: str = ""
    address: str = ""
    """The client's. The psocket fills it in."""


class BlockPlayer(Command, frozen=True, tag=172):
    """BLK: block a name or unblock it. With no name, only list those that are blocked."""

    name: str = ""
    on: bool = True


class ShowClub(Command, frozen=True, tag=173):
    """HLP club: the server's name and welcome, and who may play and register."""


class ForfeitSeat(MatchCommand, frozen=True, tag=174):
    """Give up the seat of a banned player, or decline for them. No client can type it."""

    name: str
    """Folded."""
