"""The achievements that every game has, for numbers of matches and of wins."""

from tictac.ratings.requests import GameTally, PlayerResult

STEPS = (10, 100, 1000)


def milestones(tally: GameTally, latest: PlayerResult) -> dict[str, str]:
    """Those that the latest match of a tally has reached, as captions by title."""
    reached = {}
    if (matches := tally.wins + tally.draws + tally.losses) in STEPS:
        reached[f"{matches} matches"] = f"Finish {matches} matches."
    if latest == "wins" and tally.wins == 1:
        reached["First win"] = "Win a match."
    if latest == "wins" and tally.wins in STEPS:
        reached[f"{tally.wins} wins"] = f"Win {tally.wins} matches."
    return reached
