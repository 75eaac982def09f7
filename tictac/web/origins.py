"""Which pages may use a node: its own, and those that `--allow-origin` names."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from aiohttp import web

from tictac.config.origins import ANY, origin_of
from tictac.web.headers import page_policy

SHARED = ("/client.js", "/api/", "/pictures/")
"""The starts of the paths that an allowed page may read."""


@dataclass(frozen=True)
class OriginRules:
    """`allowed` holds origins as `origin_of` writes them, or ANY."""

    allowed: Sequence[str]
    public_url: str

    @cached_property
    def policy(self) -> str:
        """The content security policy of our own page. It may fail over to the allowed origins."""
        # A policy has no way to write an IPv6 address.
        named = [origin for origin in self.allowed if "[" not in origin]
        sources = ["http:", "https:"] if ANY in named else named
        return page_policy([*sources, *(it.replace("http", "ws", 1) for it in sources)])

    def may_connect(self, request: web.Request) -> bool:
        """Whether a request may open a WebSocket."""
        origin = request.headers.get("Origin")
        if origin is None:  # Browsers always send one.
            return True
        own = {_requested_origin(request, origin.partition("://")[0]), origin_of(self.public_url)}
        return origin_of(origin) in own - {None} or self._allows(origin)

    def may_fail_over(self, request: web.Request) -> bool:
        """Whether other nodes that have the same rules would let in the page that is asking."""
        # A page sends no Origin with a GET to its own node.
        own = _requested_origin(request, request.scheme) or ""
        return self._allows(request.headers.get("Origin", own))

    def share(self, request: web.Request, response: web.StreamResponse) -> None:
        """Add the headers that let an allowed page read the response."""
        if self.allowed and request.path.startswith(SHARED):
            response.headers["Vary"] = "Origin"
            if self._allows(origin := request.headers.get("Origin", "")):
                shown = ANY if ANY in self.allowed else origin_of(origin)
                response.headers["Access-Control-Allow-Origin"] = shown or ""

    def _allows(self, origin: str) -> bool:
        return ANY in self.allowed or origin_of(origin) in self.allowed


def _requested_origin(request: web.Request, scheme: str) -> str | None:
    # For a request in absolute form, `request.host` lacks the port.
    return origin_of(f"{scheme}://{request.headers.get('Host', request.host)}")
