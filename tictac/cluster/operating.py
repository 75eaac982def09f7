"""What an operator's tools ask of a node, over its link port and with the cookie."""

import contextlib
from typing import Literal

import msgspec
from msgspec import Struct

from tictac.cluster import handshake
from tictac.cluster.address import Address
from tictac.cluster.handshake import Credentials, Hello, HungUpError, RefusedError
from tictac.cluster.wire import WireError
from tictac.errors import OperatorError
from tictac.messages import Report

PATIENCE = 30.0


class Order(Struct, frozen=True):
    action: Literal["name", "status", "join", "drain", "forget"]
    peer: str = ""


class Outcome(Struct, frozen=True):
    """`node` is the address of the node that answered."""

    node: str
    error: str = ""
    nodes: list[Report] = []


class NobodyThereError(OperatorError):
    """No node of that name is listening."""


async def give(order: Order, target: Address, credentials: Credentials) -> Outcome:
    """Have a running node carry out an order."""
    try:
        wire, _ = await handshake.dial(target, credentials, Hello())
        with contextlib.closing(wire):
            wire.write(msgspec.msgpack.encode(order))
            outcome = await handshake.receive(wire, Outcome, PATIENCE)
    except RefusedError as refusal:
        raise OperatorError(str(refusal)) from None
    except WireError as error:
        kind = OperatorError if isinstance(error, HungUpError) else NobodyThereError
        raise kind(f"Can't reach {str(target).lstrip('@')}: {error}.") from None
    if outcome.error:
        raise OperatorError(outcome.error)
    return outcome
