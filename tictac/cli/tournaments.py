"""`tictac tournaments`: an operator's list of the tournaments that are unfinished."""

import json

import msgspec

from tictac.cli.common import AsJson
from tictac.cli.links import ask, with_link_options
from tictac.cli.matches import Asked, Most
from tictac.cluster.admin import AdminRequest
from tictac.config.settings import Credentials
from tictac.protocol.listings import table_lines
from tictac.protocol.text import escape
from tictac.protocol.tournament_forms import TournamentInfo

COLUMNS = ["tournament", "game", "format", "phase", "round", "entrants", "organiser", "name"]


@with_link_options
def tournaments(
    credentials: Credentials, node: Asked = "", limit: Most = 50, as_json: AsJson = False
) -> None:
    """List the unfinished tournaments, private ones too, newest first."""
    reply = ask(AdminRequest("tournaments", limit=limit), node, credentials)
    if as_json:
        entries = msgspec.to_builtins(reply.tournaments)
        print(json.dumps({"tournaments": entries, "total": reply.total}))
        return
    if reply.tournaments:
        for line in table_lines([COLUMNS, *map(_cells, reply.tournaments)]):
            print(line.rstrip())
    print(f"Unfinished tournaments: {reply.total}. Listed: {len(reply.tournaments)}.")


def _cells(it: TournamentInfo) -> list[str]:
    phase = f"{it.phase}, private" if it.private else it.phase
    progress = f"{it.round} of {it.rounds}" if it.rounds else str(it.round or "-")
    name = escape(it.name)
    return [it.id, it.game, it.format, phase, progress, str(it.entrants), it.organiser, name]
