"""Which endpoints may be called. These tests connect nowhere."""

import pytest

from tictac.notifications.push_services import PushServices
from tictac.system.errors import OperatorError


@pytest.mark.parametrize(
    "endpoint",
    [
        "https://fcm.googleapis.com/fcm/send/dK3:APA91b-F_x",
        "https://jmt17.google.com/fcm/send/x",
        "https://updates.push.services.mozilla.com/wpush/v2/gAAAA==",
        "https://web.push.apple.com/QGuQ",
        "https://wns2-par02p.notify.windows.com/w/?token=BQYAAAB%2bx%2fy%3d",
    ],
)
def test_a_known_service_is_called_at_exactly_that_address(endpoint):
    assert str(PushServices().check(endpoint)) == endpoint


@pytest.mark.parametrize(
    "endpoint",
    [
        "http://fcm.googleapis.com/x",
        "http://fcm.googleapis.com:443/x",
        "https://fcm.googleapis.com:8443/x",
        "https://fcm.googleapis.com:99999/x",
        "https://ana@fcm.googleapis.com/x",
        "https://fcm.googleapis.com@example.org/x",
        "https://example.org\\@fcm.googleapis.com/x",
        "https://example.org#@fcm.googleapis.com/x",
        "https://example.org?.push.apple.com/x",
        "https://example.org/.push.apple.com/x",
        "https://example.org%2f.push.apple.com/x",
        "https://fcm.googleapis.com.example.org/x",
        "https://a.fcm.googleapis.com/x",
        "https://notpush.apple.com/x",
        "https://push.apple.com/x",
        "https://.push.apple.com/x",
        "https://fcm\u3002googleapis.com/x",
        "https://fcm.googleapis.com/x\r\nHost: example.org",
        "https://fcm.googleapis.com/x\n",
        "https://fcm.googleapis.com/\0",
        " https://fcm.googleapis.com/x",
        "https://fcm.googleapis.com/" + "x" * 2048,
        "https://127.0.0.1/x",
        "https://[::1]/x",
        "",
    ],
)
def test_no_other_address_is(endpoint):
    assert PushServices().check(endpoint) is None


def test_the_operators_list_replaces_the_known_services():
    check = PushServices(["Push.example.org:8443", "*.example.net", "http://127.0.0.1:9000"]).check
    for it in (
        "https://push.example.org:8443/x",
        "https://a.b.example.net/",
        "http://127.0.0.1:9000/",
    ):
        assert check(it)
    for it in (
        "https://push.example.org/x",
        "https://fcm.googleapis.com/x",
        "http://127.0.0.1:9001/",
    ):
        assert not check(it)


@pytest.mark.parametrize(
    "entry",
    [
        *["", "*", "*.org", "a.*.org", "a.org:0", "a.org:65536", "a.org/push", "ftp://a.org"],
        *["http://example.org", "http://127.0.0.1.example.org", "http://*.127.0.0.1"],
    ],
)
def test_a_bad_entry_is_refused(entry):
    with pytest.raises(OperatorError, match="--push-host"):
        PushServices([entry])
