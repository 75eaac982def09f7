"""Creates matches, within the operator's bounds and this node's share of the loop."""

import itertools
import logging
import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Final, TypeAlias

from msgspec.structs import replace

from tictac.actors.fair_queue import EARLY_SLICE, Job
from tictac.cluster.messages import LONGEST_WAIT, Call, Caller, Role, refuse
from tictac.config.settings import Limits
from tictac.engine import referee, replay
from tictac.engine.events import Begun
from tictac.engine.renderer import Renderer
from tictac.engine.state import Lineup, MatchState, Origin, Player
from tictac.matches import challenges, updates
from tictac.matches.actor import RULES_FAILED, MatchActor
from tictac.matches.context import MatchContext, MatchIndex
from tictac.matches.journal import Outgoing
from tictac.matches.live import LiveMatch
from tictac.matches.log_writer import LogWriter
from tictac.matches.set_aside import SetAside, setup_id
from tictac.protocol.commands import MakeOffer, New
from tictac.protocol.errors import ProtocolError
from tictac.protocol.names import match_id, random_word
from tictac.protocol.terms import OPTIONS, Terms, has_terms, read_terms
from tictac.rules.chance import Chance
from tictac.rules.game import AnyGame, Pacing, Setup
from tictac.rules.refusal import Refusal
from tictac.watchdog.rules import RuleOverrunError

log = logging.getLogger(__name__)

CODE_LENGTH: Final = 10
"""The length of a private match's code."""
DELAY: Final = 1.0
"""On a busy node, moves may overtake the creation of a match for this many seconds."""
CHEAP: Final = 0.0003
"""A game whose last match took less time to set up needs no queue, on a node that has time."""

CHALLENGE_SECONDS, SLOW_INVITATION_SECONDS = 20 * 60, 7 * 24 * 3600
"""How long a challenge, and a slow match, wait for their players unless NEW says."""

NOT_NOW: Final = Refusal("No match can be made just now. Try again.", "unavailable")
SETUP_FAILS: Final = Refusal(
    "Setting that game up with those options has stopped a node.", "internal"
)

OnCreated: TypeAlias = Callable[[MatchState | None], object]
_Announce: TypeAlias = Callable[[AnyGame, MatchState], list[Outgoing] | Refusal]
"""Gives the messages about a new match. It may run the game's rules."""


class MatchSpec:
    """What a match is made from. Without a `seed` or a private match's `code`, they are drawn."""

    def __init__(
        self,
        new: New,
        creator: Player,
        lineup: Lineup | None = None,
        seed: bytes = b"",
        code: str = "",
    ) -> None:
        self.new, self.creator, self.lineup, self.seed, self.code = new, creator, lineup, seed, code


class _NewMatch:
    def __init__(self, game: AnyGame, match: MatchState, outgoing: list[Outgoing]) -> None:
        self.game, self.match, self.outgoing = game, match, outgoing
        self.opening = replay.snapshot(game, match, 0, match.created)


