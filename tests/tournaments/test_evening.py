"""Tournaments as their organisers and entrants see them."""

import csv
import io
import json
import urllib.error
import urllib.request

import pytest

from tests.support.club import member, moderator
from tests.support.players import eventually
from tests.tournaments.support import Evening, points, statuses
from tictac.config.settings import Limits
from tictac.plugins import load_games


@pytest.fixture
def node(club):
    return club.start("a")


def download(node, path):
    with urllib.request.urlopen(f"http://127.0.0.1:{node.port}/api/tournaments/{path}") as reply:
        return reply.read().decode("utf-8-sig")


def test_a_round_robin_over_two_nodes(club):
    a, b = club.start("a"), club.start("b")
    evening = Evening([b, a], 3, "format=roundrobin", 'name="Friday night"', "clock=30")
    match = evening.running()[0]
    first = evening.players[match["players"][0]]
    paired, state = first.update(), first.update()
    assert paired.fields == {"event": "paired", "tournament": evening.id, "round": "1"}
    assert (paired.match, state.match) == (match["instanceID"],) * 2
    assert (state["status"], state["turn"], state["match.tournament"]) == (
        "playing",
        first.name,
        evening.id,
    )
    assert first.ok("PLA", ".", 5)["board"] == ".../.X./..."

    shown = evening.play_out()
    assert list(points(shown).items()) == [("ana", 2), ("bob", 1), ("cy", 0)]
    assert [(it["round"], it["phase"]) for it in shown["matches"]] == [
        (n, "finished") for n in (1, 2, 3)
    ]
    assert evening.players["bob"].update("tournamentFinished")["rank"] == "2"
    assert first.ok("TRN", "show", evening.id)["standings"] == "ana:2,bob:1,cy:0"
    assert first.ok("TRN", "list").words[2] == f"{evening.id}:tictactoe:roundrobin:finished:olga"

    rows = list(csv.DictReader(io.StringIO(download(a, f"{evening.id}/results.csv"))))
    assert [(it["name"], it["points"]) for it in rows] == [("ana", "2"), ("bob", "1"), ("cy", "0")]
    whole = json.loads(download(b, f"{evening.id}/results.json"))
    assert (whole["name"], whole["pairings"]) == ("Friday night", shown["matches"])


def test_a_long_file_and_a_long_list_come_in_pages(node, monkeypatch):
    monkeypatch.setattr("tictac.tournaments.replies.PAIRINGS_A_PAGE", 2)
    evening = Evening([node], 4, "format=roundrobin")
    shown, seen, after = evening.play_out(), [], 0
    assert json.loads(download(node, f"{evening.id}/results.json"))["pairings"] == shown["matches"]
    while after is not None:
        page = evening.order("show", "limit=4", "top=1", f"after={after}")
        seen, after = seen + page["matches"], page["next"]
    assert sorted(seen, key=lambda it: it["number"]) == shown["matches"]
    assert (
        len(page["standings"]) == 1
        and not evening.order("show", f"after={page['cursor']}")["matches"]
    )


def test_a_swiss_with_a_bye_a_pause_a_late_entry_and_a_withdrawal(node):
    evening = Evening([node], 3, "format=swiss", "rounds=2", "pause=600")
    evening.draw(evening.running()[0])
    paused = evening.until(lambda it: it["due"])
    (resting,) = paused["unplayed"][0]["players"]
    assert sorted(points(paused).values()) == [0.5, 0.5, 1] and paused["round"] == 1
    assert evening.players[resting].update("bye")["round"] == "1"

    evening.players[resting].ok("TRN", "leave", evening.id)
    for name in "dee", "eve":
        evening.enter(node.player(name))
    evening.order("start")
    shown = evening.play_out()
    second = {name for it in shown["matches"] if it["round"] == 2 for name in it["players"]}
    assert second == set(evening.players) - {resting} and statuses(shown)[resting] == "withdrawn"
    assert node.player("fay").ask("TRN", "join", evening.id).code == "finished"


