"""What an operator decides about a node."""

import ssl
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from ipaddress import IPv4Network, IPv6Network
from pathlib import Path
from typing import Literal

from tictac.config.address import NodeAddress
from tictac.protocol.arguments import MAX_SECONDS
from tictac.protocol.club_info import ClubInfo
from tictac.system.timing import DEFAULT, Timing


@dataclass(frozen=True)
class Limits:
    """Bounds on what clients may use, well above normal play. `--limit NAME=N` sets one."""

    connections: int = 20_000
    per_address: int = 500
    per_gateway: int = 1000
    login_seconds: int = 120
    keepalive_seconds: int = 60
    commands: int = 2000
    """Commands a second, on one connection."""
    cpu_percent: int = 25
    """The share of a core that one connection's commands may cost, on all nodes together."""
    http_requests: int = 200
    """HTTP requests a second, from one address."""
    chat: int = 20
    """Chat messages, offers, refusals of offers and reports a second, on one connection."""
    matches: int = 200
    """Matches that one connection may play at once. `watching` is the same for observing."""
    watching: int = 1000
    observers: int = 10_000
    """Observers of one match."""
    node_matches: int = 1_000_000
    """Unfinished matches on this node. It takes over more, but creates no more."""
    tournaments: int = 1000
    """Unfinished tournaments in the cluster."""
    min_clock: float = 0
    max_clock: float = 0
    """The bounds of a new match's move clock, in seconds. 0 is no bound."""
    max_grace: float = MAX_SECONDS
    rule_seconds: float = 1
    """How long a game's rules may take for one change, with its views. 0 is no limit."""
    json_depth: int = 16
    unsent_bytes: int = 1 << 20
    """Output that may wait for a slow client before it is disconnected."""
    compressors: int = 500
    """WebSockets whose earlier states are remembered, to compress the next. 0 compresses none."""
    frame_bytes: int = 16 << 20
    """The largest frame on a link between nodes."""
    loopback: bool = False
    """Whether the limits on connections and rates hold for this machine's own clients too."""
    bot_pause: float = 0.6
    """The least seconds that a seated bot takes over a move, where people are following."""


@dataclass(frozen=True)
class LinkTls:
    """Mutual TLS between nodes."""

    dial: ssl.SSLContext
    accept: ssl.SSLContext


@dataclass(frozen=True)
class Credentials:
    """What a node or an operator's tool needs to open a link, and the link's largest frame."""

    cookie: str = field(repr=False)
    tls: LinkTls | None = None
    max_frame: int = Limits.frame_bytes


@dataclass(frozen=True)
class Settings:
    """The flags of `tictac node`."""

    cookie: str = field(repr=False)
    address: NodeAddress = field(default_factory=lambda: NodeAddress("tictac", "127.0.0.1"))
    peers: Sequence[NodeAddress] = ()
    discover: bool = False
    port: int | None = None
    bind: str | None = None
    store: str = field(default="sqlite", repr=False)
    data: Path | None = None
    keep_finished: float = 7 * 24 * 3600
    grace: float = 120
    timing: Timing = DEFAULT
    gateways: Sequence[tuple[str, int]] = ()
    game_files: Sequence[Path] = ()
    game_settings: Mapping[tuple[str, str], str] = field(default_factory=dict)
    limits: Limits = field(default_factory=Limits)
    proxies: Sequence[IPv4Network | IPv6Network] = ()
    public_url: str = ""
    client_tls: ssl.SSLContext | None = None
    link_tls: LinkTls | None = None
    allowed_origins: Sequence[str] = ()
    guests: bool = True
    signup: Literal["open", "invite", "closed"] = "open"
    club_name: str = ""
    welcome: str = ""
    keep_archived: float = 0
    """Days for which the archive keeps a match. 0 is for ever."""
    push_services: Sequence[str] = ()
    """The hosts that Web Push may go to, in place of the known services."""
    notify: Sequence[str] = field(default=(), repr=False)
    """The operator's own channels, as apprise URLs."""
    takes_seeds: bool = False
    """Whether a tournament may choose its matches' seeds. No flag sets it: only the arena does."""

    @property
    def club(self) -> ClubInfo:
        return ClubInfo(self.club_name, self.welcome, self.guests, self.signup)

    @property
    def credentials(self) -> Credentials:
        return Credentials(self.cookie, self.link_tls, self.limits.frame_bytes)
