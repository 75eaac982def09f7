import pytest

from tictac.protocol.look_alikes import look_alike


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("bot1", "BOT1"),
        ("bot1", "botl"),
        ("bot1", "b0tI"),
        ("bot1", "b\N{GREEK SMALL LETTER OMICRON}t1"),
        ("mia", "rnia"),
        ("ana", "\N{CYRILLIC SMALL LETTER A}na"),
        ("Bob", "\N{CYRILLIC CAPITAL LETTER VE}ob"),
        ("Ian", "\N{CYRILLIC SMALL LETTER BYELORUSSIAN-UKRAINIAN I}an"),
        ("ana", "ana\N{HANGUL FILLER}"),
        ("ana", "a\N{VARIATION SELECTOR-16}na"),
        ("\N{KATAKANA LETTER KA}", "\N{CJK UNIFIED IDEOGRAPH-529B}"),
    ],
)
def test_names_that_look_alike(one, other):
    assert look_alike(one, other) and look_alike(other, one)


@pytest.mark.parametrize(
    ("one", "other"),
    [("bot1", "bot2"), ("ana", "anna"), ("José", "Jose"), ("ian", "lan"), ("Юля", "Женя")],
)
def test_names_that_a_reader_can_tell_apart(one, other):
    assert not look_alike(one, other)
