"""What an operator's tools ask of a node, over its link port and with the cookie."""

import contextlib
from typing import Any, Literal

import msgspec
from msgspec import Struct

from tictac.cluster import handshake
from tictac.cluster.frames import FrameStream, LinkError
from tictac.cluster.handshake import Handshake, HungUpError, NodeHello, RefusedError
from tictac.cluster.messages import (
    CostQuery,
    MatchCost,
    MatchCosts,
    MatchOrder,
    NodeReport,
    OrderOutcome,
)
from tictac.cluster.queries import ClusterQueries
from tictac.config.address import NodeAddress
from tictac.config.settings import Credentials
from tictac.protocol.club.moderation import Moderate
from tictac.protocol.tournament_forms import TournamentInfo
from tictac.system.environment import REAL, Environment
from tictac.system.errors import OperatorError

PATIENCE = 30.0
"""Seconds to wait for the node's reply. A drain takes several."""


class AdminRequest(Struct, frozen=True):
    """What an operator's tool asks a node to do. `peer` is the node to join or forget."""

    action: Literal[
        "name", "status", "join", "drain", "forget", "matches", "end", "retry", "moderate",
        "tournaments", "end tournament",
    ]  # fmt: skip
    peer: str = ""
    match: str = ""
    """The match to end or retry, or the tournament to end."""
    limit: int = 0
    """The most matches or tournaments to list."""
    order: Moderate | None = None


class RecordsStatus(Struct, frozen=True):
    """Whether the club's records answer, as one node finds. With `none`, it knows of none."""

    state: Literal["none", "up", "away"]
    keeper: str | None = None
    """The node that has them, unless they are in a shared store."""


class AdminReply(Struct, frozen=True):
    """A node's reply to an AdminRequest. `node` is the address of the node that answered."""

    node: str
    error: str = ""
    nodes: list[NodeReport] = []
    matches: list[MatchCost] = []
    total: int = 0
    """How many matches or tournaments there are, listed or not."""
    missing: list[str] = []
    """The nodes whose matches are not counted, because they are down or of the first release."""
    records: RecordsStatus | None = None
    """For `status`, unless the node is of the first release."""
    answer: dict[str, Any] = {}
    """For `moderate`: what ADM would give in JSON."""
    tournaments: list[TournamentInfo] = []


class MatchOrderError(OperatorError):
    """A MatchOrder was not carried out. `code` is the protocol's error code for that."""

    def __init__(self, sentence: str, code: str) -> None:
        super().__init__(sentence)
        self.code = code


class NodeNotFoundError(OperatorError):
    """No node of that name is listening."""


async def send_request(
    request: AdminRequest,
    target: NodeAddress,
    credentials: Credentials,
    environment: Environment = REAL,
) -> AdminReply:
    """Have a running node carry out a request."""
    try:
        stream, _ = await Handshake(credentials, NodeHello(), environment).dial(target)
        with contextlib.closing(stream):
            stream.write(msgspec.msgpack.encode(request))
            reply = await _receive_reply(stream, request)
    except RefusedError as refusal:
        raise OperatorError(str(refusal)) from None
    except LinkError as error:
        kind = OperatorError if isinstance(error, HungUpError) else NodeNotFoundError
        raise kind(f"Can't reach {str(target).lstrip('@')}: {error}.") from None
    if reply.error:
        raise OperatorError(reply.error)
    return reply


async def _receive_reply(stream: FrameStream, request: AdminRequest) -> AdminReply:
    try:
        return await handshake.receive(stream, AdminReply, PATIENCE)
    except LinkError:
        if stream.closed and (request.match or request.limit or request.order):
            raise OperatorError(
                "That node hung up; one of an earlier release can't do this."
            ) from None
        raise


# The node's side of the requests about matches, which concern the whole cluster.


async def list_matches(queries: ClusterQueries, node: str, limit: int) -> AdminReply:
    """The reply of `node`: the matches that are set aside, and then the others, costliest first."""
    pages = await queries.ask_all(CostQuery(limit), MatchCosts)
    entries = list({it.match: it for page in pages.values() for it in page.entries}.values())
    entries.sort(key=lambda entry: (not entry.cause, -entry.seconds, entry.match))
    total, missing = sum(page.total for page in pages.values()), queries.missing(pages)
    return AdminReply(node, matches=entries[:limit], total=total, missing=missing)


async def order_match(queries: ClusterQueries, order: MatchOrder) -> None:
    """Have a match's owner carry out an order. Raises MatchOrderError if it does not."""
    outcomes = await queries.ask_all(order, OrderOutcome, enough=lambda _: True)
    if not outcomes:
        sentence = f"No node has answered for match {order.match}; see tictac matches."
        raise MatchOrderError(sentence, "unknown_outcome")
    for outcome in outcomes.values():
        if outcome.error:
            raise MatchOrderError(outcome.error, outcome.code)
