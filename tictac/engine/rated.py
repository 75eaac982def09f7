"""What a rated match requires: accounts, two or more players from the start, and an even start."""

from collections.abc import Mapping
from typing import Any, Final

from tictac.engine.state import MatchState, Player
from tictac.rules.game import AnyGame
from tictac.rules.options import Option
from tictac.rules.refusal import Refusal

NEEDS_ACCOUNT: Final = Refusal("A rated match needs an account. REG makes one.", "forbidden")
NO_BOTS: Final = Refusal(
    "The server's bots have no rating, so they can't play a rated match.", "forbidden"
)


def fewest_players(game: AnyGame, match: MatchState) -> int:
    """How many players the match needs before it can start."""
    return max(game.min_seats, 2) if match.is_rated else game.min_seats


def check_match(
    game: AnyGame, creator: Player, capacity: int, options: Mapping[str, Any]
) -> Refusal | None:
    """Refuse a new rated match that can't be rated. `options` are as `setup` was given them."""
    if not creator.account:
        return NEEDS_ACCOUNT
    if capacity < 2:
        return Refusal("A match with one seat can't be rated.", "bad_argument")
    for name in game.unrated_options:
        option = game.options.get(name)
        usual = option.default if isinstance(option, Option) else ""
        if options.get(name, usual) != usual:
            return Refusal(
                f"{name}= can favour one side, so a rated match has none.", "bad_argument"
            )
    return None
