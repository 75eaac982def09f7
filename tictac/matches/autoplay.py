"""What happens in a match with nobody asking: bots' moves, timeouts and the ends of grace periods.

While no person is connected, a match must cost nearly nothing. Its bots then wait, and so does a
clock that keeps running out to no effect. A match with Clocks never waits: its banks, or its limit
on missed moves, bring it to an end.
"""

import asyncio
import math
from collections import Counter
from typing import Final

from tictac.actors.actor import LoopActor
from tictac.engine import referee, timing
from tictac.engine.events import Change, Left, TimedOut
from tictac.matches import bot_moves, kept_clocks, scheduled
from tictac.matches.bot_moves import BotMove, BotTurn
from tictac.matches.bot_pace import FREE_PACE, BotPace
from tictac.matches.live import LiveMatch
from tictac.rules.game import Pacing, Seat
from tictac.rules.refusal import Refusal

RETRY: Final = 0.5
"""Seconds before a bot's move or an expired deadline is tried again, if it could not be applied."""
RETRY_AFTER_BUG: Final = 10.0
"""The same, after the game's rules have raised an exception."""
RETRY_AFTER_REFUSAL: Final = 0.05
"""The same, after the game has refused every move that a bot tried."""
MAX_REFUSED_TURNS: Final = 100
"""After that has happened this often in a row, the bot gives up, as if its clock had run out."""
UNATTENDED_TIMEOUTS: Final = 3
"""How often the clock may run out for nobody, other than to end the match or unseat a player."""
_NO_SEATS: Final = frozenset[Seat]()


