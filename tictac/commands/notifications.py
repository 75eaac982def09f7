"""NTF: how a member is told of turns and challenges while they are not connected."""

import re
from dataclasses import dataclass
from typing import Any, TypeAlias

from msgspec.structs import replace

from tictac.accounts.requests import Member
from tictac.cluster.messages import Call
from tictac.notifications import notices
from tictac.notifications import requests as rq
from tictac.notifications.channels import EXAMPLES, NoticeChannel
from tictac.notifications.delivery import NoticeDelivery
from tictac.protocol.arguments import Arguments
from tictac.protocol.club import notifications as cmd
from tictac.protocol.commands import Command
from tictac.protocol.errors import ProtocolError
from tictac.protocol.listings import render
from tictac.protocol.text import to_json
from tictac.protocol.verbs import Verb
from tictac.store.records.request import RefusalError

USAGE = "NTF id [on [channel] [address=A] | off [channel] | test | subscribe ... | unsubscribe]"
NoticeCommand: TypeAlias = (
    cmd.ShowNotices
    | cmd.SubscribeDevice
    | cmd.UnsubscribeDevice
    | cmd.TurnChannelOn
    | cmd.TurnChannelOff
    | cmd.SendTestNotice
)

# In base64url: a point of 65 bytes, of which the first is 4, and a secret of 16 bytes.
_is_point = re.compile(r"B[A-P][\w-]{85}", re.ASCII).fullmatch
_is_secret = re.compile(r"[\w-]{22}", re.ASCII).fullmatch
_is_channel = re.compile(r"[a-z0-9-]{0,40}").fullmatch


def parse(arguments: Arguments) -> NoticeCommand:
    action, *rest = arguments.words or [""]
    if action.lower() == "subscribe":
        return _parse_subscription(replace(arguments, words=rest))
    plain, options = replace(arguments, words=rest).split()
    if len(plain) <= 1 and _is_channel(channel := "".join(plain).lower()):
        match action.lower():
            case "":
                return cmd.ShowNotices()
            case "on" if options.keys() <= {"address"}:
                return cmd.TurnChannelOn(channel, options.get("address", ""))
            case "off" if not options:
                return cmd.TurnChannelOff(channel)
            case "test" if not rest:
                return cmd.SendTestNotice()
            case "unsubscribe" if not rest:
                return cmd.UnsubscribeDevice()
    raise ProtocolError(f"The form is {USAGE}.")


def _parse_subscription(arguments: Arguments) -> cmd.SubscribeDevice:
    try:
        given = arguments.options(("endpoint", "p256dh", "auth"))
    except ProtocolError:  # Its sentence may quote a secret.
        given = {}
    point, secret = (given.get(it, "").rstrip("=") for it in ("p256dh", "auth"))
    if not (given.get("endpoint") and _is_point(point) and _is_secret(secret)):
        raise ProtocolError(
            "The form is NTF id subscribe endpoint=URL p256dh=KEY auth=KEY, with the values that"
            " the browser's PushSubscription.toJSON() gives."
        )
    return cmd.SubscribeDevice(given["endpoint"], point, secret)


@dataclass
class NotificationHandlers:
    delivery: NoticeDelivery
    public_url: str

    async def show(self, call: Call, _: cmd.ShowNotices) -> str:
        member = Member.of(call.caller)
        settings = await self._settings(member)
        rows: list[dict[str, Any]] = []
        for name, channel in self.delivery.channels.items():
            address = settings.channels.get(name)
            is_on = address is not None and channel.accepts(address)
            shown = (address or None) if is_on else None
            rows.append(
                {"name": name, "needs": channel.needs or None, "on": is_on, "address": shown}
            )
        fields = {
            "subscribed": member.device in settings.devices,
            "devices": len(settings.devices),
            "key": settings.key,
        }
        words = [f"{it['name']}:{'on' if it['on'] else 'off'}" for it in rows]
        columns = ("name", "needs", "on", "address")
        return render(call.caller.mode, "channels", rows, words, fields, columns)

    async def subscribe(self, call: Call, command: cmd.SubscribeDevice) -> str:
        if self.delivery.services.check(command.endpoint) is None:
            raise RefusalError("This server does not use your browser's push service.", "forbidden")
        member = Member.of(call.caller)
        await self._settings(member)
        subscription = rq.PushSubscription(command.endpoint, command.p256dh, command.auth)
        await self.delivery.records.run(rq.SetSubscription(member, subscription))
        return ""

    async def unsubscribe(self, call: Call, _: cmd.UnsubscribeDevice) -> str:
        await self.delivery.records.run(rq.SetSubscription(Member.of(call.caller), None))
        return ""

    async def turn_on(self, call: Call, command: cmd.TurnChannelOn) -> str:
        channel = self._channel(command.channel)
        if not channel.accepts(command.address):
            sentence = f"The whole club shares {channel.name}, so it takes no address."
            if channel.needs:
                example = f"NTF 1 on {channel.name} address={EXAMPLES[channel.needs]}"
                sentence = f"That needs one plain {channel.needs} of yours, as in {example}."
            raise RefusalError(sentence, "bad_argument")
        member = Member.of(call.caller)
        await self.delivery.records.run(rq.AddChannel(member, channel.name, command.address))
        return ""

    async def turn_off(self, call: Call, command: cmd.TurnChannelOff) -> str:
        name = command.channel and self._channel(command.channel).name
        await self.delivery.records.run(rq.RemoveChannels(Member.of(call.caller), name))
        return ""

    async def send_test(self, call: Call, _: cmd.SendTestNotice) -> str:
        caller = call.caller
        await self.delivery.records.run(rq.ClaimTestNotice(Member.of(caller)))
        count = await self.delivery.send(caller.player, notices.trial(caller.name, self.public_url))
        return to_json({"queued": count}) if caller.mode == "json" else f"queued={count}"

    async def _settings(self, member: Member) -> rq.NoticeSettings:
        """The member's settings. The club's keys are made now, if it has none."""
        records, request = self.delivery.records, rq.ReadNoticeSettings(member)
        if (settings := await records.run(request)).key:
            return settings
        keys = await self.delivery.sender.make_keys(records.environment.random.randbytes(32))
        await records.run(rq.OfferPushKeys(keys))
        return await records.run(request)

    def _channel(self, name: str) -> NoticeChannel:
        channels = self.delivery.channels
        if not name and len(channels) == 1:
            [name] = channels
        if name in channels:
            return channels[name]
        if not channels:
            raise RefusalError("This server sends notices only to browsers.", "bad_argument")
        raise RefusalError(f"Name one of the channels: {', '.join(channels)}.", "bad_argument")


def _row(command: type[Command], handler: Any, **more: Any) -> Verb:
    shared: dict[str, Any] = {"cost": "heavy", "needs": type, "open_to": "members", "word": "NTF"}
    return Verb(command, "own node", handler, **shared, **more)


ROWS: list[Verb] = [
    _row(
        cmd.ShowNotices,
        NotificationHandlers.show,
        usage=USAGE,
        help="Choose how you hear of slow matches' turns and of challenges while you are away.",
        parse=parse,
    ),
    _row(cmd.SubscribeDevice, NotificationHandlers.subscribe),
    _row(cmd.UnsubscribeDevice, NotificationHandlers.unsubscribe),
    _row(cmd.TurnChannelOn, NotificationHandlers.turn_on),
    _row(cmd.TurnChannelOff, NotificationHandlers.turn_off),
    _row(cmd.SendTestNotice, NotificationHandlers.send_test),
]
