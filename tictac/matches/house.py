"""A node's matches: making them, finding them, and bringing them back from the store."""

import asyncio
import itertools
import logging
import os
from collections.abc import Iterable, Mapping

from tictac.matches import referee, replay
from tictac.matches.match import RULES_FAILED, Abandon, Match
from tictac.matches.scene import Scene
from tictac.matches.sitting import Sitting
from tictac.matches.table import Player, Table
from tictac.matches.venue import Venue
from tictac.messages import (
    Answer,
    Call,
    Detach,
    Holder,
    Locate,
    Located,
    MatchPage,
    Offer,
    Offered,
    Seen,
    Tie,
    refuse,
)
from tictac.protocol.commands import ListMatches, New, Queue
from tictac.protocol.names import fold, match_id, random_word
from tictac.rules.chance import Chance
from tictac.rules.game import AnyGame, Setup
from tictac.rules.refusal import Refusal
from tictac.store.base import Chapter, StoreError
from tictac.store.events import Snapshot

log = logging.getLogger(__name__)

CODE_LENGTH = 10
ADOPTED_A_TURN = 100


class House:
    def __init__(
        self, venue: Venue, games: Mapping[str, AnyGame], start: str, grace: float
    ) -> None:
        self.venue = venue
        self.set_aside: set[str] = set()
        """Stored matches that this node can't run. They stay in the store, untouched."""
        self.vacated = False
        """Whether other nodes have taken all its matches, and it will take no more."""
        self._store = venue.store
        self._games = games
        self._start = start
        self._grace = grace
        self._count = itertools.count()
        venue.post.on(Detach, self._pass_on)
        venue.post.on(Seen, self._pass_on)
        venue.post.on(Offer, self._consider)

    def create(self, call: Call, new: New) -> Table | Refusal:
        """Make a match for the caller, and answer them once it is stored."""
        venue, caller, game = self.venue, call.caller, self._games.get(new.game)
        if game is None or not venue.journal.ready:
            return Refusal("No match can be made just now. Try again.", "unavailable")
        table = referee.create(
            game,
            match_id(self._start, next(self._count)),
            Player(caller.player, caller.name),
            Setup(new.options, Chance(os.urandom(16))),
            clock=new.clock,
            grace=self._grace if new.grace is None else new.grace,
            code=random_word(CODE_LENGTH) if new.private else "",
        )
        if isinstance(table, Refusal):
            return table
        here = venue.post.name
        state = Scene(game, table, here, table.clock).reply(0, caller.mode, arriving=True)
        answer = Answer(
            caller.conn, call.number, state, "", table.id, here, 0, Tie.SEATED, table.code
        )
        venue.journal.append(table.id, replay.snapshot(game, table, 0))
        venue.journal.send([(caller.node, answer)])
        Match(Sitting(venue, game, table)).open(call)
        return table

    def _consider(self, offer: Offer) -> None:
        call, post = offer.call, self.venue.post
        assert isinstance(call.command, Queue)
        conn, number, new = call.caller.conn, call.number, call.command.new
        if offer.match in self.venue.running:
            return self.venue.running[offer.match].cast(offer)
        if offer.match:
            return post.send(offer.node, Offered(conn, number, answered=False))
        try:
            table = self.create(call, new)
        except Exception:
            log.exception("The rules of %s failed to set a match up.", new.game)
            table = RULES_FAILED
        if isinstance(table, Refusal):
            post.send(call.caller.node, refuse(call, table))
            return post.send(offer.node, Offered(conn, number, answered=True))
        room = table.has_room(self._games[new.game].late_join)
        return post.send(offer.node, Offered(conn, number, True, table.id, room))

    def deliver(self, match: str, call: Call) -> bool:
        """Hand a call to its match, if that is running here."""
        actor = self.venue.running.get(match)
        if actor is not None:
            actor.cast(call)
        return actor is not None

    def tell_all(self, message: object) -> None:
        for actor in self.venue.running.values():
            actor.cast(message)

    def look_back(self, chapter: Chapter, call: Call) -> bool:
        """Answer a call about a closed match from its log, if that can be read."""
        if (loaded := self.load(chapter)) is not None:
            Match(Sitting(self.venue, *loaded)).look_back(call)
        return loaded is not None

    async def adopt(self, chapters: Iterable[Chapter]) -> list[Holder]:
        """Run these stored matches from now on, and return the names that their seats hold."""
        holders: list[Holder] = []
        for count, chapter in enumerate(chapters, 1):
            if count % ADOPTED_A_TURN == 0:
                await asyncio.sleep(0)
            if (loaded := self.load(chapter)) is None:
                self.set_aside.add(chapter.match)
                continue
            (game, table), opening = loaded, chapter.events[0]
            assert isinstance(opening, Snapshot)
            Match(Sitting(self.venue, game, table, opening.chapter, len(chapter.events) - 1)).open()
            people = [player for player in table.seats if player and not player.bot]
            holders += [Holder(fold(player.name), player.id, 0, table.id) for player in people]
        return holders

    def abandon_all(self) -> None:
        """Stop running every match, because other nodes will."""
        self.tell_all(Abandon())
        self.venue.running.clear()
        self.set_aside.clear()

    async def locate(self, question: Locate) -> Located | None:
        """Whether a call about that match should come here."""
        here = question.match in self.venue.running or question.match in self.set_aside
        if here or self._store.shared:
            return Located(here)
        try:
            return Located(await self._store.read(question.match) is not None)
        except StoreError:
            return None

    async def page(self, query: ListMatches) -> MatchPage | None:
        """This node's part of a list, once all that it shows is committed."""
        if self.vacated:
            return self.venue.lobby.page(query)
        if not self.venue.journal.ready:
            return None
        page = self.venue.lobby.page(query)
        await self.venue.journal.settled()
        return page

    def load(self, chapter: Chapter) -> tuple[AnyGame, Table] | None:
        """A stored match as it last stood, or None, with the cause logged."""
        opening = chapter.events[0] if chapter.events else None
        if not isinstance(opening, Snapshot):
            cause = chapter.damage or "its log is damaged"
        elif (game := self._games.get(opening.game)) is None:
            cause = f"the game {opening.game} is not installed"
        else:
            try:
                return game, replay.rebuild(game, chapter.events)
            except replay.ReplayError as error:
                cause = str(error)
            except Exception as error:
                # The error's own words may quote hidden state.
                cause = f"the rules of {game.name} fail on it with {type(error).__name__}"
        log.warning("Match %s is set aside: %s.", chapter.match, cause.rstrip("."))
        return None

    def _pass_on(self, message: Detach | Seen) -> None:
        if (actor := self.venue.running.get(message.match)) is not None:
            actor.cast(message)