@dataclass
class MatchCreator:
    """Creates this node's new matches, and starts their actors."""

    context: MatchContext
    index: MatchIndex
    games: Mapping[str, AnyGame]
    set_aside: SetAside
    start: str
    """The node's start id, with which the ids of its new matches begin."""
    grace: float
    """The grace period in seconds, for a match whose creator gives none."""
    on_rated: Callable[[LiveMatch, Call], object] = lambda live, call: None
    """Called with each rated match that is created here. node/club/ratings.py sets it."""
    _count: Iterator[int] = field(default_factory=itertools.count)
    _costs: dict[str, float] = field(default_factory=dict)
    """The seconds that the latest match of each game took to create."""

    def create(self, call: Call, new: New, then: OnCreated | None = None) -> None:
        """Create a match for the caller, or refuse. Either way the caller gets a reply.

        `then` gets the match, or None.
        """
        runtime, cost = self.context.runtime, self._costs.get(new.game, 0.0)
        if 0 < cost < CHEAP and not runtime.work and runtime.work.spent < EARLY_SLICE:
            self._answer(call, self._create(call, new), then)
        else:
            job = self._create_later(call, new, then, runtime.now())
            runtime.work.add(job, cost, DELAY, call.caller.conn)

    def _create_later(self, call: Call, new: New, then: OnCreated | None, arrived: float) -> Job:
        late = self.context.runtime.now() - arrived > LONGEST_WAIT
        self._answer(call, NOT_NOW if late else self._create(call, new), then)
        yield from ()

    def _answer(self, call: Call, result: MatchState | Refusal, then: OnCreated | None) -> None:
        match = result if isinstance(result, MatchState) else None
        if match is None and isinstance(result, Refusal):
            self.context.router.send(call.caller.node, refuse(call, result))
        if then is not None:
            then(match)

    def _create(self, call: Call, new: New) -> MatchState | Refusal:
        context, caller = self.context, call.caller
        creator = Player(caller.player, caller.name, account=bool(caller.device))

        def reply(game: AnyGame, match: MatchState) -> list[Outgoing]:
            renderer = Renderer(game, match, context.router.name, match.clock)
            node, it = updates.state_reply(call, renderer, match.creator, Role.SEATED, True)
            invitations = challenges.issued(context.router, game.name, match) if match.terms else []
            return [(node, replace(it, code=match.code) if match.code else it), *invitations]

        made = self._set_up(MatchSpec(new, creator), reply, caller)
        if not isinstance(made, _NewMatch):
            return made
        live = self._open(made, call)
        if made.match.is_rated:
            self.on_rated(live, call)
        return made.match

    def schedule(self, spec: MatchSpec) -> Refusal | None:
        """Create a tournament's match, with all its players. See matches/scheduled.py."""
        if isinstance(made := self._set_up(spec, _rehearse), Refusal):
            return made
        self._open(made, None)
        return None

    def try_out(self, spec: MatchSpec, caller: Caller) -> MatchState | Refusal:
        """The match that `schedule` would create. Nothing is stored."""
        made = self._set_up(spec, _rehearse, caller)
        return made if isinstance(made, Refusal) else made.match

    def _set_up(
        self, spec: MatchSpec, announce: _Announce, caller: Caller | None = None
    ) -> _NewMatch | Refusal:
        """Check the options, and do all of a creation that runs the game's rules."""
        context, game, new = self.context, self.games.get(spec.new.game), spec.new
        if game is None or not context.journal.is_ready():
            return NOT_NOW
        settled = self._read_terms(game, new) if has_terms(new.options) else (new, None)
        if isinstance(settled, Refusal):
            return settled
        new, terms = settled
        if refusal := self._check_limits(game, new):
            return refusal
        if (setup := setup_id(new)) in self.index.set_aside:
            return SETUP_FAILS

        def run_rules(new: New) -> _NewMatch | Refusal:
            match = self._first_state(game, spec, new, terms)
            if not isinstance(match, MatchState):
                return match
            if not isinstance(outgoing := announce(game, match), list):
                return outgoing
            return _NewMatch(game, match, outgoing)

        began = context.runtime.now()
        try:
            made = context.watchdog.run_on(game, setup, run_rules, new)
        except Exception as error:
            if not isinstance(error, RuleOverrunError):  # The watchdog has logged that.
                log.exception("The rules of %s failed to set a match up.", game.name)
            made = RULES_FAILED
        cost = self._costs[game.name] = context.runtime.now() - began
        context.charge(caller, cost)
        return made

    def _open(self, made: _NewMatch, call: Call | None) -> LiveMatch:
        context, game, match = self.context, made.game, made.match
        context.journal.append(match.id, made.opening, made.outgoing)
        writer = LogWriter(context.journal, made.opening)
        live = LiveMatch(context, self.index, game, match, writer)
        MatchActor(live, self._costs[game.name], self.set_aside.overrunning).open(call)
        return live

    def _read_terms(self, game: AnyGame, new: New) -> tuple[New, Terms] | Refusal:
        """Take the terms out of a NEW's options."""
        if refusal := self.context.router.check_upgraded(MakeOffer):
            return refusal
        try:
            terms = read_terms(new.options)
        except ProtocolError as error:  # A node of the first release has passed it on unread.
            return Refusal(error.sentence, error.code)
        clock = terms.move if "clock.move" in new.options else new.clock
        if game.pacing is Pacing.FREE and (terms.has_bank or terms.slow):
            return Refusal(f"In {game.name} all move at will, so it has no clock.", "bad_argument")
        if terms.slow and not (clock or terms.has_bank):
            return Refusal("A slow match needs clock= or clock.bank=.", "bad_argument")
        if not terms.expires and (terms.slow or terms.invited):
            wait = SLOW_INVITATION_SECONDS if terms.slow else CHALLENGE_SECONDS
            terms = replace(terms, expires=wait)
        options = {key: value for key, value in new.options.items() if key not in OPTIONS}
        return replace(new, clock=clock, options=options), terms

    def _first_state(
        self, game: AnyGame, spec: MatchSpec, new: New, terms: Terms | None
    ) -> MatchState | Refusal:
        context, limits = self.context, self.context.limits
        usual_clock = 0 if terms and terms.has_bank else game.clock
        usual_grace = math.inf if terms and terms.slow else min(self.grace, limits.max_grace)
        at, draw = context.uptime.now(), context.random.getrandbits(32) if terms else 0
        match = referee.create(
            game,
            match_id(self.start, next(self._count)),
            spec.creator,
            Setup(new.options, Chance(spec.seed or context.random.randbytes(16))),
            clock=_nearest_clock(usual_clock, limits) if new.clock is None else new.clock,
            grace=usual_grace if new.grace is None else new.grace,
            code=spec.code
            or (random_word(context.random.choice, CODE_LENGTH) if new.private else ""),
            terms=terms,
            origin=Origin(at, context.uptime.run, draw),
            lineup=spec.lineup,
        )
        return replace(match, opens=True) if new.opens and not isinstance(match, Refusal) else match

    def _check_limits(self, game: AnyGame, new: New) -> Refusal | None:
        limits = self.context.limits
        if self.index.unfinished + self.index.asleep >= limits.node_matches:
            return Refusal("The server has all the matches that it may have.", "limit")
        if new.grace is not None and new.grace > limits.max_grace:
            return Refusal(f"Here, grace is at most {limits.max_grace:.10g} seconds.", "limit")
        if new.clock is None or game.pacing is Pacing.FREE:
            return None
        if (allowed := _nearest_clock(new.clock, limits)) == new.clock:
            return None
        bound = "at least" if 0 < new.clock < allowed else "at most"
        return Refusal(f"Here, clock is {bound} {allowed:.10g} seconds.", "limit")


def _rehearse(game: AnyGame, match: MatchState) -> list[Outgoing] | Refusal:
    """A tournament's match is announced when it begins. For now, see that it could."""
    begun = referee.apply(game, match, Begun(at=match.created))
    return begun if isinstance(begun, Refusal) else []


def _nearest_clock(clock: float, limits: Limits) -> float:
    """The nearest move clock that the limits allow. A clock of 0 is an endless one."""
    if limits.max_clock and not 0 < clock <= limits.max_clock:
        return limits.max_clock
    return clock and max(clock, limits.min_clock)
