"""Which games the cluster can play, and on which nodes."""

from collections import ChainMap
from collections.abc import Iterable, Iterator

from tictac.cluster.handshake import GameDescription
from tictac.plugins import install_hint
from tictac.rules.added_names import bot_levels_of, roles_of
from tictac.rules.game import AnyGame
from tictac.rules.options import Option
from tictac.rules.refusal import Refusal


def describe(game: AnyGame) -> GameDescription:
    """The description of a game that its node sends to other nodes."""
    seats, pacing = (game.min_seats, game.max_seats), game.pacing.value
    title, clock, roles = game.title or game.name, float(game.clock), dict(roles_of(game))
    options = {name: str(option) for name, option in game.options.items()}
    types = {name: it for name, it in game.options.items() if isinstance(it, Option)}
    levels = bot_levels_of(game)
    return GameDescription(
        game.name, title, game.help, *seats, pacing, clock, options, types, roles, levels
    )


def family(game: str) -> str:
    """`openspiel` for `openspiel.chess`, and an empty string for a name without a dot."""
    return game.partition(".")[0] if "." in game else ""


class Catalogue(ChainMap[str, GameDescription]):
    """Every game that some reachable node has, by name, in alphabetical order."""

    def __init__(self) -> None:
        super().__init__()
        self.by_node: dict[str, dict[str, GameDescription]] = {}

    def node_up(self, node: str, games: Iterable[GameDescription]) -> None:
        self.by_node[node] = {game.name: game for game in games}
        self.maps = list(self.by_node.values())

    def node_down(self, node: str) -> None:
        self.by_node.pop(node, None)
        self.maps = list(self.by_node.values())

    def check(self, game: str) -> Refusal | None:
        """A refusal if no reachable node has the game, and otherwise None."""
        reason = f"There is no game called {game}. GMS 1 lists them."
        return None if game in self else Refusal(reason + install_hint(game), "no_such_game")

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(super().__iter__()))
