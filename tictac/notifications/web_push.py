"""Encrypts a notice for a browser, and signs it as the club. Every call blocks."""

import hashlib

import msgspec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from py_vapid import Vapid  # type: ignore[import-untyped]
from py_vapid.utils import b64urlencode  # type: ignore[import-untyped]
from pywebpush import WebPusher  # type: ignore[import-untyped]
from yarl import URL

from tictac.notifications.notices import MemberNotice
from tictac.notifications.requests import PushKeys, PushSubscription
from tictac.system.environment import REAL

LONGEST_KEEPING = 28 * 24 * 3600
"""The most seconds for which a push service is asked to keep a notice."""
SIGNATURE_SECONDS = 12 * 3600
NO_CONTACT = "mailto:tictac@example.org"
"""A signature must name a contact. This stands in where the club has no https address."""


def make_keys(seed: bytes) -> PushKeys:
    # Without its top bit, the number is below the curve's order.
    private = b64urlencode(bytes([seed[0] & 0x7F]) + seed[1:])
    public = Vapid.from_raw(private.encode()).public_key
    point = public.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return PushKeys(b64urlencode(point), private)


def seal(
    url: URL, subscription: PushSubscription, keys: PushKeys, notice: MemberNotice, public_url: str
) -> tuple[dict[str, str], bytes] | None:
    """The headers and the body of a push, or None if the browser's key is not a valid one."""
    content = {
        "title": notice.title,
        "body": notice.body,
        "match": notice.match,
        "url": notice.link,
    }
    browser = {"p256dh": subscription.p256dh, "auth": subscription.auth}
    try:
        pusher = WebPusher({"endpoint": subscription.endpoint, "keys": browser})
        body = pusher.encode(msgspec.json.encode(content), "aes128gcm")["body"]
    except ValueError:
        return None
    # A later notice of the same match replaces one that still waits. The service can't tell which.
    topic = hashlib.blake2b(f"{subscription.auth} {notice.match}".encode(), digest_size=16)
    return {
        "Authorization": _signature(url, keys, public_url),
        "Content-Encoding": "aes128gcm",
        "TTL": str(int(min(notice.seconds, LONGEST_KEEPING))),
        "Topic": topic.hexdigest(),
    }, body


def _signature(url: URL, keys: PushKeys, public_url: str) -> str:
    signer = Vapid.from_raw(keys.private.encode())
    signer.conf["no-strict"] = True  # It would refuse a contact that has a port or a path.
    claims = {
        "aud": str(URL.build(scheme=url.scheme, host=url.raw_host or "", port=url.port)),
        "sub": public_url if public_url.startswith("https://") else NO_CONTACT,
        "exp": REAL.time.wall_ns() // 10**9 + SIGNATURE_SECONDS,
    }
    return str(signer.sign(claims)["Authorization"])
