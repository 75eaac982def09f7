"""Answers calls about closed matches, which have no running actor and are read from the store."""

from collections import OrderedDict, deque
from dataclasses import dataclass, field

from msgspec.structs import replace

from tictac.actors.fair_queue import Job
from tictac.cluster.messages import NO_SUCH_MATCH, Call, refuse, set_aside_refusal
from tictac.matches import loading
from tictac.matches.actor import MAX_WAITING, TOO_BUSY, MatchActor
from tictac.matches.context import MatchContext, MatchIndex
from tictac.matches.live import LiveMatch
from tictac.matches.loading import MatchLoader, Steps, Unloadable
from tictac.matches.set_aside import SetAside
from tictac.rules.refusal import Refusal
from tictac.store.base import Chapter

KEPT = 64
"""How many closed matches are kept loaded."""


@dataclass
class ClosedMatches:
    """Loads a closed match once for all who ask about it, and keeps the latest ones loaded."""

    context: MatchContext
    index: MatchIndex
    loader: MatchLoader
    set_aside: SetAside
    _loaded: OrderedDict[str, MatchActor] = field(default_factory=OrderedDict)
    _calls: dict[str, deque[Call]] = field(default_factory=dict)
    """The calls that wait for each match. Each of these matches has one job."""

    def answer(self, chapter: Chapter, call: Call) -> Refusal | None:
        """Refuse the call, or see that it is answered."""
        if loading.is_discarded(chapter):
            return NO_SUCH_MATCH
        if chapter.match not in self._calls:
            self._calls[chapter.match] = deque()
            self.context.runtime.work.add(self._serve(chapter))
        if len(self._calls[chapter.match]) >= MAX_WAITING:
            return TOO_BUSY
        self._calls[chapter.match].append(call)
        return None

    def _serve(self, chapter: Chapter) -> Job:
        context, match, calls = self.context, chapter.match, self._calls[chapter.match]
        try:
            actor: MatchActor | Refusal | None = self._loaded.get(match)
            while calls:
                if isinstance(actor, MatchActor) and actor.abandoned:
                    # Its rules have overrun, so from now on it is shown without them.
                    actor, chapter = None, replace(chapter, failure=loading.OVERRAN)
                actor = actor or (yield from self._load(chapter, calls[0]))
                call = calls.popleft()
                if isinstance(actor, Refusal):
                    context.router.send(call.caller.node, refuse(call, actor))
                else:
                    actor.answer_closed(call)
                yield
        finally:
            del self._calls[match]

    def _load(self, chapter: Chapter, call: Call) -> Steps[MatchActor | Refusal]:
        context = self.context
        loaded = yield from self.loader.load(chapter)
        if isinstance(loaded, Unloadable):
            self.set_aside.unloadable(chapter, loaded)
            return set_aside_refusal(loaded.cause)
        context.charge(call.caller, loaded.seconds)
        live = LiveMatch(context, self.index, loaded.game, loaded.match, loaded.log)
        actor = self._loaded[chapter.match] = MatchActor(live, 0, self.set_aside.overrunning_closed)
        if len(self._loaded) > KEPT:
            self._loaded.popitem(last=False)
        return actor
