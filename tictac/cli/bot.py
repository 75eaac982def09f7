"""`tictac bot`."""

import contextlib
from pathlib import Path
from typing import Annotated

import typer

from tictac.cli.arena import Contest, Tls, checked_contest, run_until_stopped
from tictac.errors import OperatorError
from tictac.protocol.text import escape


def bot(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="It defines move(state).")],
    address: Annotated[
        str, typer.Argument(metavar="[HOST[:PORT]]", help="The server.")
    ] = "127.0.0.1:8000",
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="By default, the file's.")
    ] = None,
    contest: Contest = "",
    matches: Annotated[
        int, typer.Option(metavar="N", min=1, help="Leave if asked to play more.")
    ] = 1000,
    tls: Tls = False,
) -> int:
    """Enter a bot in the next contest that `tictac arena --remote` holds on a server."""
    return run_until_stopped(_enter(file, address, name, contest, matches, tls))


async def _enter(
    file: Path, address: str, name: str | None, contest: str, matches: int, tls: bool
) -> None:
    from tictac.arena import notes
    from tictac.arena.brain import Brain
    from tictac.arena.guest import Guest
    from tictac.arena.listener import Listener
    from tictac.arena.local import LocalEntrant
    from tictac.arena.plan import name_bots
    from tictac.arena.terms import GRACE, Forfeit
    from tictac.arena.venue import named_venue
    from tictac.client import Refused

    (usual,) = name_bots([file])
    name, venue, brain = name or usual, named_venue(address, tls), Brain(file)
    organiser = notes.organiser(checked_contest(contest))
    async with contextlib.AsyncExitStack() as exits:
        exits.push_async_callback(brain.stop)
        try:
            await brain.wake()
            client = await venue.connect(name)
        except Forfeit as forfeit:
            _show("", "", brain.output())
            raise OperatorError(f"The bot {forfeit}") from None
        except Refused as refusal:
            if refusal.code != "name_taken":
                raise
            raise OperatorError(
                f"Somebody there is called {name}. Choose another name with --name NAME."
                f" If it is your own bot that was cut off, try again in {GRACE} seconds."
            ) from None
        listener = await exits.enter_async_context(Listener(client))
        entrant = LocalEntrant(name, brain, listener, _show)
        _say(f"Connected to {venue.shown} as {name}. Waiting for a contest; Ctrl-C leaves.")
        await Guest(listener, entrant, organiser, matches, _say).attend()
        _say("The contest is over.")


def _show(match: str, fault: str, output: str) -> None:
    from tictac.arena.report import log_entry

    if match or fault or output:
        print(log_entry(match, fault, output), flush=True)


def _say(text: str) -> None:
    print(escape(text), flush=True)
