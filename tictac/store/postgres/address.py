"""A database URL, taken apart into one URL for each host. No I/O."""

from urllib.parse import parse_qsl, unquote, urlencode

from tictac.store.base import StoreError


class Address:
    """Where the database is. Its text has neither the user's details nor the options."""

    def __init__(self, url: str) -> None:
        login, at, rest = url.partition("://")[2].rpartition("@")
        if "#" in url or any(mark in login for mark in "/?@"):
            # Otherwise a piece of the password would be taken for a host, and shown as one.
            raise StoreError(
                "In the database URL, write / ? # and @ in a user name or password "
                "as %2F %3F %23 and %40."
            )
        place, _, query = rest.partition("?")
        named, _, database = place.partition("/")
        options = dict(parse_qsl(query))
        hosts = named.split(",") if named else _hosts_in(options)
        if not all(map(_has_good_port, hosts)):
            raise StoreError("In the database URL, a port must be a number from 1 to 65535.")
        tail = f"/{database}?{urlencode(options)}".rstrip("?")
        self.urls = [f"postgresql://{login}{at}{host}{tail}" for host in hosts]
        self._text = f"postgresql://{','.join(hosts)}/{database}"
        password = login.partition(":")[2]
        secrets = password, unquote(password), options.get("password"), options.get("sslpassword")
        self._secrets = [secret for secret in secrets if secret]

    def __str__(self) -> str:
        return self._text

    def censor(self, text: str) -> str:
        """The text without any password that the URL holds."""
        for secret in self._secrets:
            text = text.replace(secret, "***")
        return text


def _hosts_in(options: dict[str, str]) -> list[str]:
    """Take a list of hosts out of the options. A single one can stay where it is."""
    if "," not in options.get("host", "") or "/" in options["host"]:
        return [""]
    hosts = [f"[{host}]" if ":" in host else host for host in options.pop("host").split(",")]
    ports = options.pop("port", "").split(",")
    if len(ports) not in (1, len(hosts)):
        raise StoreError("The database URL must have one port, or one for each host.")
    return [f"{host}:{ports[n % len(ports)]}".rstrip(":") for n, host in enumerate(hosts)]


def _has_good_port(host: str) -> bool:
    _, colon, port = host.rpartition("]")[2].partition(":")
    return not colon or (len(port) <= 5 and port.isdecimal() and 0 < int(port) < 65536)
