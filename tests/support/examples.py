"""The games in examples/."""

from pathlib import Path

from tictac.plugins import games_in

EXAMPLES = Path(__file__).parents[2] / "examples"
CONNECT_FOUR_FILE, CRAZY_EIGHTS_FILE = EXAMPLES / "connect_four.py", EXAMPLES / "crazy_eights.py"
(CONNECT_FOUR,), (CRAZY_EIGHTS,) = games_in(CONNECT_FOUR_FILE), games_in(CRAZY_EIGHTS_FILE)
THORNS, SKERRIES, LANTERNS, FOGBOUND = (
    games_in(EXAMPLES / f"{name}.py")[0] for name in ("thorns", "skerries", "lanterns", "fogbound")
)
