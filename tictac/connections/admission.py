"""Counting connections, in all and by address."""

import ipaddress
from collections import Counter
from collections.abc import Sequence

from tictac.connections.proxy import IpAddress
from tictac.settings import Limits


class Admission:
    """An IPv6 client counts as its /64 network, since it can have any address in that."""

    def __init__(
        self, limits: Limits, proxies: Sequence[ipaddress.IPv4Network | ipaddress.IPv6Network]
    ) -> None:
        self.total = 0
        self._limits = limits
        self._proxies = proxies
        self._counts: Counter[bytes] = Counter()

    def is_proxy(self, address: IpAddress | None) -> bool:
        """Whether this caller is believed about who its client is."""
        return address is not None and any(address in network for network in self._proxies)

    def is_limited(self, address: IpAddress | None) -> bool:
        """None is a gateway of this node, acting for nobody."""
        return address is not None and (self._limits.loopback or not address.is_loopback)

    def enter(self, address: IpAddress) -> bool:
        """Count a connection in, unless it is one too many."""
        key, limits = address.packed[:8], self._limits
        # A proxy that names no client stands for many.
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
