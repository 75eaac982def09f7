"""Where a database is and how to log in to it, in the form that asyncpg takes."""

import os
import random
import re
import socket
import ssl
from collections.abc import Mapping
from typing import Any, NamedTuple
from urllib.parse import unquote, urlencode

from tictac.store.base import StoreError
from tictac.store.postgres.parameters import PARAMETERS, with_defaults
from tictac.store.postgres.url import SECRETS, parse_url, split_port

_FILES = ("sslrootcert", "sslcert", "sslkey", "sslcrl")
_READ_BY_ASYNCPG = (
    *_FILES,
    *("user", "password", "passfile", "dbname", "krbsrvname", "gsslib"),
    *("sslmode", "sslnegotiation", "sslpassword"),
    *("ssl_min_protocol_version", "ssl_max_protocol_version"),
)
_TCP_OPTIONS = {
    # macOS has another name for the first. As in libpq, one that the system lacks has no effect.
    "keepalives_idle": "TCP_KEEPIDLE" if hasattr(socket, "TCP_KEEPIDLE") else "TCP_KEEPALIVE",
    "keepalives_interval": "TCP_KEEPINTVL",
    "keepalives_count": "TCP_KEEPCNT",
    "tcp_user_timeout": "TCP_USER_TIMEOUT",
}


class Host(NamedTuple):
    name: str
    """A host's name or address, or a socket's folder. If empty, the usual folders are tried."""
    port: int | None

    def __str__(self) -> str:
        name = f"[{self.name}]" if ":" in self.name else self.name.replace("/", "%2F")
        return f"{name}:{self.port}" if self.port else name


class DatabaseAddress:
    """A URL with its defaults. Its `str` is safe to show: it has no user, password or options."""

    def __init__(self, url: str, environment: Mapping[str, str] = os.environ) -> None:
        given = parse_url(url)
        self._parameters = parameters = with_defaults(given, environment)
        self.hosts = _hosts(parameters)
        self._text = f"postgresql://{','.join(map(str, self.hosts))}/{parameters.get('dbname', '')}"
        if parameters.get("load_balance_hosts") == "random":
            random.shuffle(self.hosts)
        if parameters.get("sslrootcert") == "system":
            _trust_the_system(parameters)
        self._numbers = {
            name: _whole_number(name, parameters[name])
            for name in ("connect_timeout", "keepalives", *_TCP_OPTIONS)
            if name in parameters
        }
        self.connect_timeout = self._numbers.get("connect_timeout") or None
        self._secrets = [parameters[name] for name in SECRETS if name in parameters]
        self._secrets += _after_a_password(url, given)

    def __str__(self) -> str:
        return self._text

    def arguments(self, host: Host, application: str) -> dict[str, Any]:
        """The arguments for `asyncpg.connect`. `application` is used if the URL names none."""
        parameters = self._parameters
        known = {name: parameters[name] for name in _READ_BY_ASYNCPG if name in parameters}
        # A name that libpq lacks, such as search_path, is for the server to accept or to refuse.
        settings = {name: value for name, value in parameters.items() if name not in PARAMETERS}
        if "options" in parameters:
            settings["options"] = parameters["options"]
        fallback = parameters.get("fallback_application_name", application)
        settings["application_name"] = parameters.get("application_name", fallback)
        return {
            "dsn": f"postgresql://?{urlencode(known)}",
            "host": host.name or None,
            "port": host.port or 5432,
            "server_settings": settings,
        }

    def set_keepalives(self, connected: socket.socket) -> None:
        """Set the TCP options that the URL asks for. Keepalives are on unless it turns them off."""
        is_tcp = connected.family in (socket.AF_INET, socket.AF_INET6)
        if not (is_tcp and self._numbers.get("keepalives", 1)):
            return
        connected.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        for name, option in _TCP_OPTIONS.items():
            if self._numbers.get(name) and hasattr(socket, option):
                try:
                    connected.setsockopt(
                        socket.IPPROTO_TCP, getattr(socket, option), self._numbers[name]
                    )
                except OSError:
                    raise StoreError(f"this system does not allow that {name}") from None

    def missing_files(self) -> list[str]:
        """The names of the parameters whose files do not exist."""
        files = {name: self._parameters[name] for name in _FILES if name in self._parameters}
        return [name for name, path in files.items() if not os.path.exists(path)]

    def censor(self, text: str) -> str:
        """The text without any password, in case a server or a library has quoted one."""
        for secret in sorted(self._secrets, key=len, reverse=True):
            text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "***", text)
        return text


def _hosts(parameters: Mapping[str, str]) -> list[Host]:
    if "hostaddr" in parameters and "host" in parameters:
        raise StoreError("A node can't honour hostaddr together with host. Give only one of them.")
    names = (parameters.get("hostaddr") or parameters.get("host", "")).split(",")
    ports = parameters.get("port", "").split(",")
    if len(ports) not in (1, len(names)):
        raise StoreError("The database URL must have one port, or one for each host.")
    hosts = []
    for number, entry in enumerate(names):
        name, port = split_port(entry)
        port = (port or ports[number % len(ports)]).strip()
        if port and not (re.fullmatch("[0-9]{1,5}", port) and 0 < int(port) < 65536):
            raise StoreError("In the database URL, a port must be a number from 1 to 65535.")
        if name.startswith("@"):
            raise StoreError("A node can't use an abstract socket as host. Give a socket's folder.")
        hosts.append(Host(name, int(port) if port else None))
    return hosts


def _trust_the_system(parameters: dict[str, str]) -> None:
    """Anybody can get a certificate from a public authority, so the host's name must be checked."""
    if parameters.setdefault("sslmode", "verify-full") != "verify-full":
        raise StoreError("For the database, sslrootcert=system needs sslmode=verify-full.")
    authorities = ssl.get_default_verify_paths().cafile
    if not authorities:
        raise StoreError(
            "This system has no file of authorities for sslrootcert=system. Give the file of the "
            "database's authority as sslrootcert."
        )
    parameters["sslrootcert"] = authorities


def _whole_number(name: str, text: str) -> int:
    if not re.fullmatch(r"\s*[-+]?[0-9]{1,9}\s*", text):
        raise StoreError(f"For the database, {name} must be a whole number.")
    return max(int(text), 0)


def _after_a_password(url: str, given: Mapping[str, str]) -> list[str]:
    """The unknown parameters after password=. They may be the rest of a password that has an &."""
    later = unquote(url).partition("password=")[2]
    unknown = [name for name in given if name not in PARAMETERS and f"&{name}=" in later]
    return [text for name in unknown for text in (name, given[name]) if text]
