"""Every verb across a link between the releases, in both directions and on both stores.

Clients connect to the node `near`, and their matches run on the node `far`. The names stay while
the releases swap, so each release also gets the jobs that go by a node's name, such as matchmaking.
"""

import contextlib
import json

import pytest

from tests.reliability.party import log_in
from tests.support.nodes import new_match_on
from tests.support.players import eventually
from tests.upgrade.mixed import STORES, mixed_cluster


@pytest.fixture(
    scope="module",
    params=[(store, near) for store in STORES for near in ("old", "new")],
    ids=lambda param: "{}-client on {}".format(*param),
)
def pair(request, release, tmp_path_factory):
    store, near = request.param
    old_name, new_name = ("near", "far") if near == "old" else ("far", "near")
    flag = store if store == "sqlite" else request.getfixturevalue("postgres").create_database()
    folder = tmp_path_factory.mktemp("pair")
    # BGN needs a game that waits for three players and has room for more.
    game = folder / "crazy_eights.py"
    game.write_text(release.source("examples/crazy_eights.py"))
    with mixed_cluster(release, folder) as cluster:
        # As in a real upgrade, the old node is the one that sets a shared database up.
        old = cluster.add_old(old_name, "--game", game, store=flag).start()
        new = cluster.add(new_name, "--game", game, "--peers", old.address, store=flag).start()
        cluster.await_mesh([old, new])
        assert release.runs_on(old) and not release.runs_on(new)
        yield cluster


@pytest.fixture
def nodes(pair):
    """Each test finds no players and no matches, and must leave the link unbroken."""
    logs = {node: len(node.log) for node in pair.nodes}
    yield {node.name: node for node in pair.nodes}
    while pair.players:
        with contextlib.closing(pair.players.pop()) as player, contextlib.suppress(OSError):
            player.say("BYE")
    for node, known in logs.items():
        assert "is down" not in node.log[known:]


@pytest.fixture
def near(nodes):
    return nodes["near"]


@pytest.fixture
def far(nodes):
    return nodes["far"]


def begin(far, first, second, *arguments):
    match = new_match_on(far, first, *arguments).match
    second.ok("ACC", match)
    first.update("stateChanged")
    return match


def test_a_match_is_played_watched_and_read_back(near, far):
    ana, bob, cy = (near.player(name) for name in ("ana", "bob", "cy"))
    match = begin(far, ana, bob)
    assert cy.ok("OBS", match)["players"] == "ana,bob"
    assert bob.ask("PLA", match, 1).code == "not_your_turn"
    for _ in range(2):
        assert ana.ok("PLA", match, 1, "key=once")["seq"] == "2"
    assert cy.update("stateChanged")["board"] == "X../.../..."
    cy.ok("LEA", match)
    assert cy.ask("LEA", match).code == "not_watching"
    assert bob.ok("PLA", match, '{"pos1":{"x":0,"y":1}}')["board"] == "X../O../..."
    for player, cell in [(ana, 2), (bob, 5), (ana, 3)]:
        player.ok("PLA", match, cell)

    ana.update("achievementAwarded", title="Hat trick")
    assert bob.update("matchFinished")["winner"] == "ana"
    page = cy.ok("HIS", match, "limit=3")
    assert page.words[3:6] == ["0:created:ana:-", "1:joined:bob:-", "2:played:ana:1"]
    rest = cy.ok("HIS", match, f"after={page['next']}")
    assert (rest.words[3], rest["total"]) == ("3:played:bob:4", "7")
    assert not cy.updates


def test_a_private_match_keeps_its_clock_and_is_begun_early(near, far):
    ana, bob = log_in(near, "ana"), log_in(near, "bob")
    created = new_match_on(far, ana, "eights", "private=yes", "clock=77", "grace=99")
    match, code = created.match, f"code={created['code']}"
    for verb in ("OBS", "HIS", "ACC"):
        assert bob.ask(verb, match).code == "no_such_match"
        bob.ok(verb, match, code)
    assert ana.ask("BGN", match).code == "not_started"
    far.player("cy").ok("ACC", match, code)
    assert bob.ask("BGN", match).code == "not_your_turn"
    begun = ana.ok("BGN", match)
    assert (begun["phase"], begun["clock"]["seconds"]) == ("playing", 77)


def test_chat_reaches_both_nodes(near, far):
    ana, bob, cy = near.player("ana"), far.player("bob"), near.player("cy")
    match = begin(far, ana, bob)
    cy.ok("OBS", match)
    ana.ok("MSG", match, "to=bob", "psst")
    bob.ok("MSG", match, "good luck")
    assert bob.update("message", to="bob", text="psst")["from"] == "ana"
    for player in (ana, cy):
        heard = player.update("message")
        assert (heard["from"], heard["text"]) == ("bob", "good luck")


