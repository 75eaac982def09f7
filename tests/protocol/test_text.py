import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tictac.protocol.text import to_comments, to_json, to_word

BIDIRECTIONAL = [0x61C, 0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2066, 0x206A)]
CONTROLS = "".join(map(chr, [*range(0x20), *range(0x7F, 0xA0), 0x2028, 0x2029, *BIDIRECTIONAL]))
texts = st.text(st.sampled_from(CONTROLS + ' "\\') | st.characters(codec="utf-8"))


@pytest.mark.parametrize(
    ("value", "word"),
    [
        ("ñandú", "ñandú"),
        ("a\\b=c", "a\\b=c"),
        ("", '""'),
        ("a b", '"a b"'),
        ('a"b', '"a\\"b"'),
        ("\x1b[2J", '"\\u001b[2J"'),
        (None, "-"),
        ([], "-"),
        ([9, -1, None], "9,-1,-"),
        ({"ana": 217, "bob": 12}, "ana:217,bob:12"),
        (["a b", "c"], '"a b,c"'),
        (True, "yes"),
    ],
)
def test_values(value, word):
    assert to_word(value) == word


def test_every_control_is_escaped_in_every_mode():
    for control in CONTROLS:
        for written in (to_word(control), to_json(control), to_comments([control])[2:]):
            assert written.isascii() and written.isprintable()


@given(texts)
def test_any_text_can_be_read_back(text):
    word = to_word(text)
    assert (json.loads(word) if word[0] == '"' else word.split()[0]) == text
    assert json.loads(to_json({text: text})) == {text: text}
    assert set(CONTROLS).isdisjoint(word + to_json(text))
