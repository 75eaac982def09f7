"""The `tictac` command."""

import sys
from importlib.metadata import version
from typing import Annotated

import typer

from tictac.cli import arena, bench, bot, check, cluster, node, operate, play
from tictac.errors import OperatorError
from tictac.protocol.text import escape

app = typer.Typer(
    help="A clustered server for board games. Try: tictac cluster",
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(node.node)
app.command(context_settings=cluster.PASS_THROUGH)(cluster.cluster)
app.command()(play.play)
app.command()(check.check)
app.command()(arena.arena)
app.command()(bot.bot)
app.command()(operate.status)
app.command()(operate.join)
app.command()(operate.drain)
app.command()(bench.bench)
app.command()(operate.forget)


@app.callback(invoke_without_command=True)
def _root(
    context: typer.Context,
    show_version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    if show_version:
        print(f"tictac {version('tictac-server')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())


def main() -> None:
    """Run a command. Whatever an operator can mend is reported in one sentence."""
    try:
        status = app(prog_name="tictac", standalone_mode=False)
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
