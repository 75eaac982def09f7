"""Matches that outlast their stores and their nodes."""

import pytest

from tests.archive.past import await_archived, await_pruned, in_json, listed, play, start_private
from tests.support.club import PASSWORD, is_closed, member, moderator, start_match, win_at_tictactoe
from tests.support.examples import CRAZY_EIGHTS
from tests.support.nodes import new_match_on
from tests.support.players import eventually
from tests.support.postgres import database, postgres  # noqa: F401
from tests.support.trouble import Trouble
from tests.web.test_records import read_response, route, send_request
from tictac.archive import pieces
from tictac.archive.requests import ReadLogPiece
from tictac.config.settings import Limits
from tictac.engine import replay
from tictac.records.access import Records

NOWHERE = "bcdfghjk2"


def download(node, match, query=""):
    status, _, text = read_response(send_request(node, route(match) + query))
    return status, text


def without_node(value):
    """A reply's JSON, without what says where it was made."""
    if isinstance(value, dict):
        return {key: without_node(it) for key, it in value.items() if key not in ("node", "at")}
    return [without_node(it) for it in value] if isinstance(value, list) else value


def views(player, match, *options):
    return [without_node(player.ok(it, match, *options).fields) for it in ("OBS", "HIS", "REC")]


def match_on(node, player, *options):
    node.name = node.node.address.name
    return new_match_on(node, player, *options)


def test_a_pruned_match_is_shown_as_it_was_to_each_player_and_to_observers(any_club):
    a, b = (any_club.start(name, CRAZY_EIGHTS, keep_finished=0) for name in "ab")
    ana, bob, cyd = in_json(member(a, "ana")), in_json(b.player("bob")), in_json(b.player("cyd"))
    match = start_match(ana, bob, CRAZY_EIGHTS.name)
    (dan := a.player("dan")).ok("ACC", match)
    ana.ok("BGN", match)
    dan.ok("PLA", match, "resign")
    bob.close()  # The match is not closed until he has seen its result.
    ana.ask("PLA", match, "resign")
    before = [views(it, match) for it in (ana, cyd)]
    assert before[0] != before[1]
    bob = in_json(b.player("bob", bob.token))
    before.append(views(bob, match))
    await_pruned(any_club, match, ana, bob, dan)
    for node in a, b:
        node.call(node.node.parts.matches.closed._loaded.clear)
    assert [views(it, match) for it in (ana, cyd, bob)] == before
    assert download(b, match) == (200, before[1][2]["text"])
    assert cyd.ask("OBS", NOWHERE).code == "no_such_match"

    assert ana.ok("REM", match).match == bob.ok("REM", match).match != match


def test_a_long_match_crosses_small_frames_and_outlasts_its_node(club, monkeypatch):
    monkeypatch.setattr(replay, "CHAPTER_EVENTS", 40)
    limits = Limits(frame_bytes=2000)
    a, b, c = (club.start(it, *[Trouble()][: it != "a"], limits=limits) for it in "abc")
    ana = in_json(member(c, "ana"))
    match = match_on(c, ana, "trouble").match
    for number in range(130):
        ana.ok("PLA", match, "add", f"key={hash((number, 1)) % 10**18}")
    ana.ok("PLA", match, "resign")
    await_archived(club, match)
    before = ana.ok("REC", match)["text"]
    assert club.run(ReadLogPiece(match, 1)).pieces > 1
    club.stop("c")

    reader, steps, after = b.player("bob"), [], []
    while after is not None:
        page = reader.ok("HIS", match, "limit=50", *after)
        steps += [int(it.split(":")[0]) for it in page.words[3:] if "=" not in it]
        after = [f"after={page['next']}"] if "next" in page.fields else None
    assert steps == list(range(132))
    assert reader.ok("REC", match)["text"] == before
    assert before.count("ana: add") == 130
    # The node a lacks the game, so it passes the call to one that can show the board.
    assert a.player("cyd").ok("OBS", match)["total"] == "130"


def test_a_player_who_is_still_connected_reads_a_match_whose_node_has_gone(club):
    a, b = club.start("a"), club.start("b")
    ana, bob = member(a, "ana"), a.player("bob")
    match = match_on(b, ana).match
    bob.ok("ACC", match)
    win_at_tictactoe(ana, bob, match)
    await_archived(club, match)
    club.stop("b")
    for player in ana, bob:
        assert player.ok("OBS", match)["winner"] == "ana"


def test_a_private_match_is_for_its_players_and_those_with_the_code(club):
    a = club.start("a", keep_finished=0)
    ana, bob, cyd = member(a, "ana"), member(a, "bob"), in_json(moderator(a, "cyd"))
    match, code = start_private(ana, bob, "match.for=bob")
    win_at_tictactoe(ana, bob, match)
    await_pruned(club, match, ana, bob)
    bob.ok("ACT", "delete", f"password={PASSWORD}")
    is_closed(bob)
    later_bob = in_json(member(a, "bob"))
    for stranger in cyd, later_bob, in_json(a.player("guest")):
        for verb in "OBS", "HIS", "REC":
            assert stranger.ask(verb, match).code == "no_such_match"
            assert stranger.ask(verb, match, "code=wrong").code == "no_such_match"
            stranger.ok(verb, match, f"code={code}")
        assert listed(stranger) == listed(stranger, "player=ana") == []
    assert download(a, match)[0] == 404
    assert download(a, match, f"?code={code}") == (200, ana.ok("REC", match)["text"])
    (entry,) = in_json(ana).ok("ARC")["matches"]
    assert (entry["players"], entry["members"], entry["code"]) == (["ana", "bob"], ["ana"], code)
    assert listed(ana, "player=bob") == []


