"""The `goldchase` command."""

import argparse
import asyncio
import errno
import os
import sys
from pathlib import Path

from goldchase import joining, local, maps
from goldchase.joining import JoinOptions
from goldchase.maps import MapError
from tictac.client import Disconnected, Refused, parse_address


def main() -> None:
    """Play, or check a map. An error that the player can fix is reported in one sentence."""
    try:
        _print(_run(_parser().parse_args()))
    except (MapError, Refused, Disconnected, local.LocalError) as error:
        sys.exit(f"goldchase: {_printable(str(error))}")
    except KeyboardInterrupt:
        sys.exit(130)
    except SystemExit:
        _print("")  # The help may still be in the buffer.
        raise


def _run(arguments: argparse.Namespace) -> str:
    """Do what the arguments ask, and return the text to print."""
    if arguments.check is not None:
        return maps.load(arguments.check).describe()
    return asyncio.run(_play(arguments.address, _join_options(arguments.name, arguments.map)))


def _print(text: str) -> None:
    """Print the text, if any, and flush. It is no error that the reader has gone."""
    try:
        print(text, end="\n" if text else "", flush=True)
    except OSError as error:
        # Python flushes again as it exits, and would report the same failure.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows reports the second.
            sys.exit(f"goldchase: Can't write the output: {error.strerror}.")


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


def _join_options(name: str | None, map_file: str | None) -> JoinOptions:
    if map_file is None:
        return JoinOptions(name)
    path, shipped = Path(map_file), maps.shipped()
    if map_file in shipped and not path.is_file():
        return JoinOptions(name, shipped[map_file])
    return JoinOptions(name, maps.load(path), path.resolve() if path.is_file() else None)


async def _play(address: str | None, options: JoinOptions) -> str:
    """Play until the player quits, and return the last match's result."""
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout)):
        advice = f" {local.WINDOWS_ADVICE}" if sys.platform == "win32" and not address else ""
        raise local.LocalError(f"The game needs a terminal to play in.{advice}")
    # Textual is slow to import, and --check does not need it.
    from goldchase.screen import GoldChaseApp

    client, state = await (joining.join(address, options) if address else local.join(options))
    app = GoldChaseApp(client, state, options)
    await app.play()
    if app.failure:
        raise Disconnected("lost", app.failure)
    return _printable(app.summary)


def _printable(text: str) -> str:
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)
