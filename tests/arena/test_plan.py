from tictac.arena.plan import name_bots


def test_every_file_gets_a_valid_name_of_its_own(tmp_path):
    files = [tmp_path / it for it in ("ann/bot.py", "bob/bot.py", "=my bot.py", "x.py", "x.py")]
    for file in files:
        file.parent.mkdir(exist_ok=True)
        file.touch()
    named = name_bots(files, ["/usr/games/x --quick", "weak=x"])
    assert list(named) == ["ann", "bob", "my_bot", "x", "x-2", "x-3", "weak"]
