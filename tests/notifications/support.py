"""Stand-ins for a browser, a push service and a mail server, and a sender that only keeps count."""

import base64
import contextlib
import email
import email.policy
import hmac
import json
import os
import socketserver
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, utils
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from tests.support.players import eventually
from tictac.notifications.requests import PushKeys
from tictac.notifications.sender import NoticeSender

SLOW = "match.slow=yes clock=259200"
CURVE = ec.SECP256R1()


def encode(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def decode(text):
    return base64.urlsafe_b64decode(text + "==")


class Browser:
    """The keys of one subscription."""

    def __init__(self, endpoint):
        self.endpoint, self._key, self._auth = (
            endpoint,
            ec.generate_private_key(CURVE),
            os.urandom(16),
        )
        form = serialization.Encoding.X962, serialization.PublicFormat.UncompressedPoint
        self._point = self._key.public_key().public_bytes(*form)
        self.keys = {"p256dh": encode(self._point), "auth": encode(self._auth)}
        self.words = ["subscribe", f"endpoint={endpoint}", *map("=".join, self.keys.items())]

    def read(self, body):
        """Decrypt a push, by RFC 8291 and with none of the sender's libraries."""
        salt, theirs, sealed = body[:16], body[21:86], body[86:]
        shared = self._key.exchange(ec.ECDH(), _public_key(theirs))
        secret = _derive(self._auth, shared, b"WebPush: info\0" + self._point + theirs)
        key = _derive(salt, secret, b"Content-Encoding: aes128gcm\0")[:16]
        nonce = _derive(salt, secret, b"Content-Encoding: nonce\0")[:12]
        return json.loads(
            AESGCM(key).decrypt(nonce, sealed, None).rstrip(b"\0").removesuffix(b"\2")
        )


def _derive(salt, secret, info):
    return hmac.digest(hmac.digest(salt, secret, "sha256"), info + b"\1", "sha256")


def _public_key(point):
    return ec.EllipticCurvePublicKey.from_encoded_point(CURVE, point)


def signed_claims(authorization, key):
    """The claims of a VAPID header. Raises unless that public key has signed them."""
    parts = dict(it.split("=") for it in authorization.removeprefix("vapid ").split(","))
    assert parts["k"] == key
    signed, _, signature = parts["t"].rpartition(".")
    r, s = (int.from_bytes(decode(signature)[it : it + 32]) for it in (0, 32))
    verify = _public_key(decode(key)).verify
    verify(utils.encode_dss_signature(r, s), signed.encode(), ec.ECDSA(hashes.SHA256()))
    return json.loads(decode(signed.split(".")[1]))


@dataclass
class Received:
    path: str
    headers: object
    body: bytes


class _Post(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        status = self.server.statuses.pop(0) if self.server.statuses else 200
        self.server.received.append(Received(self.path, self.headers, body))
        self.server.answering.wait(20)
        with contextlib.suppress(OSError):
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.send_header("Content-Length", "0")
            self.end_headers()

    def log_message(self, *_):
        pass


class _Mail(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 here\r\n")
        recipients = []
        for line in self.rfile:
            if line.upper().startswith(b"RCPT"):
                recipients.append(line.decode().partition("<")[2].partition(">")[0])
            elif line.upper().startswith(b"DATA"):
                self.wfile.write(b"354 go on\r\n")
                data = b"".join(iter(self.rfile.readline, b".\r\n"))
                message = email.message_from_bytes(data, policy=email.policy.default)
                self.server.received.append((recipients, message))
            self.wfile.write(b"250 ok\r\n")


@contextlib.contextmanager
def serving(kind):
    """A `web` or a `mail` server on loopback. The first answers with its `statuses`, then 200."""
    with ThreadingHTTPServer(("127.0.0.1", 0), {"web": _Post, "mail": _Mail}[kind]) as server:
        server.received, server.statuses, server.answering = [], [], threading.Event()
        server.answering.set()
        server.host = f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.answering.set()
        server.shutdown()


class CountingSender(NoticeSender):
    """Connects nowhere. `sent` has each notice with its endpoint, or its channel and address."""

    def __init__(self):
        self.sent, self.dead = [], set()

    async def make_keys(self, seed):
        return PushKeys(encode(seed[:16]), encode(seed[16:]))

    async def push(self, url, subscription, keys, notice):
        self.sent.append((str(url), notice))
        return str(url) not in self.dead

    async def post(self, channel, address, notice):
        self.sent.append((f"{channel.name} {address}".strip(), notice))

    def take(self, club):
        """The targets and the texts of all that the club has had to send since the last call."""
        settle(*club.nodes.values())
        sent, self.sent = self.sent, []
        return sorted((target.rpartition("/")[2], notice.body) for target, notice in sent)


def settle(*nodes):
    """Wait until the nodes have sent or dropped every notice that is due."""
    for node in nodes:
        context = node.node.parts.matches.context
        node.run(context.journal.settled())
        queues = context.bus.on_awaited[0].__self__.queues
        eventually(lambda: not node.call(lambda: any(it.tasks for it in queues)))  # noqa: B023


def leave(player, *nodes):
    """Close a player's only connection, and wait until it is gone and its seats know."""
    player.close()
    for parts, call in ((it.node.parts, it.call) for it in nodes):

        def is_gone(parts=parts):
            seats = parts.matches.index.seats.named(player.name.lower()).values()
            return not (parts.sessions.named(player.name.lower()) or any(it.caller for it in seats))

        eventually(lambda call=call, is_gone=is_gone: call(is_gone))
