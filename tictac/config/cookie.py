"""The cluster's shared secret."""

import contextlib
import os
import secrets
import tempfile
from pathlib import Path

import platformdirs

from tictac.system.errors import OperatorError


def default_path() -> Path:
    return platformdirs.user_config_path("tictac", appauthor=False) / "cookie"


def load(text: str | None, file: Path | None) -> str:
    """The cookie that was given, or else this user's own, which is made on first use."""
    if text is not None and file is not None:
        raise OperatorError("Give --cookie or --cookie-file, not both.")
    if text is None:
        path = file or default_path()
        try:
            if file is None and not path.exists():
                _create(path)
            text = path.read_text(encoding="utf-8-sig")
        except OSError as error:
            raise OperatorError(f"Can't use the cookie file {path}: {error.strerror}.") from None
        except UnicodeDecodeError:
            raise OperatorError(f"The cookie file {path} is not UTF-8 text.") from None
    if not text.strip():
        raise OperatorError("The cookie is empty.")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise OperatorError("The cookie is not UTF-8 text.") from None
    return text.strip()


def _create(path: Path) -> None:
    """Create a random cookie file.

    It is written under another name and then linked into place, so that nodes which start at the
    same moment all read the same, complete cookie.
    """
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    descriptor, draft = tempfile.mkstemp(dir=path.parent)
    try:
        with os.fdopen(descriptor, "w") as file:
            file.write(secrets.token_hex(32) + "\n")
        with contextlib.suppress(FileExistsError):
            os.link(draft, path)
    finally:
        os.unlink(draft)
