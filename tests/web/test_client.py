"""/client.js, as the example page and other pages of another origin use it."""

import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import msgspec
import pytest
from playwright.sync_api import expect

from tests.support.nodes import new_match_on
from tests.support.players import eventually
from tests.web.test_files import get
from tictac import Action, Number, Pick, Text, depending
from tictac.web.files import CLIENT

EXAMPLE = Path(__file__).parents[2] / "examples" / "frontend"


class Site:
    """The example's folder, served from an origin of its own, with a copy of the client."""

    def __init__(self, folder):
        self.folder = shutil.copytree(EXAMPLE, folder)
        shutil.copy(CLIENT, folder)
        (folder / "empty.html").write_text('<!doctype html><link rel="icon" href="data:,">')
        handler = partial(SimpleHTTPRequestHandler, directory=folder)
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
        self.origin = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=[0.02], daemon=True).start()

    def example(self, node):
        page = (EXAMPLE / "index.html").read_text().replace(":8000/", f":{node.port}/")
        (self.folder / "index.html").write_text(page)
        return self.origin

    def script(self, tab, *nodes):
        """An empty page that has the module as `tictac`, and a `client` that notes its events."""
        tab.open(f"{self.origin}/empty.html").page.evaluate(
            """async (nodes) => {
                window.tictac = await import("./client.js");
                window.client = new tictac.Client(nodes.length ? {nodes} : {});
                window.updates = [];
                client.on("update", (update) => updates.push(update));
            }""",
            [f"http://127.0.0.1:{node.port}" for node in nodes],
        )
        return tab.page


@pytest.fixture
def site(tmp_path):
    site = Site(tmp_path / "site")
    yield site
    site.server.shutdown()
    site.server.server_close()


def await_neighbour(node, origin):
    eventually(lambda: b"http" in get(node, "/api/nodes", Origin=origin)[1])


def test_the_example_plays_a_match_through_a_reload_and_its_nodes_death(cluster, site, browse):
    a, b = cluster.start("ab", "--allow-origin", site.origin)
    await_neighbour(a, site.origin)
    leo = b.player("leo")
    match = new_match_on(b, leo, "tictactoe", verb="QUE").match
    tab = browse().open(site.example(a))
    tab.expects_outage = True
    tab.button("Play a person").click()
    leo.update(status="playing")
    leo.ok("PLA", match, 1)
    tab.button("5, empty").click()
    leo.update(seq="3")
    with tab.page.expect_request_finished(lambda request: "api/nodes" in request.url):
        tab.reload()
    expect(tab.button("5, moon")).to_be_visible()

    a.kill()

    leo.ok("PLA", match, 2)
    tab.button("3, empty").click()
    leo.update(seq="5")
    leo.ok("PLA", match, 4)
    tab.button("7, empty").click()
    expect(tab.page.get_by_role("status")).to_contain_text(" won.")
    assert leo.update("matchFinished")["winner"].startswith("guest")


def test_a_page_that_knows_no_other_node_soon_asks_again(cluster, site, browse):
    def answer(route):
        asked.append(route.request.url)
        nodes = [f"http://127.0.0.1:{b.port}"] if len(asked) > 1 else []
        headers = {"Access-Control-Allow-Origin": site.origin}
        route.fulfill(json={"failover": True, "nodes": nodes}, headers=headers)

    a, b = cluster.start("ab", "--allow-origin", site.origin)
    tab, asked = browse(), []
    tab.expects_outage = True
    tab.page.route("**/api/nodes", answer)
    page = site.script(tab, a)
    page.evaluate("client.logIn({name: 'mia'})")
    tab.until(lambda: len(asked) > 1)
    a.kill()
    page.wait_for_function(f"client.status === 'online' && client.node.includes(':{b.port}')")


def test_the_example_plays_a_bot(embed, site, browse):
    tab = browse().open(site.example(embed(allowed_origins=[site.origin])))
    tab.button("Play a bot").click()
    tab.button("5, empty").click()
    expect(tab.page.get_by_role("button", name="moon")).to_have_count(1)


