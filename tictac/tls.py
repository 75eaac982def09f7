"""TLS contexts from certificate files."""

import ssl
from pathlib import Path

from tictac.cluster.handshake import Credentials
from tictac.errors import OperatorError
from tictac.settings import Limits, LinkTls


def for_clients(certificate: Path | None, key: Path | None) -> ssl.SSLContext | None:
    """The client port's context, or None without a certificate."""
    if certificate is None:
        if key is not None:
            raise OperatorError("--tls-key needs --tls-cert.")
        return None
    return _context(ssl.PROTOCOL_TLS_SERVER, certificate, key)


def for_links(certificate: Path | None, key: Path | None, authority: Path | None) -> LinkTls | None:
    """Contexts in which each end must show a certificate that `authority` signed.

    Host names are not checked: a node has many, and the authority is the cluster's own.
    """
    if not (certificate or key or authority):
        return None
    if certificate is None or authority is None:
        raise OperatorError("TLS between nodes needs both --link-cert and --link-ca.")
    tls = LinkTls(
        _context(ssl.PROTOCOL_TLS_CLIENT, certificate, key),
        _context(ssl.PROTOCOL_TLS_SERVER, certificate, key),
    )
    for context in (tls.dial, tls.accept):
        context.check_hostname = False
        context.verify_mode = ssl.CERT_REQUIRED
        try:
            context.load_verify_locations(_readable(authority))
        except ssl.SSLError:
            raise OperatorError(f"{authority} holds no certificate in PEM form.") from None
    return tls


def credentials(cookie: str, tls: LinkTls | None, limits: Limits | None = None) -> Credentials:
    """What a node or an operator's tool opens links with."""
    frame = (limits or Limits()).frame_bytes
    return Credentials(cookie, frame, tls.dial if tls else None, tls.accept if tls else None)


def _context(side: int, certificate: Path, key: Path | None) -> ssl.SSLContext:
    context = ssl.SSLContext(side)
    context.minimum_version = ssl.TLSVersion.TLSv1_2
    try:
        # An empty password makes an encrypted key fail here, rather than ask at the terminal.
        context.load_cert_chain(_readable(certificate), key and _readable(key), password="")
    except ssl.SSLError:
        files = f"{certificate} and {key} are" if key else f"{certificate} is"
        raise OperatorError(f"{files} not a PEM certificate with its unencrypted key.") from None
    return context


def _readable(path: Path) -> Path:
    try:
        path.open("rb").close()
    except OSError as error:
        raise OperatorError(f"Can't read {path}: {error.strerror}.") from None
    return path
