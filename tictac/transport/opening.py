"""Tells HTTP from the line protocol, by the first bytes of a connection."""

import re

_BLANK_LINES = rb"[\r\n]{0,4}"
_USUAL_START = rb"(?:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS) (?:/|(?i:https?://))"
# The line protocol's verbs have three letters. PRI opens HTTP/2.
_METHOD = rb"(?:GET|PUT|PRI|[A-Z-]{4,20})"
_TARGET = rb"[!-~]{0,512}"

_request = re.compile(rb"%b(?:%b|%b %b HTTP/)" % (_BLANK_LINES, _USUAL_START, _METHOD, _TARGET))
_unfinished = re.compile(
    rb"%b(?:[A-Z-]{0,20}|%b %b(?: (?:H|HT|HTT|HTTP)?)?)" % (_BLANK_LINES, _METHOD, _TARGET)
)


def is_http(opening: bytes) -> bool:
    """Whether the bytes begin an HTTP request, with any method and any form of target."""
    return _request.match(opening) is not None


def may_become_http(opening: bytes) -> bool:
    """Whether more bytes are needed to tell. That is never so once they hold a whole command."""
    return _unfinished.fullmatch(opening) is not None


def is_tls(opening: bytes) -> bool:
    """Whether the bytes begin a TLS handshake."""
    return opening.startswith(b"\x16\x03")