def test_without_the_flag_neither_the_module_nor_a_socket_is_allowed(embed, site, browse):
    node, tab = embed(), browse()
    tab.open(site.example(node))
    expect(tab.page.get_by_role("status")).to_contain_text("--allow-origin")
    assert any("blocked by CORS policy" in fault for fault in tab.faults())

    tab.page.clock.install()
    page = site.script(tab, node)
    page.evaluate("void client.logIn({name: 'mia'}).catch((error) => window.refusal = error)")
    page.wait_for_function("client.status === 'reconnecting'")
    page.clock.fast_forward(16_000)
    page.wait_for_function("window.refusal")
    assert "allow this origin" in page.evaluate("refusal.message")
    assert page.evaluate("client.status") == "out"
    assert any("403" in fault for fault in tab.faults())
    tab.forget_faults()


def test_our_own_page_fails_over_when_the_nodes_allow_each_others_origins(cluster, browse):
    a, b = nodes = [cluster.add("a"), cluster.add("b")]
    origins = [f"http://127.0.0.1:{node.port}" for node in nodes]
    cluster.environment["TICTAC_ALLOW_ORIGIN"] = ",".join(origins)
    cluster.launch(nodes)
    await_neighbour(a, origins[0])
    leo = b.player("leo")
    match = new_match_on(b, leo).match
    mia = browse(a, "mia")
    mia.expects_outage = True
    mia.join("leo")

    a.kill()

    leo.ok("PLA", match, 1)
    mia.move(5)
    leo.update(seq="3")
    expect(mia.sign).to_be_empty()


def test_a_watcher_goes_on_at_the_next_node_and_hears_of_a_lost_match(cluster, site, browse):
    a, b = cluster.start("ab", "--allow-origin", "*")
    leo, ida, tab = b.player("leo"), b.player("ida"), browse()
    kept = new_match_on(b, leo, "tictactoe", "private=yes")
    doomed = new_match_on(a, ida).match
    tab.expects_outage = True
    page = site.script(tab, a, b)
    page.evaluate("client.logIn({name: 'mia'})")
    page.evaluate("([id, code]) => client.watch(id, {code})", [kept.match, kept["code"]])
    page.evaluate("(id) => client.watch(id)", doomed)

    a.kill()

    page.wait_for_function(f"client.node.includes(':{b.port}/') && client.status === 'online'")
    ida.ok("ACC", kept.match, f"code={kept['code']}")
    page.wait_for_function("(id) => client.state(id).phase === 'playing'", arg=kept.match)
    a.start()
    page.wait_for_function("(id) => !client.state(id)", arg=doomed)
    assert ["matchLost", doomed] in page.evaluate("updates.map((it) => [it.event, it.instanceID])")


def test_refusals_have_the_servers_code_and_a_closed_client_can_resume(embed, site, browse):
    node = embed(allowed_origins=[site.origin])
    leo = node.player("leo")
    page = site.script(browse(), node)

    def refusal(call):
        return page.evaluate(f"{call}.catch((it) => it instanceof tictac.Refused && it.code)")

    assert refusal("client.create('tictactoe')") == "lost"
    assert refusal("client.logIn({name: 'leo'})") == "name_taken"
    player = page.evaluate("client.logIn({name: 'mia'})")
    match = page.evaluate("client.create('tictactoe', {clock: 30})")["instanceID"]
    assert refusal(f"client.play('{match}', '5')") == "not_started"
    leo.ok("ACC", match)
    assert refusal(f"client.play('{match}', '5 key=x', {{retry: 'never'}})") == "illegal_move"
    assert refusal(f"client.play('{match}', '5\\nBYE 9')") == "illegal_move"

    page.evaluate("client.close()")
    assert page.evaluate(f"[client.status, client.state('{match}')]") == ["out", None]
    page.evaluate("(player) => client.logIn(player)", player)
    state = page.evaluate(f"client.state('{match}')")
    assert (state["seat"], state["clock"]["seconds"]) == (0, 30)
    page.evaluate("client.logOut()")
    assert leo.update("matchFinished")["reason"] == "resign"


