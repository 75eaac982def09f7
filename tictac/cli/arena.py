"""`tictac arena`."""

import asyncio
import os
import secrets
import sys
import tempfile
import time
from collections.abc import Coroutine
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from tictac.cli.common import on_stop_signal, run
from tictac.protocol.names import ACCOUNT_TOKEN, is_name, is_token, random_word
from tictac.system.errors import OperatorError

LONGEST_CLOCK, LONGEST_MATCH = 3600, 86_400
GRACE = 15
"""Seconds for which a bot that has lost its connection keeps its seat."""
RESUME_WITHIN = 86_400
"""Seconds for which a cluster waits for the bots of an arena that has stopped."""
TOKEN = "TICTAC_TOKEN"

ContestName = Annotated[
    str, typer.Option("--contest", metavar="NAME", help="Tells contests on one server apart.")
]
Tls = Annotated[bool, typer.Option("--tls", help="The server has a certificate.")]
TokenFile = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help=f"It holds the token of --name's account. Or set {TOKEN}."),
]


def _flag(metavar: str, text: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, **more)


def arena(
    context: typer.Context,
    game: Annotated[str, typer.Argument(metavar="GAME", help="A game's name, or its file.")] = "",
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[BOT.py]...", help="Bot files. They run with your rights."),
    ] = None,
    engine: Annotated[
        list[str] | None, _flag("[NAME=]COMMAND", "A UCI or GTP engine, to enter as a bot.")
    ] = None,
    server: Annotated[
        str | None, _flag("HOST[:PORT]", "Play on this cluster. By default, on a node of its own.")
    ] = None,
    tls: Tls = False,
    clock: Annotated[float, _flag("SECONDS", "The time for a move.")] = 10,
    match_time: Annotated[float, _flag("SECONDS", "A longer match is drawn.")] = 900,
    format: Annotated[
        Literal["roundrobin", "swiss", "knockout"], typer.Option(help="Who meets whom.")
    ] = "roundrobin",
    rounds: Annotated[
        int | None, _flag("N", "Play the round robin N times, or N Swiss rounds.", min=1, max=1000)
    ] = None,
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
    contest: ContestName = "",
    bind: Annotated[str | None, _flag("ADDRESS", "Where its own node listens for them.")] = None,
    port: Annotated[
        int | None, _flag("N", "That node's port. By default 8000, or the next.", min=0, max=65535)
    ] = None,
    name: Annotated[
        str | None, _flag("NAME", "The account that organises, on --server.", "--name")
    ] = None,
    token_file: TokenFile = None,
    resume: Annotated[
        Path | None, _flag("DIR", "Carry on with the contest in this folder.")
    ] = None,
) -> int:
    """Hold a contest between bots, and rate them."""
    from tictac.arena.contest import Contest
    from tictac.arena.plan import Plan, name_bots
    from tictac.engines import GAMES
    from tictac.system.network import raise_file_limit

    raise_file_limit()
    token = read_token(token_file) if name or token_file else None
    os.environ.pop(TOKEN, None)
    if resume is not None:
        if any(
            it.name != "resume" and _is_given(context, it.name) for it in context.command.params
        ):
            raise OperatorError("--resume goes alone: the folder has the contest's settings.")
        return run_until_stopped(Contest(Plan.load(resume), resume).run())
    listens = bind is not None or port is not None
    for wrong, complaint in (
        (not game, "Name a game and some bot files: tictac arena GAME BOT.py..."),
        (
            format == "knockout" and rounds,
            "A knockout has the rounds that it needs. Leave --rounds out.",
        ),
        (
            bool(name) != bool(token) or (name and not server),
            "--name goes with --server and --token-file.",
        ),
        (engine and game.lower() not in GAMES, f"--engine is for {' and '.join(GAMES)}."),
        (not 0.01 <= clock <= LONGEST_CLOCK, f"--clock is from 0.01 to {LONGEST_CLOCK} seconds."),
        (not 1 <= match_time <= LONGEST_MATCH, f"--match-time is 1 to {LONGEST_MATCH} seconds."),
        (
            not (files or engine or remote),
            "Name some bot files, or let bots connect with --remote.",
        ),
        (not remote and (listens or expect or contest), "Add --remote, to let bots connect."),
        (server and listens, "--bind and --port are for the arena's own node, not --server."),
        (tls and not server, "--tls goes with --server."),
        (remote and not expect and not sys.stdin.isatty(), "With no terminal, add --expect N."),
    ):
        if wrong:
            raise OperatorError(complaint)
    for file in filter(None, (csv, json)):
        if file.is_dir() or not os.access(file if file.exists() else file.parent, os.W_OK):
            raise OperatorError(f"{file} can't be written.")
    seed = secrets.randbelow(10**9) if seed is None else seed
    is_file = game.endswith(".py") or Path(game).name != game
    flags = " --tournament {}" if name else f" --contest {contest}" * bool(contest)
    organiser = organiser_of(contest if remote else random_word(secrets.choice, 8))
    options = dict(map(_game_option, option or ())) | {
        "format": format,
        "rounds": rounds,
        "seats": seats,
        "clock": clock,
        "grace": GRACE,
        "cutoff": match_time,
        "tables": jobs or (None if remote else os.cpu_count() or 1),
        "patience": patience if remote else RESUME_WITHIN,
        "pace": "free" if format == "roundrobin" else None,
        "late": False,
        "private": bool(server and not remote),
        "lots": seed,
        "seed": None if server or remote else seed,
    }
    plan = Plan(
        game=game,
        game_files=[os.path.abspath(game)] if is_file else [],
        bots=name_bots(files or [], engine or []),
        options=options,
        seed=seed,
        server=server and checked_address(server),
        tls=tls,
        csv=str(csv.absolute()) if csv else None,
        json=str(json.absolute()) if json else None,
        remote=remote,
        bot_flags=" --tls" * tls + flags,
        expect=expect,
        bind=(bind or "127.0.0.1").strip("[]"),
        port=port,
        logins={"": (name or organiser, token)},
    )
    return run_until_stopped(Contest(plan, _new_folder(out)).run())


