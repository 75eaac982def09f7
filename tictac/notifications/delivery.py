"""Gives a notice to each of a member's browsers and channels."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from tictac.notifications import requests as rq
from tictac.notifications.channels import NoticeChannel
from tictac.notifications.notices import MemberNotice
from tictac.notifications.push_services import PushServices
from tictac.notifications.retry_queue import GiveUpError, RetryQueue
from tictac.notifications.sender import NoticeSender
from tictac.records.access import Records

PUSHES_AT_ONCE, POSTS_AT_ONCE = 8, 2
PAUSES = (2.0, 30.0)
"""Seconds before each further attempt to send."""


@dataclass
class NoticeDelivery:
    """Web Push and each channel have a queue of their own, so one's outage delays no other."""

    records: Records
    sender: NoticeSender
    services: PushServices
    channels: Mapping[str, NoticeChannel]

    def __post_init__(self) -> None:
        self._pushes = RetryQueue("A push", PUSHES_AT_ONCE, PAUSES)
        self._posts = {
            name: RetryQueue(f"A notice by {name}", POSTS_AT_ONCE, PAUSES) for name in self.channels
        }
        self.queues = [self._pushes, *self._posts.values()]

    async def send(self, account: str, notice: MemberNotice) -> int:
        """Queue the notice for each of the member's targets, and return how many took it."""
        targets, queued = await self.records.run(rq.ReadNoticeTargets(account)), 0
        if (keys := targets.keys) is not None:
            for subscription in targets.subscriptions:
                queued += self._pushes.add(partial(self._push, subscription, keys, notice))
        for name, address in targets.channels.items():
            # The operator may have changed the channel since the member chose it.
            channel = self.channels.get(name)
            if channel and channel.accepts(address) and (channel.needs or not notice.is_private):
                queued += self._posts[name].add(partial(self.sender.post, channel, address, notice))
        return queued

    async def _push(
        self, subscription: rq.PushSubscription, keys: rq.PushKeys, notice: MemberNotice
    ) -> None:
        if (url := self.services.check(subscription.endpoint)) is None:
            raise GiveUpError("its service is not among those that --push-host allows here")
        if not await self.sender.push(url, subscription, keys, notice):
            await self.records.run(rq.ForgetSubscription(subscription))
