"""Registering, passwords, devices and deleting, on both databases."""

import json

import pytest

from tests.support.club import (
    PASSWORD,
    another_device,
    from_address,
    is_closed,
    member,
    register,
    start_match,
    win_at_tictactoe,
)
from tests.support.players import eventually
from tests.support.postgres import database, postgres  # noqa: F401
from tictac.accounts.queries import guesses


def test_a_guest_registers_in_a_match_and_goes_on_from_two_devices(any_club):
    a, b = any_club.start("a"), any_club.start("b")
    ana, bob = b.player("Ana"), a.player("bob")
    match = start_match(ana, bob)
    ana.ok("PLA", match, 1)
    reply = ana.ok("REG", f"password={PASSWORD}")
    assert (reply["name"], reply["id"]) == ("Ana", ana.id)
    phone = another_device(a, "ANA")
    assert (phone.name, phone.id) == ("Ana", ana.id)
    assert len({phone.token, reply["token"], ana.token}) == 3
    bob.ok("PLA", match, 4)
    for device in ana, phone:
        device.update(seq="3")
    phone.ok("PLA", match, 2)
    ana.update(seq="4")
    bob.ok("PLA", match, 5)
    ana.ok("PLA", match, 3)
    assert phone.update("matchFinished")["winner"] == "Ana"
    assert bob.ok("WHO").words[2:5] == ["Ana", "bob", "total=2"]


def test_a_registered_name_needs_its_password_or_a_token(any_club):
    a, b = any_club.start("a"), any_club.start("b")
    ana = member(a, "ana")
    ana.close()
    for words, code in [
        ([], "name_taken"),
        ([f"token={ana.guest_token}"], "name_taken"),
        (["password=incorrect"], "bad_login"),
        ([f"token=account-{ana.guest_token}"], "bad_login"),
    ]:
        assert b.connect().ask("CON", "ana", *words).code == code
    assert b.connect().ask("CON", "bob", f"password={PASSWORD}").code == "bad_login"
    assert b.connect().ask("CON", "bob", f"token={ana.token}").code == "bad_login"
    assert b.player("ana", ana.token).id == ana.id


def test_a_new_password_logs_every_other_device_out(any_club):
    a, b = any_club.start("a"), any_club.start("b")
    ana = member(a, "ana")
    phone = another_device(b, "ana")
    assert ana.ask("PWD", "old=incorrect", "new=battery-staple").code == "bad_login"
    ana.ok("PWD", f"old={PASSWORD}", "new=battery-staple")
    assert is_closed(phone) == {"event": "loggedOut", "cause": "revoked"}
    for secret in f"token={phone.token}", f"password={PASSWORD}":
        assert b.connect().ask("CON", "ana", secret).code == "bad_login"
    assert another_device(b, "ana", "battery-staple").id == b.player("ana", ana.token).id


def test_devices_are_listed_and_logged_out(any_club):
    a = any_club.start("a")
    ana = register(a.player("ana"), 'device="My  laptop"')
    phone = another_device(a, "ana")
    ana.ok("MOD", "json")
    devices = {it["current"]: it for it in ana.ok("ACT")["devices"]}
    assert (devices[True]["label"], devices[False]["label"]) == ("My  laptop", "")
    assert ana.ask("ACT", "logout", "nothing").code == "bad_argument"
    ana.ok("ACT", "logout", devices[False]["id"])
    assert is_closed(phone)["cause"] == "revoked"
    ana.ok("ACT", "logout")
    assert is_closed(ana)["cause"] == "revoked"


def test_deleting_an_account_frees_its_name_and_ends_all_its_tokens(any_club):
    a = any_club.start("a")
    ana, bob = member(a, "ana"), a.player("bob")
    match = start_match(ana, bob)
    assert ana.ask("ACT", "delete", f"password={PASSWORD}").code == "already_seated"
    win_at_tictactoe(ana, bob, match)
    ana.update("matchFinished")
    assert ana.ask("ACT", "delete", "password=incorrect").code == "bad_login"
    assert ana.ask("ACT", "delete").code == "bad_login"
    ana.ok("ACT", "delete", f"password={PASSWORD}")
    is_closed(ana)
    for token in ana.token, ana.guest_token:
        assert a.connect().ask("CON", "ana", f"token={token}").code == "bad_login"
    assert member(a, "ana").id != ana.id
    assert "played:ana:3" in bob.ok("HIS", match).text


def test_one_address_has_few_guesses_and_locks_nobody_else_out(any_club):
    a, b = any_club.start("a"), any_club.start("b")
    member(a, "ana")
    strangers = [from_address([a, b][n % 2], "127.0.0.2") for n in range(guesses.BY_PAIR + 5)]
    for stranger in strangers:
        stranger.send("CON 1 ana password=incorrect")
    codes = [stranger.reply().code for stranger in strangers]
    assert sorted(codes) == ["bad_login"] * guesses.BY_PAIR + ["limit"] * 5
    assert strangers[0].ask("CON", "ana", f"password={PASSWORD}").code == "limit"
    from_address(b, "127.0.0.3").ok("CON", "ana", f"password={PASSWORD}")


def test_many_addresses_use_up_an_accounts_guesses_but_not_its_owners(club):
    a = club.start("a")
    ana = member(a, "ana")
    for n in range(guesses.BY_ACCOUNT):
        assert (
            from_address(a, f"127.0.1.{n + 1}").ask("CON", "ana", "password=x").code == "bad_login"
        )
    assert from_address(a, "127.0.2.1").ask("CON", "ana", "password=x").code == "limit"
    assert another_device(a, "ana").id == a.player("ana", ana.token).id


