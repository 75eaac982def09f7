"""The limit on how fast one address may make HTTP requests."""

from collections import OrderedDict
from dataclasses import dataclass, field

from aiohttp import web
from aiohttp.typedefs import Handler

from tictac.sessions.rate_limit import Bucket
from tictac.system.environment import Now
from tictac.transport.limiter import ConnectionLimiter
from tictac.web.forwarded import client_of

BURST = 20
"""An address may save up this many seconds of its allowance: a class opens the page all at once."""
MAX_ADDRESSES = 50_000
"""The most addresses that are counted. The one that has been quiet for longest is forgotten."""


@dataclass(eq=False)
class RequestLimiter:
    """Answers 429 beyond `--limit http-requests`. An IPv6 client counts as its /64 network."""

    limiter: ConnectionLimiter
    now: Now
    _buckets: OrderedDict[bytes, Bucket] = field(default_factory=OrderedDict)

    @web.middleware
    async def middleware(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        client, rate = client_of(request, self.limiter), self.limiter.limits.http_requests
        if client is None or not self.limiter.is_limited(client):
            return await handler(request)
        key, now = client.packed[:8], self.now()
        bucket = self._buckets.setdefault(key, Bucket(rate, now, least=rate * BURST))
        self._buckets.move_to_end(key)
        if len(self._buckets) > MAX_ADDRESSES:
            self._buckets.popitem(last=False)
        if bucket.take(1, now):
            return await handler(request)
        text = f"Slow down: the most is {rate} requests a second.\n"
        response = web.Response(status=429, text=text, headers={"Retry-After": "1"})
        response.force_close()  # That drops the requests that were sent behind this one.
        return response
