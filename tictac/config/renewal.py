"""TLS contexts that follow their files, so that a renewed certificate needs no restart."""

import asyncio
import hashlib
import logging
import ssl
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from tictac.system.errors import OperatorError

log = logging.getLogger(__name__)

CHECK_EVERY = 1.0
"""Seconds between two looks at the files."""

Contexts = Sequence[ssl.SSLContext]


class CertificateFiles:
    """The files of a certificate, and the contexts that were last made from them.

    `load` makes contexts from the files, and `check` compares the old contexts with the new ones.
    Each raises OperatorError if the files can't be used.
    """

    def __init__(
        self,
        paths: Sequence[Path | None],
        load: Callable[[], Contexts],
        check: Callable[[Contexts, Contexts], None] = lambda old, new: None,
    ) -> None:
        self._paths = [path for path in paths if path is not None]
        self._load = load
        self._check = check
        self._loaded = self._digests()
        self._failed = self._reported = self._loaded
        self.contexts = load()

    def context(self, index: int) -> ssl.SSLContext:
        """A context that always stands for the current `contexts[index]`."""
        context = _RenewingContext(self.contexts[index].protocol)
        context.files, context.index = self, index
        return context

    def renew(self) -> None:
        """Load the files if they have changed. If they can't be used, keep the old contexts."""
        if (found := self._digests()) == self._loaded:
            self._failed = self._reported = found
            return
        try:
            contexts = self._load()
            self._check(self.contexts, contexts)
        except OperatorError as error:
            # The files may be half replaced, so report only what is still wrong at the next look.
            if found == self._failed and found != self._reported:
                self._reported = found
                log.warning("%s The certificate that was loaded before stays in use.", error)
            self._failed = found
        else:
            self.contexts, self._loaded = contexts, found
            log.info("The certificate in %s has been loaded again.", self._paths[0])

    def _digests(self) -> list[bytes | None]:
        return [_digest(path) for path in self._paths]


class _RenewingContext(ssl.SSLContext):
    """Hands each new connection to the current context.

    A listening server keeps the context that it was started with, and a failed attempt to load a
    certificate into a context in use would spoil it. So that context is only a stand-in.
    """

    files: CertificateFiles
    index: int

    def wrap_bio(self, *args: Any, **kwargs: Any) -> ssl.SSLObject:
        return self.files.contexts[self.index].wrap_bio(*args, **kwargs)


async def keep_renewed(context: ssl.SSLContext) -> None:
    """If a context was made from files, renew it and the others made from them, until cancelled."""
    while isinstance(context, _RenewingContext):
        await asyncio.sleep(CHECK_EVERY)
        await asyncio.to_thread(context.files.renew)


def _digest(path: Path) -> bytes | None:
    """A hash of a file's contents, or None if it is unreadable or is a pipe, which reading empties.

    Times and sizes would not do: a link may be pointed at an older file of the same length.
    """
    try:
        return hashlib.sha256(path.read_bytes()).digest() if path.is_file() else None
    except OSError:
        return None
