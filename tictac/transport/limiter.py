"""Counting connections, in all and by address."""

import ipaddress
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from tictac.config.settings import Limits
from tictac.system.network import IpAddress


@dataclass
class ConnectionLimiter:
    """Counts the connections that the limits apply to, over all of a node's ports.

    An IPv6 client counts as its /64 network, since it can choose any address in that.
    """

    limits: Limits
    _proxies: Sequence[ipaddress.IPv4Network | ipaddress.IPv6Network]
    total: int = 0
    refused: int = 0
    _counts: Counter[bytes] = field(default_factory=Counter)

    def is_proxy(self, address: IpAddress | None) -> bool:
        """Whether this address is a proxy that is trusted to name its clients."""
        return address is not None and any(address in network for network in self._proxies)

    def is_limited(self, address: IpAddress | None) -> bool:
        """Whether the limits apply. An address of None is a gateway that acts for no client."""
        return address is not None and (self.limits.loopback or not address.is_loopback)

    def enter(self, address: IpAddress) -> bool:
        """Count a new connection and return True, unless it would be over a limit."""
        key, limits = address.packed[:8], self.limits
        # A proxy's own address may stand for many clients, so `per_address` does not apply to it.
        crowded = self._counts[key] >= limits.per_address and not self.is_proxy(address)
        if crowded or self.total >= limits.connections:
            return False
        self._counts[key] += 1
        self.total += 1
        return True

    def leave(self, address: IpAddress) -> None:
        key = address.packed[:8]
        self.total -= 1
        self._counts[key] -= 1
        if not self._counts[key]:
            del self._counts[key]
