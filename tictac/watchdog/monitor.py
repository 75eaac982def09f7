"""The monitor process. It ends when its node does."""

import asyncio
import contextlib
import logging
import mmap
import os
import select
import signal
import sys
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path

import msgspec
import psutil

from tictac.store.base import Store
from tictac.store.factory import make_store
from tictac.system import logs
from tictac.system.process import read_frame, take_pipes, write_frame
from tictac.watchdog.page import (
    HUNG,
    INTERRUPTED,
    OVERDUE,
    RECORDED,
    RUN,
    RUNNING,
    SIZE,
    MonitorConfig,
)

assert sys.platform != "win32"

log = logging.getLogger("tictac.watchdog")

LOOKS = 20
"""How often the page is looked at within the limit."""
RECORD_AFTER, KILL_AFTER = 0.4, 2.0
"""Seconds past the limit. The record has to be there before another node takes the match over."""
STORE_SECONDS = 5.0
"""How long to wait for the record before the node is killed."""
STACK_SECONDS = 0.2
"""How long to wait for more of the node's stack."""
PAUSED = (psutil.STATUS_STOPPED, psutil.STATUS_TRACING_STOP)


class RuleMonitor:
    """Times the node's current run of rules. Time for which the node is paused does not count."""

    def __init__(self, config: MonitorConfig, from_node: int) -> None:
        self._config = config
        self._from_node = from_node
        self._node = psutil.Process(os.getppid())
        self._page = mmap.mmap(config.page, SIZE)
        self._words = memoryview(self._page).cast("Q")
        self._thread = ThreadPoolExecutor(1)
        self._store: Future[Store] | None = None
        self._record: Future[None] | None = None
        self._recorded = ""
        """The match of the latest run that was recorded as hanging."""

    def watch(self) -> None:
        """Return once the node has ended."""
        run, seconds, pause = 0, 0.0, max(self._config.limit / LOOKS, 0.005)
        while True:
            began = time.monotonic()
            ready, _, _ = select.select([self._config.stacks, self._from_node], [], [], pause)
            if ready and not self._on_output():
                return
            if run != self._words[RUNNING] or not run:
                if run and self._words[RECORDED] == run != self._words[INTERRUPTED]:
                    self._note_failure(self._recorded, "")  # It was not the rules' doing after all.
                run, seconds = self._words[RUNNING], 0.0
            elif self._node.status() not in PAUSED:
                # A look that is very late shows that this process was paused too.
                seconds += min(time.monotonic() - began, 2 * pause)
                self._escalate(run, seconds - self._config.limit)

    def _escalate(self, run: int, overdue: float) -> None:
        if overdue > -self._config.limit / 2:
            self._open_store()  # Its imports take a while.
        if overdue >= 0:
            self._words[OVERDUE] = run
            self._node.send_signal(signal.SIGUSR1)
        if overdue >= RECORD_AFTER and self._words[RECORDED] != run:
            self._words[RECORDED], self._recorded = run, self._culprit()[1]
            self._note_failure(self._recorded, HUNG)
        if overdue >= KILL_AFTER:
            self._await_record()
            self._node.send_signal(signal.SIGUSR2)
            stack = self._read_stack()
            if self._words[RUNNING] == run:
                self._log("The rules of %s hang in match %s, so this node is killed.", stack)
                self._node.kill()
                raise SystemExit

    def _on_output(self) -> bool:
        """Handle a stack from the node, or its end. Returns whether it is still running."""
        stack = self._read_stack()
        if stack.startswith("Fatal") and self._words[RUNNING]:
            self._note_failure(self._culprit()[1], "its rules crashed the node")
            self._log("The rules of %s have crashed this node in match %s.", stack)
        elif stack:
            log.error("The node's stack:", extra={"stack": stack})
        running = bool(stack) and not stack.startswith("Fatal")
        if not running:
            self._await_record()
        return running

    def _read_stack(self) -> str:
        stack, pipe = b"", self._config.stacks
        while len(stack) < 1 << 16 and select.select([pipe], [], [], STACK_SECONDS)[0]:
            if not (more := os.read(pipe, 1 << 16)):
                break
            stack += more
        return stack.decode(errors="replace")

    def _culprit(self) -> tuple[str, str]:
        """The game and the match of the latest run."""
        _, match, game = RUN.unpack_from(self._page)
        return game.rstrip(b"\0").decode(errors="replace"), match.rstrip(b"\0").decode()

    def _log(self, sentence: str, stack: str) -> None:
        log.error(sentence, *self._culprit(), extra={"stack": stack})

    def _open_store(self) -> Future[Store]:
        config = self._config
        if self._store is None:
            data = Path(config.data) if config.data else None
            self._store = self._thread.submit(make_store, config.store, config.node, data, 0)
        return self._store

    def _note_failure(self, match: str, cause: str) -> None:
        store, self._store = self._open_store(), None
        self._record = self._thread.submit(asyncio.run, _note(store, match, cause))

    def _await_record(self) -> None:
        if self._record is not None:
            wait([self._record], STORE_SECONDS)


async def _note(made: Future[Store], match: str, cause: str) -> None:
    store = made.result()
    try:
        await store.note_failure(match, cause)
    except Exception as error:
        log.error("The failure of match %s could not be recorded. %s", match, error)
    finally:
        await store.close()


def main() -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # A node that is stopping may still hang.
    from_node, to_node = take_pipes()
    if not (frame := read_frame(from_node)):
        return
    config = msgspec.msgpack.decode(frame, type=MonitorConfig)
    logs.configure(config.node, config.log_format, "info")
    with contextlib.suppress(psutil.NoSuchProcess, BrokenPipeError):
        monitor = RuleMonitor(config, from_node.fileno())
        write_frame(to_node, b"ready")
        monitor.watch()


if __name__ == "__main__":
    main()
