"""Every call into OpenSpiel.

OpenSpiel does not check its input: a bad action or parameter can crash the process.
"""

import random  # noqa: TID251  Only a bot's search uses it, in a worker process.
from bisect import bisect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from itertools import accumulate
from typing import Any

from tictac.openspiel.moves import LegalActions
from tictac.rules.chance import Chance

MAX_MOVES = 5000
"""A match that lasts this long is a draw. That bounds the time that rebuilding it takes."""

NO_ACTION = -1
_PRECISION = 1 << 53

# The games of hidden information that have a public view. OpenSpiel can't be asked which they are:
# most games raise, and some crash. Each value is the `perfect_recall` that the view needs.
_PUBLIC_VIEWS = {"gin_rummy": False, "kuhn_poker": True, "leduc_poker": False}
_FIXED_TEXTS = ("go", "gomoku")
"""Games with hundreds of actions, whose texts are the same in every position."""


@cache
def load(spec: str) -> Any:
    """The OpenSpiel game for a string such as `go(board_size=9)`. Never pass a player's text."""
    import pyspiel

    return pyspiel.load_game(spec)


def kind_of(game: Any) -> str:
    """`rounds` if players move at once, `open` if there is no chance or secret, or else `turns`."""
    about = game.get_type()
    if about.dynamics.name == "SIMULTANEOUS":
        return "rounds"
    deterministic = about.chance_mode.name == "DETERMINISTIC"
    return "open" if _has_no_secrets(game) and deterministic else "turns"


@dataclass(frozen=True)
class Position:
    """An immutable OpenSpiel state in which players are to move, or the match is over.

    It is never a chance node: those are resolved at once, with `chance`.
    """

    spec: str
    chance: Chance
    actions: tuple[int, ...]
    """Every action applied so far, including the outcomes of chance nodes."""
    moves: int
    state: Any = field(compare=False, repr=False)
    _legal_actions: dict[int, LegalActions] = field(default_factory=dict, compare=False, repr=False)
    _observations: dict[int | None, str] = field(default_factory=dict, compare=False, repr=False)

    @staticmethod
    def opening(spec: str, chance: Chance) -> "Position":
        return _after_chance(spec, chance, (), 0, load(spec).new_initial_state())

    @staticmethod
    def rebuilt(spec: str, chance: Chance, actions: Sequence[int], moves: int) -> "Position":
        """Replay stored actions. Each is checked, because OpenSpiel may have changed since."""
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
        return _after_chance(self.spec, self.chance, self.actions + actions, self.moves + 1, state)

    @property
    def players(self) -> int:
        return int(self.state.num_players())

    @cached_property
    def movers(self) -> list[int]:
        return [player for player, actions in self._legal.items() if actions]

    @cached_property
    def _legal(self) -> dict[int, list[int]]:
        acting = _acting(self.state) if self.returns is None else ()
        return {player: self.state.legal_actions(player) for player in acting}

    @cached_property
    def returns(self) -> list[float] | None:
        """Each player's payoff, or None while the match goes on."""
        if self.state.is_terminal():
            return list(self.state.returns())
        return [0.0] * self.players if self.moves >= MAX_MOVES else None

    def legal(self, player: int) -> list[int]:
        return list(self._legal.get(player, ()))

    def menu(self, player: int) -> LegalActions:
        """A player's legal actions with their texts."""
        if player not in self._legal_actions:
            legal = self.legal(player)
            spell: Callable[[int], str] = partial(self.state.action_to_string, player)
            if self.spec.partition("(")[0] in _FIXED_TEXTS:
                spell = _fixed_texts(self.spec, player).__getitem__
            self._legal_actions[player] = LegalActions(
                dict(zip(legal, map(spell, legal), strict=True))
            )
        return self._legal_actions[player]

    def observation(self, player: int | None) -> str:
        """What a player may see, or with None what is public. `str(state)` would reveal secrets."""
        if player not in self._observations:
            self._observations[player] = self._observe(player)
        return self._observations[player]

    def _observe(self, player: int | None) -> str:
        is_open, has_observations = _observed(self.spec)
        if player is None and not is_open:
            public = _public_view(self.spec)
            return "" if public is None else str(public.string_from(self.state, 0))
        if has_observations:
            return str(self.state.observation_string(player or 0))
        return str(self.state.information_state_string(player or 0))

    def search(self, seconds: float) -> int | None:
        """The action that OpenSpiel's tree search picks, or None if it can't play this game."""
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


@cache
def _fixed_texts(spec: str, player: int) -> list[str]:
    game = load(spec)
    start = game.new_initial_state()
    return [start.action_to_string(player, it) for it in range(game.num_distinct_actions())]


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


def _after_chance(
    spec: str, chance: Chance, actions: tuple[int, ...], moves: int, state: Any
) -> Position:
    """Draw an outcome for each chance node, until players are to move or the match is over."""
    while state.is_chance_node():
        outcomes, odds = zip(*state.chance_outcomes(), strict=True)
        bounds = list(accumulate(odds))
        point = chance.below(_PRECISION) / _PRECISION * bounds[-1]
        drawn = outcomes[bisect(bounds, point, hi=len(bounds) - 1)]
        state.apply_action(drawn)
        chance, actions = chance.next(), (*actions, drawn)
    return Position(spec, chance, actions, moves, state)


@cache
def _observed(spec: str) -> tuple[bool, bool]:
    """Whether a game has no secrets, and whether it writes observations."""
    return _has_no_secrets(load(spec)), load(spec).get_type().provides_observation_string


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
