"""Connects notifications."""

from tictac.commands.notifications import NotificationHandlers
from tictac.node.club_wiring import ClubParts
from tictac.notifications.channels import read_channels
from tictac.notifications.delivery import NoticeDelivery
from tictac.notifications.network_sender import NetworkSender
from tictac.notifications.push_services import PushServices
from tictac.notifications.subscriber import NoticeSubscriber


def connect(club: ClubParts) -> None:
    """Raises OperatorError for a bad --push-host or --notify."""
    settings = club.settings
    services, channels = PushServices(settings.push_services), read_channels(settings.notify)
    sender = club.sender or NetworkSender(settings.public_url)
    for channel in channels.values():
        sender.check(channel)
    delivery = NoticeDelivery(club.records, sender, services, channels)
    subscriber = NoticeSubscriber(delivery, settings.public_url)
    club.matches.context.bus.on_awaited.append(subscriber.hear)
    club.handlers.append(NotificationHandlers(delivery, settings.public_url))
    club.on_stop.append(subscriber.stop)
