"""Helpers for tests of accounts, and of the features that need them."""

import asyncio
import contextlib

from tests.support.embedded import EmbeddedNode
from tests.support.players import Player, eventually
from tictac.accounts.hashing import PasswordHashing
from tictac.cluster.admin import AdminRequest, send_request
from tictac.moderation.inputs import checked
from tictac.protocol.club.moderation import Moderate
from tictac.store.factory import make_records, make_store

PASSWORD = "correct-horse"


class QuickHashing(PasswordHashing):
    """Stands in for Argon2 where a test makes many logins."""

    async def hash(self, password):
        await asyncio.sleep(0)
        return f"quick:{password[::-1]}"

    async def verify(self, stored, password):
        return stored == await self.hash(password)


def register(player, *options):
    """Make a logged-in guest a member, whose password is PASSWORD."""
    player.guest_token = player.token
    player.token = player.ok("REG", f"password={PASSWORD}", *options)["token"]
    return player


def member(node, name):
    return register(node.player(name))


def operate(node, action, target="", text="", **more):
    """What `tictac admin` gets for an order, over the link port. Raises OperatorError."""
    request = AdminRequest("moderate", order=checked(Moderate(action, target, text, **more)))
    address, credentials = node.node.address, node.node.settings.credentials
    return node.run(send_request(request, address, credentials)).answer


def moderator(node, name):
    player = member(node, name)
    operate(node, "grant", name)
    return player


def another_device(node, name, password=PASSWORD):
    player = node.connect()
    reply = player.ok("CON", name, f"password={password}")
    player.name, player.id, player.token = reply["name"], reply["id"], reply["token"]
    return player


def from_address(node, address):
    """A connection that comes from another loopback address, such as 127.0.0.2."""
    return Player(node.port, source=address)


def start_match(first, second, *options):
    match = first.ok("NEW", *options).match
    second.ok("ACC", match)
    return match


def win_at_tictactoe(first, second, match):
    for player, cell in zip([first, second] * 3, "14253", strict=False):
        player.ok("PLA", match, cell)


def is_closed(player):
    """Read until the server closes the connection, and give the last update's fields."""
    while player.read() is not None:
        pass
    return player.heard[-1].fields


class EmbeddedClub:
    """Nodes in threads of this process, on a real store. They start far sooner than processes."""

    def __init__(self, folder, store="sqlite"):
        self.folder, self.store, self.nodes, self._addresses = folder, store, {}, {}

    def start(self, name, *games, alone=False, **settings):
        """Start a node, or start it again. Unless it is `alone`, it links to those that run."""
        running = [] if alone else list(self.nodes.values())
        if name in self._addresses:
            settings["address"] = self._addresses[name]
        node = self.nodes[name] = EmbeddedNode(
            *games,
            name=name,
            store=make_store(self.store, name, self.folder, settings.get("keep_finished", 3600)),
            records=make_records(self.store, name, self.folder),
            hashing=QuickHashing(),
            peers=[it.node.address for it in running],
            **settings,
        )
        self._addresses[name] = node.node.address
        for other in running:
            eventually(lambda other=other: name in other.node.parts.router.links)
        return node

    def stop(self, name):
        self.nodes.pop(name).close()
        for other in self.nodes.values():
            eventually(lambda other=other: name not in other.node.parts.router.links)

    def run(self, request):
        """The result of a request to the records."""
        node = next(iter(self.nodes.values()))
        return node.run(node.node.parts.club.records.run(request))

    def close(self):
        with contextlib.ExitStack() as stack:
            for node in self.nodes.values():
                stack.callback(node.close)
