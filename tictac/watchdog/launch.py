"""Starts a node's monitor process, and starts another if that ends."""

import asyncio
import contextlib
import faulthandler
import logging
import mmap
import os
import signal
import sys
import tempfile
from collections.abc import AsyncIterator

import msgspec

from tictac.config.settings import Settings
from tictac.system.process import ChildProcess
from tictac.system.tasks import TaskSet, wait_at_most
from tictac.watchdog.page import SIZE, MonitorConfig
from tictac.watchdog.rules import Watchdog

log = logging.getLogger(__name__)

START_SECONDS = 30.0
RESTART_PAUSE = 1.0


@contextlib.asynccontextmanager
async def monitored(settings: Settings, log_format: str) -> AsyncIterator[Watchdog]:
    """A Watchdog whose limit holds. It handles signals, so the node must be on the main thread."""
    limit = settings.limits.rule_seconds
    if not limit or sys.platform == "win32":
        yield Watchdog()
        return
    page, (stacks, to_stacks) = _shared_file(), os.pipe()
    watchdog = Watchdog(mmap.mmap(page, SIZE))
    signal.signal(signal.SIGUSR1, watchdog.on_signal)
    faulthandler.register(signal.SIGUSR2, to_stacks)
    faulthandler.enable(to_stacks, all_threads=False)
    name, data = settings.address.name, str(settings.data or "")
    config = MonitorConfig(limit, page, stacks, name, settings.store, data, log_format)
    tasks, ready = TaskSet(), asyncio.Event()
    tasks.start(_keep_running(config, ready))
    try:
        await wait_at_most(START_SECONDS, ready.wait())
        yield watchdog
    finally:
        await tasks.close()
        faulthandler.enable()


def _shared_file() -> int:
    if sys.platform == "linux" and hasattr(os, "memfd_create"):  # conda's Python has none.
        descriptor = os.memfd_create("tictac-watchdog")
    else:
        descriptor, path = tempfile.mkstemp()
        os.unlink(path)
    os.ftruncate(descriptor, SIZE)
    return descriptor


async def _keep_running(config: MonitorConfig, ready: asyncio.Event) -> None:
    arguments, shared = ("-P", "-m", "tictac.watchdog.monitor"), (config.page, config.stacks)
    while True:
        with contextlib.suppress(OSError, EOFError):
            monitor = await ChildProcess.start(*arguments, own_group=True, pass_fds=shared)
            try:
                monitor.send(msgspec.msgpack.encode(config))
                await monitor.receive()
                ready.set()
                await monitor.wait()
            finally:
                await monitor.stop()
        log.warning("The watchdog's process has ended, so another is started.")
        ready.set()
        await asyncio.sleep(RESTART_PAUSE)
