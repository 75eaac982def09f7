"""A running match: its state, its audience, and the methods that change the state."""

import math
from typing import Final

from msgspec.structs import replace

from tictac.cluster.messages import (
    Call,
    Caller,
    CallReply,
    MatchCost,
    NameHolder,
    NameHolders,
    Role,
    SubscriptionLost,
    Update,
)
from tictac.engine import referee, timing
from tictac.engine.events import (
    ChallengeDeclined,
    Change,
    Joined,
    Left,
    Played,
    Registered,
    TimedOut,
    TookBack,
)
from tictac.engine.naming import named
from tictac.engine.notices import notices
from tictac.engine.renderer import Renderer, SentTerrain
from tictac.engine.state import MatchState, Player
from tictac.matches import challenges, kept_clocks
from tictac.matches.audience import HANDOVER, Audience, alone
from tictac.matches.context import MatchContext, MatchIndex
from tictac.matches.journal import Outgoing
from tictac.matches.log_writer import LogWriter
from tictac.matches.move_clock import MoveClock
from tictac.matches.timer import MatchTimer
from tictac.matches.updates import after_state, event, state_reply
from tictac.protocol.names import fold
from tictac.rules.game import AnyGame, Seat
from tictac.rules.refusal import Refusal
from tictac.watchdog.rules import RuleInterrupt

# Roughly what it costs to write an update to one connection.
SECONDS_A_WRITE: Final = 10e-6
SECONDS_A_BYTE: Final = 4e-9

# These are cached because looking a member up on an Enum is slow.
_NONE: Final = Role.NONE
_SEATED: Final = Role.SEATED


