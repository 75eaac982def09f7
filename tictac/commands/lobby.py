"""LOB, and MSG to the lobby: following the cluster's matches and players, and talking there."""

from dataclasses import dataclass

from tictac.cluster.messages import Call
from tictac.commands import chat
from tictac.lobby.chat import LobbyChat
from tictac.lobby.feed import LobbyFeed
from tictac.protocol.arguments import Arguments, one_of
from tictac.protocol.commands import FollowLobby, Say, SayInLobby
from tictac.protocol.errors import ProtocolError
from tictac.rules.refusal import Refusal

LOBBY = "lobby"
"""Stands for the lobby in MSG. It has a vowel, so it is never a match's id."""


def parse_follow(arguments: Arguments) -> FollowLobby:
    word = " ".join(arguments.words) or "on"
    return FollowLobby(one_of("The word after LOB's id", word, ("on", "off")) == "on")


def parse_say(arguments: Arguments) -> Say | SayInLobby:
    command = chat.parse_say(arguments)
    if command.match != LOBBY:
        return command
    if command.to:
        raise ProtocolError("Everybody in the lobby hears what you say there, so leave out to=.")
    return SayInLobby(command.text)


@dataclass
class LobbyHandlers:
    """Handles LOB, and MSG to the lobby."""

    feed: LobbyFeed
    talk: LobbyChat

    def follow(self, call: Call, command: FollowLobby) -> str | None:
        if command.on:
            self.feed.subscribe(call)
            return None
        self.feed.unsubscribe(call.caller.conn)
        return ""

    def say(self, call: Call, command: SayInLobby) -> str | Refusal:
        return self.talk.say(call.caller, command.text) or ""

    def disconnected(self, conn: int) -> None:
        self.feed.unsubscribe(conn)
        self.talk.forget(conn)
