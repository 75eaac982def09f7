"""Sends on an operator's channel with apprise. Every call blocks, and no error quotes a URL."""

import logging

import apprise

from tictac.notifications.channels import NoticeChannel
from tictac.notifications.notices import MemberNotice
from tictac.notifications.retry_queue import GiveUpError, TryAgainError
from tictac.system.errors import OperatorError

_SAMPLES = {
    "": ("", ""),
    "email": ("ana@example.org", "bob@example.net"),
    "handle": ("15551230001", "15551230002"),  # Services that take numbers accept these too.
}

# These libraries' lines quote URLs, tokens and servers' answers.
for _name in ("apprise", "urllib3", "requests_oauthlib", "oauthlib"):
    logging.getLogger(_name).setLevel(logging.CRITICAL + 1)
    logging.getLogger(_name).addHandler(logging.NullHandler())
    logging.getLogger(_name).propagate = False


def check(channel: NoticeChannel) -> None:
    first, second = (_service(channel, it) for it in _SAMPLES[channel.needs])
    if first is None or second is None:
        raise OperatorError(
            f"apprise can't use the --notify URL for {channel.name}. Its manual has the form of"
            " each service's URL, and the packages that some need."
        )
    if _reach(first) != _reach(second):
        raise OperatorError(
            f"In the --notify URL for {channel.name}, the placeholder would choose the server."
        )


def post(channel: NoticeChannel, address: str, notice: MemberNotice) -> None:
    service, usual = _service(channel, address), _service(channel, _SAMPLES[channel.needs][0])
    # Each service reads its URL in its own way, so its reading is checked as well as the address.
    if service is None or usual is None or _reach(service) != _reach(usual):
        raise GiveUpError("its service does not take the member's address")
    text, plain = notice.as_text(is_shared=not channel.needs), apprise.NotifyFormat.TEXT
    try:
        sent = apprise.Apprise(service, service.asset).notify(text, notice.title, body_format=plain)
    except Exception as error:
        raise GiveUpError(f"apprise failed with {type(error).__name__}") from None
    if not sent:
        raise TryAgainError("its server refused it or could not be reached")


def _service(channel: NoticeChannel, address: str) -> apprise.NotifyBase | None:
    asset = apprise.AppriseAsset(app_id="tictac", app_desc="tictac", async_mode=False)
    asset.http_redirects = False
    try:
        return apprise.Apprise.instantiate(channel.url_for(address), asset)
    except Exception:
        return None


def _reach(service: apprise.NotifyBase) -> tuple[object, ...]:
    """The server that a service calls, and how many recipients it has."""
    return service.host, service.port, getattr(service, "smtp_host", ""), len(service)
