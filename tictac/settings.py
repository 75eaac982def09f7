"""What an operator decides about a node."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tictac.cluster.address import Address


@dataclass(frozen=True)
class Limits:
    """Bounds on what clients may use, well above honest play."""

    matches: int = 200
    watching: int = 1000
    observers: int = 10_000
    json_depth: int = 16
    unsent: int = 1 << 20


@dataclass(frozen=True)
class Settings:
    """The flags of `tictac node`."""

    cookie: str = field(repr=False)
    address: Address = field(default_factory=lambda: Address("tictac", "127.0.0.1"))
    peers: Sequence[Address] = ()
    port: int | None = None
    bind: str | None = None
    store: str = field(default="sqlite", repr=False)
    data: Path | None = None
    keep_finished: float = 7 * 24 * 3600
    grace: float = 120
    gateways: Sequence[tuple[str, int]] = ()
    game_settings: Mapping[tuple[str, str], str] = field(default_factory=dict)
    limits: Limits = field(default_factory=Limits)
