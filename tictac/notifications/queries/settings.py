"""Where each member wants notices to go."""

from msgspec.structs import asdict
from sqlalchemy import ColumnElement, delete, insert, select

from tictac.accounts.queries import require_member
from tictac.notifications import requests as rq
from tictac.notifications.tables import chosen_channels, push_keys, subscriptions
from tictac.store.records.transaction import Transaction, answers


@answers
def read_settings(tx: Transaction, request: rq.ReadNoticeSettings) -> rq.NoticeSettings:
    account = require_member(tx, request.by).id
    own = tx.rows(select(subscriptions.c.device).where(subscriptions.c.account == account))
    key = tx.value(select(push_keys.c.public)) or ""
    return rq.NoticeSettings(key, sorted(it.device for it in own), _channels(tx, account))


@answers
def read_targets(tx: Transaction, request: rq.ReadNoticeTargets) -> rq.NoticeTargets:
    own = select(subscriptions).where(subscriptions.c.account == request.account)
    rows, keys = tx.rows(own.order_by(subscriptions.c.device)), tx.row(select(push_keys))
    return rq.NoticeTargets(
        rq.PushKeys(keys.public, keys.private) if keys and rows else None,
        [rq.PushSubscription(it.endpoint, it.p256dh, it.auth) for it in rows],
        _channels(tx, request.account),
    )


@answers
def offer_keys(tx: Transaction, request: rq.OfferPushKeys) -> None:
    if tx.row(select(push_keys)) is None:
        tx.run(insert(push_keys).values(asdict(request.keys)))


@answers
def set_subscription(tx: Transaction, request: rq.SetSubscription) -> None:
    account, device = require_member(tx, request.by).id, request.by.device
    own = (subscriptions.c.account == account) & (subscriptions.c.device == device)
    tx.run(delete(subscriptions).where(own))
    if (new := request.subscription) is not None:
        # A browser that has logged in anew must not get its earlier login's notices as well.
        tx.run(delete(subscriptions).where(_is(new)))
        tx.run(insert(subscriptions).values(account=account, device=device, **asdict(new)))


@answers
def forget_subscription(tx: Transaction, request: rq.ForgetSubscription) -> None:
    tx.run(delete(subscriptions).where(_is(request.subscription)))


@answers
def add_channel(tx: Transaction, request: rq.AddChannel) -> None:
    remove_channels(tx, rq.RemoveChannels(request.by, request.channel))
    row = {"account": request.by.account, "channel": request.channel, "address": request.address}
    tx.run(insert(chosen_channels).values(row))


@answers
def remove_channels(tx: Transaction, request: rq.RemoveChannels) -> None:
    chosen = chosen_channels.c
    own = delete(chosen_channels).where(chosen.account == require_member(tx, request.by).id)
    tx.run(own.where(chosen.channel == request.channel) if request.channel else own)


def _is(subscription: rq.PushSubscription) -> ColumnElement[bool]:
    stored = subscriptions.c
    return (stored.auth == subscription.auth) & (stored.endpoint == subscription.endpoint)


def _channels(tx: Transaction, account: str) -> dict[str, str]:
    rows = tx.rows(select(chosen_channels).where(chosen_channels.c.account == account))
    return dict(sorted((it.channel, it.address) for it in rows))
