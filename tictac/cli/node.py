"""`tictac node`."""

import dataclasses
import ipaddress
import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from tictac import logs, tls
from tictac.cli.common import (
    Cookie,
    CookieFile,
    LinkCa,
    LinkCert,
    LinkKey,
    exit_on_stop_signal,
    listed,
    load_cookie,
    option,
    run,
)
from tictac.cluster.address import Address
from tictac.errors import OperatorError
from tictac.protocol.arguments import MAX_SECONDS
from tictac.settings import Limits, Settings

_LIMITS = [limit.name.replace("_", "-") for limit in dataclasses.fields(Limits)]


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
    cookie: Cookie = None,
    cookie_file: CookieFile = None,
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
    game: Annotated[list[Path] | None, option("game", "FILE", "Serve the game in a file.")] = None,
    gateway: Annotated[
        list[str] | None, option("gateway", "GAME=PORT", "Serve a game's own wire format.")
    ] = None,
    set_: Annotated[list[str] | None, option("set", "GAME.KEY=VALUE", "A game's setting.")] = None,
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
    tls_cert: Annotated[
        Path | None, option("tls-cert", "FILE", "A certificate; clients must then use TLS.")
    ] = None,
    tls_key: Annotated[
        Path | None, option("tls-key", "FILE", "Its key, if in another file.")
    ] = None,
    link_cert: LinkCert = None,
    link_key: LinkKey = None,
    link_ca: LinkCa = None,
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
    settings = Settings(
        address=Address.parse(name),
        peers=[Address.parse(peer) for peer in listed(peers)],
        port=port,
        bind=bind.strip("[]") if bind else None,
        cookie=load_cookie(cookie, cookie_file),
        store=store,
        data=data,
        keep_finished=keep_finished,
        grace=grace,
        gateways=[_gateway(text) for text in listed(gateway)],
        game_settings=dict(map(_game_setting, _unsplit(set_ or []))),
        discover=discover,
        game_files=game or (),
        limits=Limits(**dict(map(_limit, listed(limit)))),
        proxies=[_network(text) for text in listed(proxy)],
        public_url=_url(public_url),
        client_tls=tls.for_clients(tls_cert, tls_key),
        link_tls=tls.for_links(link_cert, link_key, link_ca),
    )
    logs.configure(settings.address.name, log_format, log_level)
    os.environ["TICTAC_LOG_FORMAT"] = log_format  # For the processes in which bots think.
    run(serve(settings, log_format == "json", until_input_ends))


def _limit(text: str) -> tuple[str, Any]:
    name, _, value = text.strip().replace("_", "-").partition("=")
    if name not in _LIMITS:
        raise OperatorError(f"--limit takes NAME=N, where NAME is one of {', '.join(_LIMITS)}.")
    if name == "loopback":
        if value not in ("yes", "no"):
            raise OperatorError("--limit loopback is yes or no.")
        return name, value == "yes"
    least = 1 << 16 if name.endswith("-bytes") else 1
    most = {"json-depth": 200}.get(name, 86_400 if name.endswith("-seconds") else 1 << 30)
    if not re.fullmatch("[0-9]{1,10}", value) or not least <= int(value) <= most:
        raise OperatorError(f"--limit {name} is a whole number from {least} to {most}.")
    return name.replace("-", "_"), int(value)


def _network(text: str) -> ipaddress.IPv4Network | ipaddress.IPv6Network:
    try:
        return ipaddress.ip_network(text.strip(), strict=False)
    except ValueError:
        raise OperatorError(f"--proxy takes an address or a network, not {text!r}.") from None


def _url(text: str) -> str:
    if text and not re.fullmatch(
        r"https?://([\w.-]+|\[[0-9a-fA-F:]+\])(:[0-9]+)?(/[\w./~-]*)?", text
    ):
        raise OperatorError(f"--public-url looks like https://games.example.org, not {text!r}.")
    return text.rstrip("/")


def _gateway(text: str) -> tuple[str, int]:
    found = re.fullmatch(r"([\w.]+)=([0-9]{1,5})", text.strip())
    if not found or not 0 < int(found[2]) < 65536:
        raise OperatorError(f"--gateway takes GAME=PORT, not {text!r}.")
    return found[1], int(found[2])


def _unsplit(settings: list[str]) -> list[str]:
    """TICTAC_SET arrives split at every space, even those in a value."""
    variable = os.environ.get("TICTAC_SET", "").strip()
    if variable and variable.split() == settings:
        return re.split(r"\s+(?=[\w.]+\.[\w-]+=)", variable)
    return settings


def _game_setting(text: str) -> tuple[tuple[str, str], str]:
    found = re.fullmatch(r"([\w.]+)\.([\w-]+)=(.*)", text, re.DOTALL)
    if not found:
        raise OperatorError(f"--set takes GAME.KEY=VALUE, not {text!r}.")
    return (found[1], found[2]), found[3]