def _is_given(context: typer.Context, parameter: str | None) -> bool:
    source = context.get_parameter_source(parameter or "")
    return source is not None and source.name == "COMMANDLINE"


def _new_folder(out: Path | None) -> Path:
    if out is None:
        out = Path(time.strftime("arena-%Y%m%d-%H%M%S"))
        return Path(tempfile.mkdtemp(prefix=f"{out}-", dir=".")) if out.exists() else out
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise OperatorError(f"--out needs a new or empty folder, and {out} is neither.")
    return out


def organiser_of(contest: str) -> str:
    """The name under which that contest's arena logs in."""
    if not is_name(f"arena.{contest}"):
        raise OperatorError("--contest is up to 18 letters, digits, _, - and dots.")
    return f"arena.{contest}" if contest else "arena"


def checked_address(address: str) -> str:
    from tictac.client import parse_address
    from tictac.system.network import host_and_port

    try:
        return host_and_port(*parse_address(address))
    except ValueError as error:
        raise OperatorError(str(error)) from None


def read_token(file: Path | None) -> str | None:
    """The account's token from the file or TICTAC_TOKEN, which is unset so no bot inherits it."""
    token = os.environ.pop(TOKEN, "").strip()
    if file is not None:
        try:
            with file.open(errors="replace") as opened:
                token = opened.read(1000).strip()
        except OSError as error:
            raise OperatorError(f"Can't read {file}: {error.strerror}.") from None
    elif not token:
        return None
    if not (is_token(token) and token.startswith(ACCOUNT_TOKEN)):
        raise OperatorError(
            f"{file or TOKEN} holds no account's token, which starts {ACCOUNT_TOKEN}"
        )
    return token


def _game_option(text: str) -> tuple[str, Any]:
    key, equals, value = text.partition("=")
    if not equals or key in ("clock", "grace", "private"):
        raise OperatorError(f"--option takes one of the game's own as KEY=VALUE, not {text!r}.")
    return key if "." in key else f"game.{key}", value


def run_until_stopped(work: Coroutine[Any, Any, None]) -> int:
    """Run `work` until it ends or a stop signal comes, and return the exit status.

    Only the first Ctrl-C cancels the work, so that a second can't interrupt its cleaning up.
    """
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
