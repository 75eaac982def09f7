"""What notifications ask of the records. Names are folded. Keys are in unpadded base64url."""

from msgspec import Struct

from tictac.accounts.requests import Member
from tictac.store.records.request import RecordsRead, RecordsWrite


class PushKeys(Struct, frozen=True):
    """A VAPID key pair."""

    public: str
    private: str


class PushSubscription(Struct, frozen=True):
    """Where a browser takes pushes, and the keys with which they are encrypted for it."""

    endpoint: str
    p256dh: str
    auth: str


class NoticeSettings(Struct, frozen=True):
    key: str
    """The club's public key, or "" if it has none yet."""
    devices: list[str]
    """Those that are subscribed."""
    channels: dict[str, str]
    """The member's address on each channel that is on. On a shared channel it is empty."""


class ReadNoticeSettings(RecordsRead[NoticeSettings], frozen=True):
    by: Member


class OfferPushKeys(RecordsWrite[None], frozen=True):
    """Store these as the club's keys, unless it has some."""

    keys: PushKeys


class SetSubscription(RecordsWrite[None], frozen=True):
    by: Member
    subscription: PushSubscription | None


class ForgetSubscription(RecordsWrite[None], frozen=True):
    """Remove a subscription that can't be pushed to any more."""

    subscription: PushSubscription


class AddChannel(RecordsWrite[None], frozen=True):
    by: Member
    channel: str
    address: str


class RemoveChannels(RecordsWrite[None], frozen=True):
    by: Member
    channel: str
    """Empty for all."""


class AwaitedTurn(Struct, frozen=True):
    """The fields are those of the bus's TurnChanged."""

    account: str
    match: str
    seq: int
    mark: str
    may_repeat: bool
    ticket: str
    """Random. A claim that is tried again with the same ticket gets the same answer."""


class CheckTurn(RecordsRead[bool], frozen=True):
    """Whether ClaimTurn would have anything to do. It spares most turns a write."""

    turn: AwaitedTurn


class ClaimTurn(RecordsWrite[bool], frozen=True):
    """Note that the turn has been seen to. Gives True to one claim at most, which sends."""

    turn: AwaitedTurn
    is_connected: bool


class CheckChallenge(RecordsRead[str], frozen=True):
    """The id of the account of this name, if it is to hear of a challenge by `sender`, or ""."""

    name: str
    sender: str


class ClaimChallenge(RecordsWrite[bool], frozen=True):
    """Count a notice of that challenge, if it may still be sent."""

    challenge: CheckChallenge


class ClaimTestNotice(RecordsWrite[None], frozen=True):
    by: Member


class NoticeTargets(Struct, frozen=True):
    """Where a member's notices go. It holds secrets, so no write may return it."""

    keys: PushKeys | None
    subscriptions: list[PushSubscription]
    channels: dict[str, str]


class ReadNoticeTargets(RecordsRead[NoticeTargets], frozen=True):
    account: str