def test_a_drawn_knockout_match_is_replayed_with_seats_swapped(node):
    evening = Evening([node], 2, "format=knockout", "replays=1")
    assert node.player("cy").ask("TRN", "join", evening.id).code == "full"
    shown = evening.play_out(evening.draw)
    first, second = shown["matches"]
    assert second["players"] == first["players"][::-1] and second["round"] == 1
    assert [it["rank"] for it in shown["standings"]] == [1, 2]


@pytest.mark.parametrize("returns_by", ["join", "login"])
def test_a_no_show_forfeits_and_is_left_out_until_they_return(node, returns_by):
    evening = Evening([node], 4, "format=swiss", "rounds=3", "pause=600", "grace=1", start=False)
    dee = evening.players["dee"]
    dee.close()
    evening.order("start")
    evening.win(next(it for it in evening.running(2) if "dee" not in it["players"]))
    shown = evening.until(lambda it: it["due"])
    assert statuses(shown)["dee"] == "absent" and sum(points(shown).values()) == 2
    evening.order("start")
    evening.win(evening.running()[0])
    evening.until(lambda it: it["due"] and it["round"] == 2)

    evening.players["dee"] = node.player("dee", dee.token)
    if returns_by == "join":
        evening.enter(evening.players["dee"])
    evening.order("start")
    assert [it["round"] for it in evening.play_out()["matches"] if "dee" in it["players"]] == [1, 3]


def test_nobody_wins_a_match_to_which_nobody_comes(node):
    evening = Evening([node], 2, "format=swiss", "clock=0.2", start=False)
    for player in evening.players.values():
        player.close()
    eventually(lambda: evening.organiser.ok("WHO")["total"] == 1)
    evening.order("start")
    shown = evening.until(lambda it: it["phase"] == "finished")
    assert (points(shown), shown["matches"][0]["reason"]) == ({"ana": 0, "bob": 0}, "deserted")
    evening.organiser.ok("MOD", "board")
    assert (
        evening.organiser.ok("OBS", shown["matches"][0]["instanceID"])["match.ending"] == "deserted"
    )


def test_the_organiser_removes_somebody_corrects_a_result_and_ends_it(node):
    evening = Evening([node], 4, "format=roundrobin", "pause=600")
    ana = evening.players["ana"]
    anas, other = sorted(evening.running(2), key=lambda it: "ana" not in it["players"])
    for words in ["start"], ["end"], ["remove", "bob"], ["result", 1, "draw"]:
        assert ana.ask("TRN", words[0], evening.id, *words[1:]).code == "forbidden"
    evening.order("remove", "ANA")
    assert ana.update("matchFinished", reason="abandoned").match == anas["instanceID"]
    assert ana.ask("TRN", "join", evening.id).code == "forbidden"

    evening.order("result", other["instanceID"], "draw")
    evening.players[other["players"][0]].update("matchFinished")
    assert sorted(points(evening.until(lambda it: it["due"])).values()) == [0, 0.5, 0.5, 1]
    assert (
        evening.organiser.ask("TRN", "result", evening.id, other["number"], "ana").code
        == "no_such_player"
    )
    evening.order("result", other["number"], other["players"][1])
    evening.order("start")
    (unfinished,) = evening.running()
    evening.order("end")
    evening.players[unfinished["players"][0]].update("matchFinished")
    shown = evening.show()
    assert (shown["phase"], shown["ending"], sum(points(shown).values())) == (
        "finished",
        "ended",
        3,
    )


def test_a_moderator_may_do_what_the_organiser_may(node):
    evening = Evening([node], 2, "format=swiss", "private=yes", start=False)
    assert member(node, "fay").ask("TRN", "end", evening.id).code == "no_such_tournament"
    moderator(node, "mod").ok("TRN", "end", evening.id)
    assert evening.show()["ending"] == "cancelled"


def test_it_starts_at_its_time_without_its_organiser_or_is_cancelled(node):
    evening, empty = (
        Evening([node], 2, "format=knockout", "start=3", start=False),
        node.player("di"),
    )
    unwanted = empty.ok("TRN", "new", "tictactoe", "format=swiss", "start=1").match
    evening.organiser.send("BYE")
    evening.players["ana"].update("paired")
    eventually(lambda: empty.ok("TRN", "show", unwanted).fields.get("ending") == "cancelled")


