"""The state of one client's connection that commands can read and change."""

from dataclasses import dataclass
from typing import Final

from tictac.cluster.messages import Caller, Role
from tictac.protocol.verbs import Verb
from tictac.rules.refusal import Refusal
from tictac.sessions.registry import CloseConnection, Rights
from tictac.sessions.subscriptions import Subscriptions
from tictac.system.network import IpAddress

BYE: Final = CloseConnection("")
"""The client asked to leave, so it is given no reason."""

MEMBERS_ONLY: Final = Refusal(
    "This server is for members. HLP 1 club says how to join, or to log in.", "forbidden"
)
NEEDS_ACCOUNT: Final = Refusal("That needs an account. REG makes one.", "forbidden")
MUTED: Final = Refusal("A moderator has muted you.", "forbidden")
_ORDINARY: Final = Rights()


@dataclass(slots=True)
class Session:
    """Who is logged in on a connection, its matches, and whether it is closing."""

    caller: Caller
    matches: Subscriptions
    client: IpAddress | None = None
    latest: str = ""
    """The match that `.` stands for."""
    closing: CloseConnection | None = None
    """Once set, no more commands start, and the connection closes after the last reply."""
    rights: Rights = _ORDINARY
    unasked: tuple[str, ...] = ()
    """The nodes that were down when the player resumed, and so may have seats of theirs."""

    @property
    def address(self) -> str:
        """The client's address for limits on guesses. In IPv6 that is its /64 network."""
        return self.client.packed[:8].hex() if self.client else ""

    def seats(self) -> tuple[str, ...]:
        return tuple(match for match, it in self.matches.items() if it.role is Role.SEATED)

    def check_rights(self, verb: Verb, members_only: bool) -> Refusal | None:
        if not self.caller.device and verb.open_to != "everybody":
            if members_only:
                return MEMBERS_ONLY
            if verb.open_to == "members":
                return NEEDS_ACCOUNT
        return MUTED if verb.open_to == "unmuted" and self.rights.muted else None

    def close(self, closing: CloseConnection) -> None:
        """Begin to close, unless that has begun for another reason."""
        self.closing = self.closing or closing
