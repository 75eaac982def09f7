"""Tokens of logins that are under way, so that a closed terminal costs no seat."""

import contextlib
import hashlib
import os
from pathlib import Path

import platformdirs

from tictac.client import parse_address
from tictac.protocol.names import fold, is_token


class SavedToken:
    """One player's token for one server, in a file for this user alone. Failing loses only that."""

    def __init__(self, address: str, name: str) -> None:
        login = repr((parse_address(address), fold(name))).encode()
        folder = Path(platformdirs.user_state_dir("tictac")) / "tokens"
        self._path = folder / hashlib.sha256(login).hexdigest()[:32]

    def load(self) -> str | None:
        with contextlib.suppress(OSError, ValueError):
            token = self._path.read_text()
            return token if is_token(token) else None
        return None

    def save(self, token: str) -> None:
        with contextlib.suppress(OSError):
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with open(self._path, "w", opener=lambda path, how: os.open(path, how, 0o600)) as file:
                file.write(token)

    def forget(self) -> None:
        with contextlib.suppress(OSError):
            self._path.unlink()
