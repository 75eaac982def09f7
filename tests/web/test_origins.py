"""What `--allow-origin` lets a page of another site do."""

import json

import pytest

from tests.support.players import eventually
from tests.web.test_files import get
from tictac.config.origins import parse_allowed
from tictac.system.errors import OperatorError

FRIEND, STRANGER = "https://friend.example", "https://friend.example.other.example"
SHARED = ["/client.js", "/api/config", "/api/status", "/api/nodes", "/pictures/tictactoe/a.png"]
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "A" * 22 + "==",
}


def granted(node, path, origin):
    return get(node, path, Origin=origin)[0].headers["Access-Control-Allow-Origin"]


def upgrade(node, origin):
    return get(node, "/ws", Origin=origin, **UPGRADE)[0].status


def connections(node):
    policy = get(node, "/")[0].headers["Content-Security-Policy"]
    return policy.split("connect-src ")[1].split(";")[0]


def test_by_default_no_other_origin_is_let_in(embed):
    node = embed()
    assert [granted(node, path, FRIEND) for path in SHARED] == [None] * len(SHARED)
    assert upgrade(node, FRIEND) == 403
    assert connections(node) == "'self'"
    assert json.loads(get(node, "/api/nodes")[1]) == {"failover": False, "nodes": []}


def test_an_allowed_origin_is_let_in_and_no_other(embed):
    node = embed(allowed_origins=[FRIEND, "http://[::1]:3000"])
    for path in SHARED:
        assert granted(node, path, FRIEND) == FRIEND
        assert get(node, path)[0].headers["Vary"] == "Origin"
    for origin in (STRANGER, "http://friend.example", f"{FRIEND}:8443", "null", ""):
        assert (granted(node, "/client.js", origin), upgrade(node, origin)) == (None, 403)
    assert upgrade(node, FRIEND) == upgrade(node, "http://[::1]:3000") == 101
    assert granted(node, "/metrics", FRIEND) is None
    assert connections(node) == f"'self' {FRIEND} wss://friend.example"


def test_a_star_lets_in_any_origin(embed):
    node = embed(allowed_origins=["*"])
    for origin in (STRANGER, "null"):
        assert (granted(node, "/client.js", origin), upgrade(node, origin)) == ("*", 101)


def test_a_page_is_told_of_other_nodes_only_if_it_could_use_them(cluster):
    cluster.environment["TICTAC_ALLOW_ORIGIN"] = f"{FRIEND}/,http://localhost:3000"
    a, b = cluster.start("ab")

    def nodes(**headers):
        return json.loads(get(a, "/api/nodes", **headers)[1])["nodes"]

    eventually(lambda: nodes(Origin=FRIEND) == [f"http://127.0.0.1:{b.port}"])
    assert nodes(Origin=STRANGER) == nodes() == []
    assert nodes(Origin=FRIEND, Host="games.example") == []


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("HTTPS://Friend.Example:443/", FRIEND),
        (" http://localhost:5173", "http://localhost:5173"),
        ("http://[::1]:80", "http://[::1]"),
        ("*", "*"),
    ],
)
def test_an_origin_is_read_as_browsers_write_it(typed, meant):
    assert parse_allowed(typed) == meant


@pytest.mark.parametrize(
    "typed",
    ["a.example", "https://a.example/club", "https://*.example", "http://a:99999", "http://a;b"],
)
def test_anything_else_is_refused_with_an_example(typed):
    with pytest.raises(OperatorError, match="such as https://"):
        parse_allowed(typed)
