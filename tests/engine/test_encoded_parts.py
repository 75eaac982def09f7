"""The quick ways to JSON must give what the plain ones do."""

import json
import random

import msgspec
import pytest

from tests.support.examples import EXAMPLES
from tictac import Chance, Setup
from tictac.engine import referee
from tictac.engine.events import Joined, Played
from tictac.engine.renderer import Renderer
from tictac.engine.state import MatchState, Player
from tictac.plugins import load_games
from tictac.protocol.text import escape, to_json
from tictac.rules.random_moves import random_moves

GAMES = load_games(
    {}, [EXAMPLES / f"{it}.py" for it in ("thorns", "skerries", "lanterns", "fogbound")]
)


@pytest.mark.parametrize("name", [it for it in GAMES if "." not in it])
def test_shared_and_encoded_parts_change_no_viewers_state(name):
    game, draw = GAMES[name], random.Random(1)
    match = referee.create(game, "m", Player("p0", "Ñame0"), Setup({}, Chance(b"1")), code="c")
    for number in range(1, game.max_seats):
        after = referee.apply(game, match, Joined(f"p{number}", f"Ñame{number}"))
        match = after if isinstance(after, MatchState) else match
    for _ in range(30):
        quick = Renderer(game, match, "a", 3.0)
        for seat in None, *match.taken(), None:
            plain = Renderer(game, match, "a", 3.0).form(seat)
            assert quick.reply(seat, "json") == to_json(plain)
        for seat in match.turn[:1]:
            moves = random_moves(game.legal_moves(match.state, seat), draw.randrange)
            tried = (referee.apply(game, match, Played(seat, it)) for it in moves)
            match = next((it for it in tried if isinstance(it, MatchState)), match)
    assert match.seq > 5


def test_no_control_character_gets_past_the_quick_check():
    for code in [*range(0xD800), *range(0xE000, 0x10000)]:
        for text in chr(code), f"é{chr(code)}":
            assert to_json(text) == escape(msgspec.json.encode(text).decode())
    assert json.loads(to_json("\u202e")) == "\u202e" and "\u202e" not in to_json("\u202e")
