"""`tictac node`."""

import dataclasses
import ipaddress
import math
import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from tictac.cli import common
from tictac.cli.common import exit_on_stop_signal, listed, option, run
from tictac.config import origins, tls
from tictac.config.address import NodeAddress
from tictac.config.settings import Limits, Settings
from tictac.protocol.arguments import MAX_SECONDS
from tictac.protocol.text import escape
from tictac.system import logs
from tictac.system.errors import OperatorError
from tictac.system.timing import DEFAULT, Timing

_LIMITS = [limit.name.replace("_", "-") for limit in dataclasses.fields(Limits)]
LONGEST_CLUB_NAME, LONGEST_WELCOME = 60, 300
MAX_RULE_SECONDS = 60
MAX_KEPT_DAYS = 1_000_000
"""Times of expiry must fit in 64 bits. So a longer `--keep-archived` counts as this, and a longer
`--keep-finished` as for ever."""
_SECONDS_UP_TO = {
    **dict.fromkeys(("min-clock", "max-clock", "max-grace"), MAX_SECONDS),
    "rule-seconds": MAX_RULE_SECONDS,
    "bot-pause": 10,
}
"""The limits that may have decimals, each with its highest value."""


def node(
    name: Annotated[
        str, option("name", "NAME@HOST[:PORT]", "This node. It listens on HOST; PORT is for links.")
    ] = "tictac@127.0.0.1",
    peers: Annotated[
        list[str] | None,
        option("peers", "NAME@HOST[:PORT]", "Members to join, comma-separated or repeated."),
    ] = None,
    discover: Annotated[bool, option("discover", None, "Find members by mDNS.")] = False,
    port: Annotated[
        int | None,
        option("port", "N", "For clients. By default 8000, or the next free.", min=0, max=65535),
    ] = None,
    bind: Annotated[str | None, option("bind", "ADDRESS", "Listen here, not on HOST.")] = None,
    cookie: common.Cookie = None,
    cookie_file: common.CookieFile = None,
    store: Annotated[
        str, option("store", "STORE", "Where matches are kept: memory, sqlite or postgresql://...")
    ] = "sqlite",
    data: Annotated[
        Path | None, option("data", "DIR", "The folder for SQLite. By default, the user's own.")
    ] = None,
    keep_finished: Annotated[
        float, option("keep-finished", "SECONDS", "How long finished matches are kept.", min=0)
    ] = Settings.keep_finished,
    grace: Annotated[
        float,
        option("grace", "SECONDS", "How long a dropped player keeps name and seats.", min=0),
    ] = Settings.grace,
    takeover_after: Annotated[
        float | None,
        option(
            "takeover-after",
            "SECONDS",
            "How long a silent node keeps its matches: by default 2. Raise it on a slow network.",
        ),
    ] = None,
    game: Annotated[list[Path] | None, option("game", "FILE", "Serve the game in a file.")] = None,
    gateway: Annotated[
        list[str] | None, option("gateway", "GAME=PORT", "Serve a game's own wire format.")
    ] = None,
    set_: Annotated[list[str] | None, option("set", "GAME.KEY=VALUE", "A game's setting.")] = None,
    guests: Annotated[
        Literal["yes", "no"], option("guests", "yes|no", "Whether people with no account may play.")
    ] = "yes",
    signup: Annotated[
        Literal["open", "invite", "closed"],
        option("signup", "open|invite|closed", "Who may register."),
    ] = "open",
    club_name: Annotated[str, option("club-name", "TEXT", "What the server is called.")] = "",
    welcome: Annotated[str, option("welcome", "TEXT", "A line for those who arrive.")] = "",
    keep_archived: Annotated[
        float,
        option(
            "keep-archived", "DAYS", "How long members' matches are kept. 0 is for ever.", min=0
        ),
    ] = 0,
    push_host: Annotated[
        list[str] | None,
        option("push-host", "HOST", "Allow Web Push only to these, and not the known services."),
    ] = None,
    notify: Annotated[
        list[str] | None,
        option("notify", "URL", "An apprise URL through which members can be told of their turn."),
    ] = None,
    limit: Annotated[
        list[str] | None, option("limit", "NAME=N", f"Change a limit: {', '.join(_LIMITS)}.")
    ] = None,
    proxy: Annotated[
        list[str] | None,
        option("proxy", "ADDRESS[/BITS]", "Believe PROXY headers and X-Forwarded-For from here."),
    ] = None,
    public_url: Annotated[
        str, option("public-url", "URL", "Where browsers reach this node, behind a proxy.")
    ] = "",
    allow_origin: Annotated[
        list[str] | None,
        option("allow-origin", "ORIGIN", "Let pages from here use this node. * is any origin."),
    ] = None,
    tls_cert: Annotated[
        Path | None, option("tls-cert", "FILE", "A certificate; clients must then use TLS.")
    ] = None,
    tls_key: Annotated[
        Path | None, option("tls-key", "FILE", "Its key, if in another file.")
    ] = None,
    link_cert: common.LinkCert = None,
    link_key: common.LinkKey = None,
    link_ca: common.LinkCa = None,
    log_format: Annotated[
        Literal["plain", "json"], option("log-format", "plain|json", "How the log is written.")
    ] = "plain",
    log_level: Annotated[
        Literal["debug", "info", "warning", "error"],
        option("log-level", "LEVEL", "debug, info, warning or error. debug may show secrets."),
    ] = "info",
    until_input_ends: Annotated[bool, typer.Option("--until-input-ends", hidden=True)] = False,
) -> None:
    """Run one node, until SIGTERM or Ctrl-C."""
    exit_on_stop_signal()
    from tictac.cli.serving import serve

    if not grace <= MAX_SECONDS:
        raise OperatorError(f"--grace is a number of seconds, from 0 to {MAX_SECONDS}.")
    limits = _limits(listed(limit))
    settings = Settings(
        address=NodeAddress.parse(name),
        peers=[NodeAddress.parse(peer) for peer in listed(peers)],
        port=port,
        bind=bind.strip("[]") if bind else None,
        cookie=common.load_cookie(cookie, cookie_file),
        store=store,
        data=data,
        keep_finished=math.inf if keep_finished > MAX_KEPT_DAYS * 24 * 3600 else keep_finished,
        grace=grace,
        gateways=[_gateway(text) for text in listed(gateway)],
        game_settings=dict(map(common.game_setting, _unsplit(set_ or []))),
        discover=discover,
        game_files=game or (),
        limits=limits,
        timing=_timing(takeover_after, limits),
        proxies=[_network(text) for text in listed(proxy)],
        public_url=_url(public_url),
        allowed_origins=[origins.parse_allowed(text) for text in listed(allow_origin)],
        guests=guests == "yes",
        signup=signup,
        club_name=_one_line("--club-name", club_name, LONGEST_CLUB_NAME),
        welcome=_one_line("--welcome", welcome, LONGEST_WELCOME),
        keep_archived=min(keep_archived, MAX_KEPT_DAYS),
        push_services=listed(push_host),
        notify=notify or (),
        client_tls=tls.for_clients(tls_cert, tls_key),
        link_tls=tls.for_links(link_cert, link_key, link_ca),
    )
    logs.configure(settings.address.name, log_format, log_level)
    os.environ["TICTAC_LOG_FORMAT"] = log_format  # The bots' worker processes read this.
    run(serve(settings, log_format, until_input_ends))


