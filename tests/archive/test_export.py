"""ACT export."""

import base64
import json

from tests.archive.past import in_json, play
from tests.notifications.support import Browser
from tests.support.club import another_device, member
from tests.support.postgres import database, postgres  # noqa: F401
from tictac.accounts.hashing import hash_secret
from tictac.archive.queries import export
from tictac.archive.sections import NOT_EXPORTED, SECTIONS


def exported(player):
    """All the pages, joined, and how many there were."""
    data, pages, after = {}, 0, []
    while after is not None:
        page = player.ok("ACT", "export", *after).fields
        for name, rows in page["data"].items():
            data.setdefault(name, []).extend(rows)
        pages, after = pages + 1, [f"after={page['next']}"] if "next" in page else None
    return data, pages


def test_every_table_and_column_is_exported_or_is_left_out_on_purpose():
    tables = export.all_tables()
    assert sorted([*NOT_EXPORTED, *(it.table for it in SECTIONS)]) == sorted(tables)
    for it in SECTIONS:
        shown, withheld = {*it.shown.split(), *it.times.split()}, set(it.withheld.split())
        assert {it.owner, *shown, *withheld} == set(tables[it.table].c.keys()), it.table
        assert shown.isdisjoint(withheld)
        assert shown.issuperset(it.order.split())


def test_a_member_gets_all_their_data_in_pages_and_no_secret(any_club, monkeypatch):
    a, b = any_club.start("a"), any_club.start("b")
    ana, bob = in_json(member(b, "ana")), member(a, "bob")
    phones = [another_device(a, "ana") for _ in range(2)]
    rated = "match.rated=yes", "match.seat=0"
    matches = [play(any_club, ana, bob, *rated) for _ in range(2)]
    matches.append(play(any_club, ana, bob, private=True))
    browser = Browser("https://fcm.googleapis.com/secret-endpoint")
    ana.ok("NTF", *browser.words)
    for text in "rude", "slow":
        ana.ok("RPT", "bob", text)
    bob.ok("RPT", "ana", "his-own-words")
    for name in "dan", "eve":
        ana.ok("BLK", name)
    play(any_club, bob, a.player("cyd"))
    data, pages = exported(ana)
    assert pages == 1
    assert list(data) == [*(it.name for it in SECTIONS), "matches"]
    (account,) = data["account"]
    assert account == {key: ana.ok("ACT")[key] for key in account}
    assert len(data["devices"]) == 3
    assert data["matches"] == ana.ok("ARC", "player=ana")["matches"]
    assert [it["instanceID"] for it in data["matches"]] == matches[::-1]
    assert [it["text"] for it in data["reports"]] == ["rude", "slow"]
    assert [it["match"] for it in data["ratingChanges"]] == matches[:2]
    sizes = {"blocks": 2, "ratings": 1, "results": 1, "pushSubscriptions": 1}
    assert {name: len(data[name]) for name in sizes} == sizes
    assert len(data["achievements"]) == len(ana.ok("PRF")["achievements"]) > 0
    secrets = [it.token for it in (ana, *phones)]
    secrets += [it.partition("=")[2] for it in browser.words if "=" in it]
    for secret in "quick:", "his-own-words", bob.id, *secrets, *map(hash_secret, secrets):
        assert secret not in json.dumps(data)

    monkeypatch.setattr(export, "PAGE_ROWS", 1)
    again, pages = exported(ana)
    assert (again, pages >= sum(map(len, data.values()))) == (data, True)

    for key in (
        ["devices", ["a\0"]],
        ["devices", [1]],
        ["devices", ["a", "b"]],
        ["account", [1]],
        ["matches", ["a"]],
        ["matches", [2**63]],
        ["secrets", []],
        7,
    ):
        cursor = base64.urlsafe_b64encode(json.dumps(key).encode()).decode().rstrip("=")
        assert ana.ask("ACT", "export", f"after={cursor}").code == "bad_argument", key
    assert ana.ask("ACT", "export", "after=é").code == "bad_argument"


def test_the_text_and_board_forms_have_the_same_data_and_a_guest_has_none(club):
    a = club.start("a")
    ana = member(a, "ana")
    text = json.loads(ana.ok("ACT", "export")["data"])
    assert text == exported(in_json(ana))[0]
    ana.ok("MOD", "board")
    assert int(ana.ok("ACT", "export")["rows"]) == sum(map(len, text.values()))
    assert ana.read().text.startswith(f"# account: id={ana.id} name=ana ")
    assert a.player("bob").ask("ACT", "export").code == "forbidden"