def test_a_change_of_mode_reaches_the_match(near, far):
    ana, bob = near.player("ana"), far.player("bob")
    match = begin(far, bob, ana)
    ana.ok("MOD", "json")
    bob.ok("PLA", match, 5)
    assert ana.update("stateChanged", seq=2)["userToPlay"] == ana.id
    ana.ok("MOD", "board")
    assert ana.ok("PLA", match, 1)["board"] == "O../.X./..."
    assert ana.read().text.startswith("# O . .")


def test_a_bot_is_seated_and_moves(near, far):
    ana = log_in(near, "ana")
    match = new_match_on(far, ana).match
    assert list(ana.ok("BOT", match, "level=random")["bots"].values()) == ["random"]
    ana.ok("PLA", match, 5)
    assert ana.update("stateChanged", seq=3)["turn"] == [ana.id]


def test_quick_match_pairs_the_players_of_both_nodes(near, far):
    ana, bob = near.player("ana"), far.player("bob")
    for owner in (near, far):
        for first, second in [(ana, bob), (bob, ana)]:
            match = new_match_on(owner, first, verb="QUE").match
            joined = second.ok("QUE")
            assert (joined.match, joined["players"]) == (match, f"{first.name},{second.name}")
            first.ok("PLA", match, "resign")
            for player in (first, second):
                player.update("matchFinished")


def test_a_rematch_is_offered_and_accepted_from_either_node(near, far):
    for here, there in [(near, far), (far, near)]:
        ana, bob = here.player(f"ana.{here.name}"), there.player(f"bob.{there.name}")
        match = begin(far, ana, bob)
        ana.ok("PLA", match, "resign")
        again = ana.ok("REM", match).match
        offer = bob.update("rematchOffered")
        assert (offer.match, offer["from"]) == (match, ana.name)
        accepted = bob.ok("REM", match)
        assert (accepted.match, accepted["status"]) == (again, "playing")


def test_lists_include_the_other_node(near, far):
    ana, bob, cy = log_in(near, "ana"), far.player("bob"), far.player("cy")
    playing = begin(far, bob, cy)
    joinable = new_match_on(far, bob, "scotland", "detectives=2").match

    typist = near.player("dan")
    page = typist.ok("LSG", "limit=1")
    assert (page.words[2], page["total"]) == (f"{joinable}:scotland:playing:1/3:bob", "2")
    for only in ("game=tictactoe", f"after={page['next']}"):
        assert typist.ok("LSG", only).words[2] == f"{playing}:tictactoe:playing:2/2:bob,cy"
    assert typist.ok("LSG", "status=open")["total"] == "1"

    page = ana.ok("WHO", "limit=2", "after=ana")
    listed = [(player["name"], player["id"], player["node"]) for player in page["players"]]
    assert (listed, page["total"]) == ([("bob", bob.id, "far"), ("cy", cy.id, "far")], 4)
    assert {"goldchase", "scotland", "tictactoe"} <= set(typist.ok("GMS").words)
    assert "rounds" in typist.ok("HLP", "scotland")["text"]
    typist.ok("PNG")


def test_sta_and_the_status_command_report_on_the_other_node(pair, near, far):
    ana, *_ = (far.player(name) for name in ("ana", "bob", "cy"))
    new_match_on(far, ana)
    expected = {"state": "up", "matches": 1, "connections": 3, "address": f"127.0.0.1:{far.port}"}
    eventually(lambda: expected.items() <= near.reports()["far"].items())

    done = pair.run("status", far.address, "--json", program=near.program)
    assert done.returncode == 0, done.stderr
    status = json.loads(done.stdout)
    reports = {report["name"]: report for report in status["nodes"]}
    assert (status["node"], reports["near"]["state"]) == ("far", "up")
    assert expected.items() <= reports["far"].items()


def test_bye_resigns_and_frees_the_name(near, far):
    ana, bob = near.player("ana"), far.player("bob")
    begin(far, ana, bob)
    assert far.connect().say("CON Ana").code == "name_taken"
    ana.ok("BYE")
    ending = bob.update("matchFinished")
    assert (ending["winner"], ending["reason"]) == ("bob", "resign")
    assert far.player("ana").id != ana.id


def test_a_token_resumes_on_the_other_release(near, far):
    first, bob = far.player("ana"), far.player("bob")
    match = begin(far, first, bob)
    ana = near.player("ana", first.token)
    assert ana.id == first.id
    assert first.update("closing")["reason"] == "replaced"
    assert ana.update("stateChanged").match == match
    ana.ok("PLA", match, 5)

    ana.close()
    eventually(lambda: bob.ok("WHO")["total"] == "1")
    assert near.connect().say("CON ana").code == "name_taken"
    bob.ok("PLA", match, "resign")
    assert near.player("ana", ana.token).update("matchFinished")["winner"] == "ana"


def test_a_dropped_player_loses_when_the_grace_period_ends(near, far):
    ana, bob = near.player("ana"), far.player("bob")
    begin(far, ana, bob, "tictactoe", "grace=0.1")
    ana.close()
    assert bob.update("matchFinished")["reason"] == "abandoned"
