"""Sends notices over the network. Its libraries are slow, so they load and run in threads."""

import asyncio
import functools
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import aiohttp
from yarl import URL

from tictac.notifications.channels import NoticeChannel
from tictac.notifications.notices import MemberNotice
from tictac.notifications.requests import PushKeys, PushSubscription
from tictac.notifications.retry_queue import GiveUpError, TryAgainError
from tictac.notifications.sender import NoticeSender

T = TypeVar("T")

PUSH_SECONDS, POST_SECONDS = 10.0, 60.0
THREADS_A_CHANNEL = 2


class NetworkSender(NoticeSender):
    """It starts no thread and opens no connection before the first notice."""

    def __init__(self, public_url: str) -> None:
        self._public_url = public_url
        self._threads: dict[str, ThreadPoolExecutor] = {}
        self._session: aiohttp.ClientSession | None = None

    def check(self, channel: NoticeChannel) -> None:
        from tictac.notifications import apprise_calls

        apprise_calls.check(channel)

    async def make_keys(self, seed: bytes) -> PushKeys:
        def make() -> PushKeys:
            from tictac.notifications import web_push

            return web_push.make_keys(seed)

        return await self._in_thread(make)

    async def push(
        self, url: URL, subscription: PushSubscription, keys: PushKeys, notice: MemberNotice
    ) -> bool:
        def seal() -> tuple[dict[str, str], bytes] | None:
            from tictac.notifications import web_push

            return web_push.seal(url, subscription, keys, notice, self._public_url)

        if (sealed := await self._in_thread(seal)) is None:
            return False
        status = await self._call(url, *sealed)
        if status >= 300 and status not in (404, 410):
            failure = TryAgainError if status == 429 or status >= 500 else GiveUpError
            raise failure(f"{url.host} answered with status {status}")
        return status < 300

    async def post(self, channel: NoticeChannel, address: str, notice: MemberNotice) -> None:
        from tictac.notifications import apprise_calls  # `check` has loaded it.

        work = functools.partial(apprise_calls.post, channel, address, notice)
        try:
            async with asyncio.timeout(POST_SECONDS):
                await self._in_thread(work, channel.name)
        except TimeoutError:  # The thread can't be stopped, and may yet deliver the notice.
            raise GiveUpError("its server took too long") from None

    async def close(self) -> None:
        for threads in self._threads.values():
            threads.shutdown(wait=False, cancel_futures=True)
        if self._session is not None:
            await self._session.close()

    async def _call(self, url: URL, headers: dict[str, str], body: bytes) -> int:
        """The status of a POST. No redirect is followed, and the answer's body is not read."""
        if self._session is None:
            timeout, cookies = aiohttp.ClientTimeout(PUSH_SECONDS), aiohttp.DummyCookieJar()
            self._session = aiohttp.ClientSession(timeout=timeout, cookie_jar=cookies)
        try:
            request = self._session.post(url, data=body, headers=headers, allow_redirects=False)
            async with request as response:
                return response.status
        except (aiohttp.ClientError, OSError) as error:  # Its message may quote the endpoint.
            raise TryAgainError(f"{url.host} failed with {type(error).__name__}") from None

    async def _in_thread(self, work: Callable[[], T], channel: str = "") -> T:
        """Each channel has threads of its own, so one that hangs holds up nothing else."""
        if channel not in self._threads:
            count = THREADS_A_CHANNEL if channel else 1
            self._threads[channel] = ThreadPoolExecutor(count, "notices")
        return await asyncio.wrap_future(self._threads[channel].submit(work))