def test_a_match_that_passes_the_cutoff_is_drawn(node):
    evening = Evening([node], 2, "format=roundrobin", "cutoff=0.1")
    shown = evening.until(lambda it: it["phase"] == "finished")
    assert (points(shown), shown["matches"][0]["reason"]) == (
        {"ana": 0.5, "bob": 0.5},
        "unfinished",
    )


def test_a_private_tournament_and_its_matches_need_the_code(node):
    evening, eve = Evening([node], 2, "format=swiss", "private=yes"), node.player("eve")
    match = evening.running()[0]["instanceID"]
    for words in ["show"], ["join"], ["export", "csv"], ["export", "pgn"]:
        assert eve.ask("TRN", words[0], evening.id, *words[1:]).code == "no_such_tournament"
    assert (eve.ok("TRN", "list")["total"], eve.ask("OBS", match).code) == ("0", "no_such_match")
    with pytest.raises(urllib.error.HTTPError, match="404"):
        download(node, f"{evening.id}/results.csv")
    eve.ok("OBS", match, f"code={evening.code}")
    assert "ana" in download(node, f"{evening.id}/results.csv?code={evening.code}")
    assert evening.players["ana"].ok("TRN", "list", "mine=yes")["total"] == "1"


def test_a_rated_chess_tournament_changes_ratings_and_gives_one_pgn(club):
    pytest.importorskip("chess")
    node = club.start("a", load_games({})["chess"])
    options = "format=roundrobin", "rounds=2", "match.rated=yes", "clock.bank=300", "name=Open"
    evening = Evening([node], 2, *options, game="chess", player=member)
    assert node.player("cy").ask("TRN", "join", evening.id).code == "forbidden"
    evening.play_out()
    assert evening.organiser.ok("PRF", "ana")["ratings"]["chess"]["games"] == 2
    pgn = download(node, f"{evening.id}/results.pgn")
    assert pgn.count('[Event "Open"]') == 2 and pgn.index('[Round "1"]') < pgn.index('[Round "2"]')

    again = evening.organiser.ok("TRN", "new", "chess", "format=swiss", "match.rated=yes").match
    for name in "bob", "ana":
        evening.players[name].ok("TRN", "join", again)
    assert list(points(evening.organiser.ok("TRN", "show", again).fields)) == ["ana", "bob"]


def test_guests_cannot_take_every_place_for_a_tournament(club):
    node = club.start("a", limits=Limits(tournaments=10))
    guest, host = node.player("gus"), member(node, "ana")
    new = "TRN", "new", "tictactoe", "format=swiss"
    first, *_ = [guest.ok(*new).match for _ in range(9)]
    assert guest.ask(*new).code == "limit"
    host.ok(*new)
    assert host.ask(*new).code == "limit"
    guest.ok("TRN", "end", first)
    host.ok(*new)


def test_a_place_belongs_to_its_token(node):
    evening = Evening([node], 1, "format=swiss", start=False)
    evening.players["ana"].close()
    stranger = node.connect()
    eventually(lambda: stranger.say("CON ana").kind == "OK")
    assert stranger.ask("TRN", "join", evening.id).code == "name_taken"
    assert stranger.ask("TRN", "leave", evening.id).code == "not_a_player"
    assert node.player("ANa2").ask("TRN", "join", evening.id).kind == "OK"


def test_with_patience_a_name_is_kept_and_its_matches_wait(node):
    evening = Evening([node], 2, "format=roundrobin", "patience=600", start=False)
    ana = evening.players["ana"]
    ana.close()
    evening.until(lambda it: statuses(it)["ana"] == "away")
    evening.order("start")
    assert evening.until(lambda it: it["unplayed"])["matches"] == []
    assert node.connect().say("CON ana").code == "name_taken"
    assert node.player("ana", ana.token).update("paired")["round"] == "1"


