"""GET /api/matches/ID/record."""

import http.client
import ipaddress

from tests.support.callers import get, proxied
from tests.support.nodes import new_match_on
from tests.support.players import eventually
from tests.support.stores import FickleStore
from tictac import RecordFile
from tictac.config.settings import Limits
from tictac.games.tictactoe import TicTacToe
from tictac.web import downloads
from tictac.web.rate_limit import BURST


class Careless(TicTacToe):
    name = "careless"

    def export_record(self, state, summary):
        return RecordFile("<b>é</b>", 'x"\r\nSet-Cookie: a=é', "text/html\r\nSet-Cookie: a=b")


def route(match):
    return f"/api/matches/{match}/record"


def send_request(node, path):
    player = node.connect()
    player.send(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
    return player


def read_response(player):
    with http.client.HTTPResponse(player.socket) as response:
        response.begin()
        return response.status, response.headers, response.read().decode()


def finished_match(node, *arguments):
    ana, bob = node.player("ana"), node.player("bob")
    made = ana.ok("NEW", *arguments)
    code = [f"code={made['code']}"] if "code" in made.fields else []
    bob.ok("ACC", made.match, *code)
    bob.ok("PLA", made.match, "resign")
    return made.match, *code


def test_any_node_serves_what_rec_gives_once_the_match_is_over(cluster):
    a, b = cluster.start("ab")
    ana, bob = a.player("ana"), b.player("bob")
    match = new_match_on(a, ana).match
    bob.ok("ACC", match)
    ana.ok("PLA", match, 5)
    assert get(b.connect(), route(match)) == (409, "A match has a record once it is over.\n")
    bob.ok("PLA", match, "resign")
    text = bob.ok("REC", match)["text"]
    assert "ana: 5" in text

    for node in (a, b):
        status, headers, body = read_response(send_request(node, route(match.upper())))
        assert (status, body) == (200, text)
        assert headers["Content-Type"] == "text/plain; charset=utf-8"
        assert headers["Content-Disposition"] == f'attachment; filename="tictactoe-{match}.txt"'
    ana.ok("BYE"), bob.ok("BYE")  # The match closes, and is then read from the store.
    assert get(b.connect(), route(match)) == (200, text)
    a.kill()
    assert get(b.connect(), route(match))[0] == 503


def test_a_private_match_without_its_code_looks_like_no_match(embed):
    node = embed()
    match, code = finished_match(node, "private=yes")
    assert get(node.connect(), f"{route(match)}?{code}")[0] == 200
    paths = [route(match), f"{route(match)}?code=%ff%00", route("bcdfghjkmn"), route("%0Alobby")]
    assert {get(node.connect(), path) for path in paths} == {
        (404, downloads.NOT_FOUND["no_such_match"] + "\n")
    }


def test_what_a_game_calls_its_file_cannot_add_a_header_or_make_a_page(embed):
    node = embed(Careless())
    (match,) = finished_match(node, "careless")
    status, headers, body = read_response(send_request(node, route(match)))
    assert (status, body, headers["Set-Cookie"]) == (200, "<b>é</b>", None)
    name = f"careless-{match}.x_Set-Cookie_a_"
    assert headers["Content-Disposition"] == f'attachment; filename="{name}"'
    assert headers["Content-Type"] == "text/plain; charset=utf-8"
    assert headers["X-Content-Type-Options"] == "nosniff"
    assert "sandbox" in headers["Content-Security-Policy"]


def test_waits_are_bounded_in_number_and_time_and_leave_nothing_behind(embed, monkeypatch):
    node = embed(store=(store := FickleStore()))
    (match,) = finished_match(node)
    sessions, cy = node.node.parts.sessions, node.player("cy")
    store.hold()
    cy.send("NEW 1")
    store.await_commit()
    with monkeypatch.context() as patch:
        patch.setattr(downloads, "DEADLINE", 0.05)
        status, headers, _ = read_response(send_request(node, route(match)))
    assert (status, headers["Retry-After"], len(sessions)) == (503, "1", 3)

    monkeypatch.setattr(downloads, "MAX_RUNNING", 1)
    waiting = send_request(node, route(match))
    eventually(lambda: node.node.parts.http.downloads.running)
    assert get(node.connect(), route(match))[1].startswith("Too many records")
    store.mend()
    assert read_response(waiting)[0] == 200


def test_it_is_under_the_limit_on_requests(embed):
    node = embed(limits=Limits(http_requests=1), proxies=[ipaddress.ip_network("127.0.0.1")])
    asked = [get(proxied(node, "192.0.2.1"), route("bcdfghjkmn")) for _ in range(3 * BURST)]
    assert {status for status, _ in asked} == {404, 429}
