"""The simulated people: each logs in with the real client, comes and goes, and finds matches."""

import asyncio
import contextlib
import itertools
from collections.abc import Coroutine, Iterable
from random import Random
from typing import Any

from sim import choices
from sim.membership import Membership
from sim.playing import MatchPlayer, MoveBook, tolerating
from sim.tournaments import TournamentErrands
from sim.workload import PATIENCE, Workload
from tictac.client import Client, Disconnected, Refused, events
from tictac.system.tasks import TaskSet, wait_at_most

MOST_MATCHES = 2
RATED = 0.6
OTHER_ERRANDS = 0.15
"""With tournaments, the share of errands that are about something else."""
BETWEEN_ERRANDS = (0.5, 3.0)
NAP, SLOW_NAP = (4.0, 14.0), (4.0, 35.0)
ADJOURNS = 0.04
"""The share of errands on which a slow match's players all leave, so that it comes due asleep."""
LATE_LOGIN = 60.0
"""For how many seconds a former client's login may still arrive, and replace the next."""


class Person:
    """Never polls for a state, so an update that goes missing stalls its match."""

    client: Client

    def __init__(self, name: str, host: str, work: Workload, chance: Random) -> None:
        self.name, self.host, token = name, host, chance.randbytes(16).hex()
        self.membership = Membership(name, work, Random(token), token)
        self.tournaments = TournamentErrands(name, work, chance)
        self.is_present = False
        self._work, self._chance = work, chance
        self._naps, self._follows_lobby = chance.random() < 0.6, chance.random() < 0.5
        self._moves = MoveBook(name, work.log, work.given_up)
        self._players: dict[str, MatchPlayer] = {}
        self._rematched: set[str] = set()
        self._tasks = TaskSet(self._failed)
        self._leaving, self._away_for, self._left_at = asyncio.Event(), 0.0, -LATE_LOGIN

    async def live(self) -> None:
        """One visit after another, each with a new client."""
        loop = asyncio.get_running_loop()
        while True:
            last_token = self.membership.token
            self.client = await self.membership.log_in(self.host)
            self.is_present, self._players = True, {}
            self._leaving.clear()
            self._work.send_away[self.name] = self.leave_for
            self._moves.begin_visit(self._chance, replaces=self.client.token == last_token)
            for work in (self._listen(), self._run_errands(), self._moves.send_again(self.client)):
                self._start(work)
            try:
                await self._leaving.wait()
            finally:
                self.is_present, self._left_at = False, loop.time()
                del self._work.send_away[self.name]
                self._tasks.cancel()
                self.membership.note_token(self.client)
                await self.client.close()
            await asyncio.sleep(self._away_for)

    @property
    def is_idle(self) -> bool:
        """Whether the person is logged in, and waits for the answer to no command."""
        busy = len(self._tasks) > 1 + len(self._players)  # The one task is the listener.
        return self.is_present and self.client.connected and not busy and not self._moves.unanswered

    def leave_for(self, seconds: float) -> None:
        self._work.report.note(self.name, f"leaves for {seconds:.1f} s")
        self._away_for = seconds
        self._leaving.set()

    def start_afresh_soon(self) -> None:
        """Leave for another client, once the present one has had time to send a move."""

        async def wait() -> None:
            await asyncio.sleep(self._chance.uniform(0.3, 1.5))
            self.leave_for(0)

        self._start(wait())

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        self._tasks.start(work)

    def _failed(self, error: BaseException) -> None:
        code = error.code if isinstance(error, Disconnected) else ""
        is_registering = self.membership.password and not self.membership.is_member
        if code == "replaced" and self._work.internet.scheduler.now < self._left_at + LATE_LOGIN:
            self.leave_for(0)
        elif isinstance(error, Refused) and error.code == "name_taken" and is_registering:
            self.leave_for(0)  # The REG of their last client has landed, so the password works.
        elif code != "closed":
            self._work.report.fail("failed", f"{self.name}'s client raised {error!r}")

    async def _listen(self) -> None:
        async for event in self.client:
            self._work.report.counts[f"heard: {type(event).__name__}"] += 1
            if isinstance(event, events.MatchLost) and event.reason != "not_a_player":
                raise LookupError(f"{self.name} lost match {event.match}: {event.reason}")
            if isinstance(event, events.StateChanged) and event.state.seat is not None:
                self._moves.note_seen(event.match, event.state.seq)
            if event.match in self._players:
                self._players[event.match].changed.set()
            elif event.match in self.client.states:
                self._players[event.match] = MatchPlayer(
                    self.client, event.match, self._moves, self._chance
                )
                self._start(self._follow(event.match))
            if not self._work.winding_down:
                self._start(self._answer(event))

    async def _follow(self, match: str) -> None:
        await self._players[match].follow(lambda: self._work.winding_down)
        del self._players[match]

    async def _answer(self, event: events.Event) -> None:
        client, match, luck = self.client, event.match, self._chance.random()
        with tolerating():
            if isinstance(event, events.Challenged):
                await (client.accept(match) if luck < 0.8 else client.decline(match))
            elif isinstance(event, events.RematchOffered) and match not in self._rematched:
                self._rematched.add(match)
                await (client.rematch(match, swap=True) if luck < 0.7 else client.decline(match))
            elif isinstance(event, events.MatchFinished) and event.state.seat is not None:
                if luck < 0.1:
                    self._rematched.add(match)
                    await client.rematch(match, swap=True)
                elif luck < 0.3:
                    await client.say(match, "well played")

    async def _run_errands(self) -> None:
        if self._follows_lobby:
            await self.client.watch_lobby()
        for _ in itertools.takewhile(lambda _: not self._work.winding_down, itertools.count()):
            with tolerating():
                await self.membership.run_errand(self.client)
                await self._run_errand()
            await asyncio.sleep(self._chance.uniform(*BETWEEN_ERRANDS))

    async def look_for_slow_matches(self) -> None:
        """A slow match whose NEW had no answer waits for days, unless its creator looks it up."""
        with tolerating(), contextlib.suppress(Disconnected):
            for it in await self.client.my_matches():
                if it.terms and it.terms.slow and it.phase == "waiting":
                    await self.client.decline(it.match)

    async def _run_errand(self) -> None:
        client, chance = self.client, self._chance
        luck, states = chance.random(), list(client.states.values())
        slow = [it for it in states if it.terms and it.terms.slow and it.seat is not None]
        if slow and luck < ADJOURNS:
            return self._adjourn(slow[0].players.values())
        if self._naps and luck < (0.15 if slow else 0.03):
            return self.leave_for(chance.uniform(*(SLOW_NAP if slow else NAP)))
        if self._work.people == "tournaments" and chance.random() > OTHER_ERRANDS:
            return await self.tournaments.run_errand(client)
        if sum(it.seat is not None for it in states) < MOST_MATCHES:
            return await self._find_match()
        listed = (client.lobby or await client.matches()).matches
        others = [it.match for it in listed if it.match not in client.states]
        if luck < 0.5 and others:
            await client.observe(chance.choice(others))
        elif luck < 0.7:
            state = chance.choice(states)  # Its seat may be gone by now, and then the code counts.
            await client.history(state.match, code=state.code or None)
        elif luck < 0.85:
            await client.say(chance.choice(states).match, "hello")
        else:
            await client.my_matches()
        return None

    def _adjourn(self, players: Iterable[str]) -> None:
        for name in filter(self._work.send_away.__contains__, players):
            self._work.send_away[name](SLOW_NAP[1])

    async def _find_match(self) -> None:
        client, chance = self.client, self._chance
        listed = (client.lobby or await client.matches()).matches
        waiting = [it.match for it in listed if it.open and it.match not in client.states]
        if waiting and chance.random() < 0.8:
            await client.accept(chance.choice(waiting))
        elif chance.random() < 0.25:
            game, options = choices.game_and_clock(chance, few=True)
            await client.queue(game, **options, **self._rated())
        else:
            game, options = choices.game_and_clock(chance)
            await client.new(game, **options, **choices.terms(chance, self.name), **self._rated())

    def _rated(self) -> dict[str, str]:
        is_rated = self.client.account.exists and self._chance.random() < RATED
        return {"match.rated": "yes"} if is_rated else {}

    async def say_goodbye(self) -> None:
        """Log in once more, to be told every result, and leave for good."""
        client = await self.membership.log_in(self.host)
        await wait_at_most(PATIENCE, client.ping())
        await client.bye()
