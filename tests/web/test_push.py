"""push.js and the service worker. No push service is reached: the tests stand in for it."""

import json

import pytest

from tests.notifications.support import Browser
from tests.support.club import member
from tests.support.players import eventually

SUBSCRIPTION = Browser("https://push.example.org/x")

STAND_IN = """(made) => {
    let current = null;
    PushManager.prototype.getSubscription = async () => current;
    PushManager.prototype.subscribe = async (options) => {
        window.asked = options;
        return current = { toJSON: () => made, unsubscribe: async () => (current = null) };
    };
}"""
CALL = """async (name) => {
    const send = async (words) => {
        const reply = await window.relay(words);
        if (reply.refused) throw new Error(reply.refused);
        return reply;
    };
    return (await import("./static/push.js"))[name](send).catch((error) => error.message);
}"""
SHOWN = """async () => (await (await navigator.serviceWorker.ready).getNotifications())
    .map((it) => [it.title, it.body])"""
# Chromium stores a notification and then displays it. A getNotifications() in between takes it for
# one that was closed, and deletes it. So the test asks only once the worker's own call has ended.
COUNT_SHOWN = """() => {
    const show = registration.showNotification.bind(registration);
    self.shown = 0;
    registration.showNotification = (...given) => show(...given).then(() => (self.shown += 1));
}"""
# A click that a script makes gives no right to focus a tab or to open one, so those are noted.
CLICK = """async () => {
    const done = [], waits = [];
    WindowClient.prototype.focus = async () => done.push("focus");
    clients.openWindow = async (url) => done.push(url);
    const event = new Event("notificationclick");
    event.notification = { data: { match: "bcdfghjk2" }, close() {} };
    event.waitUntil = (it) => waits.push(it);
    dispatchEvent(event);
    await Promise.all(waits);
    return done;
}"""


@pytest.fixture
def visit(embed, browse):
    """Gives a tab whose commands go through a member's connection, and that connection."""

    def visit(service="push.example.org", permissions=("notifications",)):
        node = embed(push_services=[service])
        ana, tab = member(node, "ana"), browse(node, permissions=list(permissions))
        ana.ok("MOD", "json")

        def relay(words):
            reply = ana.ask(*words)
            return reply.fields if reply.kind == "OK" else {"refused": reply.code}

        tab.page.expose_function("relay", relay)
        tab.page.evaluate(STAND_IN, {"endpoint": SUBSCRIPTION.endpoint, "keys": SUBSCRIPTION.keys})
        return tab.page, ana

    return visit


def test_the_page_subscribes_with_the_clubs_key_and_unsubscribes(visit):
    page, ana = visit()
    assert page.evaluate("async () => (await import('./static/push.js')).isSupported()")
    assert [page.evaluate(CALL, it) for it in ("isSubscribed", "subscribe")] == [False, True]
    assert page.evaluate("asked.applicationServerKey") == ana.ok("NTF")["key"]
    assert page.evaluate(CALL, "isSubscribed")
    page.evaluate(CALL, "unsubscribe")
    assert not page.evaluate(CALL, "isSubscribed") and not ana.ok("NTF")["subscribed"]


def test_a_refusal_by_the_player_or_the_server_leaves_no_subscription(visit):
    page, _ = visit(permissions=())
    assert page.evaluate(CALL, "subscribe") is False
    page, _ = visit(service="other.example.org")
    assert page.evaluate(CALL, "subscribe") == "forbidden"
    assert page.evaluate("PushManager.prototype.getSubscription()") is None


def test_the_worker_shows_a_push_as_text_and_a_click_leads_to_the_match(visit):
    page, _ = visit()
    home, found = page.url.partition("#")[0], []
    tools = page.context.new_cdp_session(page)
    tools.on(
        "ServiceWorker.workerRegistrationUpdated", lambda it: found.extend(it["registrations"])
    )
    tools.send("ServiceWorker.enable")
    page.evaluate(CALL, "subscribe")
    eventually(lambda: page.evaluate("!!navigator.serviceWorker.controller") and found)
    assert found[0]["scopeURL"] == home
    target = {"origin": home.rstrip("/"), "registrationId": found[0]["registrationId"]}
    [worker], address = page.context.service_workers, f"{home}#/match/bcdfghjk2"
    eventually(lambda: worker.evaluate("registration.active.state") == "activated")
    worker.evaluate(COUNT_SHOWN)
    for count, body in enumerate(["The first.", "<b>bob</b>"], 1):
        data = json.dumps({"title": "Your turn", "body": body, "match": "bcdfghjk2"})
        tools.send("ServiceWorker.deliverPushMessage", {**target, "data": data})
        eventually(lambda count=count: worker.evaluate("shown") == count)
        assert page.evaluate(SHOWN) == [["Your turn", body]]

    assert worker.evaluate(CLICK) == ["focus"]
    page.wait_for_url(address)
    assert worker.evaluate(CLICK) == ["focus"]
    page.goto(f"{home}healthz")
    assert worker.evaluate(CLICK) == [address]