def _limits(texts: list[str]) -> Limits:
    limits = Limits(**dict(map(_limit, texts)))
    if 0 < limits.max_clock < limits.min_clock:
        raise OperatorError("--limit min-clock can't be above max-clock.")
    return limits


def _timing(takeover_after: float | None, limits: Limits) -> Timing:
    """A rule that takes all of its time must not cost the node its lease or its links."""
    least = max(1.0, 2 * limits.rule_seconds)
    if takeover_after is None:
        return Timing(max(DEFAULT.lease, least))
    if not least <= takeover_after <= 2 * MAX_RULE_SECONDS:
        raise OperatorError(
            f"--takeover-after is a number of seconds from {least:g} to {2 * MAX_RULE_SECONDS},"
            " and at least twice --limit rule-seconds."
        )
    return Timing(takeover_after)


def _limit(text: str) -> tuple[str, Any]:
    name, _, value = text.strip().replace("_", "-").partition("=")
    if name not in _LIMITS:
        raise OperatorError(f"--limit takes NAME=N, where NAME is one of {', '.join(_LIMITS)}.")
    if name == "loopback":
        if value not in ("yes", "no"):
            raise OperatorError("--limit loopback is yes or no.")
        return name, value == "yes"
    if name in _SECONDS_UP_TO:
        most = _SECONDS_UP_TO[name]
        if not re.fullmatch(r"[0-9]{1,10}(\.[0-9]{1,6})?", value) or float(value) > most:
            raise OperatorError(f"--limit {name} is a number of seconds, from 0 to {most}.")
        return name.replace("-", "_"), float(value)
    least = 1 << 16 if name.endswith("-bytes") else int(name != "compressors")
    most = {"json-depth": 200}.get(name, 86_400 if name.endswith("-seconds") else 1 << 30)
    if not re.fullmatch("[0-9]{1,10}", value) or not least <= int(value) <= most:
        raise OperatorError(f"--limit {name} is a whole number from {least} to {most}.")
    return name.replace("-", "_"), int(value)


def _network(text: str) -> ipaddress.IPv4Network | ipaddress.IPv6Network:
    try:
        return ipaddress.ip_network(text.strip(), strict=False)
    except ValueError:
        raise OperatorError(f"--proxy takes an address or a network, not {text!r}.") from None


def _one_line(flag: str, text: str, longest: int) -> str:
    text = text.strip()
    if len(text) > longest or escape(text.encode(errors="replace").decode()) != text:
        raise OperatorError(f"{flag} is one line of up to {longest} characters of plain text.")
    return text


def _url(text: str) -> str:
    pattern = r"https?://([\w.-]+|\[[0-9a-fA-F:]+\])(:[0-9]+)?(/[\w./~-]*)?"
    if text and not re.fullmatch(pattern, text):
        raise OperatorError(f"--public-url looks like https://games.example.org, not {text!r}.")
    return text.rstrip("/")


def _gateway(text: str) -> tuple[str, int]:
    found = re.fullmatch(r"([\w.]+)=([0-9]{1,5})", text.strip())
    if not found or not 0 < int(found[2]) < 65536:
        raise OperatorError(f"--gateway takes GAME=PORT, not {text!r}.")
    return found[1], int(found[2])


def _unsplit(settings: list[str]) -> list[str]:
    """Rejoin the settings of TICTAC_SET, which Typer splits at every space, even in a value."""
    variable = os.environ.get("TICTAC_SET", "").strip()
    if variable and variable.split() == settings:
        return re.split(r"\s+(?=[\w.]+\.[\w-]+=)", variable)
    return settings
