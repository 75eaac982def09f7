"""The typed answers that only the client builds: what a server offers, steps and records."""

from typing import Any

from msgspec import Struct

from tictac.protocol.forms import ClockPreset, GameInfo, State
from tictac.protocol.terms import Terms


class Catalog(Struct, frozen=True, rename="camel"):
    """What GMS tells a lobby. An older server sends only `games` and `families`."""

    games: list[GameInfo] = []
    families: dict[str, int] = {}
    featured: list[str] = []
    """The games for the top of a lobby."""
    clock_presets: list[ClockPreset] = []
    match_options: list[str] = []
    """The dotted options of NEW that the cluster takes now."""


class HistoryStep(Struct, frozen=True):
    """One change in a match's history, and the state that it led to."""

    seq: int
    change: str
    name: str | None = None
    move: str | None = None
    state: State | None = None
    at: float | None = None
    """When it happened, in seconds since 1970, if the store knows."""
    agreed: str = ""
    """`draw` or `takeback`, if the players agreed on one."""
    to: int | None = None
    """The `seq` that a takeback returned to."""


class Record(Struct, frozen=True, rename="camel"):
    """A finished match as a file, such as PGN or SGF."""

    name: str
    media_type: str
    text: str


def options_of(terms: Terms | None) -> dict[str, Any]:
    """The options of NEW and QUE that ask for these terms."""
    if terms is None:
        return {}
    options = {
        "clock.move": f"{terms.move:f}" if terms.move else None,
        "match.chat": None if terms.chat == "open" else terms.chat,
        "match.seat": None if terms.seat == "" else terms.seat,
        "match.rated": terms.rated or None,
        "match.for": terms.invited or None,
        "match.expires": f"{terms.expires:f}" if terms.expires else None,
    }
    return terms.clock_options() | {key: it for key, it in options.items() if it is not None}
