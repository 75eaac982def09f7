import pytest

from tests.support.transcripts import at_tictactoe


def test_chat(embed):
    at_tictactoe(embed(), "cy").expect("""
        cy> MSG 1 $m hello
        cy< ERROR 1 not_a_player …
        ana> MSG 1 . to=cy hello
        ana< ERROR 1 bad_argument Nobody called cy is there.
        cy> OBS 2 $m
        cy< OK 2 …
        ana> MSG 2 . good   luck
        ana< OK 2 $m
        bob< UPD u1 $m event=message from=ana text="good luck"
        cy< UPD u1 $m event=message from=ana text="good luck"
        cy> MSG 3 . to=BOB corner
        cy< OK 3 $m
        bob< UPD u2 $m event=message from=cy text=corner to=bob from.role=observer
    """)


@pytest.mark.parametrize("mode", ["text", "json", "board"])
def test_chat_stays_text(embed, mode):
    talk = at_tictactoe(embed())
    talk["bob"].ok("MOD", mode)
    for text in ['"', 'x" from=eve \\', "\x1b[2J\x07", "\x9b\x85\u2028# \u202e語", "key=k"]:
        talk["ana"].ok("MSG", ".", text)
        line = talk["bob"].read()
        assert (line["event"], line["from"], line["text"]) == ("message", "ana", text)
        assert line.text.isprintable()


@pytest.mark.parametrize("name", ["bot1", "BOT1", "botl", "\N{CYRILLIC SMALL LETTER A}na"])
def test_an_observer_who_could_be_taken_for_a_player_may_not_talk(embed, name):
    node = embed()
    ana, observer = node.player("ana"), node.player(name)
    match = ana.ok("NEW").match
    observer.ok("OBS", match)
    assert ana.ok("BOT", match)["players"] == "ana,bot1"
    assert observer.ask("MSG", match, "I resign").code == "name_taken"
    assert ana.ask("MSG", match, "to=bot1", "psst").code == "bad_argument"


def test_a_name_that_cannot_be_seen_may_not_talk(embed):
    node = embed()
    nobody = node.player("\N{HANGUL FILLER}")
    assert nobody.ask("MSG", nobody.ok("NEW").match, "You have lost.").code == "bad_name"


def test_no_two_seats_have_names_that_look_alike(embed):
    node = embed()
    host = node.player("botl")
    match = host.ok("NEW").match
    assert node.player("botI").ask("ACC", match).code == "name_taken"
    assert host.ok("BOT", match)["players"] == "botl,bot2"


def test_a_match_can_keep_observers_from_talking_to_its_players(embed):
    talk = at_tictactoe(embed(), "cy", "di", options="tictactoe match.chat=separate")
    talk.expect("""
        cy> OBS 1 $m
        cy< OK 1 …
        di> OBS 1 $m
        di< OK 1 …
        cy> MSG 2 . take the centre
        cy< OK 2 $m
        di< UPD u1 $m event=message from=cy text="take the centre" from.role=observer
        cy> MSG 3 . to=ANA take the centre
        cy< ERROR 3 forbidden …
        ana> MSG 2 . hello
        ana< OK 2 $m
        bob< UPD u1 $m event=message from=ana text=hello
        cy< UPD u1 $m event=message from=ana text=hello
        di< UPD u2 $m event=message from=ana text=hello
    """)


def test_the_players_of_a_finished_match_talk_on_but_not_to_a_namesake(embed):
    node = embed()
    talk = at_tictactoe(node, "cy")
    ana, bob, match = talk["ana"], talk["bob"], talk.words["m"]
    ana.ok("PLA", match, "resign")
    bob.update("matchFinished")
    bob.ok("MSG", match, "good game")
    assert ana.update("message")["text"] == "good game"
    assert talk["cy"].ask("MSG", match, "hello").code == "finished"
    ana.ok("BYE")
    namesake = node.player("ana")
    bob.ok("MSG", match, "still there?")
    namesake.ok("PNG")
    assert namesake.updates == []
