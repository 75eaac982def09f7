import pytest

from tictac.arena.brain import KEPT_BYTES, Brain
from tictac.arena.terms import Forfeit
from tictac.client import State

STATE = State(match="m", game="tictactoe", seq=1, phase="playing")


@pytest.fixture
async def brain(tmp_path):
    made = Brain(tmp_path / "bot.py")
    yield made
    await made.stop()


@pytest.mark.parametrize(
    "body, fault, logged",
    [
        ("return 1 / 0", "crashed: ZeroDivisionError", 'bot.py", line 3, in move'),
        ("sys.exit(4)", "crashed: SystemExit: 4", "line 3"),
        ("print('bye'); os._exit(3)", "exited with status 3", "bye"),
        ("return None", "A move is one of state.actions", "TypeError"),
        ("return input()", "EOFError", "line 3"),
    ],
)
async def test_a_fault_is_a_forfeit_with_its_traceback(brain, tmp_path, body, fault, logged):
    (tmp_path / "bot.py").write_text(f"import os, sys\ndef move(state):\n    {body}\n")
    await brain.wake()
    with pytest.raises(Forfeit, match=fault):
        await brain.ask(STATE, 60)
    assert logged in brain.output()


async def test_a_bot_that_prints_for_ever_is_stopped_and_starts_again(brain, tmp_path):
    source = "def move(state):\n    while state.seq:\n        print('x' * 9999)\n    return 5\n"
    (tmp_path / "bot.py").write_text(source)
    await brain.wake()
    with pytest.raises(Forfeit, match="ran out of time"):
        await brain.ask(STATE, 1)
    assert KEPT_BYTES < len(brain.output()) < 2 * KEPT_BYTES + 100
    await brain.wake()
    assert await brain.ask(State(match="n", game="g", seq=0, phase="playing"), 60) == "5"
