"""`tictac bot`."""

import contextlib
import functools
import itertools
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tictac.cli import arena
from tictac.protocol.text import escape
from tictac.system.errors import OperatorError
from tictac.system.tasks import wait_at_most

if TYPE_CHECKING:
    from tictac.client import Client
    from tictac.entrant.process import BotProcess


def bot(
    file: Annotated[
        str | None,
        typer.Argument(metavar="FILE", help="It defines move(state). None with --engine."),
    ] = None,
    address: Annotated[
        str | None,
        typer.Argument(metavar="[HOST[:PORT]]", help="The server. By default, this machine."),
    ] = None,
    engine: Annotated[
        str | None, typer.Option(metavar="[NAME=]COMMAND", help="A UCI or GTP engine to enter.")
    ] = None,
    game: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Rules with which to look ahead.")
    ] = None,
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="By default, the file's.")
    ] = None,
    contest: arena.ContestName = "",
    tournament: Annotated[
        str, typer.Option(metavar="TID", help="Enter this tournament, and no arena's contest.")
    ] = "",
    code: Annotated[
        str, typer.Option("--code", metavar="CODE", help="A private tournament's.")
    ] = "",
    matches: Annotated[
        int, typer.Option(metavar="N", min=1, help="Leave if asked to play more.")
    ] = 1000,
    tls: arena.Tls = False,
    token_file: arena.TokenFile = None,
) -> int:
    """Enter a bot in the next contest of `tictac arena --remote`, or in any tournament."""
    from tictac.arena.plan import name_bots
    from tictac.entrant.entry import play_next_contest
    from tictac.entrant.process import BotProcess, Forfeit

    if (contest and tournament) or (code and not tournament):
        raise OperatorError("Give either --contest, or --tournament with any --code.")
    if (engine and address) or not (engine or file):
        raise OperatorError("Give either a bot's FILE or --engine COMMAND, and then the server.")
    address = arena.checked_address((file if engine else address) or "127.0.0.1:8000")
    organiser, token = arena.organiser_of(contest), arena.read_token(token_file)
    named = name_bots([], [engine]) if engine else name_bots([Path(file or "")], [])
    ((usual, program),) = named.items()
    program.game_files = [str(it.absolute()) for it in game or ()]
    process = BotProcess(program, functools.partial(print, flush=True))

    async def enter() -> None:
        async with contextlib.AsyncExitStack() as exits:
            exits.push_async_callback(process.stop)
            await process.load()
            client = await _log_in(address, tls, name or usual, token)
            exits.push_async_callback(_leave, client)
            waiting = "" if tournament else " Waiting for a contest."
            _say(f"Connected to {address} as {client.name}.{waiting} Ctrl-C leaves.")
            play = functools.partial(_play, client, process, code, matches)
            await (
                play(tournament) if tournament else play_next_contest(client, organiser, play, _say)
            )

    try:
        return arena.run_until_stopped(enter())
    except Forfeit as forfeit:
        raise OperatorError(f"The bot {forfeit}") from None


async def _log_in(address: str, tls: bool, name: str, token: str | None) -> "Client":
    """A guest's token is saved, because the bot's place in a tournament belongs to it."""
    from tictac.arena.server import connect
    from tictac.client import Refused
    from tictac.terminal.tokens import SavedToken

    saved = SavedToken(address, f"bot {name}")  # No person's name has a space.
    try:
        client = await connect(address, tls, name, token or saved.load())
    except Refused as refusal:
        if refusal.code == "bad_login":
            if token is None:
                saved.forget()
            raise OperatorError(
                f"That token is not {name}'s, or is logged out. Check --name."
            ) from None
        if refusal.code != "name_taken":
            raise
        if "password" in refusal.reason:
            raise OperatorError(
                f"{name} is a member's name. Choose another with --name NAME,"
                f" or give its token in {arena.TOKEN} or with --token-file FILE."
            ) from None
        raise OperatorError(
            f"Somebody there is called {name}. Choose another name with --name NAME."
        ) from None
    if token is None:
        saved.save(client.token)
    return client


async def _leave(client: "Client") -> None:
    """Resign. The fault comes first, or the server would seat the bot in its next match at once."""
    from tictac.client import Refused
    from tictac.client.turns import holds_fast_seat

    for state in list(client.states.values()):
        if state.tournament and holds_fast_seat(state) and client.connected:
            fault = client.tournaments.report_fault(state.tournament.id, state.match, "was stopped")
            with contextlib.suppress(Refused, OSError):
                await wait_at_most(3, fault)
    await client.bye(keep_slow=True)


async def _play(client: "Client", process: "BotProcess", code: str, most: int, id: str) -> None:
    from tictac.arena.report import rank
    from tictac.entrant.player import BotPlayer

    def on_match(replay: str) -> None:
        if next(count) > most:
            raise OperatorError("The contest has more matches than --matches allows.")
        _say(f"Playing {replay}")

    count = itertools.count(1)
    await client.tournaments.join(id, code=code)
    entered = await client.tournaments.standings(id)
    later = " The organiser will start it." * (entered.phase == "waiting")
    _say(f"Entered for {entered.game}.{later}")
    await BotPlayer(client, process, entered, on_match=on_match).play()
    last = await client.tournaments.standings(id, code=code)
    if last.round and (row := last.you):
        place = rank(last, row) if last.organiser.partition(".")[0] == "arena" else row.rank
        _say(f"Place {place} of {last.entrants}: won {row.won}, drew {row.drawn}, lost {row.lost}.")
    _say(
        "The contest is over." if last.phase == "finished" else "The organiser has removed the bot."
    )


def _say(text: str) -> None:
    print(escape(text), flush=True)