class LiveMatch:
    """A match that this node runs. It applies changes, and gives their updates to the journal.

    All of the game's code runs before `match` is replaced, so a rule that raises leaves the match
    as it was.
    """

    __slots__ = (
        "_terrain", "audience", "closes_at", "context", "game", "has_accounts", "has_bots",
        "history_overran", "index", "is_delivered", "is_provisional", "log", "match", "sending",
        "timer",
    )  # fmt: skip

    def __init__(
        self,
        context: MatchContext,
        index: MatchIndex,
        game: AnyGame,
        match: MatchState,
        log: LogWriter,
    ) -> None:
        self.context, self.index, self.game, self.match, self.log = context, index, game, match, log
        self.audience = Audience(match.id, index.seats)
        self.timer = MatchTimer(context, MoveClock(context.runtime.now()))
        self.sending = 0.0
        """About how many seconds the latest updates will take to deliver. The actor resets it."""
        self.history_overran = self.has_bots = False
        self.has_accounts = bool(match.accounts())
        self.is_provisional = match.tournament is not None and not match.lap
        """Whether this is a tournament's match that has not begun. Its players don't know of it."""
        self.is_delivered = False
        """Whether the bus's subscribers have stored the match's ending."""
        self.closes_at: int | None = None
        """When a finished match that has slept stops waiting to tell its result, in wall ms."""
        self._terrain = SentTerrain()

    @property
    def awaits_delivery(self) -> bool:
        """Whether the match has an ending that the bus's subscribers have yet to store."""
        match = self.match
        is_wanted = self.has_accounts or match.tournament is not None
        return is_wanted and match.phase == "finished" and bool(match.lap) and not self.is_delivered

    def open(self, creator: Call | None) -> None:
        """Add the match to this node's index. Every player but a `creator` starts disconnected."""
        self.index.unfinished += 1
        if not self.is_provisional:
            self.seat_players(creator)
        if not (self.is_provisional and self.match.phase == "waiting"):
            self._update_index()

    def seat_players(self, creator: Call | None = None) -> None:
        for player in self.match.seats:
            if player is None:
                continue
            if player.bot:
                self.has_bots = True
            else:
                connection = self.audience.seat(player, self.timer.move_clock.started)
                if creator is not None and self.context.router.reaches(creator.caller.node):
                    connection.admit(creator)
                elif self.match.is_slow:
                    connection.away = self.audience.any_away = True
                else:
                    connection.quiet_until = self.timer.move_clock.started + HANDOVER
        if creator is not None:
            self._tell_other_devices(creator.caller)
            if self.has_accounts:
                self._shut_out_first_release()

    def abandon(self) -> None:
        """Remove the match from the index, and tell its audience to look for the new owner."""
        router, match = self.context.router, self.match
        for node, _, _, conns in self.audience.groups(match):
            router.send(node, SubscriptionLost(conns, match.id, router.name))
        for player in list(self.audience.players):
            self.audience.release(player)
        self.audience.end(0)
        self.index.lobby.hide(match.id)
        challenges.unlist(self.index, match)
        self.context.uptime.discard(match.id)
        self.context.bus.withdraw(match.id)
        self.index.unfinished -= match.phase != "finished"

    def change(self, change: Change, call: Call | None = None) -> Refusal | None:
        """Make a change, and answer the call that asked for it."""
        context, game, timer = self.context, self.game, self.timer
        at = context.uptime.now()
        if self.match.clocks is not None:
            self.catch_up(at)
            change = replace(change, at=at)
        before, is_move = self.match, type(change) is Played
        match = referee.apply(game, before, change)
        if not isinstance(match, MatchState):
            return named(match, before)
        if not is_move and (refusal := self._check_name(change, match)):
            return refusal
        clock = timer.move_clock
        if match.lap != before.lap:
            now, is_alone = context.runtime.now(), is_move and len(before.turn) == 1
            clock = MoveClock(now) if is_alone else clock.after(game, change, before, match, now)
        outgoing = self._messages(change, call, match, clock)
        if context.watchdog.interrupted:  # The rule has caught the interrupt, and gone on.
            raise RuleInterrupt
        if match.seq != before.seq or type(change) is not Played or change.key:
            self.log.append(game, change, match, outgoing, at)
        else:
            match = before
            self.send(outgoing)
        self.match, timer.move_clock = match, clock
        if not is_move or match.phase == "finished":
            self._update_seats(change, call, before)
        if self.has_accounts:
            self._shut_out_first_release()
        return None

    def _check_name(self, change: Change, match: MatchState) -> Refusal | None:
        """Refuse a joiner whose name looks like a player's.

        The referee can't do that, as it must still replay older logs that have such a pair.
        """
        other = self.match.look_alike(change.name) if type(change) is Joined else None
        if other is None or self.match.taken() == match.taken():
            return None
        return Refusal(f"Your name looks like that of {other.name}, who plays.", "name_taken")

    def join(self, call: Call, options: dict[str, str]) -> Refusal | None:
        """Seat the caller."""
        caller = call.caller
        return self.change(
            Joined(caller.player, caller.name, options, account=bool(caller.device)), call
        )

    def mark_account(self, player: str) -> None:
        """Record that this player's seat is an account's, unless that is known or too late."""
        seat = self.match.seat_of(player)
        if seat is not None and not self.match.player(seat).account:
            self.change(Registered(seat))

    def is_barred(self, caller: Caller) -> bool:
        """Whether an unchecked login has the id of an account here, or a name that is invited."""
        match = self.match
        if caller.checked or not self.has_accounts:
            return False
        is_invited = match.terms is not None and match.terms.invites(caller.name)
        is_stranger = is_invited and match.seat_of(caller.player) is None
        return is_stranger or caller.player in match.accounts()

    def take_back(self, seat: Seat, earlier: MatchState, call: Call) -> None:
        """Return to an earlier position, as that seat has asked and the caller has agreed last."""
        at = self.context.uptime.now()
        self.catch_up(at)
        change = TookBack(seat, earlier.seq, at=at)
        match = referee.take_back(self.game, self.match, earlier, change)
        clock = MoveClock(self.context.runtime.now())
        outgoing = self._messages(change, call, match, clock)
        fields = {"from": match.player(seat).name, "to": earlier.seq}
        outgoing += event(match.id, self.audience.groups(match), "takenBack", fields)
        self.log.open_chapter(self.game, change, match, outgoing, at)
        self.match, self.timer.move_clock = match, clock
        self._shut_out_first_release()

    def abort(self, ending: str = referee.ABORTED) -> None:
        """End the match with no result. That is stored as a snapshot, which any release reads."""
        before, match = self.match, referee.abort(self.game, self.match, ending)
        outgoing = self._messages(None, None, match, self.timer.move_clock)
        self.log.open_chapter(self.game, None, match, outgoing, self.context.uptime.now())
        self.match = match
        challenges.unlist(self.index, before)
        self._update_index()

    def catch_up(self, at: int, run: str | None = None) -> None:
        """Record any outage since the clocks were stored, and that this node now keeps them."""
        uptime = self.context.uptime
        resumed = kept_clocks.catch_up(self.match, uptime, at, uptime.run if run is None else run)
        if resumed is not None:
            match = timing.up_to(self.match, resumed)
            self.log.append(self.game, resumed, match, [], at)
            self.match = match

    def suspend(self) -> None:
        """Before the match sleeps: from now on its clocks run while any node of its store is up."""
        self.catch_up(self.context.uptime.now(), run="")

    def send(self, outgoing: list[Outgoing]) -> None:
        """Send messages once every change so far is committed."""
        self.context.journal.send(outgoing)

    def send_state(
        self, call: Call, seat: Seat | None, role: Role = Role.UNCHANGED, arriving: bool = False
    ) -> None:
        """Answer a call with the current state, as that seat sees it."""
        self.send([state_reply(call, self.renderer(), seat, role, arriving)])

    def confirm(self, call: Call, role: Role = Role.UNCHANGED, payload: str = "") -> None:
        """Answer a call with an OK that carries no state."""
        caller, here = call.caller, self.context.router.name
        reply = CallReply(caller.conn, call.number, payload, "", self.match.id, here, role=role)
        self.send([(caller.node, reply)])

    def is_hidden(self, seat: Seat | None, code: str, name: str = "") -> bool:
        """Whether the match is private, and the caller has no seat, code or challenge to it."""
        match = self.match
        is_invited = bool(name) and match.terms is not None and match.terms.invites(name)
        return seat is None and match.private_code not in ("", code) and not is_invited

    def away(self, match: MatchState | None = None) -> dict[Seat, float | None]:
        """The seats whose players have dropped, each with the seconds for which it is kept."""
        match, now = match or self.match, self.context.runtime.now()
        found: dict[Seat, float | None] = {}
        for it in self.audience.players.values() if match.phase != "finished" else ():
            if it.away and it.since is not None and (seat := match.seat_of(it.player)) is not None:
                left = max(0.0, self.timer.grace_deadline(match, it.since) - now)
                found[seat] = None if left == math.inf else round(left, 1)
        return found

    def describe(self, seconds: float = 0.0, phase: str = "", cause: str = "") -> MatchCost:
        """The match's entry in an operator's list."""
        match, audience = self.match, self.audience
        players = sum(it.caller is not None for it in audience.players.values())
        return MatchCost(
            match.id,
            self.context.router.name,
            self.game.name,
            phase or match.phase,
            round(seconds, 4),
            match.seq,
            bool(match.code),
            [player.name for player in match.seats if player],
            players + audience.observer_count(),
            cause,
        )

    def renderer(self) -> Renderer:
        return self._renderer(self.match, self.timer.move_clock)

    def _renderer(self, match: MatchState, clock: MoveClock) -> Renderer:
        renderer = Renderer(self.game, match, self.context.router.name, match.clock, self._terrain)
        if self.audience.any_away:
            renderer.away = self.away(match)
        if match.clocks is not None:
            renderer.kept = kept_clocks.as_of_now(match, self.context.uptime)
            clocks = kept_clocks.move_clocks(match, renderer.kept)
        elif clock is not self.timer.move_clock and clock.earlier is None:
            return renderer  # The move clock has only just restarted, so it is full.
        else:
            clocks = self.timer.move_times(match, clock)
        renderer.clock_left = min(clocks.values(), default=0.0)
        renderer.clocks = clocks if len(set(clocks.values())) > 1 else None
        return renderer

    def _messages(
        self, change: Change | None, call: Call | None, match: MatchState, clock: MoveClock
    ) -> list[Outgoing]:
        """Every message about a change, in the order in which they must arrive."""
        before, renderer, seq = self.match, self._renderer(match, clock), match.seq
        seat, is_move = None, False
        if type(change) is Played:
            seat, is_move = change.seat, True
            renderer.played = change if seq != before.seq else None
        if call is None:
            outgoing, others = [], self.audience.groups(match)
        else:
            caller = call.caller
            seat = seat if is_move else match.seat_of(caller.player)
            role, arriving = _NONE if seat is None else _SEATED, type(change) is Joined
            outgoing = [state_reply(call, renderer, seat, role, arriving)]
            others = self.audience.groups(match, caller.conn)
        if not is_move and type(change) is ChallengeDeclined:
            # This can't follow the change, which may end the match.
            fields = {"from": change.name, "offer": "challenge"}
            outgoing += event(match.id, others, "declined", fields)
        if seq == before.seq:
            return outgoing
        for node, mode, viewer, conns in others:
            state = renderer.changed(viewer, mode)
            outgoing.append((node, Update(conns, match.id, mode, state, seq)))
            if viewer is None:
                self.sending += len(conns) * (SECONDS_A_WRITE + SECONDS_A_BYTE * len(state))
        items = [] if type(change) is TookBack else notices(self.game, before.state, match)
        if items or match.phase == "finished":
            if call is not None and seat is not None:
                others.append(alone(call.caller, seat))
            outgoing += after_state(renderer, items, others)
        return outgoing if is_move else outgoing + self._seat_messages(change, call, renderer)

    def _seat_messages(
        self, change: Change | None, call: Call | None, renderer: Renderer
    ) -> list[Outgoing]:
        """The messages for those whom a change has unseated, or no longer waits for."""
        before, match = self.match, renderer.match
        outgoing: list[Outgoing] = []
        if type(change) is TimedOut:
            outgoing += self._unseated_messages(renderer)
        elif type(change) is Left and self.has_accounts:
            outgoing += self._unseated_messages(renderer, call.caller.conn if call else -1)
        if before.terms is not None and before.phase == "waiting" != match.phase:
            by = change.name if type(change) is ChallengeDeclined else ""
            by = before.player(change.seat).name if type(change) is Left else by
            outgoing += challenges.closed(self.context.router, before, match, by)
        return outgoing

    def _unseated_messages(self, renderer: Renderer, skip: int = -1) -> list[Outgoing]:
        """The last messages for connections that are unseated unasked: the observers' view."""
        match = renderer.match
        outgoing: list[Outgoing] = []
        for node, mode, seat, conns in self.audience.groups(self.match, skip):
            if seat is not None and match.seat_of(self.match.player(seat).id) is None:
                last = Update(conns, match.id, mode, renderer.changed(None, mode), match.seq)
                outgoing += [(node, last), (node, SubscriptionLost(conns, match.id, renderer.node))]
        return outgoing

    def _update_seats(self, change: Change, call: Call | None, before: MatchState) -> None:
        """Update the audience and the lobby, after the seats or the phase have changed."""
        audience = self.audience
        if type(change) is Joined:
            self.has_bots |= bool(change.bot)
            if call is not None and not change.bot and change.player not in audience.players:
                audience.unwatch(call.caller.conn)
                joiner = Player(change.player, change.name, account=change.account)
                audience.seat(joiner).admit(call)
                self._tell_other_devices(call.caller)
            self.has_accounts |= change.account
        elif type(change) is Registered:
            self.has_accounts = True
            if connection := audience.players.get(before.player(change.seat).id):
                connection.account = True
        elif type(change) is not Played:
            for player in [p for p in audience.players if self.match.seat_of(p) is None]:
                audience.release(player)
        if before.terms is not None:
            challenges.unlist(self.index, before)
        self._update_index()

    def _shut_out_first_release(self) -> None:
        """Keep a Registered in the last chapter, so that the first release can't load the match.

        A node of that release would give an account's seat to whoever has the id.
        """
        if not self.log.has_registered and self.match.phase != "finished":
            for seat in [it for it in self.match.taken() if self.match.player(it).account][:1]:
                self.log.has_registered = True
                self.change(Registered(seat))

    def _tell_other_devices(self, caller: Caller) -> None:
        """Have an account's other connections attach to the match in which it has taken a seat."""
        if caller.device:
            router = self.context.router
            news = NameHolders(
                router.name, [NameHolder(fold(caller.name), caller.player, 0, self.match.id)]
            )
            self.context.journal.then(lambda: router.broadcast(news))

    def _update_index(self) -> None:
        if (match := self.match).terms is not None:
            challenges.list_in(self.index, match)
            timed, uptime = timing.due(match) is not None, self.context.uptime
            (uptime.add if timed else uptime.discard)(match.id)
        self.index.lobby.show(self.game, self.match)
        if self.match.phase == "finished":
            self.index.unfinished -= 1
            self.audience.end(self.context.runtime.now())
