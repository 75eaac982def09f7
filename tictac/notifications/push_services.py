"""The push services that a node may call. A player names the address, so no other is called."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from yarl import URL

from tictac.system.errors import OperatorError

KNOWN_SERVICES = (
    "fcm.googleapis.com",  # Chrome, and most browsers that are built on it.
    "jmt17.google.com",  # Builds of Chromium.
    "updates.push.services.mozilla.com",
    "*.push.apple.com",
    "*.notify.windows.com",
)
LONGEST_ENDPOINT = 2048

_LABEL = r"[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?"
_HOST = rf"{_LABEL}(?:\.{_LABEL})*"
_entry = re.compile(rf"(?:(https?)://)?(\*\.(?=.*\.))?({_HOST})(?::([0-9]{{1,5}}))?/?").fullmatch
# This leaves out all that parsers disagree on: userinfo, backslashes, escapes in the host, and
# whatever is not ASCII.
_is_plain_url = re.compile(
    rf"https?://{_HOST}(:[0-9]{{1,5}})?/[\w.~%/?:=&+,;!$*()@-]*", re.ASCII
).fullmatch
_is_loopback = re.compile(r"localhost|127(\.[0-9]{1,3}){3}").fullmatch


@dataclass(frozen=True, slots=True)
class PushService:
    scheme: str
    host: str
    port: int
    subdomains: bool
    """Whether the names below `host` are meant, and not `host` itself."""

    @classmethod
    def parse(cls, text: str) -> "PushService":
        found = _entry(text.strip().lower())
        if not found or not 0 < int(found[4] or 1) < 65536:
            forms = "push.example.org, *.example.org or push.example.org:8443"
            raise OperatorError(f"--push-host looks like {forms}, not {text!r}.")
        scheme, host, subdomains = found[1] or "https", found[3], bool(found[2])
        if scheme == "http" and (subdomains or not _is_loopback(host)):
            raise OperatorError(f"--push-host takes http:// only on loopback, not {text!r}.")
        return cls(scheme, host, int(found[4] or (443 if scheme == "https" else 80)), subdomains)

    def serves(self, url: URL) -> bool:
        host = url.raw_host or ""
        is_named = host.endswith(f".{self.host}") if self.subdomains else host == self.host
        return is_named and (url.scheme, url.port) == (self.scheme, self.port)


class PushServices:
    def __init__(self, entries: Sequence[str] = ()) -> None:
        """The operator's entries replace the known services. Raises OperatorError."""
        self._services = [PushService.parse(it) for it in entries or KNOWN_SERVICES]

    def check(self, endpoint: str) -> URL | None:
        """The URL, if it may be called. aiohttp connects to this object with no second parse."""
        if len(endpoint) > LONGEST_ENDPOINT or not _is_plain_url(endpoint):
            return None
        try:
            url = URL(endpoint, encoded=True)
            return url if any(it.serves(url) for it in self._services) else None
        except ValueError:  # The port is out of range.
            return None
