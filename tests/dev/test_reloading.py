"""Saves, and the faults that they bring and mend."""

import pytest

from tests.dev.games import PEBBLES, when_taking
from tests.support.players import PATIENCE
from tictac.system.tasks import until


async def test_a_save_replays_to_the_same_step_or_names_the_move_that_no_longer_plays(develop):
    author = await develop(PEBBLES)
    await author.play("ana take 1", "bob take 3", "ana take 1", "bob take 1")
    await author.send("goTo", position=3)
    author.file.write_text(PEBBLES.replace("} left", "} to go"))
    await author.until(lambda: author.scene["seats"] and author.caption == "5 to go")

    await author.save(PEBBLES.replace("(1, 2, 3)", "(1, 2)"))
    assert (author.problem["step"], author.problem["refused"]) == (1, True)
    assert (author.problem["sentence"], author.caption) == (
        "You can play: take 1, take 2.",
        "9 left",
    )

    await author.save(PEBBLES)
    assert (author.problem, author.caption, len(author.snapshot["steps"])) == (None, "5 left", 4)


async def test_a_syntax_error_at_the_start_is_shown_until_it_is_mended(develop):
    author = await develop(PEBBLES.replace("def turn(self, state):", "def turn(self, state)"))
    assert author.problem["sentence"] == "SyntaxError: expected ':'"
    assert [text for _, text, faulty in author.problem["source"] if faulty] == [
        "    def turn(self, state)"
    ]
    assert "problem" in await author.attempt("ana", "take 1")
    await author.save(PEBBLES.replace("def view(", "def veiw("))
    assert "Pebbles needs view" in author.problem["sentence"]
    await author.save(PEBBLES.replace('{"left": state.left}', "state.lfet"))
    assert "no attribute 'lfet'" in author.problem["sentence"]
    await author.save(PEBBLES)
    assert (author.problem, author.caption) == (None, "10 left")


@pytest.mark.parametrize(
    ("statement", "sentence", "located"),
    [
        ("{}['pile']", "KeyError: 'pile'", True),
        ("while True: pass", "still running after 1 s", True),
        ("raise SystemExit(3)", "SystemExit: 3", True),
        ("return None", "play must return a state", False),
        ("object.__setattr__(state, 'left', 0)", "play changed the state", False),
        ("import os; os._exit(1)", "has ended", False),
        ("sum(range(10**15))", "was stopped", False),
    ],
)
async def test_a_move_that_fails_is_shown_and_played_after_the_next_save(
    develop, statement, sentence, located
):
    author = await develop(when_taking(2, statement), rule_seconds=1)
    await author.play("ana take 1", "bob take 2")
    assert sentence in author.problem["sentence"]
    assert (author.problem["step"], author.caption) == (1, "9 left")
    if located:
        assert statement in author.problem["traceback"]
        assert author.problem["traceback"].count("File ") == 1
        assert author.problem["place"].startswith("pebbles.py, line ")
    await author.send("goTo", position=0)
    assert author.caption == "10 left"
    await author.send("goTo", position=2)
    await author.save(PEBBLES)
    assert (author.problem, author.caption) == (None, "7 left")


async def test_a_save_ends_a_loading_that_is_stuck(develop):
    author = await develop(PEBBLES, load_seconds=600)
    stuck = author.file.with_name("stuck")
    author.file.write_text(f"open({str(stuck)!r}, 'w')\nwhile True: pass")
    await until(stuck.exists, PATIENCE)
    assert stuck.exists()
    await author.save(PEBBLES.replace("10, 1", "20, 1"))
    assert author.caption == "20 left"


async def test_modules_and_data_beside_the_file_are_followed_too(develop, tmp_path):
    (tmp_path / "parts").mkdir()
    module, data = tmp_path / "parts" / "words.py", tmp_path / "unit.txt"
    module.write_text("WORD = 'left'")
    data.write_text("stones")
    reading = "from parts.words import WORD\nUNIT = open(__file__[:-10] + 'unit.txt').read()\n"
    author = await develop(reading + PEBBLES.replace("} left", "} {UNIT} {WORD}"))
    await author.save("WORD = 'more'", module)
    assert author.caption == "10 stones more"
    await author.save("WORD = (", module)
    assert author.problem["place"] == "words.py, line 1"
    await author.save("WORD = 'over'", module)
    await author.save("shells", data)
    assert author.caption == "10 shells over"


async def test_pictures_are_served_and_followed_from_when_their_folder_is_made(develop, tmp_path):
    author = await develop(PEBBLES.replace("max_seats", "pictures = 'art'\n    max_seats"))
    url = f"{author.url}/pictures/pebbles/a.png"
    assert (await author.http.get(url)).status == 404
    await author.until(lambda: author.snapshot["notes"])
    assert author.snapshot["notes"][0].startswith("a.png is not shown. There is no such picture.")
    (tmp_path / "art").mkdir()
    await author.until(lambda: author.snapshot["pictureChanges"] == 1)
    (tmp_path / "art" / "a.png").write_bytes(b"png")
    await author.until(lambda: author.snapshot["pictureChanges"] > 1)
    assert (await (await author.http.get(url)).read(), author.snapshot["notes"]) == (b"png", [])