def test_a_member_who_left_early_keeps_the_match_and_one_who_never_played_does_not(club):
    a = club.start("a", CRAZY_EIGHTS, Trouble(), keep_finished=0)
    ana, bob, cyd = a.player("ana"), member(a, "bob"), member(a, "cyd")
    dan = a.player("dan")
    made = ana.ok("NEW", CRAZY_EIGHTS.name, "private=yes")
    cyd.ok("ACC", made.match, f"code={made['code']}")
    cyd.ok("PLA", made.match, "resign")
    for player in bob, dan:
        player.ok("ACC", made.match, f"code={made['code']}")
    ana.ok("BGN", made.match)
    for player in ana, dan:
        player.ask("PLA", made.match, "resign")
    await_archived(club, made.match)
    assert cyd.ask("OBS", made.match).code == "no_such_match"
    assert listed(in_json(cyd)) == []

    match, _ = start_private(ana, cyd, "trouble")
    cyd.ok("PLA", match, "add")
    cyd.ok("PLA", match, "resign")
    assert cyd.ask("HIS", match).code == "no_such_match"
    ana.ok("PLA", match, "resign")
    await_pruned(club, match, ana)
    (entry,) = cyd.ok("ARC", "player=cyd")["matches"]
    assert (entry["instanceID"], entry["players"], entry["moves"]) == (match, ["ana", "cyd"], 1)
    assert entry["scores"][1] is None
    cyd.ok("HIS", match)


def test_while_the_records_are_away_a_log_waits_and_an_archived_match_is_unavailable(club):
    a, b = club.start("a", keep_finished=0), club.start("b", keep_finished=0)
    ana, bob = in_json(member(b, "ana")), b.player("bob")
    old = play(club, ana, bob)
    await_pruned(club, old, ana, bob)
    club.stop("a")
    for verb in "OBS", "HIS", "REC":
        assert bob.ask(verb, old).code == "unavailable"
    assert ana.ask("ARC").code == ana.ask("ACT", "export").code == "unavailable"
    assert download(b, old)[0] == 503

    new = start_match(ana, bob)
    win_at_tictactoe(ana, bob, new)
    assert ana.ok("REC", new)["text"] == bob.ok("REC", new)["text"]
    club.stop("b")
    b, a = club.start("b", keep_finished=0), club.start("a", keep_finished=0)
    await_archived(club, new)
    assert listed(in_json(a.player("cyd"))) == [new, old]


def test_a_cluster_with_no_records_neither_asks_nor_makes_them(embed, monkeypatch):
    monkeypatch.setattr(Records, "run", None)
    node = embed(keep_archived=1e-9)
    ana, bob = in_json(node.player("ana")), node.player("bob")
    win_at_tictactoe(ana, bob, start_match(ana, bob))
    assert ana.ask("OBS", NOWHERE).code == "no_such_match"
    assert listed(ana) == []
    assert ana.ask("ARC", "player=ana").code == "no_such_player"
    assert not node.node.parts.club.records.exist


def test_keep_archived_removes_a_match_from_lists_and_from_reach(any_club):
    a = any_club.start("a", keep_finished=0)
    ana, bob = in_json(member(a, "ana")), member(a, "bob")
    match = play(any_club, ana, bob)
    await_pruned(any_club, match, ana, bob)
    ana.ok("OBS", match)
    any_club.start("b", keep_archived=1e-9)
    eventually(lambda: listed(ana) == [])
    assert ana.ask("OBS", match).code == "no_such_match"


def test_a_members_only_node_serves_no_record_over_http(club):
    a = club.start("a", guests=False)
    ana, bob = member(a, "ana"), member(a, "bob")
    match = play(club, ana, bob)
    for wanted in match, NOWHERE:
        status, text = download(a, wanted)
        assert (status, text.split(":")[0]) == (403, "forbidden")
    assert "ana: 1" in bob.ok("REC", match)["text"]
    assert a.player("guest").ask("ARC").code == "forbidden"


def test_rules_that_are_known_to_hang_on_a_match_are_not_run_on_its_archived_copy(club):
    a = club.start("a", keep_finished=0)
    ana, bob = member(a, "ana"), a.player("bob")
    match = play(club, ana, bob)
    await_pruned(club, match, ana, bob)
    a.run(a.node.parts.store.note_failure(match, "its rules hung"))
    assert a.run(a.node.parts.locator.find(match, 0)).failure == "its rules hung"
    assert bob.ok("OBS", match)["winner"] == "ana"


@pytest.mark.parametrize("spoil", [lambda it: it[:-1], lambda it: it[::-1], lambda it: it[1:]])
def test_a_missing_or_misplaced_piece_is_damage_and_never_a_shorter_match(spoil):
    events = [replay.Snapshot(0, "go", 1, b"match", bytes(range(200)))]
    cut = pieces.cut(0, b"".join(pieces.compress(events)), 50)
    assert pieces.join("m", cut).events == events
    assert pieces.join("m", spoil(cut)).damage
