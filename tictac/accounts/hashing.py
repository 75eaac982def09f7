"""Hashes passwords in threads, a few at a time, so that logins never hold up play."""

import asyncio
import contextlib
import hashlib
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import argon2

from tictac.store.records.request import RefusalError

T = TypeVar("T")

MOST_THREADS = 4
MOST_WAITING = 1000
LONGEST_WAIT = 15.0
NICENESS = 5

# The least that OWASP recommends for Argon2id. Each hash records its own parameters.
_HASHER = argon2.PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)


def hash_secret(secret: str) -> str:
    """The stored form of a token or a code. Those are random, so one quick hash is enough."""
    return hashlib.sha256(secret.encode()).hexdigest()


def hash_invitation(code: str) -> str:
    """People copy a code by hand, so its case, spaces and hyphens don't count."""
    return hash_secret("".join(filter(str.isalnum, code.lower())))


class PasswordHashing:
    """Raises RefusalError if too many wait, or for too long."""

    def __init__(self) -> None:
        threads = min(MOST_THREADS, os.cpu_count() or 1)
        self._threads = ThreadPoolExecutor(threads, "passwords", _yield_to_play)
        self._waiting = 0

    async def hash(self, password: str) -> str:
        return await self._run(lambda: _HASHER.hash(password))

    async def verify(self, stored: str, password: str) -> bool:
        def verify() -> bool:
            with contextlib.suppress(argon2.exceptions.VerificationError):
                return _HASHER.verify(stored, password)
            return False

        return bool(stored) and await self._run(verify)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def _run(self, work: Callable[[], T]) -> T:
        self._waiting += 1
        try:
            if self._waiting <= MOST_WAITING:
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(LONGEST_WAIT):
                        return await asyncio.wrap_future(self._threads.submit(work))
            raise RefusalError("Too many are logging in at once. Try again.", "unavailable")
        finally:
            self._waiting -= 1


def _yield_to_play() -> None:
    if sys.platform == "linux":  # Elsewhere a priority is the whole process's.
        with contextlib.suppress(OSError):
            thread = threading.get_native_id()
            os.setpriority(os.PRIO_PROCESS, thread, os.getpriority(os.PRIO_PROCESS, 0) + NICENESS)
