"""Which node keeps the records on SQLite, and what happens while it is away."""

import asyncio
import shutil

import pytest
from msgspec.structs import replace

from tests.support.club import PASSWORD, is_closed, member, register, start_match, win_at_tictactoe
from tests.support.nodes import free_port
from tests.support.players import eventually
from tictac.accounts import seats
from tictac.config.address import NodeAddress
from tictac.matches.bus import MatchEnded
from tictac.store.records.request import RecordsAwayError
from tictac.system.errors import OperatorError


def record_files(club):
    return sorted(it.name for it in club.folder.glob("*.records.sqlite"))


def test_the_lowest_name_makes_the_file_on_first_need_once_all_are_up(club):
    _, b, _ = map(club.start, "abc")
    ana = b.player("ana")
    club.stop("c")
    refused = ana.ask("REG", f"password={PASSWORD}")
    assert (refused.code, refused.text[-4:]) == ("unavailable", ": c.")
    assert record_files(club) == []
    club.start("c")
    register(ana)
    assert record_files(club) == ["a.records.sqlite"]


def test_a_node_remembers_the_keeper_and_a_lower_name_does_not_replace_it(club):
    b, c = club.start("b"), club.start("c")
    member(c, "ana")
    member(club.start("a"), "bob")
    eventually(lambda: b"club" in (club.folder / "a.keeper").read_bytes())
    for name in "abc":
        club.stop(name)
    lone = club.start("a").player("cy")
    assert lone.ask("REG", f"password={PASSWORD}").code == "unavailable"
    assert record_files(club) == [f"{b.node.address.name}.records.sqlite"]


def test_two_clubs_are_not_joined(club):
    member(club.start("a"), "ana")
    member(club.start("b", alone=True), "bob")
    with pytest.raises(OperatorError, match="a and b belong to two clubs"):
        club.nodes["a"].run(club.nodes["a"].node.parts.mesh.join(club.nodes["b"].node.address))
    assert not any(it.node.parts.router.links for it in club.nodes.values())


def test_the_file_can_be_moved_and_a_copy_that_was_left_is_refused(club):
    a, _, c = map(club.start, "abc")
    token = member(a, "ana").token
    club.stop("a")
    club.stop("b")
    shutil.copy(club.folder / "a.records.sqlite", club.folder / "b.records.sqlite")
    club.start("b")
    eventually(lambda: c.connect().ask("CON", "ana", f"token={token}").kind == "OK")
    with pytest.raises(OperatorError, match="a and b each have the club's records"):
        club.start("a")
    (club.folder / "a.records.sqlite").unlink()
    assert club.start("a").player("ana", token)


def test_a_keeper_whose_file_is_gone_makes_no_second_one(club, caplog):
    member(club.start("a"), "ana")
    club.stop("a")
    (club.folder / "a.records.sqlite").unlink()
    assert club.start("a").player("bob").ask("REG", f"password={PASSWORD}").code == "unavailable"
    assert record_files(club) == []
    assert "restore it" in caplog.text


def test_guests_and_connected_members_play_on_while_the_keeper_is_away(club):
    a, b = club.start("a"), club.start("b")
    ana, cy = member(b, "ana"), member(a, "cy")
    club.stop("a")
    bob, impostor = b.player("bob"), b.player("cy")
    win_at_tictactoe(ana, bob, start_match(ana, bob))
    for secret in f"token={cy.token}", f"password={PASSWORD}":
        assert b.connect().ask("CON", "cy", secret).code == "unavailable"
    club.start("a")
    assert is_closed(impostor)["reason"] == "name_taken"
    bob.ok("PNG")


@pytest.mark.parametrize("options", [[], ["clock=86400", "match.slow=yes"]], ids=["live", "slow"])
def test_a_first_token_never_reaches_the_seat_even_with_the_records_away(club, options):
    b = club.start("b")
    ana, bob = b.player("ana"), b.player("bob")
    match = start_match(ana, bob, *options)
    club.start("a")
    register(ana)
    club.stop("a")
    club.stop("b")
    b = club.start("b")
    thief = b.connect()
    if thief.ask("CON", "ana", f"token={ana.guest_token}").kind == "OK":  # It is still loading.
        assert not options
        for command in [("PLA", match, 1), ("OBS", match), ("PLA", match, "resign")]:
            assert thief.ask(*command).code == "unavailable"
    assert not any(match in line.text for line in thief.heard)
    assert b.player("bob", bob.token).update("stateChanged")["seq"] == "1"


