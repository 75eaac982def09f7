"""Sending a message to a node, this one included."""

from collections.abc import Callable
from typing import Any, TypeVar

from tictac.cluster.link import Link
from tictac.messages import Message

M = TypeVar("M")


class Post:
    """Routes messages by type. As in Erlang, one for a node that is down is dropped."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.links: dict[str, Link] = {}
        self._handlers: dict[type, Callable[[Any], None]] = {}

    def on(self, kind: type[M], handler: Callable[[M], None]) -> None:
        """Say who handles one type of message on this node."""
        self._handlers[kind] = handler

    def route(self, message: Message) -> None:
        self._handlers[type(message)](message)

    def send(self, node: str, message: Message) -> None:
        if node == self.name:
            self._handlers[type(message)](message)
        elif (link := self.links.get(node)) is not None:
            link.send(message)

    def broadcast(self, message: Message) -> None:
        """Send to every node that is up, this one included."""
        for link in self.links.values():
            link.send(message)
        self.route(message)

    def reaches(self, node: str) -> bool:
        return node == self.name or node in self.links
