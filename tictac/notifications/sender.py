"""The interface of all that leaves a node as a notice, so that a simulation can replace it."""

from abc import ABC, abstractmethod

from yarl import URL

from tictac.notifications.channels import NoticeChannel
from tictac.notifications.notices import MemberNotice
from tictac.notifications.requests import PushKeys, PushSubscription


class NoticeSender(ABC):
    """Each call makes one attempt, in bounded time, and fails with TryAgainError or GiveUpError."""

    def check(self, channel: NoticeChannel) -> None:  # noqa: B027
        """Raise OperatorError if the channel can't work. It may block, as the node is starting."""

    @abstractmethod
    async def make_keys(self, seed: bytes) -> PushKeys:
        """The key pair for 32 random bytes."""

    @abstractmethod
    async def push(
        self, url: URL, subscription: PushSubscription, keys: PushKeys, notice: MemberNotice
    ) -> bool:
        """Push to `url`, which has been checked. Returns False if the subscription is dead."""

    @abstractmethod
    async def post(self, channel: NoticeChannel, address: str, notice: MemberNotice) -> None:
        """Send on one of the operator's channels."""

    async def close(self) -> None:  # noqa: B027
        """Release the threads and connections."""
