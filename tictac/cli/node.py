"""`tictac node`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from tictac.cli.common import Cookie, CookieFile, option, run
from tictac.cluster import cookie as cookies
from tictac.cluster.address import Address
from tictac.errors import OperatorError
from tictac.protocol.arguments import MAX_SECONDS
from tictac.settings import Settings


def node(
    name: Annotated[
        str, option("name", "NAME@HOST[:PORT]", "This node. It listens on HOST; PORT is for links.")
    ] = "tictac@127.0.0.1",
    peers: Annotated[
        list[str] | None,
        option("peers", "NAME@HOST[:PORT]", "Members to join, comma-separated or repeated."),
    ] = None,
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
    gateway: Annotated[
        list[str] | None, option("gateway", "GAME=PORT", "Serve a game's own wire format.")
    ] = None,
    set_: Annotated[list[str] | None, option("set", "GAME.KEY=VALUE", "A game's setting.")] = None,
    until_input_ends: Annotated[bool, typer.Option("--until-input-ends", hidden=True)] = False,
) -> None:
    """Run one node, until SIGTERM or Ctrl-C."""
    from tictac.cli.serving import serve

    if not grace <= MAX_SECONDS:
        raise OperatorError(f"--grace is a number of seconds, from 0 to {MAX_SECONDS}.")
    settings = Settings(
        address=Address.parse(name),
        peers=[Address.parse(peer) for peer in _listed(peers)],
        port=port,
        bind=bind.strip("[]") if bind else None,
        cookie=cookies.load(cookie, cookie_file),
        store=store,
        data=data,
        keep_finished=keep_finished,
        grace=grace,
        gateways=[_gateway(text) for text in _listed(gateway)],
        game_settings=dict(map(_game_setting, set_ or ())),
    )
    run(serve(settings, until_input_ends))


def _listed(values: list[str] | None) -> list[str]:
    return [item for value in values or () for item in value.split(",") if item.strip()]


def _gateway(text: str) -> tuple[str, int]:
    found = re.fullmatch(r"([\w.]+)=([0-9]{1,5})", text.strip())
    if not found or not 0 < int(found[2]) < 65536:
        raise OperatorError(f"--gateway takes GAME=PORT, not {text!r}.")
    return found[1], int(found[2])


def _game_setting(text: str) -> tuple[tuple[str, str], str]:
    found = re.fullmatch(r"([\w.]+)\.([\w-]+)=(.*)", text, re.DOTALL)
    if not found:
        raise OperatorError(f"--set takes GAME.KEY=VALUE, not {text!r}.")
    return (found[1], found[2]), found[3]
