"""libpq's connection parameters: which ones a node honours, and where their defaults come from.

The node's driver, asyncpg, lacks some of libpq's features, and would ignore a variable or a line
of a service file that asks for one. So every source is read here, and such a request is refused.
"""

import configparser
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from tictac.store.base import StoreError


class Parameter(NamedTuple):
    variable: str = ""
    """The environment variable that gives its default."""
    values: tuple[str, ...] | None = None
    """The only values that a node can honour. None stands for any value."""
    advice: str = "Leave it out."
    """What to do about any other value."""


_VERIFY = (
    "Replace it with sslmode=verify-full&sslrootcert=system, which checks the server's "
    "certificate. For a private authority, give its file as sslrootcert."
)

PARAMETERS = {
    "host": Parameter("PGHOST"),
    "hostaddr": Parameter("PGHOSTADDR"),
    "port": Parameter("PGPORT"),
    "dbname": Parameter("PGDATABASE"),
    "user": Parameter("PGUSER"),
    "password": Parameter("PGPASSWORD"),
    "passfile": Parameter("PGPASSFILE"),
    "service": Parameter("PGSERVICE"),
    "options": Parameter("PGOPTIONS"),
    "application_name": Parameter("PGAPPNAME"),
    "fallback_application_name": Parameter(),
    "client_encoding": Parameter(),  # It changes nothing that is stored.
    "connect_timeout": Parameter("PGCONNECT_TIMEOUT"),
    "keepalives": Parameter(),
    "keepalives_idle": Parameter(),
    "keepalives_interval": Parameter(),
    "keepalives_count": Parameter(),
    "tcp_user_timeout": Parameter(),
    "load_balance_hosts": Parameter("PGLOADBALANCEHOSTS", ("disable", "random")),
    "target_session_attrs": Parameter(
        "PGTARGETSESSIONATTRS", ("any", "read-write", "primary"), "A node needs the primary."
    ),
    "replication": Parameter("", ("0", "false", "off", "no")),
    "min_protocol_version": Parameter("PGMINPROTOCOLVERSION", ("3.0",)),
    "max_protocol_version": Parameter("PGMAXPROTOCOLVERSION", ("3.0", "3.2", "latest")),
    "sslmode": Parameter("PGSSLMODE"),
    "sslnegotiation": Parameter("PGSSLNEGOTIATION"),
    "sslrootcert": Parameter("PGSSLROOTCERT"),
    "sslcert": Parameter("PGSSLCERT"),
    "sslkey": Parameter("PGSSLKEY"),
    "sslpassword": Parameter(),
    "sslcrl": Parameter("PGSSLCRL"),
    "ssl_min_protocol_version": Parameter("PGSSLMINPROTOCOLVERSION"),
    "ssl_max_protocol_version": Parameter("PGSSLMAXPROTOCOLVERSION"),
    "sslcrldir": Parameter("PGSSLCRLDIR", (), "Put the lists in one file, and give it as sslcrl."),
    "sslcertmode": Parameter("PGSSLCERTMODE", ("allow",)),
    "sslcompression": Parameter("PGSSLCOMPRESSION", ("0",)),
    "sslsni": Parameter("PGSSLSNI", ("1",)),
    "sslkeylogfile": Parameter("", (), "Set the variable SSLKEYLOGFILE instead."),
    "channel_binding": Parameter("PGCHANNELBINDING", ("disable", "prefer"), _VERIFY),
    "require_auth": Parameter("PGREQUIREAUTH", (), _VERIFY),
    "requirepeer": Parameter(
        "PGREQUIREPEER", (), "Keep the socket in a folder that only the server can write to."
    ),
    "gssencmode": Parameter("PGGSSENCMODE", ("disable", "prefer"), _VERIFY),
    "gssdelegation": Parameter("PGGSSDELEGATION", ("0",)),
    "krbsrvname": Parameter("PGKRBSRVNAME"),
    "gsslib": Parameter("PGGSSLIB"),
    **dict.fromkeys(
        (
            *("scram_client_key", "scram_server_key"),
            *("oauth_issuer", "oauth_client_id", "oauth_client_secret", "oauth_scope"),
        ),
        Parameter("", (), "Log in with a password or a certificate."),
    ),
}


def with_defaults(given: Mapping[str, str], environment: Mapping[str, str]) -> dict[str, str]:
    """Fill in what a URL leaves out from its service, and then from the environment.

    Raises StoreError if the result asks for something that a node can't do.
    """
    inherited = {
        name: environment[parameter.variable]
        for name, parameter in PARAMETERS.items()
        if environment.get(parameter.variable)
    }
    if environment.get("PGREQUIRESSL", "").startswith("1"):
        inherited.setdefault("sslmode", "require")
    service = given.get("service") or inherited.get("service")
    from_service = _read_service(service, environment) if service else {}
    merged: dict[str, str] = {}
    sources = {
        "the database URL": given,
        "the service file": from_service,
        "the variable {}": inherited,
    }
    for source, values in sources.items():
        for name, value in values.items():
            if value and name not in merged:
                _check(name, value, source)
                merged[name] = value
    return merged


def _check(name: str, value: str, source: str) -> None:
    variable, values, advice = PARAMETERS.get(name, Parameter())
    if values is not None and value not in values:
        # The value is left out, because some of these are secrets.
        only = f", unless it is {' or '.join(values)}" if values else ""
        raise StoreError(f"A node can't honour {name} in {source.format(variable)}{only}. {advice}")


def _read_service(service: str, environment: Mapping[str, str]) -> dict[str, str]:
    own = environment.get("PGSERVICEFILE") or "~/.pg_service.conf"
    system = Path(environment.get("PGSYSCONFDIR", "/etc/postgresql-common"), "pg_service.conf")
    paths = [Path(own).expanduser(), system]
    for path in paths:
        services = configparser.ConfigParser(delimiters="=", interpolation=None, strict=False)
        try:
            services.read(path, "utf-8")
        except (configparser.Error, UnicodeError):
            # The parser's own message quotes the line, which may hold a password.
            raise StoreError(f"{path} must have only [service] and name=value lines.") from None
        if services.has_section(service):
            if not services[service].keys() <= PARAMETERS.keys():
                raise StoreError(f"In {path}, [{service}] has a name that is not one of libpq's.")
            return dict(services[service])
    raise StoreError(f"The service {service} is in neither {paths[0]} nor {paths[1]}.")
