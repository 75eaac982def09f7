"""TLS contexts from certificate files."""

import contextlib
import ssl
from pathlib import Path

from tictac.config.renewal import CertificateFiles, Contexts
from tictac.config.settings import LinkTls
from tictac.system.errors import OperatorError


def for_clients(certificate: Path | None, key: Path | None) -> ssl.SSLContext | None:
    """The client port's context, or None without a certificate."""
    if certificate is None:
        if key is not None:
            raise OperatorError("--tls-key needs --tls-cert.")
        return None
    return CertificateFiles(
        [certificate, key], lambda: [_context(ssl.PROTOCOL_TLS_SERVER, certificate, key)]
    ).context(0)


def for_links(certificate: Path | None, key: Path | None, authority: Path | None) -> LinkTls | None:
    """Contexts in which each end must show a certificate that `authority` signed.

    Host names are not checked: a node has many, and the authority is the cluster's own.
    """
    if not (certificate or key or authority):
        return None
    if certificate is None or authority is None:
        raise OperatorError("TLS between nodes needs both --link-cert and --link-ca.")

    def check(old: Contexts, new: Contexts) -> None:
        if (reason := _why_no_link(*new)) and not _why_no_link(*old):
            raise OperatorError(f"A node that trusts {authority} refuses {certificate}: {reason}.")

    files = CertificateFiles(
        [certificate, key, authority], lambda: _link_contexts(certificate, key, authority), check
    )
    return LinkTls(files.context(0), files.context(1))


def _link_contexts(certificate: Path, key: Path | None, authority: Path) -> Contexts:
    """The context for dialling, and the one for accepting."""
    sides = ssl.PROTOCOL_TLS_CLIENT, ssl.PROTOCOL_TLS_SERVER
    contexts = [_context(side, certificate, key) for side in sides]
    for context in contexts:
        context.check_hostname = False
        context.verify_mode = ssl.CERT_REQUIRED
        try:
            context.load_verify_locations(_readable(authority))
        except OSError:
            raise OperatorError(f"{authority} holds no certificate in PEM form.") from None
    return contexts


def _why_no_link(dial: ssl.SSLContext, accept: ssl.SSLContext) -> str:
    """Why two nodes with these contexts could not link, or "". It shakes hands in memory."""
    there, back = ssl.MemoryBIO(), ssl.MemoryBIO()
    ends = dial.wrap_bio(back, there), accept.wrap_bio(there, back, server_side=True)
    try:
        for end in ends * 3:  # A handshake takes at most three round trips.
            with contextlib.suppress(ssl.SSLWantReadError):
                end.do_handshake()
    except ssl.SSLError as error:
        return str(getattr(error, "verify_message", error.reason))
    return ""


def _context(side: int, certificate: Path, key: Path | None) -> ssl.SSLContext:
    context = ssl.SSLContext(side)
    context.minimum_version = ssl.TLSVersion.TLSv1_2
    try:
        # An empty password makes an encrypted key fail here, rather than ask at the terminal.
        context.load_cert_chain(_readable(certificate), key and _readable(key), password="")
    except OSError:  # Besides an SSLError, a file may have been removed since it was checked.
        files = f"{certificate} and {key} are" if key else f"{certificate} is"
        raise OperatorError(f"{files} not a PEM certificate with its unencrypted key.") from None
    return context


def _readable(path: Path) -> Path:
    try:
        path.open("rb").close()
    except OSError as error:
        raise OperatorError(f"Can't read {path}: {error.strerror}.") from None
    return path