def test_nobody_registers_while_a_seat_of_theirs_is_out_of_reach(club):
    c = club.start("c")
    ana = c.player("ana")
    start_match(ana, c.player("bob"))
    a = club.start("a")
    member(a, "cy")
    club.stop("c")
    ana = a.player("ana", ana.token)
    assert "match on c" in ana.ask("REG", f"password={PASSWORD}").text
    member(a, "dee")
    club.start("c")
    ana.update("stateChanged")
    register(ana)


def test_an_ending_waits_in_its_match_until_the_subscribers_have_it(club):
    a, endings = club.start("a"), []

    async def away(ended: MatchEnded):
        endings.append(None)
        raise RecordsAwayError

    a.node.parts.matches.context.bus.on_ended.insert(0, away)
    ana, bob, cy = member(a, "ana"), a.player("bob"), a.player("cy")
    win_at_tictactoe(bob, cy, of_guests := start_match(bob, cy))
    win_at_tictactoe(ana, bob, match := start_match(ana, bob))
    for player in ana, bob, cy:
        player.update("matchFinished")
        player.say("BYE")
    running = a.node.parts.matches.index.running
    eventually(lambda: len(endings) > 1 and of_guests not in running)
    assert match in running
    a.node.parts.matches.context.bus.on_ended.remove(away)
    eventually(lambda: match not in running)


def test_the_first_registration_waits_for_records_that_are_slow_to_make(club, monkeypatch):
    a = club.start("a")
    keeper, asks = a.node.parts.keeper, []
    ask = keeper.queries.ask

    async def time_out_at_first(*question):
        asks.append(question)
        return await ask(*question) if len(asks) > 2 else None

    monkeypatch.setattr(keeper.queries, "ask", time_out_at_first)
    assert member(a, "ana").ok("ACT")["name"] == "ana"


def test_a_node_that_has_never_met_its_peers_does_not_call_the_club_empty(embed):
    ana = embed(peers=[NodeAddress("b", "127.0.0.1", free_port())]).player("ana")
    for line in "PRF 1 bob", "TOP 1 tictactoe", "ARC 1":
        assert ana.say(line).code == "unavailable"


def test_a_stranger_cannot_answer_a_members_challenge_while_the_records_are_away(club):
    a, b = club.start("a"), club.start("b")
    bob, _ = member(b, "bob"), member(a, "eve")
    club.stop("a")
    match, stranger = bob.ok("NEW", "match.for=eve", "private=yes").match, b.player("eve")
    assert {stranger.ask(verb, match).code for verb in ("OBS", "ACC", "DEC")} == {"unavailable"}


def test_a_result_and_a_public_rematch_show_as_soon_as_the_match_is_over(club):
    a, b = club.start("a"), club.start("b")
    ana, bob, cy = member(b, "ana"), member(a, "bob"), a.player("cy")
    for node in a, b:  # A slow subscriber goes first.
        node.node.parts.matches.context.bus.on_ended.insert(0, lambda _: asyncio.sleep(0.05))
    win_at_tictactoe(ana, bob, first := start_match(ana, bob, "match.rated=yes"))
    assert cy.ok("PRF", "ana")["games"] == "tictactoe:1"
    second = ana.ok("REM", first).match
    bob.ok("REM", first)
    assert cy.ask("OBS", second).code == "no_such_match"
    win_at_tictactoe(ana, bob, second)
    assert (cy.ok("ARC", "player=ana")["total"], cy.ok("OBS", second)["winner"]) == ("2", "ana")


def test_nobody_registers_while_a_node_cannot_mark_a_seat_of_theirs(club, monkeypatch):
    a = club.start("a")
    ana = a.player("ana")
    start_match(ana, a.player("bob"))
    mark_all, order = seats.SeatMarking.mark_all, seats.MarkSeat

    def before_hearing_of_the_seat(marking, caller, command):
        return mark_all(marking, caller, replace(command, seats=()))

    monkeypatch.setattr(seats.SeatMarking, "mark_all", before_hearing_of_the_seat)
    monkeypatch.setattr(seats, "MarkSeat", lambda _, done: order("nobody", done))
    assert ana.ask("REG", f"password={PASSWORD}").code == "unavailable"
