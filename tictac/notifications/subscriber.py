"""Turns the bus's news of turns and challenges into notices for members who are not connected."""

from dataclasses import dataclass
from functools import partial

from tictac.cluster.messages import LAST_STAMP, NameClaim, NameStatus
from tictac.matches.bus import ChallengeIssued, TurnChanged
from tictac.notifications import notices
from tictac.notifications import requests as rq
from tictac.notifications.delivery import NoticeDelivery
from tictac.notifications.retry_queue import RetryQueue
from tictac.protocol.names import fold
from tictac.system.tasks import until

WORKERS = 2
PAUSES = (1.0, 4.0, 15.0, 60.0, 220.0)
"""Seconds before each further attempt, while the records are away."""
STOP_SECONDS = 2.0
"""For how long a node that is stopping goes on sending."""


@dataclass
class NoticeSubscriber:
    """A notice is claimed in the records before it is sent, so no other node or run repeats it."""

    delivery: NoticeDelivery
    public_url: str

    def __post_init__(self) -> None:
        self._records = self.delivery.records
        self._now = self._records.environment.time.now
        # Anybody can make challenges, so they must not crowd turns out.
        self._turns = RetryQueue("A notice of a turn", WORKERS, PAUSES)
        self._challenges = RetryQueue("A notice of a challenge", WORKERS, PAUSES)
        self.queues = [self._turns, self._challenges, *self.delivery.queues]

    def hear(self, event: TurnChanged | ChallengeIssued) -> None:
        if not self._records.exist or event.left <= 0:
            return
        due = self._now() + event.left
        if isinstance(event, ChallengeIssued):
            self._challenges.add(partial(self._on_challenge, event, due))
        else:
            ticket = self._records.environment.random.randbytes(8).hex()
            self._turns.add(partial(self._on_turn, event, due, ticket))

    async def stop(self) -> None:
        await until(lambda: not any(it.is_busy for it in self.queues), STOP_SECONDS)
        for queue in self.queues:
            await queue.tasks.close()
        await self.delivery.sender.close()

    async def _on_turn(self, event: TurnChanged, due: float, ticket: str) -> None:
        match, player = event.match, event.match.player(event.seat)
        turn = rq.AwaitedTurn(player.id, match.id, match.seq, event.mark, event.may_repeat, ticket)
        if await self._records.run(rq.CheckTurn(turn)):
            is_connected = event.is_connected or await self._is_connected(player.name)
            if await self._records.run(rq.ClaimTurn(turn, is_connected)):
                await self._send(player.id, event, due)

    async def _on_challenge(self, event: ChallengeIssued, due: float) -> None:
        sender = event.match.player(event.match.creator).name
        challenge = rq.CheckChallenge(fold(event.name), fold(sender))
        account = await self._records.run(challenge)
        if not account or await self._is_connected(event.name):
            return
        if await self._records.run(rq.ClaimChallenge(challenge)):
            await self._send(account, event, due)

    async def _send(self, account: str, event: TurnChanged | ChallengeIssued, due: float) -> None:
        if (left := due - self._now()) > 0:
            await self.delivery.send(account, notices.about(event, left, self.public_url))

    async def _is_connected(self, name: str) -> bool:
        claim = NameClaim(fold(name), "", LAST_STAMP, "")
        found = await self._records.queries.ask_all(claim, NameStatus, lambda it: it.connected)
        return any(it.connected for it in found.values())
