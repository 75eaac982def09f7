"""Saves login tokens on disk, so that a player can get their seats back in a later run."""

import contextlib
import hashlib
import os
import tempfile
from pathlib import Path

import platformdirs

from tictac.client import parse_address
from tictac.protocol.names import fold, is_token


class SavedToken:
    """One player's token for one server, in a file that only this user can read.

    File errors are ignored: all that is lost is the way to take the seats back.
    """

    def __init__(self, address: str, name: str) -> None:
        login = repr((parse_address(address), fold(name))).encode()
        folder = Path(platformdirs.user_state_dir("tictac")) / "tokens"
        self._path = folder / hashlib.sha256(login).hexdigest()[:32]
        self._idle = self._path.with_suffix(".idle")

    @property
    def is_idle(self) -> bool:
        """Whether the terminal that saved the token is known to have ended."""
        return os.path.exists(self._idle)

    def load(self) -> str | None:
        with contextlib.suppress(OSError, ValueError):
            token = self._path.read_text()
            return token if is_token(token) else None
        return None

    def save(self, token: str) -> None:
        with contextlib.suppress(OSError):
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            # An account's terminals share the file, so none may ever read half of it.
            handle, draft = tempfile.mkstemp(dir=self._path.parent)
            with open(handle, "w") as file:
                file.write(token)
            os.replace(draft, self._path)
            self._idle.unlink(missing_ok=True)

    def set_idle(self) -> None:
        with contextlib.suppress(OSError):
            self._idle.touch(0o600)

    def forget(self, token: str | None = None) -> None:
        """With a `token`, only if no other terminal has saved another since."""
        if token not in (None, self.load()):
            return
        with contextlib.suppress(OSError):
            self._path.unlink()
            self._idle.unlink(missing_ok=True)
