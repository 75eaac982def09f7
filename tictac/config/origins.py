"""Origins: the scheme, host and port by which a browser tells one site's pages from another's."""

import re
from urllib.parse import urlsplit

from tictac.system.errors import OperatorError
from tictac.system.network import host_and_port

ANY = "*"
_USUAL_PORTS = {"http": 80, "https": 443}
_is_origin = re.compile(r"(?ai)https?://([\w.-]+|\[[0-9a-f:]+\])(:[0-9]+)?/?").fullmatch


def origin_of(url: str) -> str | None:
    """The origin of a web page's address, as browsers write it, or None for any other text."""
    try:
        parts = urlsplit(url)
        usual = _USUAL_PORTS[parts.scheme]
        port = None if parts.port == usual else parts.port
    except (ValueError, KeyError):
        return None
    return f"{parts.scheme}://{host_and_port(parts.hostname, port)}" if parts.hostname else None


def parse_allowed(text: str) -> str:
    """One value of `--allow-origin`."""
    text = text.strip()
    origin = origin_of(text) if _is_origin(text) else None
    if origin is None and text != ANY:
        raise OperatorError(
            "--allow-origin takes a scheme, a host and perhaps a port, such as"
            f" https://games.example.org or http://localhost:5173, or * for any; not {text!r}."
        )
    return origin or ANY
