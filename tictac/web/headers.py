"""The headers of every HTTP response."""

from collections.abc import Sequence

from aiohttp import web

HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
    "Server": "tictac",
}


def page_policy(connections: Sequence[str] = ()) -> str:
    """A content security policy. The page may connect to its own server, and to `connections`."""
    sources = " ".join(["'self'", *connections])
    return (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
        f" connect-src {sources}; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    )


def add_headers(response: web.StreamResponse, policy: str) -> None:
    """Add the headers. A response that has a content security policy of its own keeps it."""
    response.headers.update(HEADERS)
    response.headers.setdefault("Content-Security-Policy", policy)
