"""Finds the node that runs the tournaments, and on that node keeps a runner for each."""

import asyncio
import contextlib
from dataclasses import dataclass, field

from tictac.cluster.placement import Placement
from tictac.cluster.tournament_messages import DirectorAnswer, DirectorCall
from tictac.records.access import Records
from tictac.store.records.request import RecordsAwayError, RefusalError
from tictac.system.tasks import TaskSet
from tictac.tournaments.pairing.pairer import Pairer
from tictac.tournaments.requests import ReadVersions
from tictac.tournaments.runner import BUSY, Question, TournamentRunner
from tictac.tournaments.saving import SavedTournament
from tictac.tournaments.supervision import Supervision

POLL = 2.0
"""Seconds between the director's looks for active tournaments that it is not running."""
MOST_SPARE = 100
"""How many more tournaments than may be unfinished can be in memory."""


@dataclass
class Director:
    """The keeper of the records directs or, on a shared store, the first node that is up.

    Nodes may disagree about that for a moment. Whichever is asked answers, and the records let
    only one of them commit.
    """

    records: Records
    placement: Placement
    pairer: Pairer
    most_active: int
    runners: dict[str, TournamentRunner] = field(default_factory=dict)
    tasks: TaskSet = field(default_factory=TaskSet)
    _orders: TaskSet = field(default_factory=TaskSet)

    @property
    def node(self) -> str:
        keeper = self.records.keeper
        return self.placement.first_node() if keeper.store.shared else keeper.node

    async def ask(self, question: Question, changes: bool = True) -> DirectorAnswer:
        """The director's answer, from any node. Raises RecordsAwayError if it gives none."""
        node, keeper = self.node, self.records.keeper
        if not keeper.router.can_read(node, DirectorCall):
            raise RecordsAwayError
        if (answer := await keeper.queries.ask(node, question, DirectorAnswer)) is None:
            raise RecordsAwayError(may_have_run=changes)
        if answer.error == "unknown_outcome" and not changes:
            raise RecordsAwayError
        return answer

    async def respond(self, question: Question) -> DirectorAnswer:
        if not self.records.exist:
            await self.records.keeper.look_again()
        is_full = len(self.runners) >= self.most_active + MOST_SPARE
        if not self.records.keeper.is_here or (is_full and question.tournament not in self.runners):
            return DirectorAnswer(BUSY.reason, BUSY.code)
        return await self._runner(question.tournament).ask(question)

    def kept_for(self, name: str) -> set[str]:
        """The players who have this folded name in a tournament that waits for its entrants."""
        found = set()
        for state in filter(None, (it.state for it in self.runners.values())):
            keeps_names = state.rules.patience is not None and state.header.phase != "finished"
            entry = state.by_name.get(name) if keeps_names else None
            if entry is not None and state.entrants[entry].status in ("active", "absent"):
                found.add(state.entrants[entry].person.id)
        return found

    async def watch(self) -> None:
        """Run every active tournament, whenever this node is the director."""
        await self.records.keeper.known.wait()
        while True:
            if self._is_here():
                with contextlib.suppress(RefusalError):
                    for tournament, version in (await self.records.run(ReadVersions())).items():
                        self._runner(tournament).note_version(version)
            await asyncio.sleep(POLL)

    async def stop(self) -> None:
        await self.tasks.close()
        await self._orders.close()

    def _is_here(self) -> bool:
        return self.node == self.records.keeper.router.name

    def _runner(self, tournament: str) -> TournamentRunner:
        if tournament not in self.runners:
            keeper, time = self.records.keeper, self.records.environment.time
            parts = keeper.router, keeper.queries, self.placement, keeper.store.shared
            saved, supervision = (
                SavedTournament(self.records, tournament),
                Supervision(*parts, self._orders),
            )
            self.runners[tournament] = TournamentRunner(
                saved, supervision, self.pairer, time, self._is_here
            )
            self.tasks.start(self._run(tournament))
        return self.runners[tournament]

    async def _run(self, tournament: str) -> None:
        try:
            await self.runners[tournament].run()
        finally:
            del self.runners[tournament]