def test_one_address_cannot_guess_at_every_account(club, monkeypatch):
    monkeypatch.setattr(guesses, "BY_ADDRESS", 2)
    a, names = club.start("a"), ["ana", "bob", "cy"]
    stranger = from_address(a, "127.0.0.2")
    codes = [stranger.ask("CON", member(a, it).name, "password=x").code for it in names]
    assert codes == ["bad_login", "bad_login", "limit"]


def test_the_same_token_replaces_unless_the_tab_differs(club):
    a, b = club.start("a"), club.start("b")
    ana, bob = member(a, "ana"), a.player("bob")
    tab = b.connect()
    tab.ok("CON", "ana", f"token={ana.token}", "tab=2")
    match = start_match(bob, ana)
    assert tab.update("stateChanged").match == match
    again = b.player("ana", ana.token)
    assert is_closed(ana)["reason"] == "replaced"
    bob.ok("PLA", match, 1)
    for device in tab, again:
        device.update(seq="2")


def test_a_player_is_away_only_when_the_last_device_has_gone(club):
    a = club.start("a")
    ana, bob = member(a, "ana"), a.player("bob")
    phone = another_device(a, "ana")
    match = start_match(ana, bob)
    phone.update("stateChanged")
    phone.ok("PLA", match, 1)
    phone.close()
    eventually(lambda: len(a.node.parts.sessions) == 2)
    bob.ok("PLA", match, 4)
    ana.update(seq="3")
    assert not any("presence" in line.text for line in bob.heard)
    ana.close()
    assert bob.update("presence")["here"] == "no"


def test_leaving_on_one_device_unseats_the_others(club):
    a = club.start("a")
    ana, bob = member(a, "ana"), a.player("bob")
    phone = another_device(a, "ana")
    match = bob.ok("NEW", "match.for=ana").match
    for device in ana, phone:
        assert device.update("challenged").match == match
    own = ana.ok("NEW").match
    phone.update("stateChanged")
    ana.ok("PLA", own, "resign")
    assert phone.update("matchFinished").match == own


def test_a_bot_has_a_token_and_no_password(club):
    a = club.start("a")
    token = (bot := a.player("deep")).ok("REG", "bot=yes")["token"]
    assert bot.ok("ACT")["bot"] == "yes"
    assert bot.ask("ACT", "logout").code == "forbidden"
    assert a.connect().ask("CON", "deep", "password=anything").code == "bad_login"
    a.player("deep", token).ok("ACT", "delete")


@pytest.mark.parametrize("name", ["arena", "Arena.7", "bot1", "BOT22"])
def test_the_servers_own_names_cannot_be_registered(embed, name):
    assert embed().player(name).ask("REG", f"password={PASSWORD}").code == "forbidden"


def test_a_name_that_looks_like_a_members_cannot_be_registered(club):
    a = club.start("a")
    member(a, "ana")
    assert a.player("\u0430na").ask("REG", f"password={PASSWORD}").code == "name_taken"


def test_passwords_count_as_they_are_typed_and_reach_no_file_or_reply(cluster):
    [a] = cluster.start("a", store="sqlite")
    ana, typed = a.player("ana"), 'caf\u00e9  "zebra" =\\'
    for line in [
        "REG password=zebra-zebra",
        "REG 1 password=zebra zebra-zebra",
        'REG 1 password="zebra-zebra',
        "REG 1 zebra-zebra",
        "REG zebra-zebra",
        "REG passwd=zebra",
        "PWD zebra-zebra zebra-horse",
        "REG 1 password=zebra",
        "PWD old=zebra-zebra new=zebra-zebra",
        "ACT delete password=zebra-zebra",
        "ACT 1 password=zebra-zebra",
        "RGE password=zebra-zebra",
        b"REG password=zebra-zebra \xff\r\n",
    ]:
        assert ana.say(line).kind == "ERROR"
    token = ana.ok("REG", f"password={json.dumps(typed)}")["token"]
    decomposed = json.dumps(typed.replace("\u00e9", "e\u0301"), ensure_ascii=False)
    assert another_device(a, "ana", decomposed).id == ana.id
    single_space = json.dumps(typed.replace("  ", " "))
    assert a.connect().ask("CON", "ana", f"password={single_space}").code == "bad_login"
    assert not any("zebra" in line.text for line in ana.heard)
    stored = b"".join(it.read_bytes() for it in cluster.folder.rglob("*") if it.is_file())
    assert b"$argon2id$" in stored
    assert not any(it.encode() in stored for it in ("zebra", token[-32:], ana.token))


@pytest.mark.parametrize("line", ["ACT 1", "ACT 1 logout", "PWD 1 old=aaaaaaaa new=bbbbbbbb"])
def test_a_guest_has_no_account_to_change(embed, line):
    assert embed().player("ana").say(line).code == "forbidden"


@pytest.mark.parametrize("line", ["ACT export", "ACT logout", "ARC player=ana"])
def test_a_command_without_its_id_is_corrected_and_not_run(club, line):
    assert (
        member(club.start("a"), "ana").say(line).text.endswith(f"Try: {line.replace(' ', ' 1 ')}")
    )
