"""How long a bot waits before it moves, so that people can follow the match.

A connection does not say whether a person or a program is behind it, but their pace does. Bots
pause for players who take a second or more over a move, and never for those who answer at once.
"""

from typing import Final

from tictac.matches.live import LiveMatch
from tictac.rules.game import Pacing, Seat

FREE_PACE: Final = 0.25
"""Seconds between a bot's moves in a game without turns."""
PERSON_SECONDS: Final = 1.0
"""A player who takes this long is taken for a person."""
REMEMBERED_SECONDS: Final = 4.0
"""A longer wait counts as this long. Each quick move halves it, so three end the pauses."""
MOVES_AHEAD: Final = 40
"""A bot with a bank plans for this many more moves."""


class BotPace:
    """Measures how long a match's players take over their changes."""

    _seq: int = -1
    _changed_at: float = 0.0
    _players_take: float = 0.0

    def note(self, live: LiveMatch, by_player: bool) -> None:
        """Take note of the match's latest change, unless that is done."""
        if live.match.seq != self._seq:
            now = live.context.runtime.now()
            if by_player and self._seq >= 0:
                took = min(now - self._changed_at, REMEMBERED_SECONDS)
                self._players_take = max(took, self._players_take / 2)
            self._seq, self._changed_at = live.match.seq, now

    def pause(self, live: LiveMatch, seat: Seat) -> float:
        """The least seconds that a bot's move takes, thinking included."""
        followed = self._players_take >= PERSON_SECONDS and live.audience.is_attended()
        if not followed or live.game.pacing is Pacing.FREE:
            return 0.0
        pause, clock = live.context.limits.bot_pause, live.match.clock
        if live.match.clocks is not None:
            pause = min(pause, live.timer.time_left(live.match, seat) / MOVES_AHEAD)
        # Bots that move at the same time wait one after another, while all their clocks run.
        return min(pause, clock / (2 + 2 * len(live.match.turn))) if clock else pause
