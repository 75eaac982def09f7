"""Every call into OpenSpiel. It trusts its caller: a bad action or parameter ends the process."""

import random
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import accumulate
from typing import Any

from tictac.openspiel.moves import Menu
from tictac.rules.chance import Chance

MAX_MOVES = 5000
"""A match that lasts this long is a draw. That bounds the time that rebuilding it takes."""

NO_ACTION = -1
_PRECISION = 1 << 53

# OpenSpiel can't be asked which games of hidden information have a public view: most raise, and
# some crash. The value says whether that view is the one that recalls the whole match.
_PUBLIC_VIEWS = {"gin_rummy": False, "kuhn_poker": True, "leduc_poker": False}


@cache
def load(spec: str) -> Any:
    """The game for a string such as `go(board_size=9)`, which no player may have written."""
    import pyspiel

    return pyspiel.load_game(spec)


def kind_of(game: Any) -> str:
    """`rounds` if players move at once, `open` with neither chance nor secrets, or `turns`."""
    about = game.get_type()
    if about.dynamics.name == "SIMULTANEOUS":
        return "rounds"
    return (
        "open" if _has_no_secrets(game) and about.chance_mode.name == "DETERMINISTIC" else "turns"
    )


@dataclass(frozen=True)
class Position:
    """An OpenSpiel state at which players are to move, or which is the end. It never changes."""

    spec: str
    chance: Chance
    actions: tuple[int, ...]
    """All that has been applied, chance's outcomes too."""
    moves: int
    state: Any = field(compare=False, repr=False)
    _menus: dict[int, Menu] = field(default_factory=dict, compare=False, repr=False)

    @staticmethod
    def opening(spec: str, chance: Chance) -> "Position":
        return _settled(spec, chance, (), 0, load(spec).new_initial_state())

    @staticmethod
    def rebuilt(spec: str, chance: Chance, actions: Sequence[int], moves: int) -> "Position":
        """From stored actions, each of which is checked, as OpenSpiel may have changed since."""
        state, at = load(spec).new_initial_state(), 0
        while at < len(actions):
            count = state.num_players() if state.is_simultaneous_node() else 1
            _apply(state, actions[at : at + count])
            at += count
        return Position(spec, chance, tuple(actions), moves, state)

    def after(self, chosen: dict[int, int]) -> "Position":
        """The position once each of `movers` has taken their action."""
        state = self.state.clone()
        actions = tuple(chosen.get(player, NO_ACTION) for player in _acting(state))
        _apply(state, actions)
        return _settled(self.spec, self.chance, self.actions + actions, self.moves + 1, state)

    @property
    def players(self) -> int:
        return int(self.state.num_players())

    @cached_property
    def movers(self) -> list[int]:
        if self.returns is not None:
            return []
        return [player for player in _acting(self.state) if self.state.legal_actions(player)]

    @cached_property
    def returns(self) -> list[float] | None:
        """What each player has won, once the match is over."""
        if self.state.is_terminal():
            return list(self.state.returns())
        return [0.0] * self.players if self.moves >= MAX_MOVES else None

    def legal(self, player: int) -> list[int]:
        return list(self.state.legal_actions(player)) if player in self.movers else []

    def menu(self, player: int) -> Menu:
        if player not in self._menus:
            texts = {it: self.state.action_to_string(player, it) for it in self.legal(player)}
            self._menus[player] = Menu(texts)
        return self._menus[player]

    def observation(self, player: int | None) -> str:
        """What a player knows, or with None what is public. `str(state)` would tell secrets."""
        game = load(self.spec)
        if player is None and not _has_no_secrets(game):
            public = _public_view(self.spec)
            return "" if public is None else str(public.string_from(self.state, 0))
        if game.get_type().provides_observation_string:
            return str(self.state.observation_string(player or 0))
        return str(self.state.information_state_string(player or 0))

    def search(self, seconds: float) -> int | None:
        """The action that OpenSpiel's own tree search picks, if that can play this game."""
        import pyspiel

        game, seed = load(self.spec), random.randrange(1 << 31)
        if game.get_type().reward_model.name != "TERMINAL":
            return None
        bot = pyspiel.MCTSBot(
            game,
            pyspiel.RandomRolloutEvaluator(n_rollouts=1, seed=seed),
            uct_c=1.4,
            max_simulations=1_000_000,
            max_memory_mb=100,
            solve=True,
            seed=seed,
            verbose=False,
            max_wall_clock_time=seconds,
        )
        return int(bot.step(self.state))


def _acting(state: Any) -> Sequence[int]:
    return range(state.num_players()) if state.is_simultaneous_node() else [state.current_player()]


def _apply(state: Any, actions: Sequence[int]) -> None:
    if state.is_simultaneous_node():
        allowed = [state.legal_actions(player) or [NO_ACTION] for player in _acting(state)]
    else:
        allowed = [state.legal_actions()]
    if not all(action in legal for action, legal in zip(actions, allowed, strict=True)):
        raise ValueError("OpenSpiel does not allow that action.")
    if state.is_simultaneous_node():
        state.apply_actions(list(actions))
    else:
        state.apply_action(actions[0])


def _settled(
    spec: str, chance: Chance, actions: tuple[int, ...], moves: int, state: Any
) -> Position:
    while state.is_chance_node():
        outcomes, odds = zip(*state.chance_outcomes(), strict=True)
        bounds = list(accumulate(odds))
        point = chance.below(_PRECISION) / _PRECISION * bounds[-1]
        drawn = outcomes[bisect(bounds, point, hi=len(bounds) - 1)]
        state.apply_action(drawn)
        chance, actions = chance.next(), (*actions, drawn)
    return Position(spec, chance, actions, moves, state)


def _has_no_secrets(game: Any) -> bool:
    return bool(game.get_type().information.name == "PERFECT_INFORMATION")


@cache
def _public_view(spec: str) -> Any:
    import pyspiel

    game = load(spec)
    recall = _PUBLIC_VIEWS.get(game.get_type().short_name)
    if recall is None:
        return None
    kind = pyspiel.IIGObservationType(
        public_info=True, perfect_recall=recall, private_info=pyspiel.PrivateInfoType.NONE
    )
    return pyspiel._Observation(game, game.make_observer(kind, {}))