def test_blanks_are_filled_as_the_rules_fill_them(site, browse):
    blanks = {
        "size": Number(0, 2),
        "cards": depending("size", {0: Pick(["2C"], 0), 2: Pick(["2C", "KH"], 2)}),
        "goods": Pick.amounts({"wood": 3, "ore": 1}, 0),
        "note": Text(),
    }
    action = Action("give {size} {cards} and {goods} saying {note}", blanks=blanks)
    page, sent = site.script(browse()), msgspec.to_builtins(action)
    for values in (
        {"size": 2, "cards": ["KH", "2C"], "goods": {"wood": 2, "ore": 1}, "note": "a $& {size}"},
        {"size": 0, "cards": [], "goods": {"wood": 0}, "note": "é"},
    ):
        filled = page.evaluate("(given) => tictac.fill(...given)", [sent, values])
        assert filled == action.fill(**values).move

    def cards(values):
        return page.evaluate("(given) => tictac.blankFor(...given)", [sent, "cards", values])

    assert cards({"size": 2}) == {"kind": "pick", "choices": ["2C", "KH"], "count": 2}
    assert cards({"size": 1}) is cards({}) is cards({"size": "constructor"}) is None


def test_the_manuals_first_program_plays_to_the_end(embed, site, browse):
    node = embed(allowed_origins=[site.origin])
    manual = (EXAMPLE.parents[1] / "docs" / "frontend.md").read_text("utf-8")
    program = manual.split("```js\n")[1].split("```")[0].replace(":8000/", f":{node.port}/")
    page = site.script(browse())
    with page.expect_console_message(lambda message: message.text.startswith("finished")):
        page.add_script_tag(content=program, type="module")


def test_terrain_that_is_left_out_is_kept_and_cleared_terrain_is_not(site, browse):
    page = site.script(browse())

    def terrain_after(board):
        states = [{"board": it, "status": {}, "actions": []} for it in (board, {"terrain": ["#"]})]
        return page.evaluate("(states) => tictac.completed(...states).board.terrain", states)

    assert [terrain_after(it) for it in ({}, {"terrain": []})] == [["#"], []]


def test_offers_and_presence_keep_the_state_current_up_to_a_record_and_a_rematch(
    embed, site, browse
):
    node = embed(allowed_origins=[site.origin], grace=100)
    leo = node.player("leo")
    match = leo.ok("QUE", "tictactoe", "clock.bank=60").match
    page = site.script(browse(), node)
    page.evaluate("client.logIn({name: 'mia'})")
    joined = page.evaluate("client.queue('tictactoe', {'clock.bank': 60})")
    page.evaluate("(id) => { window.id = id; window.now = () => client.state(id) }", match)

    leo.ok("OFR", match, "draw")
    page.wait_for_function("now().offers?.length")
    assert page.evaluate("now().offers") == [{"offer": "draw", "from": leo.id, "agreed": [leo.id]}]
    leo.ok("DEC", match)
    page.wait_for_function("!now().offers.length")
    leo.close()
    page.wait_for_function("now().away")
    left = f"now().away['{leo.id}'] - (performance.now() - now().received) / 1000"
    assert 0 < page.evaluate(left) <= 100
    assert page.evaluate("now().received") == joined["received"]
    leo = node.player("leo", leo.token)
    page.wait_for_function("!Object.keys(now().away ?? {}).length")

    page.evaluate("client.offer(id, 'draw')")
    leo.ok("OFR", match, "draw")
    assert "mia" in page.evaluate("client.record(id)")["text"]
    assert (joined["seat"], page.evaluate("client.rematch(id)")["seat"]) == (1, 0)
    leo.update("rematchOffered")
    page.evaluate("client.decline(id)")
    leo.update("declined", offer="rematch")
