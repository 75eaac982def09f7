import sys

import pytest

from tictac.engines import engine_name, start_engine, starting
from tictac.system.errors import OperatorError
from tictac.system.process import command_line


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("gnugo --mode gtp --level=3", "gnugo"),
        ("weak=gnugo --level=1", "weak"),
        ('"/opt/my engines/lc0.exe" --threads=2', "lc0"),
    ],
)
def test_an_engine_is_named_after_its_program_unless_it_is_given_a_name(text, name):
    assert engine_name(text) == name


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("weak=", "takes COMMAND or NAME=COMMAND"),
        ("gnugo 'gtp", "no closing quotation"),
        ("no-such-engine --uci", "There is no program called no-such-engine."),
        (command_line([sys.executable, "-c", "exit(4)"]), "exited with status 4"),
    ],
)
def test_a_command_that_starts_no_engine_is_explained(text, sentence):
    with pytest.raises(OperatorError, match=sentence):
        start_engine(text)


def test_a_program_that_speaks_neither_protocol_is_explained(monkeypatch):
    monkeypatch.setattr(starting, "START_SECONDS", 0.1)
    with pytest.raises(OperatorError, match="neither UCI nor GTP"):
        start_engine(command_line([sys.executable, "-c", "input(); input()"]))
