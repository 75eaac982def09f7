"""`tictac play`."""

import asyncio
import sys
from typing import Annotated

import typer

from tictac.system.errors import OperatorError


def play(
    addresses: Annotated[
        list[str] | None,
        typer.Argument(metavar="[HOST[:PORT]]...", help="The server. By default, this machine."),
    ] = None,
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="Log in without being asked.")
    ] = None,
    tls: Annotated[bool, typer.Option("--tls", help="The server has a certificate.")] = False,
    bell: Annotated[bool, typer.Option(help="Ring at your turn, and for a challenge.")] = True,
) -> None:
    """Play, watch and chat in the terminal."""
    from tictac.client import DEFAULT_ADDRESS, parse_address

    try:
        for address in addresses or ():
            parse_address(address)
    except ValueError as error:
        raise OperatorError(str(error)) from None
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise OperatorError("tictac play needs a terminal. Programs can use tictac.client.")
    from tictac.terminal.app import PlayApp

    app = PlayApp(addresses or [DEFAULT_ADDRESS], name, tls, bell)
    asyncio.run(app.play())
    if app.failure:
        raise OperatorError(app.failure)
    if app.farewell:
        typer.echo(app.farewell)
