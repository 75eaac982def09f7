"""What several commands share: options, and the event loop."""

import asyncio
import contextlib
import os
import signal
import sys
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from tictac.cluster import cookie as cookies

T = TypeVar("T")


def option(name: str, metavar: str | None, text: str, **more: Any) -> Any:
    """A flag that is also an environment variable: `--cookie-file` is TICTAC_COOKIE_FILE."""
    variable = "TICTAC_" + name.upper().replace("-", "_")
    return typer.Option(f"--{name}", metavar=metavar, help=text, envvar=variable, **more)


Cookie = Annotated[
    str | None,
    option("cookie", "TEXT", "The cluster's secret. By default, one made for this user."),
]
CookieFile = Annotated[Path | None, option("cookie-file", "FILE", "Read the secret from a file.")]
LinkCert = Annotated[
    Path | None, option("link-cert", "FILE", "A certificate, for mutual TLS between nodes.")
]
LinkKey = Annotated[Path | None, option("link-key", "FILE", "Its key, if in another file.")]
LinkCa = Annotated[Path | None, option("link-ca", "FILE", "The authority that signs nodes.")]


def load_cookie(text: str | None, file: Path | None) -> str:
    """A flag wins over the other flag's environment variable."""
    text_inherited = text == os.environ.get("TICTAC_COOKIE")
    file_inherited = file == Path(os.environ.get("TICTAC_COOKIE_FILE", ""))
    if text is not None and file is not None and text_inherited != file_inherited:
        return cookies.load(None, file) if text_inherited else cookies.load(text, None)
    return cookies.load(text, file)


def listed(values: list[str] | None) -> list[str]:
    """The items of a flag that is comma-separated or repeated."""
    return [item for value in values or () for item in value.split(",") if item.strip()]


def run(main: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine on uvloop where that is installed, and otherwise on asyncio's own loop."""
    try:
        import uvloop
    except ImportError:
        return asyncio.run(main)
    return uvloop.run(main)


def exit_on_stop_signal() -> None:
    """Until `on_stop_signal` takes over, SIGTERM and Ctrl-C end the process with status 0."""
    _handle_stop_signals(lambda *_: sys.exit(0))


def on_stop_signal(stop: Callable[[], None]) -> None:
    """Call `stop` on SIGTERM or Ctrl-C. Further signals are ignored, also once the loop is gone."""
    loop = asyncio.get_running_loop()

    def handle(*_: object) -> None:
        _handle_stop_signals(signal.SIG_IGN)
        with contextlib.suppress(RuntimeError):  # The loop has closed already.
            loop.call_soon_threadsafe(stop)

    _handle_stop_signals(handle)


def _handle_stop_signals(handler: Callable[..., None] | signal.Handlers) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, handler)
