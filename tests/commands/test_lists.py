"""What GMS tells a lobby, and the order of WHO."""

from tests.matches.games import Nim
from tictac.protocol.terms import OPTIONS


class Go(Nim):
    name = "go"


def test_gms_gives_the_options_and_installed_featured_games_in_json_only(embed):
    ana = embed(Go()).player("ana")
    assert ana.ok("GMS").words[2:] == ["go", "tictactoe"]
    ana.ok("MOD", "json")
    games = ana.ok("GMS")
    assert (games["matchOptions"], games["featured"]) == (list(OPTIONS), ["go"])


def test_every_clock_preset_makes_a_match(embed):
    ana = embed().player("ana")
    ana.ok("MOD", "json")
    presets = ana.ok("GMS")["clockPresets"]
    assert "5+3" in [preset["label"] for preset in presets]
    for preset in presets:
        made = ana.ok("NEW", *map("=".join, preset["options"].items()))
        assert made["terms"].get("slow", False) == (preset["kind"] == "slow")


def test_who_pages_in_order_after_logins_have_come_gone_and_resumed(embed):
    node = embed()
    players = {name: node.player(name) for name in ("dee", "Bob", "eve", "ana", "Cy")}
    players["eve"].ok("BYE")
    assert players["eve"].read() is None
    ana = node.player("ana", players["ana"].token)
    players["ana"].update("closing")
    assert ana.ok("WHO").words[2:] == ["ana", "Bob", "Cy", "dee", "total=4"]
    assert ana.ok("WHO", "after=BOB", "limit=1").words[2:] == ["Cy", "total=4", "next=Cy"]
    assert ana.ok("WHO", "after=c").words[2:] == ["Cy", "dee", "total=4"]
