"""`tictac arena`."""

import asyncio
import secrets
import sys
from collections.abc import Coroutine
from pathlib import Path
from typing import Annotated, Any

import typer

from tictac.arena.terms import LONGEST_CLOCK, LONGEST_MATCH
from tictac.cli.common import on_stop_signal, run
from tictac.errors import OperatorError
from tictac.protocol.names import is_name

Contest = Annotated[
    str, typer.Option("--contest", metavar="NAME", help="Tells contests on one server apart.")
]
Tls = Annotated[bool, typer.Option("--tls", help="The server has a certificate.")]


def _flag(metavar: str, text: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, **more)


def arena(
    game: Annotated[str, typer.Argument(metavar="GAME", help="A game's name, or its file.")],
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[BOT.py]...", help="Bot files. They run with your rights."),
    ] = None,
    server: Annotated[
        str | None, _flag("HOST[:PORT]", "Play on this cluster. By default, on a node of its own.")
    ] = None,
    tls: Tls = False,
    clock: Annotated[float, _flag("SECONDS", "The time for a move.")] = 10,
    match_time: Annotated[float, _flag("SECONDS", "A longer match is drawn.")] = 900,
    rounds: Annotated[int, _flag("N", "Play the round robin N times.", min=1, max=1000)] = 1,
    seats: Annotated[int | None, _flag("N", "Bots a match. By default, the fewest.", min=2)] = None,
    option: Annotated[list[str] | None, _flag("KEY=VALUE", "An option of the game.")] = None,
    seed: Annotated[
        int | None, _flag("N", "Repeat the order, the deals and bots' `random`.", min=0, max=2**63)
    ] = None,
    jobs: Annotated[
        int | None, _flag("N", "Matches at once. By default, one a core.", min=1)
    ] = None,
    out: Annotated[
        Path | None, _flag("DIR", "For replays and logs. By default, arena-TIME.")
    ] = None,
    csv: Annotated[Path | None, _flag("FILE", "Write the table as CSV.")] = None,
    json: Annotated[Path | None, _flag("FILE", "Write the table and matches as JSON.")] = None,
    remote: Annotated[bool, typer.Option("--remote", help="Let `tictac bot` enter.")] = False,
    expect: Annotated[int | None, _flag("N", "Start when N have connected.", min=1)] = None,
    patience: Annotated[float, _flag("SECONDS", "The wait for a bot that drops out.", min=0)] = 60,
    contest: Contest = "",
    bind: Annotated[str | None, _flag("ADDRESS", "Where its own node listens for them.")] = None,
    port: Annotated[
        int | None, _flag("N", "That node's port. By default 8000, or the next.", min=0, max=65535)
    ] = None,
) -> int:
    """Hold a round robin between bots, and rate them."""
    from tictac.arena.organiser import Organiser
    from tictac.arena.plan import Plan

    listens = bind is not None or port is not None
    for wrong, complaint in (
        (not 0.01 <= clock <= LONGEST_CLOCK, f"--clock is from 0.01 to {LONGEST_CLOCK} seconds."),
        (not 1 <= match_time <= LONGEST_MATCH, f"--match-time is 1 to {LONGEST_MATCH} seconds."),
        (not files and not remote, "Name some bot files, or let bots connect with --remote."),
        (not remote and (listens or expect or contest), "Add --remote, to let bots connect."),
        (server and listens, "--bind and --port are for the arena's own node, not --server."),
        (tls and not server, "--tls goes with --server."),
        (remote and not expect and not sys.stdin.isatty(), "With no terminal, add --expect N."),
    ):
        if wrong:
            raise OperatorError(complaint)
    plan = Plan(
        game=game,
        files=files or [],
        server=server,
        tls=tls,
        seats=seats,
        rounds=rounds,
        clock=clock,
        match_time=match_time,
        options=dict(map(_game_option, option or ())),
        seed=secrets.randbelow(10**9) if seed is None else seed,
        jobs=jobs,
        out=out,
        csv=csv,
        json=json,
        remote=remote,
        contest=checked_contest(contest),
        expect=expect,
        patience=patience,
        bind=(bind or "127.0.0.1").strip("[]"),
        port=port,
    )
    return run_until_stopped(Organiser(plan).run())


def checked_contest(contest: str) -> str:
    if not is_name(f"arena.{contest}"):
        raise OperatorError("--contest is up to 18 letters, digits, _, - and dots.")
    return contest


def _game_option(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals or key in ("clock", "grace", "private"):
        raise OperatorError(f"--option takes one of the game's own as KEY=VALUE, not {text!r}.")
    return key, value


def run_until_stopped(work: Coroutine[Any, Any, None]) -> int:
    """The exit status. Ctrl-C cancels the work once, so that a second spoils no cleaning up."""
    from tictac.client import Refused

    async def main() -> int:
        task = asyncio.ensure_future(work)

        def stop() -> None:
            if not task.cancelling():
                task.cancel()

        on_stop_signal(stop)
        await asyncio.wait([task])
        if task.cancelled():
            print("Stopped before the end.", file=sys.stderr)
            return 130
        task.result()
        return 0

    try:
        return run(main())
    except (Refused, OSError) as error:
        raise OperatorError(str(error)) from None
