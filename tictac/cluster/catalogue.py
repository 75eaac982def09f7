"""Which games the cluster can play, and on which nodes."""

from collections.abc import Iterable, Iterator, Mapping

from tictac.cluster.handshake import GameInfo
from tictac.rules.game import AnyGame


def describe(game: AnyGame) -> GameInfo:
    return GameInfo(
        game.name,
        game.title or game.name,
        game.help,
        game.min_seats,
        game.max_seats,
        game.pacing.value,
        float(game.clock),
        dict(game.options),
    )


class Catalogue(Mapping[str, GameInfo]):
    """Every game that some reachable node has."""

    def __init__(self) -> None:
        self.by_node: dict[str, dict[str, GameInfo]] = {}

    def node_up(self, node: str, games: Iterable[GameInfo]) -> None:
        self.by_node[node] = {game.name: game for game in games}

    def node_down(self, node: str) -> None:
        self.by_node.pop(node, None)

    def __contains__(self, name: object) -> bool:
        return any(name in games for games in self.by_node.values())

    def __getitem__(self, name: str) -> GameInfo:
        for games in self.by_node.values():
            if name in games:
                return games[name]
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return iter(sorted({name for games in self.by_node.values() for name in games}))

    def __len__(self) -> int:
        return sum(1 for _ in self)
