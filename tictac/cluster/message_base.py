"""What all messages between nodes are built from. cluster/messages.py explains their format."""

from typing import TYPE_CHECKING, Any, TypeAlias, Union

from msgspec import Struct

from tictac.protocol import club  # noqa: F401  Its commands belong to AnyCommand.
from tictac.protocol.commands import Command
from tictac.protocol.text import Mode


class LinkRecord(Struct, frozen=True, array_like=True, gc=False):
    """The base of messages and of their parts. They are encoded as lists, without field names."""


class LinkMessage(LinkRecord, frozen=True):
    """The base of messages that the router sends. Each has one route, in node/wiring.py."""


def union_of(base: type[Struct]) -> Any:
    """The union of the tagged classes below `base`. msgspec needs it to decode any one of them."""
    own = [base] if base.__struct_config__.tag is not None else []
    return Union[*own, *map(union_of, base.__subclasses__())]


if TYPE_CHECKING:
    AnyCommand: TypeAlias = Command
else:
    AnyCommand = union_of(Command)


class Caller(LinkRecord, frozen=True):
    """A client's connection, by node and number, and the player who is logged in on it."""

    node: str
    conn: int
    mode: Mode = "text"
    player: str = ""
    name: str = ""
    stamp: int = 0
    """Orders logins in the cluster: of two logins under a name, the later has a higher stamp."""
    device: str = ""
    """Empty for a guest. An account's logins differ in this, and live side by side."""
    checked: bool = False
    """Whether the records have confirmed the login. An account's always has been."""
