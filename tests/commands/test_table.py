"""The verb table is the one place that describes a command."""

import inspect
from pathlib import Path
from typing import get_args, get_type_hints

import pytest

from tictac.cluster.messages import LinkMessage, union_of
from tictac.commands.table import VERBS
from tictac.protocol.commands import Command, MatchCommand
from tictac.protocol.verbs import by_word

ROWS = pytest.mark.parametrize("verb", VERBS.values(), ids=lambda verb: verb.command.__name__)


def test_every_command_has_a_row_and_a_word_of_its_own():
    assert set(VERBS) == set(get_args(union_of(Command)))
    assert len(by_word(VERBS)) == len([verb for verb in VERBS.values() if verb.usage])


def test_no_two_commands_or_messages_share_a_tag():
    structs = [*VERBS, *get_args(union_of(LinkMessage))]
    assert len({struct.__struct_config__.tag for struct in structs}) == len(structs)


@ROWS
def test_a_row_fits_its_handler_and_its_parser(verb):
    *first, last = [name for name in inspect.signature(verb.handler).parameters if name != "self"]
    wanted = {"match": ["live", "call", "seat"], "psocket": ["session"]}.get(verb.runs_on, ["call"])
    assert first == wanted
    taken = get_type_hints(verb.handler)[last]
    assert verb.command in (get_args(taken) or [taken])
    assert issubclass(verb.command, MatchCommand) == (verb.runs_on == "match")
    parsed = get_type_hints(verb.parse)["return"] if verb.parse else verb.command
    own, *others = get_args(parsed) or [parsed]
    assert own is verb.command
    assert all(VERBS[other].word == verb.word for other in others)


def test_the_protocol_reference_has_every_verb():
    reference = (Path(__file__).parents[2] / "docs" / "protocol.md").read_text()
    assert [word for word in by_word(VERBS) if f"`{word}" not in reference] == []
