"""A match in progress: its table, its audience, and the one way in which they change."""

from time import monotonic

from tictac.matches import referee, replay, telling
from tictac.matches.audience import Audience
from tictac.matches.journal import Letter
from tictac.matches.scene import Scene
from tictac.matches.table import Table
from tictac.matches.venue import Venue
from tictac.messages import Answer, Call, Lost, Tie, Update
from tictac.rules.game import AnyGame, Seat
from tictac.rules.refusal import Refusal
from tictac.store.events import Change, Joined, Played, TimedOut

# Looking a member up on an Enum costs as much as a call.
_GONE, _SEATED = Tie.GONE, Tie.SEATED


class Sitting:
    """Applies a change, logs it, and tells people through the journal's gate.

    All that a game's code can spoil happens before the table is replaced, so a rule that raises
    leaves the match as it was.
    """

    __slots__ = (
        "_chapter",
        "_clock_started",
        "_logged",
        "audience",
        "game",
        "has_bots",
        "table",
        "venue",
    )

    def __init__(
        self, venue: Venue, game: AnyGame, table: Table, chapter: int = 0, logged: int = 0
    ) -> None:
        self.venue = venue
        self.game = game
        self.table = table
        self.audience = Audience(table.id, venue.seats)
        self.has_bots = False
        self._chapter = chapter
        self._logged = logged
        self._clock_started = monotonic()

    def open(self, creator: Call | None) -> None:
        """Take a place on this node. Every player but a creator starts out as dropped."""
        for player in filter(None, self.table.seats):
            if player.bot:
                self.has_bots = True
            else:
                presence = self.audience.seat(player.id, player.name, self._clock_started)
                if creator is not None and self.venue.post.reaches(creator.caller.node):
                    presence.admit(creator)
        self.venue.unfinished += 1
        self._list()

    def abandon(self) -> None:
        """Give that place up, and send the audience to look for the new owner."""
        venue, table = self.venue, self.table
        for node, _, _, conns in self.audience.groups(table):
            venue.post.send(node, Lost(conns, table.id, venue.post.name))
        for player in list(self.audience.players):
            self.audience.release(player)
        venue.lobby.hide(table.id)
        venue.unfinished -= table.phase != "finished"

    def change(self, change: Change, call: Call | None = None) -> Refusal | None:
        """Make a change, and answer the call that asked for it."""
        before = self.table
        table = referee.apply(self.game, before, change)
        if isinstance(table, Refusal):
            return table
        letters = self._tell(change, call, table)
        if self._logged >= replay.CHAPTER_EVENTS and table.phase != "finished":
            self._end_chapter(change, table, letters)
        elif table.seq != before.seq or (type(change) is Played and change.key):
            self.venue.journal.append(table.id, change, letters)
            self._logged += 1
        else:
            self.venue.journal.send(letters)
        self.table = table
        if table.lap != before.lap:
            self._clock_started = monotonic()
        if type(change) is not Played or table.phase == "finished":
            self._reseat(change, call)
        return None

    def deadline(self, start: float, seconds: float) -> float:
        """When a wait ends. Time when this node or its store was away is charged to nobody."""
        venue = self.venue
        return max(start, venue.runtime.alarms.awake_since, venue.journal.ready_since) + seconds

    def clock_deadline(self) -> float | None:
        """When the move clock runs out, if it is running."""
        if self.table.clock and self.table.phase == "playing":
            return self.deadline(self._clock_started, self.table.clock)
        return None

    def scene(self) -> Scene:
        deadline = self.clock_deadline()
        left = 0.0 if deadline is None else max(0.0, deadline - monotonic())
        return Scene(self.game, self.table, self.venue.post.name, left)

    def _tell(self, change: Change, call: Call | None, table: Table) -> list[Letter]:
        """Every letter about a change, in the order in which they are to arrive."""
        before = self.table
        left = table.clock if table.lap != before.lap else self.scene().clock_left
        scene = Scene(self.game, table, self.venue.post.name, left)
        if call is None:
            seat, letters, others = None, [], self.audience.groups(table)
        else:
            seat = change.seat if type(change) is Played else table.seat_of(call.caller.player)
            tie = _GONE if seat is None else _SEATED
            letters = [state_for(call, scene, seat, tie, type(change) is Joined)]
            others = self.audience.groups(table, call.caller.conn)
        if table.seq == before.seq:
            return letters
        for node, mode, viewer, conns in others:
            state = scene.changed(viewer, mode)
            letters.append((node, Update(conns, table.id, mode, state, table.seq)))
        news = telling.news(scene, before)
        if news or table.phase == "finished":
            if call is not None and seat is not None:
                others.append((call.caller.node, call.caller.mode, seat, [call.caller.conn]))
            letters += telling.aftermath(scene, news, others)
        if type(change) is TimedOut:
            letters += self._dismissals(scene)
        return letters

    def _dismissals(self, scene: Scene) -> list[Letter]:
        """Players whom the clock has unseated see that change as observers, and no more."""
        table = scene.table
        letters: list[Letter] = []
        for node, mode, seat, conns in self.audience.groups(self.table):
            if seat is not None and table.seats[seat] is None:
                last = Update(conns, table.id, mode, scene.changed(None, mode), table.seq)
                letters += [(node, last), (node, Lost(conns, table.id, scene.node))]
        return letters

    def _end_chapter(self, change: Change, table: Table, letters: list[Letter]) -> None:
        opening = replay.snapshot(self.game, table, self._chapter + 1)
        self.venue.journal.append(table.id, change)
        self.venue.journal.append(table.id, opening, letters)
        self._chapter, self._logged = opening.chapter, 0

    def _reseat(self, change: Change, call: Call | None) -> None:
        audience = self.audience
        if type(change) is Joined:
            self.has_bots |= bool(change.bot)
            if call is not None and not change.bot:
                audience.unwatch(call.caller.conn)
                audience.seat(change.player, change.name).admit(call)
        elif type(change) is not Played:
            for player in [p for p in audience.players if self.table.seat_of(p) is None]:
                audience.release(player)
        self._list()

    def _list(self) -> None:
        self.venue.lobby.show(self.game, self.table)
        if self.table.phase == "finished":
            self.venue.unfinished -= 1
            self.audience.end(monotonic())


def state_for(
    call: Call, scene: Scene, seat: Seat | None, tie: Tie = Tie.SAME, arriving: bool = False
) -> Letter:
    """The OK that shows a caller the state."""
    caller, table = call.caller, scene.table
    state = scene.reply(seat, caller.mode, arriving)
    answer = Answer(caller.conn, call.number, state, "", table.id, scene.node, table.seq, tie)
    return caller.node, answer
