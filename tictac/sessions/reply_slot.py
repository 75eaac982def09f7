"""What a psocket remembers of a command until it has written the reply."""

from msgspec import Struct

from tictac.cluster.messages import DEADLINE
from tictac.protocol.club.moderation import ReportPlayer
from tictac.protocol.club.tournaments import TournamentChange
from tictac.protocol.commands import Command, Register
from tictac.protocol.credentials import PASSWORD_DEADLINE
from tictac.protocol.verbs import Verb


class ReplySlot(Struct, gc=False):
    """A command's place in the order of replies."""

    number: int
    cmdid: str
    verb: Verb
    command: Command | None
    started: float
    parts: int = 0
    """For a command that goes to several matches: how many have yet to answer."""
    reply: str | None = None
    after: list[str] | None = None
    """Updates that must not overtake the reply."""
    via: str = ""
    """The other node that its pcomando was started on, if any."""
    owner: str | None = None
    """The node that was thought to run its match."""

    @property
    def match(self) -> str:
        """The match that the command is about, if any."""
        return getattr(self.command, "match", "")

    @property
    def may_take_effect(self) -> bool:
        """Whether the command can still change something, after its psocket has given up on it."""
        verb, command = self.verb, self.command
        resets = bool(getattr(command, "reset", ""))
        writes = resets or isinstance(command, Register | ReportPlayer | TournamentChange)
        return bool(verb.runs_on == "match" or verb.joins or verb.open_to == "members" or writes)

    @property
    def deadline(self) -> float:
        """When the psocket gives up on the command. A password may queue for its hash."""
        hashes = getattr(self.command, "password", "") or getattr(self.command, "old", "")
        is_long = hashes or type(self.command) is Register  # The first REG makes the records.
        return self.started + (PASSWORD_DEADLINE if is_long else DEADLINE)
