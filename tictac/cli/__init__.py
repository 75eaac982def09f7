"""The `tictac` command."""

import platform
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from tictac.cli import (
    admin,
    arena,
    bench,
    bot,
    check,
    cluster,
    dev,
    maintenance,
    matches,
    moderation,
    node,
    play,
    tournaments,
)
from tictac.cli.common import drop_service_variables
from tictac.protocol.text import escape
from tictac.system import streams
from tictac.system.build import is_compiled
from tictac.system.errors import OperatorError

app = typer.Typer(
    help="A clustered server for board games. Try: tictac cluster",
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(node.node)
app.command(context_settings=cluster.PASS_THROUGH)(cluster.cluster)
app.command()(play.play)
app.command()(dev.dev)
app.command()(check.check)
app.command()(arena.arena)
app.command()(bot.bot)
app.command()(admin.status)
app.command()(admin.join)
app.command()(admin.drain)
app.command()(bench.bench)
app.command()(admin.forget)
app.command()(matches.matches)
app.command()(tournaments.tournaments)
app.command()(matches.end)
app.command()(matches.retry)
app.command()(maintenance.backup)
app.command()(maintenance.restore)
app.command()(maintenance.transfer)
app.add_typer(moderation.app, name="admin")


@app.callback(invoke_without_command=True)
def _root(
    context: typer.Context,
    show_version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    if show_version:
        build = "compiled" if is_compiled() else "not compiled"
        print(f"tictac {version('tictac-server')} ({build}, Python {platform.python_version()})")
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())


def main() -> None:
    """Run a command. An error that an operator can fix is reported in one sentence."""
    streams.guard()
    drop_service_variables()
    try:
        status = app(prog_name="tictac", standalone_mode=False)
        if fault := streams.output_fault():
            raise OperatorError(f"The output could not be written: {fault}.")
    except OperatorError as error:
        sys.exit(f"tictac: {escape(str(error))}")
    except (KeyboardInterrupt, typer.Abort):
        sys.exit(130)
    except Exception as error:
        # Typer's usage errors have no public base class.
        if not hasattr(error, "format_message"):
            raise
        print(f"tictac: {escape(error.format_message())}", file=sys.stderr)
        sys.exit(2)
    sys.exit(status if isinstance(status, int) else 0)
