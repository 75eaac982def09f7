"""Reset links, invitations, and a server for members only."""

import json
from urllib.parse import unquote

from tests.support.callers import get
from tests.support.club import PASSWORD, is_closed, member, moderator, operate, register
from tests.support.nodes import free_port
from tests.support.players import Player
from tictac.commands.table import VERBS
from tictac.moderation.queries import access
from tictac.protocol.verbs import by_word

CLUB = {"club_name": "Rook & Pawn", "welcome": 'Say "hi" <b>', "guests": False, "signup": "invite"}


def use(node, link):
    return node.connect().say(link["command"].replace("NEW", "battery-staple"))


def sign_up(node, name, code):
    return node.player(name).ask("REG", f"password={PASSWORD}", f"invite={code}").code


def test_a_reset_link_works_once_and_logs_every_device_out(any_club):
    a = any_club.start("a", public_url="https://club.example/play")
    mod, zoe = moderator(a, "mod"), member(a, "Zoë")
    replaced, link = mod.ok("ADM", "reset", "zoë"), mod.ok("ADM", "reset", "zoë")
    assert link["link"].isascii()
    assert unquote(link["link"]) == f"https://club.example/play/#/reset/Zoë/{link['secret']}"
    assert use(a, replaced).code == "bad_login"
    assert use(a, link)["id"] == zoe.id
    assert is_closed(zoe)["cause"] == "revoked"
    assert use(a, link).code == "bad_login"


def test_a_reset_link_dies_with_time_a_promotion_or_its_makers_authority(any_club, monkeypatch):
    a = any_club.start("a")
    mod = moderator(a, "mod")
    member(a, "bob")
    for action, name, undo in [("grant", "bob", "revoke"), ("revoke", "mod", "grant")]:
        link = mod.ok("ADM", "reset", "bob")
        operate(a, action, name)
        assert use(a, link).code == "bad_login"
        operate(a, undo, name)
    link = mod.ok("ADM", "reset", "bob")
    assert link["link"].startswith("#/reset/bob/")
    operate(a, "ban", "mod")
    assert use(a, link).code == "bad_login"
    monkeypatch.setattr(access, "RESET_LIFETIME", 0)
    assert use(a, operate(a, "reset", "bob")).code == "bad_login"


def test_an_invitation_lets_the_first_member_in_and_has_so_many_uses(any_club, monkeypatch):
    a = any_club.start("a", **CLUB)
    code = operate(a, "invite", uses=2)["code"]
    assert a.player("eve").ask("REG", f"password={PASSWORD}").code == "forbidden"
    assert sign_up(a, "ana", code) == "OK"
    assert [it["uses"] for it in operate(a, "invitations")["invitations"]] == [1]
    assert sign_up(a, "bob", code.upper().replace("-", "")) == "OK"
    assert sign_up(a, "cat", code) == "forbidden"
    monkeypatch.setattr(access, "DAY", 0)
    assert sign_up(a, "dan", operate(a, "invite")["code"]) == "forbidden"
    assert operate(a, "invitations") == {"invitations": []}


def test_invitations_are_bounded_and_withdrawn_by_code_or_id(any_club, monkeypatch):
    monkeypatch.setattr(access, "MOST_INVITATIONS", 2)
    a = any_club.start("a", signup="invite")
    mod = register(a.player("mod"), f"invite={operate(a, 'invite')['code']}")
    operate(a, "grant", "mod")
    made = [mod.ok("ADM", "invite", "uses=30", "days=2", "class 5b") for _ in range(2)]
    assert mod.ask("ADM", "invite").code == "limit"
    assert mod.ok("ADM", "invitations")["text.1"] == "class 5b"
    for it, key in zip(made, ["code", "id"], strict=True):
        mod.ok("ADM", "withdraw", it[key])
        assert mod.ask("ADM", "withdraw", it[key]).code == "bad_argument"
        assert sign_up(a, key, it["code"]) == "forbidden"
        assert it["code"] not in mod.ok("ADM", "log").text


def test_closed_signup_takes_no_invitation(embed):
    node = embed(signup="closed")
    assert sign_up(node, "ana", operate(node, "invite")["code"]) == "forbidden"


def test_without_guests_a_guest_has_six_verbs(embed):
    node = embed(guests=False)
    match, guest = member(node, "ana").ok("NEW").match, node.player("guest")
    allowed = {"CON", "REG", "HLP", "MOD", "PNG", "BYE"}
    for word in set(by_word(VERBS)) - allowed:
        for words in "", match, f"{match} 1", ". 1", "lobby hi":
            assert guest.ask(word, words).code == "forbidden", (word, words)
    assert guest.say("XYZ 1").code == "bad_command"
    for line in "HLP 1", "HLP 1 club", "MOD 1 text", "PNG 1":
        assert guest.say(line).code == "OK"
    for path in "/api/status", "/api/config", "/api/nodes", "/metrics":
        text = get(node.connect(), path)[1]
        assert match not in text
        assert '"ana"' not in text
    register(guest).ok("ACC", match)


def test_without_guests_a_gateway_seats_nobody(cluster):
    port = free_port()
    a = cluster.add("a", "--guests", "no", "--gateway", f"scotland={port}").start()
    cluster.players.append(caller := Player(port))
    assert caller.read() is None
    assert "with --guests no they can't play" in a.log
    assert member(a, "ana").ok("LSG")["total"] == "0"


def test_a_stranger_learns_the_clubs_name_welcome_and_rules(embed):
    node = embed(**CLUB)
    facts = {"name": "Rook & Pawn", "welcome": 'Say "hi" <b>', "guests": False, "signup": "invite"}
    as_text = {f"club.{key}": value or "no" for key, value in facts.items()}
    assert json.loads(get(node.connect(), "/api/config")[1])["club"] == facts
    person, program = node.connect(), node.connect()
    assert person.ok("HLP")["text"].startswith('This is Rook & Pawn. Say "hi" <b> Only members')
    for line in "HLP club", "CON ana":
        assert as_text.items() <= person.say(line).fields.items()
    program.ok("MOD", "json")
    assert program.ok("HLP", "club")["club"] == facts
    assert set(program.ok("CON", "bob").fields) == {"name", "id", "token"}


def test_a_server_with_no_such_flags_answers_con_as_it_always_has(embed):
    assert set(embed().connect().say("CON ana").fields) == {"name", "id", "token"}
