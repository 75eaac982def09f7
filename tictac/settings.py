"""What an operator decides about a node."""

import ssl
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from ipaddress import IPv4Network, IPv6Network
from pathlib import Path

from tictac.cluster.address import Address


@dataclass(frozen=True)
class Limits:
    """Bounds on what clients may use, well above honest play. `--limit NAME=N` sets one."""

    connections: int = 20_000
    per_address: int = 500
    per_gateway: int = 1000
    login_seconds: int = 120
    keepalive_seconds: int = 60
    commands: int = 2000
    """A second, on one connection; so is `chat`."""
    chat: int = 20
    matches: int = 200
    watching: int = 1000
    observers: int = 10_000
    json_depth: int = 16
    unsent_bytes: int = 1 << 20
    frame_bytes: int = 16 << 20
    loopback: bool = False
    """Whether the limits on connections and rates hold for this machine's own clients too."""


@dataclass(frozen=True)
class LinkTls:
    """Mutual TLS between nodes."""

    dial: ssl.SSLContext
    accept: ssl.SSLContext


@dataclass(frozen=True)
class Settings:
    """The flags of `tictac node`."""

    cookie: str = field(repr=False)
    address: Address = field(default_factory=lambda: Address("tictac", "127.0.0.1"))
    peers: Sequence[Address] = ()
    discover: bool = False
    port: int | None = None
    bind: str | None = None
    store: str = field(default="sqlite", repr=False)
    data: Path | None = None
    keep_finished: float = 7 * 24 * 3600
    grace: float = 120
    gateways: Sequence[tuple[str, int]] = ()
    game_files: Sequence[Path] = ()
    game_settings: Mapping[tuple[str, str], str] = field(default_factory=dict)
    limits: Limits = field(default_factory=Limits)
    proxies: Sequence[IPv4Network | IPv6Network] = ()
    public_url: str = ""
    client_tls: ssl.SSLContext | None = None
    link_tls: LinkTls | None = None
