"""Takes a database URL apart as libpq does. No I/O.

No error here quotes the URL: in one that is malformed, any part may belong to the password.
"""

import re
from urllib.parse import unquote

from tictac.store.base import StoreError
from tictac.store.postgres.parameters import PARAMETERS

SECRETS = ("password", "sslpassword")

_URL = re.compile(
    r"\w+://(?:(?P<login>[^@/]*)@)?(?P<hosts>[^/?]*)(?:/(?P<dbname>[^?]*))?(?:\?(?P<query>.*))?",
    re.DOTALL,
)
_HOST_AND_PORT = re.compile(r"\[([^]]+)\](?::(.*))?|([^:/[]*):([^:]*)")
_PARAMETER = re.compile(f"[?&](?:{'|'.join(PARAMETERS)})=")
_PASSWORD = re.compile(r"(password|pwd)\s*=", re.IGNORECASE)
_MAY_HOLD_AT = PARAMETERS.keys() - {"host", "hostaddr", "port", "dbname"}
_ESCAPE = (
    "In the database URL, write @ / ? and & within a password or a name as %40 %2F %3F and %26."
)


def parse_url(url: str) -> dict[str, str]:
    """The URL's parameters under libpq's names. Those after the ? override the others."""
    parts = _URL.fullmatch(url)
    if parts is None:
        raise StoreError("The database URL must start with postgresql://.")
    login, hosts, dbname, query = parts.groups("")
    # libpq would take a piece of such a password for a host or a database, and show it as one.
    if "@" in hosts + dbname or _PARAMETER.search(login):
        raise StoreError(_ESCAPE)
    user, _, password = login.partition(":")
    names, ports = zip(*map(split_port, hosts.split(",")), strict=True)
    if any(":" in name and not re.fullmatch(r"[\da-fA-F:.]+(%.+)?", name) for name in names):
        raise StoreError("In the database URL, a host must be NAME, NAME:PORT or [ADDRESS]:PORT.")
    found = {
        "user": user,
        "password": password,
        "host": ",".join(names),
        "port": ",".join(ports) if any(ports) else "",
        "dbname": dbname,
    }
    found = {name: _decode(value) for name, value in found.items() if value}
    for pair in filter(None, query.split("&")):
        _add(found, pair)
    if any(_PASSWORD.search(value) for name, value in found.items() if name not in SECRETS):
        raise StoreError("In the database URL, password= must come right after the ? or an &.")
    return found


def split_port(host: str) -> tuple[str, str]:
    """Split NAME:PORT or [ADDRESS]:PORT. The port is empty if there is none."""
    parts = _HOST_AND_PORT.fullmatch(host)
    if parts is None:
        return host, ""
    return parts[1] or parts[3], parts[2] or parts[4] or ""


def _add(found: dict[str, str], pair: str) -> None:
    name, equals, value = pair.partition("=")
    name = _decode(name)
    if "@" in pair and name not in _MAY_HOLD_AT:
        raise StoreError(_ESCAPE)
    if not (name and equals):
        raise StoreError(f"A parameter of the database URL is not NAME=VALUE. {_ESCAPE}")
    if name == "options":
        # A + is a plus sign to libpq, but between options it can only stand for a space.
        value = re.sub(r"(?<=-c)\+|\+(?=-)", " ", value)
    value = _decode(value)
    if (name, value) in (("ssl", "true"), ("requiressl", "1")):
        found["sslmode"] = "require"
    elif (name, value) == ("requiressl", "0"):
        found.setdefault("sslmode", "prefer")
    elif name in ("ssl", "requiressl"):
        raise StoreError(f"In the database URL, replace {name} with sslmode.")
    elif name == "database":
        found.setdefault("dbname", value)
    else:
        found[name] = value


def _decode(text: str) -> str:
    try:
        decoded = unquote(text.encode(), errors="strict")
    except UnicodeError:
        raise StoreError("The database URL must be UTF-8, and so must its %XX escapes.") from None
    if "\0" in decoded:
        raise StoreError("The database URL must not hold %00.")
    return decoded
