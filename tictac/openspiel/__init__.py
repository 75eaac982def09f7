"""OpenSpiel's games, as `openspiel.chess` and so on. OpenSpiel is imported when one is played."""

from importlib.util import find_spec
from pathlib import Path

from tictac.rules.game import AnyGame


def games() -> list[AnyGame]:
    """The games listed in games.tsv, or none if OpenSpiel is not installed."""
    if find_spec("pyspiel") is None:
        return []
    from tictac.openspiel.rules import OpenSpielGame

    _, *lines = Path(__file__).with_name("games.tsv").read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines)
    return [OpenSpielGame(name, title, int(seats), kind) for name, seats, kind, title in rows]
