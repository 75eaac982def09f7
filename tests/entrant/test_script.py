"""A bot finds files and modules as it would when run from its own folder."""

import subprocess
import sys
from pathlib import Path

import pytest

from tictac.client import State
from tictac.entrant.process import BotProcess, Forfeit
from tictac.entrant.worker import Program, Question

STATE = State(match="m", game="tictactoe", seq=1, phase="playing")
SQUARES = """
import multiprocessing
class Square:
    def __init__(self, side):
        self.area = side * side
def move(state):
    with multiprocessing.get_context({method!r}).Pool(1) as pool:
        return sum(it.area for it in pool.map(Square, [1, 2]))
"""
TRAINED = """
import pickle
class Model:
    best = 7
def train():
    with open("model", "wb") as file:
        pickle.dump(Model(), file)
def move(state):
    with open("model", "rb") as file:
        model = pickle.load(file)
    assert type(pickle.loads(pickle.dumps(model))) is Model
    return model.best
if __name__ == "__main__":
    train()
    raise SystemExit
"""


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)


async def move_of(file):
    bot = BotProcess(Program(str(file)), print)
    try:
        await bot.load()
        return await bot.ask(Question(STATE, 60))
    finally:
        await bot.stop()
        bot.log_output("Output", "")


@pytest.mark.parametrize("entered", ["ana/bot.py", "link.py"])
async def test_it_starts_in_its_own_folder_with_no_arguments(tmp_path, entered):
    source = """
import argparse, os, sys
argparse.ArgumentParser().parse_args()
BOOK = open("book.txt").read()
def move(state):
    return repr([BOOK, os.getcwd(), sys.path[0], __file__, sys.argv])
"""
    write({"ana/bot.py": source, "ana/book.txt": "5", "book.txt": "the organiser's"})
    Path("link.py").symlink_to("ana/bot.py")
    folder, file = str(tmp_path / "ana"), str(tmp_path / "ana/bot.py")
    assert await move_of(entered) == repr(["5", folder, folder, file, [file]])


async def test_neighbours_are_found_as_python_finds_them():
    names = ["helper", "queue", "token", "ast", "msgspec", "tictac", "scotland", "os", "encodings"]
    source = f"""
def move(state):
    return repr([name for name in {names} if hasattr(__import__(name), "MINE")])
if __name__ == "__main__":
    print(move(None), end="")
"""
    write({"ana/bot.py": source, **{f"ana/{name}.py": "MINE = 1" for name in names}})
    by_python = subprocess.check_output([sys.executable, "bot.py"], cwd="ana", text=True)
    assert await move_of("ana/bot.py") == by_python == repr(names[:-2])


async def test_a_crash_is_reported_beside_neighbours_named_like_pythons_modules(capsys):
    neighbours = {f"ana/{name}.py": "" for name in ("ast", "traceback", "tokenize", "typing")}
    write({"ana/bot.py": "def move(state):\n    return 1 + 1 / 0\n", **neighbours})
    with pytest.raises(Forfeit, match="crashed: ZeroDivisionError"):
        await move_of("ana/bot.py")
    assert 'bot.py", line 2, in move' in capsys.readouterr().out


@pytest.mark.parametrize("entered", ["random", "greedy"])
async def test_a_bot_named_like_a_module_does_not_replace_it(entered):
    source = "import random, helper\ndef move(state):\n    return random.choice([helper.BEST])\n"
    write({"all/random.py": source, "all/greedy.py": source, "all/helper.py": "BEST = 3"})
    assert await move_of(f"all/{entered}.py") == "3"


async def test_a_neighbour_that_imports_the_bot_gets_the_running_one():
    source = "import helper\nSEEN = []\ndef move(state):\n    helper.note()\n    return len(SEEN)\n"
    write({"ana/bot.py": source, "ana/helper.py": "import bot\ndef note(): bot.SEEN.append(1)"})
    assert await move_of("ana/bot.py") == "1"


@pytest.mark.parametrize(
    "name, method",
    [("bot.py", "fork"), ("bot.py", "spawn"), ("bot.py", "forkserver"), ("my bot.2.py", "spawn")],
)
async def test_it_can_use_multiprocessing(name, method):
    write({f"ana/{name}": SQUARES.format(method=method)})
    assert await move_of(f"ana/{name}") == "5"


@pytest.mark.parametrize("training", [["bot.py"], ["-c", "import bot; bot.train()"]])
async def test_it_loads_pickles_of_its_own_classes(training):
    write({"ana/bot.py": TRAINED})
    subprocess.run([sys.executable, *training], cwd="ana", check=True)
    assert await move_of("ana/bot.py") == "7"
