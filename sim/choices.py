"""Draws the game and the terms of a simulated person's next match, or of their tournament."""

from random import Random

from sim.games import GAMES
from sim.plan import PEOPLE
from tictac import Pacing
from tictac.protocol.club.tournaments import TournamentRules

LONG_BANK = 900
_CLOCKS: list[dict[str, object]] = [
    {},
    {"clock.move": 8},
    {"clock.bank": LONG_BANK, "clock.increment": 2},
    {"clock.bank": 20},
    {"clock.bank": 5, "clock.periods": "2x4"},
    {"clock.move": 15, "match.slow": "yes"},
    {"clock.bank": 40, "match.slow": "yes"},
    {"clock.bank": 3600},
]
SHORT_GRACE = 10


def game_and_clock(chance: Random, few: bool = False) -> tuple[str, dict[str, object]]:
    """With `few`, from so few that those who ask for a quick match meet."""
    game = chance.choice(("laps", "bids") if few else list(GAMES))
    clocks = [_CLOCKS[0], _CLOCKS[-1]] if few else _CLOCKS
    options = {} if GAMES[game].pacing is Pacing.FREE else dict(chance.choice(clocks))
    if game == "tictactoe" and not options:
        options["clock"] = 0
    return game, options


def terms(chance: Random, creator: str) -> dict[str, object]:
    """Options of NEW other than its clock."""
    rival = chance.choice([name for name in PEOPLE if name != creator])
    offered: list[tuple[float, dict[str, object]]] = [
        (0.3, {"match.for": rival, "match.expires": chance.choice((8, 60))}),
        (0.2, {"private": "yes"}),
        (0.3, {"match.seat": chance.choice(("1", "random"))}),
        (0.3, {"match.chat": "separate"}),
        (0.1, {"grace": SHORT_GRACE}),
    ]
    return _some_of(offered, chance)


def tournament(chance: Random, is_member: bool) -> tuple[str, dict[str, object]]:
    """A game, and the options of TRN new."""
    game, options = game_and_clock(chance)
    format = chance.choice(("roundrobin", "swiss", "knockout"))
    is_free = format == "roundrobin" and chance.random() < 0.5
    seats = chance.randint(2, GAMES[game].max_seats)
    offered: list[tuple[float, dict[str, object]]] = [
        (is_free, {"pace": "free"}),
        (0.3 * (not is_free), {"pause": chance.choice((1, 6))}),
        (0.3 * (format == "roundrobin" and seats == 2), {"rounds": 2}),
        (0.7 * (format == "swiss"), {"rounds": chance.randint(2, 5)}),
        (0.5 * (format == "knockout"), {"replays": chance.randint(0, 1)}),
        (0.7 if is_free else 0.2, {"patience": chance.choice((2, 10))}),
        (0.3, {"tables": chance.randint(1, 2)}),
        (0.25, {"cutoff": chance.choice((4, 12))}),
        (0.3, {"start": chance.choice((5, 12))}),
        (0.1, {"late": "no"}),
        (0.25, {"private": "yes"}),
        (0.25, {"grace": SHORT_GRACE}),
        (0.4 * is_member, {"match.rated": "yes"}),
    ]
    return game, options | {"format": format, "seats": seats} | _some_of(offered, chance)


def most_entrants(rules: TournamentRules) -> int:
    """People stay out of a round robin that has this many, so that it ends in a few minutes."""
    is_long = rules.seats > 2 or rules.rounds > 1
    return len(PEOPLE) if rules.format != "roundrobin" else 4 if is_long else 5


def _some_of(offered: list[tuple[float, dict[str, object]]], chance: Random) -> dict[str, object]:
    chosen = [options for share, options in offered if chance.random() < share]
    return {key: value for options in chosen for key, value in options.items()}
