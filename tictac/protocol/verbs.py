"""The form of a row of the verb table. The rows themselves are in commands/table.py."""

from collections.abc import Callable, Mapping
from typing import Any, Literal, TypeAlias

from msgspec import Struct

from tictac.protocol.arguments import Arguments
from tictac.protocol.commands import Command

RunsOn: TypeAlias = Literal["psocket", "own node", "any node", "new host", "match"]
"""Where a command's handler runs.

    psocket   In the client's psocket, as handler(session, command). It returns the commands to
              send to the session's matches, and the reply is sent when all have answered.
    own node  In a pcomando on the client's node, as handler(call, command). It returns, or is a
              coroutine for, the reply's payload, a Refusal, or None if another actor will reply.
    any node  The same, on the least loaded node.
    new host  The same, on the node that is to own a new match of `command.game`.
    match     In the match's actor, as handler(live, call, seat, command). It either replies
              through `live`, or returns a Refusal.
"""


class Verb(Struct):
    """All that the server knows about one type of command."""

    command: type[Command]
    runs_on: RunsOn
    handler: Callable[..., Any]
    usage: str = ""
    """The word that a client types, and its arguments.

    It is empty if another row's `parse` makes this command, or if only the server sends it.
    """
    help: str = ""
    parse: Callable[[Arguments], Command] | None = None
    """Reads the arguments. It can be left out if there are none, or only a gameid."""
    cost: Literal["free", "ordinary", "heavy", "chat"] = "ordinary"
    """How the rate limits count it. A heavy command asks every node, the store or the records."""
    needs_login: bool = True
    needs_id: bool = True
    joins: Literal["", "seat", "audience"] = ""
    """Whether it gives its caller a seat in a match, or makes them an observer of one."""
    overlaps: bool = False
    """Whether it may run beside other overlapping commands that are for other matches."""
    needs: Callable[[Any], type[Struct] | None] | None = None
    """Gives the message or command that every node must know for a command to run, if any.

    With `needs=type`, that is the command itself.
    """
    open_to: Literal["everybody", "players", "unmuted", "members"] = "players"
    """Who may use it. Players are members and, unless the node has `--guests no`, guests."""
    fill: Callable[[Any, Any], Command] | None = None
    """For `own node`: fill(session, command) adds to a command what only its psocket knows."""
    word: str = ""
    """The first word of `usage`. A row with no `usage` gives that of the row that parses it."""
    is_unconditional: bool = False
    """Whether any player may use it at any time. It follows from the other columns."""

    def __post_init__(self) -> None:
        is_open = self.open_to in ("everybody", "players")
        self.is_unconditional = is_open and not (self.joins or self.needs)
        self.word = self.word or self.usage.partition(" ")[0]


VerbTable: TypeAlias = Mapping[type[Command], Verb]

NO_VERB = Verb(Command, "psocket", lambda *_: [], "none")
"""Stands in for the verb of a line that could not be parsed. The metrics call it `none`."""


def by_word(verbs: VerbTable) -> dict[str, Verb]:
    """The verbs that clients can type."""
    return {verb.word: verb for verb in verbs.values() if verb.usage}
