"""Sending a message to a node, this one included."""

from collections.abc import Callable, Mapping
from typing import Any

from msgspec import Struct

from tictac.cluster.link import NodeLink
from tictac.cluster.messages import LinkMessage
from tictac.rules.refusal import Refusal


class MessageRouter:
    """Delivers messages by type. As in Erlang, a message for a node that is down is dropped."""

    def __init__(self, name: str) -> None:
        self.name: str = name
        self.links: dict[str, NodeLink] = {}
        """The links that are up, by node name. The mesh keeps this current."""
        self.tags: dict[str, list[int]] = {}
        """What each member could read when it was last up. The mesh keeps this current."""
        self.routes: Mapping[type, Callable[[Any], None]] = {}
        """The handler of each type of message on this node. node/wiring.py fills it in."""

    def route(self, message: LinkMessage) -> None:
        self.routes[type(message)](message)

    def send(self, node: str, message: LinkMessage) -> None:
        if node == self.name:
            self.routes[type(message)](message)
        elif (link := self.links.get(node)) is not None:
            link.send(message)

    def broadcast(self, message: LinkMessage) -> None:
        """Send to every node that is up, this one included."""
        for link in self.links.values():
            link.send(message)
        self.route(message)

    def can_read(self, node: str, kind: type[Struct]) -> bool:
        """Whether a node is up, and knows a message or query that the first release lacks."""
        link = self.links.get(node)
        return kind.__struct_config__.tag in link.hello.tags if link else node == self.name

    def check_upgraded(self, kind: type[Struct]) -> Refusal | None:
        """Refuse the feature that came with this message, while a member's release lacks it."""
        tag = kind.__struct_config__.tag
        if older := sorted(node for node, tags in self.tags.items() if tag not in tags):
            reason = f"That needs every node to be upgraded, and these are not: {', '.join(older)}."
            return Refusal(reason, "unavailable")
        return None

    def reaches(self, node: str) -> bool:
        return node == self.name or node in self.links
