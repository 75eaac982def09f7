"""The `goldchase` command."""

import argparse
import asyncio
import sys
from pathlib import Path

from goldchase import joining, local, maps
from goldchase.joining import Wish
from goldchase.maps import MapError
from tictac.client import Disconnected, Refused, parse_address


def main() -> None:
    """Play, or check a map. Whatever a player can mend is reported in one sentence."""
    arguments = _parser().parse_args()
    try:
        if arguments.check is not None:
            print(maps.load(arguments.check).describe())
        else:
            asyncio.run(_play(arguments.address, _wish(arguments.name, arguments.map)))
    except (MapError, Refused, Disconnected, local.LocalError) as error:
        sys.exit(f"goldchase: {_printable(str(error))}")
    except KeyboardInterrupt:
        sys.exit(130)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="goldchase",
        description="Find the one real gold, and carry it off the map.",
        epilog="Keys: h j k l or the arrows move, m messages one player, b all, and Q quits.",
    )
    parser.add_argument(
        "address",
        nargs="?",
        type=_address,
        metavar="HOST[:PORT]",
        help="the server to play on; by default this machine's, which is started if none runs",
    )
    parser.add_argument("--name", help="what to call you; by default your login name")
    names = ", ".join(maps.shipped())
    parser.add_argument("--map", metavar="FILE", help=f"play on this map, or on one of {names}")
    parser.add_argument("--check", metavar="FILE", help="print a map as understood, and stop")
    return parser


def _address(text: str) -> str:
    try:
        parse_address(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return text


def _wish(name: str | None, map_file: str | None) -> Wish:
    if map_file is None:
        return Wish(name)
    path, shipped = Path(map_file), maps.shipped()
    if map_file in shipped and not path.is_file():
        return Wish(name, shipped[map_file])
    return Wish(name, maps.load(path), path.resolve() if path.is_file() else None)


async def _play(address: str | None, wish: Wish) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise local.LocalError("The game needs a terminal to play in.")
    # Textual is slow to import, and --check does not need it.
    from goldchase.screen import GoldChaseApp

    client, state = await (joining.join(address, wish) if address else local.join(wish))
    app = GoldChaseApp(client, state, wish)
    await app.play()
    if app.failure:
        raise Disconnected("lost", app.failure)
    if app.summary:
        print(_printable(app.summary))


def _printable(text: str) -> str:
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)
