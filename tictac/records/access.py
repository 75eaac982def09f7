"""Runs requests on the records: here if they are here, and otherwise on their keeper."""

import asyncio
import itertools
import logging
from dataclasses import dataclass
from typing import Any, TypeVar

import msgspec

from tictac.cluster.messages import DeliverEndings, RecordsAnswer, RecordsCall
from tictac.cluster.queries import PATIENCE, ClusterQueries
from tictac.records.keeper import RecordsKeeper
from tictac.store.base import StoreError
from tictac.store.records.base import RecordsJob
from tictac.store.records.request import (
    KINDS,
    RecordsAwayError,
    RecordsRequest,
    RefusalError,
    decode_result,
    encode,
)
from tictac.system.environment import Environment
from tictac.system.tasks import wait_at_most

log = logging.getLogger(__name__)

R = TypeVar("R")

ATTEMPTS = 3
RETRY = 0.2
CATCH_UP = 0.9
"""The most seconds that `have_results` waits for matches that have just ended."""


@dataclass
class Records:
    """The one way to the records. No caller needs to know which database has them, or where."""

    keeper: RecordsKeeper
    queries: ClusterQueries
    environment: Environment
    _failure: str = ""

    @property
    def exist(self) -> bool:
        """False until the first write, such as the first REG. A read would then find nothing."""
        return self.keeper.known.is_set()

    async def find(self) -> bool:
        """Whether there are records. Raises RecordsAwayError if this node can't tell."""
        await self.keeper.look_again()
        if not self.exist and not self.keeper.is_sure():
            raise RecordsAwayError
        return self.exist

    async def have_results(self) -> bool:
        """Like `find`, but first let the matches that have just ended reach the records."""
        if await self.find() and self._is_reachable():
            await wait_at_most(CATCH_UP, self.queries.ask_all(DeliverEndings(), DeliverEndings))
        return self.exist

    async def run(self, request: RecordsRequest[R], seconds: float = PATIENCE) -> R:
        """The request's result, after its commit. A write makes the records if there are none.

        Raises RefusalError as the query does, or RecordsAwayError within `seconds`.
        """
        key = self.environment.random.randbytes(12).hex() if request.writes else ""
        sent = False
        try:
            async with asyncio.timeout(seconds):
                if request.writes:
                    await self.keeper.ensure_records()
                for attempt in itertools.takewhile(lambda _: self._is_reachable(), range(ATTEMPTS)):
                    if attempt:
                        await asyncio.sleep(RETRY)
                    sent = True
                    if (answer := await self._send(request, key)) is None:
                        continue
                    if answer.error:
                        raise RefusalError(answer.reason, answer.error)
                    return decode_result(request, answer.result)
        except TimeoutError:
            pass
        raise RecordsAwayError(may_have_run=sent and request.writes)

    async def respond(self, call: RecordsCall) -> RecordsAnswer | None:
        """The keeper's answer to another node."""
        if (kind := KINDS.get(call.kind)) is None:
            reason = f"That needs {self.keeper.node}, which keeps the records, to be upgraded."
            return RecordsAnswer(error="unavailable", reason=reason)
        return await self._run_here(msgspec.msgpack.decode(call.fields, type=kind), call.key)

    def _is_reachable(self) -> bool:
        return self.keeper.is_here or self.keeper.node in self.keeper.router.links

    async def _send(self, request: RecordsRequest[Any], key: str) -> RecordsAnswer | None:
        if self.keeper.is_here:
            return await self._run_here(request, key)
        call = RecordsCall(type(request).__name__, encode(request), key)
        return await self.queries.ask(self.keeper.node, call, RecordsAnswer)

    async def _run_here(self, request: RecordsRequest[Any], key: str) -> RecordsAnswer | None:
        if not self.keeper.is_here:
            return None
        job = RecordsJob(request, key, self.environment.time.wall_ms())
        try:
            answer = RecordsAnswer(await self.keeper.store.run(job))
        except RefusalError as error:
            return RecordsAnswer(error=error.refusal.code, reason=error.refusal.reason)
        except StoreError as error:
            if str(error) != self._failure:
                log.error("The club's records are away. %s", error)
            self._failure = str(error)
            return None
        except Exception:
            log.exception("The records failed on %s.", type(request).__name__)
            return RecordsAnswer(error="internal", reason="Something went wrong in the server.")
        if self._failure and request.writes:
            log.info("The club's records are working again.")
            self._failure = ""
        return answer
