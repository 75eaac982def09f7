from sgfmill import sgf

from tests.games.go.positions import GO


def test_a_random_bot_accepts_once_for_each_change_of_the_count(embed):
    ana = embed(GO).player("ana")
    match = ana.ok("NEW", "go", "size=9x9", "rules=japanese", "komi=5,5", "handicap=2").match
    ana.ok("BOT", match, "level=random")
    ana.update("stateChanged", turn="ana")
    ana.ok("PLA", match, "pass")
    seq = int(ana.update("stateChanged", stage="counting", accepted="white")["seq"])
    assert ana.ok("PLA", match, "dead c3")["accepted"] == "-"
    assert int(ana.update("stateChanged", dead="C3", accepted="white")["seq"]) == seq + 2
    end = ana.ok("PLA", match, "accept")
    assert (end["score"], end["reason"]) == ("black:0,white:6.5", "win")
    record = sgf.Sgf_game.from_string(ana.ok("REC", match)["text"])
    assert (record.get_player_name("b"), record.root.get("RE")) == ("ana", "W+6.5")
