"""What several commands share: options, and the event loop."""

import asyncio
import contextlib
import signal
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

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


def run(main: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine on uvloop where that is installed, and otherwise on asyncio's own loop."""
    try:
        import uvloop
    except ImportError:
        return asyncio.run(main)
    return uvloop.run(main)


def on_stop_signal(stop: Callable[[], None]) -> None:
    """Call `stop` on SIGTERM or Ctrl-C."""
    for number in (signal.SIGINT, signal.SIGTERM):
        with contextlib.suppress(NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(number, stop)