def test_only_its_author_and_the_organiser_read_a_fault(node):
    evening = Evening([node], 2, "format=swiss")
    ana, bob = evening.players.values()
    match = evening.running()[0]["instanceID"]
    ana.ok("TRN", "fault", evening.id, match, 'text="crashed: KeyError"')
    bob.ok("MOD", "json")
    assert evening.show()["matches"][0]["faults"] == {"ana": "crashed: KeyError"}
    assert bob.ok("TRN", "show", evening.id)["matches"][0]["faults"] == {"ana": "failed"}


def test_a_seed_repeats_the_deals_on_a_node_that_takes_one(club):
    node = club.start("a", load_games({})["goldchase"], takes_seeds=True)
    olga, ana, bob = (node.player(name) for name in ("olga", "ana", "bob"))
    ana.ok("MOD", "json")

    def first_position(seed):
        made = olga.ok("TRN", "new", "goldchase", "format=knockout", f"seed={seed}", "lots=1").match
        for player in ana, bob:
            player.ok("TRN", "join", made)
        olga.ok("TRN", "start", made)
        match = ana.update("paired").match
        pieces = ana.update("stateChanged")["currentBoard"]
        bob.ok("PLA", match, "resign")
        assert ana.update("matchFinished")["winner"] == ana.id  # The game would let her play on.
        return pieces

    assert first_position(5) == first_position(5) != first_position(6)


REFUSED = {
    "": "bad_argument",
    "dance": "bad_argument",
    "new": "bad_argument",
    "new tictactoe": "bad_argument",
    "new nothing format=swiss": "no_such_game",
    "new tictactoe format=swiss seed=1": "forbidden",
    "new tictactoe format=swiss match.rated=yes": "forbidden",
    "new tictactoe format=swiss colour=red": "bad_argument",
    "new tictactoe format=swiss seats=3": "bad_argument",
    "new tictactoe format=swiss rounds=0": "bad_argument",
    "new tictactoe format=swiss match.for=bob": "bad_argument",
    "new tictactoe format=swiss game.match.for=bob": "bad_argument",
    "new tictactoe format=swiss start=0": "bad_argument",
    "new tictactoe format=swiss pace=free": "bad_argument",
    "new tictactoe format=swiss start=2031-01-01T10:00": "bad_argument",
    "new tictactoe format=swiss start=2001-01-01T10:00Z": "bad_argument",
    "new tictactoe format=swiss name=two words": "bad_argument",
    'new tictactoe format=swiss name="\\u001b[2J"': "bad_argument",
    "new tictactoe format=knockout rounds=3": "bad_argument",
    "show zzzzzz": "no_such_tournament",
    "show ../..": "no_such_tournament",
    "show ID after=x": "bad_argument",
    "join ID seat=0": "bad_argument",
    "start ID": "not_started",
    "leave ID": "not_a_player",
    "remove ID nobody": "no_such_player",
    "result ID 1 draw": "no_such_match",
    "result ID \u0663 draw": "no_such_match",
    "fault ID abc": "not_a_player",
    "export ID pgn": "bad_argument",
    "export ID xls": "bad_argument",
}


def test_bad_commands_are_refused(club):
    ana = club.start("a").player("ana")
    assert ana.ask("TRN", "show", "zzzzzz").code == "no_such_tournament"
    assert ana.say("TRN join zzzzzz").text.endswith("Try: TRN 1 join zzzzzz")
    made = ana.ok("TRN", "new", "TicTacToe", "format=Round-Robin").match
    assert {it: ana.ask("TRN", it.replace("ID", made)).code for it in REFUSED} == REFUSED


def test_one_organiser_has_a_bounded_number(node):
    ana = node.player("ana")
    codes = [ana.ask("TRN", "new", "tictactoe", "format=swiss").code for _ in range(21)]
    assert codes == ["OK"] * 20 + ["limit"]
    page = ana.ok("TRN", "list", "limit=15")
    assert len(ana.ok("TRN", "list", f"after={page['next']}").words) == 2 + 5 + 1
