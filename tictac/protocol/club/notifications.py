"""The commands of notifications."""

from tictac.protocol.commands import Command


class ShowNotices(Command, frozen=True, tag=190):
    """NTF: the caller's settings, and what the server offers."""


class SubscribeDevice(Command, frozen=True, tag=191):
    """NTF subscribe: send this device's notices by Web Push. The keys are in base64url."""

    endpoint: str
    p256dh: str
    auth: str


class UnsubscribeDevice(Command, frozen=True, tag=192):
    """NTF unsubscribe."""


class TurnChannelOn(Command, frozen=True, tag=193):
    """NTF on: use one of the operator's channels. It needs no name if there is only one."""

    channel: str = ""
    address: str = ""


class TurnChannelOff(Command, frozen=True, tag=194):
    """NTF off: stop using that channel, or with no name, any."""

    channel: str = ""


class SendTestNotice(Command, frozen=True, tag=195):
    """NTF test: send the caller a notice, although they are connected."""
