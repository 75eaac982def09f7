"""What several commands share: options, and the event loop."""

import asyncio
import contextlib
import os
import re
import signal
import socket
import sys
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from tictac.config import cookie as cookies
from tictac.system.errors import OperatorError

T = TypeVar("T")

_SERVICE_VALUES = {"TICTAC_PORT": r"(tcp|udp|sctp)://\S+", "TICTAC_NAME": r"/[\w.-]+/[\w.-]+"}
"""The variables of ours that a container platform may also set, and what its values look like."""


def option(name: str, metavar: str | None, text: str, **more: Any) -> Any:
    """A flag that is also an environment variable: `--cookie-file` is TICTAC_COOKIE_FILE."""
    variable = "TICTAC_" + name.upper().replace("-", "_")
    return typer.Option(f"--{name}", metavar=metavar, help=text, envvar=variable, **more)


def drop_service_variables() -> None:
    """Unset the variables that describe a service called tictac, and are not meant as flags.

    Kubernetes sets TICTAC_PORT=tcp://10.0.0.1:8000 in every pod beside a Service of that name.
    `docker run --link` does too, and adds TICTAC_NAME=/web/tictac.
    """
    for variable, pattern in _SERVICE_VALUES.items():
        if re.fullmatch(pattern, os.environ.get(variable, "")):
            del os.environ[variable]


AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, not a table.")]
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
    """Load the cookie. If one source is a flag and the other a variable, the flag wins."""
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
    if sys.platform == "win32":
        from tictac.system import windows

        return windows.run(main)
    try:
        import uvloop
    except ImportError:
        return asyncio.run(main)

    def new_loop() -> asyncio.AbstractEventLoop:
        loop = uvloop.new_event_loop()
        loop.set_exception_handler(_report_unless_abandoned_lookup)
        return loop

    with asyncio.Runner(loop_factory=new_loop) as runner:
        return runner.run(main)


def _report_unless_abandoned_lookup(loop: asyncio.AbstractEventLoop, event: dict[str, Any]) -> None:
    """Log an error that nobody caught, unless it is that of a lookup that nobody waits for.

    When a connection attempt times out, uvloop lets its lookup of the host name run on, and reports
    a later failure as a future's unretrieved exception. The caller has seen the timeout already.
    """
    is_lookup = isinstance(event.get("exception"), socket.gaierror)
    if not (is_lookup and type(event.get("future")) is asyncio.Future):
        loop.default_exception_handler(event)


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
    if sys.platform == "win32":
        signal.signal(signal.SIGBREAK, handler)


def game_setting(text: str) -> tuple[tuple[str, str], str]:
    """The game and key, and the value, of a `--set`."""
    name, equals, value = text.partition("=")
    game, _, key = name.rpartition(".")
    if not (game and key and equals):
        raise OperatorError(f"--set takes GAME.KEY=VALUE, not {text!r}.")
    return (game, key), value
