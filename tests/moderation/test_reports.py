"""Reporting a player, and blocking one."""

from tests.support.club import (
    PASSWORD,
    another_device,
    from_address,
    member,
    moderator,
    operate,
    start_match,
    win_at_tictactoe,
)
from tictac.moderation.queries import reports


def test_a_report_waits_until_a_moderator_closes_it(any_club):
    a = any_club.start("a")
    mod, ana, bob = moderator(a, "mod"), a.player("ana"), a.player("bob")
    match = start_match(ana, bob)
    number = ana.ok("RPT", "bob", "match=.", "<b>rude</b> x=1")["report"]
    for words, code in [("nobody x", "no_such_player"), ("ANA x", "bad_argument")]:
        assert ana.ask("RPT", words).code == code
    for words in "bob", "bob " + "x" * 501:
        assert ana.ask("RPT", words).code == "bad_argument"
    bob.ok("BYE")
    mod.ok("MOD", "json")
    [it] = mod.ok("ADM", "reports")["reports"]
    said = {"from": "ana", "guest": True, "name": "bob", "text": "<b>rude</b> x=1"}
    assert it == {"id": int(number), "at": it["at"], "instanceID": match, **said}
    mod.ok("ADM", "ban", "bob")
    mod.ok("ADM", "close", number, "banned")
    assert mod.ask("ADM", "close", number).code == "bad_argument"
    assert mod.ok("ADM", "reports")["reports"] == []
    assert mod.ok("ADM", "reports", "status=closed")["reports"] == [it]


def test_a_report_about_a_moderator_is_for_the_others_and_outlives_its_writer(any_club):
    a = any_club.start("a")
    mod, ana = moderator(a, "Mod"), member(a, "ana")
    number = ana.ok("RPT", "mod", "unfair")["report"]
    ana.ok("ACT", "delete", f"password={PASSWORD}")
    assert "unfair" not in mod.ok("ADM", "reports").text
    assert mod.ask("ADM", "close", number).code == "bad_argument"
    assert [it["from"] for it in operate(a, "reports")["reports"]] == ["ana"]


def test_reports_are_bounded_and_guests_cannot_crowd_members_out(any_club, monkeypatch):
    for name, most in {"BY_REPORTER": 1, "BY_GUESTS": 2, "BY_ALL": 4, "KEPT_CLOSED": 1}.items():
        monkeypatch.setattr(reports, name, most)
    a = any_club.start("a")
    members = [member(a, name) for name in ("bob", "cat", "dan", "eve")]

    def by_guest(name, address):
        guest = from_address(a, address).log_in(name)
        code = guest.ask("RPT", "bob", "x").code
        guest.close()
        return code

    codes = [by_guest(f"g{n}", f"127.0.0.{host}") for n, host in enumerate([1, 1, 2, 3])]
    assert codes == ["OK", "limit", "OK", "limit"]
    codes = [members[n].ask("RPT", "bob", "x").code for n in (1, 1, 2, 3)]
    assert codes == ["OK", "limit", "OK", "limit"]
    for it in operate(a, "reports")["reports"]:
        operate(a, "close", str(it["id"]))
    assert [it["from"] for it in operate(a, "reports", "closed")["reports"]] == ["dan"]
    members[1].ok("RPT", "bob", "x")


def test_nothing_from_a_blocked_player_arrives_on_any_device(club):
    a, b = club.start("a"), club.start("b")
    ana, bob, cat = member(a, "ana"), b.player("Bob"), b.player("cat")
    phone = another_device(b, "ana")
    assert ana.ok("BLK", "BOB")["blocked"] == "bob"
    match = start_match(ana, bob)
    phone.update("stateChanged", status="playing")
    cat.ok("OBS", match)
    for player in ana, phone, bob, cat:
        player.ok("LOB")
    for where in match, f"{match} to=ana", "lobby":
        bob.ok("MSG", where, "pest")
    assert cat.update("message")["text"] == cat.update("lobbyMessage")["text"] == "pest"
    win_at_tictactoe(ana, bob, match)
    bob.ok("MSG", match, "pest")
    bob.ok("REM", match)
    withdrawn = bob.ok("NEW", "match.for=ana").match
    bob.ok("DEC", withdrawn)
    challenge = bob.ok("NEW", "match.for=ana").match
    welcome = cat.ok("NEW", "match.for=ana").match
    assert "pest" in cat.ok("LOB").text
    for device in ana, phone:
        assert device.update("challenged").match == welcome
        device.ok("LOB")
        assert [it.split(":")[0] for it in device.ok("MYM").words[2:-1]] == [welcome]
        unwanted = "pest", "rematchOffered", "event=declined"
        assert not [it for it in device.heard if any(word in it.text for word in unwanted)]
    assert phone.ok("BLK", "bob", "off")["blocked"] == "-"
    assert challenge in ana.ok("MYM").text
    bob.ok("MSG", "lobby", "sorry")
    assert ana.update("lobbyMessage")["text"] == "sorry"


def test_blocks_are_for_members_are_bounded_and_last(any_club, monkeypatch):
    monkeypatch.setattr(reports, "MOST_BLOCKS", 2)
    a = any_club.start("a")
    ana, bob = member(a, "ana"), a.player("bob")
    assert bob.ask("BLK", "ana").code == "forbidden"
    codes = [ana.ask("BLK", it).code for it in ("ana", "bob maybe", "cat", "bob", "bob", "dan")]
    assert codes == ["bad_argument", "bad_argument", "OK", "OK", "OK", "limit"]
    phone = another_device(a, "ana")
    phone.ok("MOD", "json")
    bob.ok("NEW", "match.for=ana")
    assert (phone.ok("BLK")["blocked"], phone.ok("MYM")["matches"]) == (["bob", "cat"], [])