class Autoplay:
    """Starts a match's bots and applies its deadlines, through its actor's alarm and messages."""

    def __init__(self, live: LiveMatch) -> None:
        self._live = live
        self.clock_waits = False
        """Whether the clock has run out, and waits for a person to come back."""
        self._busy_bots = _NO_SEATS
        """The seats whose bots are choosing a move."""
        self._timeouts = 0
        """How often the clock has run out since a person was last seen connected."""
        self._retry_at = 0.0
        self._refused: tuple[int, Counter[Seat]] | None = None
        """A lap, and how often in it each bot has found no move that the game accepts."""
        self._excused: tuple[int, frozenset[Seat]] | None = None
        """A seq, and the bots that may move at it but that the match does not wait for."""
        self._pace = BotPace()

    def schedule(self, actor: LoopActor) -> None:
        """Start the bots that are to move, and set the actor's alarm for the next deadline."""
        live, match = self._live, self._live.match
        self._pace.note(live, by_player=True)
        if (self._timeouts or self.clock_waits or live.has_bots) and live.audience.is_attended():
            self._timeouts, self.clock_waits = 0, False
            self.prompt_bots(actor)
        elif live.has_bots and live.match.clocks is not None:
            self.prompt_bots(actor)
        if match.clocks is not None and kept_clocks.stand_still(match, live.context.uptime):
            actor.wake_at(max(live.context.runtime.now(), self._retry_at))
        elif (
            not self.clock_waits and (deadline := live.timer.clock_deadline(live.match)) is not None
        ):
            actor.wake_at(max(deadline, self._retry_at))
        for connection in live.audience.players.values():
            if connection.since is None:
                continue
            if (deadline := live.timer.grace_deadline(live.match, connection.since)) < math.inf:
                actor.wake_at(max(deadline, self._retry_at))
            if not (connection.away or connection.ended):
                actor.wake_at(connection.quiet_until)

    def before_arrival(self) -> None:
        """A person may be coming back. The time for which the match waited is charged to nobody."""
        if self._live.match.clocks is None and (self.clock_waits or self._only_bots_to_move()):
            self._live.timer.restart()

    def postpone(self, seconds: float) -> None:
        """Apply no deadline for that long."""
        self._retry_at = self._live.context.runtime.now() + seconds

    # Bots.

    def prompt_bots(self, actor: LoopActor) -> None:
        match = self._live.match
        pace = FREE_PACE if self._live.game.pacing is Pacing.FREE else 0
        idle = self._busy_bots | self._excused_bots()
        for seat in match.turn:
            if match.player(seat).bot and seat not in idle:
                self.prompt_bot(actor, seat, pace)

    def prompt_bot(self, actor: LoopActor, seat: Seat, pause: float) -> None:
        async def wait() -> None:
            await asyncio.sleep(pause)
            actor.actor_ref.cast(BotTurn(seat))

        self._busy_bots |= {seat}
        actor.background(wait())

    def on_bot_turn(self, actor: LoopActor, seat: Seat) -> None:
        live, lap = self._live, self._live.match.lap
        wanted = self._bots_play() or self._holds_up_timeout()
        if self._is_to_move(seat) and seat not in timing.on_the_clock(live.game, live.match):
            self._excused, wanted = (live.match.seq, self._excused_bots() | {seat}), False
        if not (wanted and self._is_to_move(seat)):
            self._busy_bots -= {seat}
            return
        actions = list(live.game.legal_moves(live.match.state, seat))
        at_once = not actions or seat in self._refusals()
        request = None if at_once else bot_moves.request(live, seat, actions)
        due = live.context.runtime.now() + (0 if at_once else self._pace.pause(live, seat))

        async def choose() -> None:
            move = await live.context.bots.find_move(request) if request else None
            if (left := due - live.context.runtime.now()) > 0:
                await asyncio.sleep(left)
            actor.actor_ref.cast(BotMove(seat, lap, actions, move))

        if actions:
            actor.background(choose())
        elif self._bots_play():
            self.prompt_bot(actor, seat, RETRY)
        else:
            self._busy_bots -= {seat}

    def on_bot_move(self, actor: LoopActor, chosen: BotMove) -> None:
        """Play a bot's move, unless the match has moved on."""
        live, seat = self._live, chosen.seat
        self.apply_kept_clocks()
        current = live.match.lap == chosen.lap or live.game.pacing is Pacing.FREE
        if not (current and self._is_to_move(seat)):
            self._busy_bots -= {seat}
        elif not live.context.journal.is_ready():
            self.prompt_bot(actor, seat, RETRY)
        elif bot_moves.play(live, chosen):
            self._busy_bots -= {seat}
        else:
            self._on_refused(actor, seat)
        self._pace.note(live, by_player=False)

    def _on_refused(self, actor: LoopActor, seat: Seat) -> None:
        """Let the bot try again. If the match waits only for bots that are stuck, time them out."""
        live, refused = self._live, self._refusals()
        refused[seat] += 1
        self._refused = live.match.lap, refused
        if all(refused[mover] >= MAX_REFUSED_TURNS for mover in live.match.turn):
            live.change(TimedOut())
        gave_up = refused[seat] >= MAX_REFUSED_TURNS
        self.prompt_bot(actor, seat, RETRY if gave_up else RETRY_AFTER_REFUSAL)

    def _bots_play(self) -> bool:
        return self._live.audience.is_attended() or self._live.match.clocks is not None

    def _excused_bots(self) -> frozenset[Seat]:
        seq, seats = self._excused or (None, frozenset[Seat]())
        return seats if seq == self._live.match.seq else frozenset()

    def _refusals(self) -> Counter[Seat]:
        lap, counts = self._refused or (None, Counter[Seat]())
        return counts if lap == self._live.match.lap else Counter()

    def _is_to_move(self, seat: Seat) -> bool:
        return seat in self._live.match.turn and bool(self._live.match.player(seat).bot)

    def _only_bots_to_move(self) -> bool:
        live = self._live
        return live.has_bots and all(map(self._is_to_move, live.match.turn))

    def _holds_up_timeout(self) -> bool:
        """Whether the clock has run out for a person, while bots that waited have yet to move."""
        return self._is_clock_due() and not self.clock_waits and not self._only_bots_to_move()

    # Deadlines.

    def on_alarm(self, actor: LoopActor) -> None:
        live = self._live
        journal, now = live.context.journal, live.context.runtime.now()
        if now < self._retry_at:
            return
        if not journal.is_ready() or journal.stalled:
            self.postpone(RETRY)
            return
        self._end_grace_periods(now)
        if live.match.clocks is not None:
            self.apply_kept_clocks()
        elif self._is_clock_due() and not self.clock_waits:
            if live.audience.is_attended():
                self._expire(self._timeout())
            else:
                self._time_out_unattended(actor)
        self._pace.note(live, by_player=False)

    def apply_kept_clocks(self) -> None:
        """Bring a match's Clocks up to now, so that nothing is accepted after its time is up."""
        live, uptime = self._live, self._live.context.uptime
        if live.match.clocks is None or not live.context.journal.is_ready():
            return
        if kept_clocks.stand_still(live.match, uptime):
            live.catch_up(uptime.now())
        if kept_clocks.until_due(live.match, uptime) == 0:
            self._expire(self._timeout())

    def _expire(self, change: Change) -> None:
        """Apply a deadline. Nobody wins a match to which nobody has come."""
        if scheduled.is_deserted(self._live):
            self._live.abort(referee.DESERTED)
        else:
            self._live.change(change)

    def _timeout(self) -> Change:
        live = self._live
        return live.timer.timeout(live.game, live.match)

    def _is_clock_due(self) -> bool:
        deadline = self._live.timer.clock_deadline(self._live.match)
        return deadline is not None and deadline <= self._live.context.runtime.now()

    def _time_out_unattended(self, actor: LoopActor) -> None:
        live = self._live
        if not self._busy_bots:
            self._timeouts += 1
        spent = self._timeouts > UNATTENDED_TIMEOUTS
        if any(map(self._is_to_move, live.match.turn)):
            # A bot must not lose for having waited. It moves first, if a person's time is up too.
            self.clock_waits = spent or self._only_bots_to_move()
            if not self.clock_waits:
                self.prompt_bots(actor)
                self.postpone(RETRY)
        elif spent and not self._timeout_has_effect():
            self.clock_waits = True
        else:
            self._expire(self._timeout())

    def _timeout_has_effect(self) -> bool:
        before = self._live.match
        after = referee.apply(self._live.game, before, self._timeout())
        assert not isinstance(after, Refusal)
        return after.phase == "finished" or after.taken() != before.taken()

    def _end_grace_periods(self, now: float) -> None:
        live = self._live
        players = live.audience.players.values()
        for since, player in sorted((p.since, p.player) for p in players if p.since is not None):
            if live.timer.grace_deadline(live.match, since) <= now:
                seat = live.match.seat_of(player)
                if seat is not None and live.match.phase != "finished":
                    self._expire(Left(seat, "abandoned"))
                live.audience.release(player)
