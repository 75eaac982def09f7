"""A node's log: plain or JSON, with no control characters and no values from exceptions."""

import json
import logging
import re
import traceback
from datetime import UTC, datetime

from tictac.protocol.text import escape

# The messages of these exceptions describe code, so they are logged. Those of others, such as
# KeyError, quote data, which may be secret.
_HARMLESS = (
    ArithmeticError,
    AttributeError,
    ImportError,
    IndexError,
    NameError,
    NotImplementedError,
    OSError,
    RecursionError,
    TypeError,
)
_MAX_CAUSES = 5


class Formatter(logging.Formatter):
    """Formats log records. `verbose` shows every exception's message, even if it holds secrets.

    A record's `stack` is the text of another process's stack, and is written like a traceback.
    """

    def __init__(self, node: str, as_json: bool, verbose: bool) -> None:
        super().__init__()
        self._node = node
        self._as_json = as_json
        self._verbose = verbose

    def format(self, record: logging.LogRecord) -> str:
        when = datetime.fromtimestamp(record.created, UTC)
        message = record.getMessage()
        if record.name == "asyncio" and not self._verbose:
            # asyncio's messages go on to quote a callback's arguments or a task's exception.
            message = re.split(r"[(<\n]", message)[0].strip()
        message = escape(message)
        trace = self._trace(record.exc_info[1]) if record.exc_info else []
        trace += map(escape, getattr(record, "stack", "").splitlines())
        if not self._as_json:
            heading = f"{when.astimezone():%F %T} {self._node} {record.levelname} {message}"
            return "\n    ".join([heading, *trace])
        entry = {
            "time": when.isoformat(timespec="milliseconds"),
            "node": self._node,
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": message,
        }
        return json.dumps({**entry, "traceback": "\n".join(trace)} if trace else entry)

    def _trace(self, error: BaseException | None, depth: int = 0) -> list[str]:
        if error is None or depth > _MAX_CAUSES:
            return []
        cause = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
        frames = "".join(traceback.format_tb(error.__traceback__)).splitlines()
        shown = self._verbose or isinstance(error, _HARMLESS)
        words = str(error) if shown else "(may hold secrets; --log-level debug shows it)"
        lines = ["Traceback (most recent call last):", *frames, f"{type(error).__name__}: {words}"]
        return [*self._trace(cause, depth + 1), *map(escape, lines)]


def json_line(node: str, message: str) -> str:
    """A line in the log's JSON format, for output that is printed at every log level."""
    record = logging.LogRecord("tictac", logging.INFO, "", 0, message.replace("\n", " "), (), None)
    return Formatter(node, as_json=True, verbose=False).format(record)


def configure(node: str, form: str, level: str) -> None:
    """Send the log to standard error."""
    handler = logging.StreamHandler()
    handler.setFormatter(Formatter(node, form == "json", level == "debug"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    logging.getLogger("tictac").setLevel(level.upper())
    # A malformed HTTP request is the client's fault, and aiohttp's log line would quote it.
    logging.getLogger("aiohttp.server").addFilter(_is_our_fault)


def _is_our_fault(record: logging.LogRecord) -> bool:
    error = record.exc_info[1] if record.exc_info else None
    return not type(error).__module__.startswith("aiohttp")
