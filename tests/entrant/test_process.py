import pytest

from tictac.client import State
from tictac.entrant.process import KEPT_BYTES, BotProcess, Forfeit
from tictac.entrant.worker import Program, Question

STATE = State(match="m", game="tictactoe", seq=1, phase="playing")


@pytest.fixture
def logged():
    return []


@pytest.fixture
async def bot(tmp_path, logged):
    made = BotProcess(Program(str(tmp_path / "bot.py")), logged.append)
    yield made
    await made.stop()


@pytest.mark.parametrize(
    "body, fault, trace",
    [
        ("return 1 / 0", "crashed: ZeroDivisionError", 'bot.py", line 3, in move'),
        ("sys.exit(4)", "crashed: SystemExit: 4", "line 3"),
        ("print('bye'); os._exit(3)", "exited with status 3", "bye"),
        ("return None", "A move is one of state.actions", "TypeError"),
        ("return input()", "EOFError", "line 3"),
        (r"print('\x1b[2J\ntwo'); os._exit(1)", "exited", "== Match m\n\\u001b[2J\ntwo"),
    ],
)
async def test_a_fault_is_a_forfeit_with_its_traceback(bot, logged, tmp_path, body, fault, trace):
    (tmp_path / "bot.py").write_text(f"import os, sys\ndef move(state):\n    {body}\n")
    await bot.load()
    with pytest.raises(Forfeit, match=fault):
        await bot.ask(Question(STATE, 60))
    bot.log_output("Match m", "")
    assert trace in logged[0]


async def test_a_bot_that_prints_for_ever_is_stopped_and_starts_again(bot, logged, tmp_path):
    source = "def move(state):\n    while state.seq:\n        print('x' * 9999)\n    return 5\n"
    (tmp_path / "bot.py").write_text(source)
    await bot.load()
    with pytest.raises(Forfeit, match="ran out of time"):
        await bot.ask(Question(STATE, 1))
    bot.log_output("Match m", "")
    assert KEPT_BYTES < len(logged[0]) < 2 * KEPT_BYTES + 100
    await bot.load()
    assert await bot.ask(Question(State(match="n", game="g", seq=0, phase="playing"), 60)) == "5"
