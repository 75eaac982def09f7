"""What HLP says of the server's own verbs and options."""

import re

from tictac.commands.table import VERBS
from tictac.protocol.terms import CLOCK_OPTIONS, OPTIONS
from tictac.protocol.verbs import by_word


def test_new_and_que_explain_the_options_that_they_take(embed):
    ana = embed().connect()

    def options(verb):
        return set(re.findall(r"Option (\S+):", ana.ok("HLP", verb)["text"]))

    assert options("NEW") == set(OPTIONS)
    assert options("que") == {*CLOCK_OPTIONS, "match.chat", "match.rated"}
    assert options("PLA") == set()


def test_the_walk_through_names_only_verbs_that_exist(embed):
    named = set(re.findall(r"\b[A-Z]{3}\b", embed().connect().ok("HLP")["text"]))
    assert named == set(by_word(VERBS))
