"""pcomando: runs one command, on the node that pbalance named, and stops."""

from collections.abc import Awaitable
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tictac import queries
from tictac.actors.actor import LoopActor
from tictac.matches.match import STORE_AWAY
from tictac.matches.obeying import NO_SUCH_MATCH
from tictac.matchmaker import BUSY, seat_of_matchmaker
from tictac.messages import Answer, Call, Caller, Enqueue, Locate, Located, refuse
from tictac.protocol import commands as cmd
from tictac.protocol.names import is_match_id, new_token, player_id
from tictac.rules.refusal import Refusal
from tictac.services import Services
from tictac.store.base import StoreError

MAX_HOPS = 2

OUT_OF_REACH = Refusal("That match's node can't be reached just now. Try again.", "unavailable")
SET_ASIDE = Refusal("That match can't be loaded; the node's log says why.", "unavailable")


class LoggedIn(Struct, frozen=True):
    """For the psocket: CON succeeded. `seats` gives each match of the player, with its owner."""

    number: int
    caller: Caller
    token: str
    seats: dict[str, str]


class PComando(LoopActor):
    """Does a command's work and answers its psocket.

    A command about a match is handed to that match, which answers in the pcomando's place, so
    that an update can never overtake a reply.
    """

    def __init__(self, node: Services, call: Call) -> None:
        self.runtime = node.runtime
        self._node = node
        self._call = call

    def on_start(self) -> None:
        node, call = self._node, self._call
        node.commands += 1
        command = call.command
        if type(command) is not cmd.Play and not isinstance(command, cmd.MatchCommand):
            return self._run(command, call.caller)
        if not node.house.deliver(command.match, call):
            return self._forward(command.match)
        return self.exit()

    def on_failure(self, *_: Any) -> None:
        self._finish(Refusal("Something went wrong in the server.", "internal"))

    def _run(self, command: cmd.Command, caller: Caller) -> None:
        node = self._node
        match command:
            case cmd.New():
                made = node.house.create(self._call, command)
                self._finish(made if isinstance(made, Refusal) else None)
            case cmd.Queue():
                self._finish(self._to_matchmaker(command.new.game))
            case cmd.Connect():
                self._await(self._connect(command))
            case cmd.ListMatches():
                self._await(queries.list_matches(node, command, caller.mode))
            case cmd.ListPlayers():
                self._await(queries.list_players(node, command, caller.mode))
            case cmd.ListNodes():
                self._await(queries.list_nodes(node, caller.mode))
            case cmd.ListGames(topic):
                self._finish(queries.list_games(node, caller.mode, topic))
            case cmd.Help(topic):
                self._finish(queries.explain(node, topic, caller.mode))
            case cmd.Ping():
                self._finish("")
            case _:
                raise TypeError(f"A pcomando can't run {type(command).__name__}.")

    def _forward(self, match: str) -> None:
        node = self._node
        owner = node.directory.owner(match)
        if owner is None or owner not in node.post.links:
            return self._await(self._search())
        node.post.send(owner, self._call)
        return self.exit()

    def _to_matchmaker(self, game: str) -> Refusal | None:
        where = seat_of_matchmaker(self._node, game)
        if where is None:
            return BUSY if game in self._node.catalogue else queries.no_such_game(game)
        self._node.post.send(where, Enqueue(self._call))
        return None

    async def _search(self) -> Refusal | None:
        """Find a match that is not where it was expected: in the store, or on any other node."""
        node, call = self._node, self._call
        assert isinstance(call.command, cmd.MatchCommand)
        match = call.command.match
        if not is_match_id(match):
            return NO_SUCH_MATCH
        if match in node.house.set_aside:
            return SET_ASIDE
        try:
            stored, unread = await node.store.read(match), False
        except StoreError:  # Another node may be running it all the same.
            stored, unread = None, True
        if stored is not None and stored.closed:
            return None if node.house.look_back(stored, call) else SET_ASIDE
        found = await node.asking.everybody(Locate(match), Located, enough=lambda it: it.here)
        owner = next((name for name, located in found.items() if located.here), None)
        if owner is not None and call.hops < MAX_HOPS:
            node.directory.remember(match, owner)
            node.post.send(owner, replace(call, hops=call.hops + 1))
            return None
        if unread:
            return STORE_AWAY
        if owner is not None or stored is not None:
            return OUT_OF_REACH
        ruled_out = node.store.shared or node.directory.maker(match) in found
        return NO_SUCH_MATCH if ruled_out or not queries.missing(node, found) else OUT_OF_REACH

    async def _connect(self, connect: cmd.Connect) -> Refusal | None:
        call, token = self._call, connect.token or new_token()
        caller = replace(call.caller, name=connect.name, player=player_id(token, connect.name))
        login = await self._node.names.log_in(caller, resuming=bool(connect.token))
        if login is None:
            return Refusal(f"Somebody else is called {connect.name}. Pick another.", "name_taken")
        self._node.roster.tell(caller.conn, LoggedIn(call.number, login[0], token, login[1]))
        return None

    def _await(self, work: Awaitable[str | Refusal | None]) -> None:
        async def finish() -> None:
            self._finish(await work)

        self.background(finish())

    def _finish(self, result: str | Refusal | None) -> None:
        """Answer, unless another actor has taken that on, and stop."""
        call = self._call
        if isinstance(result, Refusal):
            self._node.post.send(call.caller.node, refuse(call, result))
        elif result is not None:
            self._node.post.send(call.caller.node, Answer(call.caller.conn, call.number, result))
        self.exit()


class Stray(PComando):
    """Takes over a call that came to this node for a match that is not running here."""

    def on_start(self) -> None:
        self._await(self._search())
