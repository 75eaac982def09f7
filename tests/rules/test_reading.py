import unicodedata
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tictac import Action, Number, Pick, Pos, Refusal, Text, depending
from tictac.rules.filling import at_random
from tictac.rules.reading import MAX_WORK, read

CLUE = Action("clue {word} {count}", blanks={"word": Text(longest=8), "count": Number(0, 9)})
PASS = Action("pass {cards}", blanks={"cards": Pick(["2C", "9D", "KH", "AS"], 3)})
DROP = Action("drop {cards}", blanks={"cards": Pick(["2C", "9D", "KH"], 0, 2)})
SAY = Action("say {text}", blanks={"text": Text()})
VISIT = Action("visit {town}", blanks={"town": Pick(["Old Mill", "Old", "Ash", "ASH"])})
OFFER = Action(
    "offer {give} for {get}",
    blanks={"give": Pick.amounts({"wood": 3, "ore": 1, "wool": 0}), "get": Pick(["salt", "silk"])},
)
BID = Action(
    "bid {lot} {price}",
    blanks={
        "lot": Pick(["vase", "rug", "lamp"]),
        "price": depending("lot", {"vase": Number(5, 9), "rug": Number(1, 3)}),
    },
)
DIG = Action(
    "dig {link} {pay}",
    blanks={"link": Pick(["ash-elm"]), "pay": Pick.amounts({"clay": 1, "oak": 2}, 2, 2)},
)
ALL = [CLUE, PASS, DROP, SAY, VISIT, OFFER, BID]


def reading(action, typed):
    return read(action.move, action.blanks, typed)


@pytest.mark.parametrize(
    ("action", "typed", "proper"),
    [
        (CLUE, "clue ocean 2", "clue ocean 2"),
        (CLUE, " CLUE  Océan +09 ", "clue Océan 9"),
        (CLUE, "clue resign 0", "clue resign 0"),
        (CLUE, "clue key=x 2", "clue key=x 2"),
        (PASS, "pass 2C KH AS", "pass 2C KH AS"),
        (PASS, "pass as,2c, kh", "pass AS 2C KH"),
        (PASS, "pass 2C, KH and AS", "pass 2C KH AS"),
        (DROP, "drop", "drop nothing"),
        (DROP, "drop none", "drop nothing"),
        (DROP, "drop 9d kh", "drop 9D KH"),
        (SAY, "say well  played, all", "say well played, all"),
        (VISIT, "visit old mill", "visit Old Mill"),
        (VISIT, "visit old", "visit Old"),
        (VISIT, "visit ASH", "visit ASH"),
        (OFFER, "offer 2 wood, 1 ore for salt", "offer wood:2,ore:1 for salt"),
        (OFFER, "offer ore wood wood for salt", "offer wood:2,ore:1 for salt"),
        (OFFER, "offer wood=2 and ore: 1 FOR Salt", "offer wood:2,ore:1 for salt"),
        (OFFER, "offer 3x wood for silk", "offer wood:3 for silk"),
        (BID, "bid vase 9", "bid vase 9"),
        (BID, "bid RUG 1", "bid rug 1"),
    ],
)
def test_a_move_as_people_type_it_gets_its_proper_spelling(action, typed, proper):
    assert reading(action, typed) == proper


@pytest.mark.parametrize(
    ("action", "typed", "said"),
    [
        (CLUE, "clue ocean 10", "For count, give a number from 0 to 9."),
        (CLUE, "clue ocean -1", "For count, give a number from 0 to 9."),
        (CLUE, "clue ocean two", "For count, give a number from 0 to 9."),
        (CLUE, "clue deep sea 2", "For word, give one word."),
        (CLUE, "clue overlonger 2", "For word, give at most 8 characters."),
        (CLUE, "clue \x1b[2J 2", "For word, give only visible characters."),
        (CLUE, "clue \ue0000\ue001 2", "For word, give only visible characters."),
        (PASS, "pass 2C KH", "For cards, give 3 of 2C, 9D, KH, AS."),
        (PASS, "pass 2C KH AS 9D", "For cards, give 3 of 2C, 9D, KH, AS."),
        (PASS, "pass 2C 2c KH", "For cards, give 2C once."),
        (PASS, "pass 2C KH QS", "For cards, QS is not a choice."),
        (SAY, "say", "For text, give some text."),
        (VISIT, "visit ash", "For town, say which of Ash and ASH you mean."),
        (OFFER, "offer 4 wood for salt", "For give, give at most 3 wood."),
        (OFFER, "offer wool for salt", "For give, wool is not a choice."),
        (OFFER, "offer wood for gold", "For get, gold is not a choice."),
        (DIG, "dig ash-elm 1 oak", "For pay, give 2 in all (at most 1 clay, 2 oak)."),
        (DIG, "dig Elm-ash 2 oak", "For link, Elm-ash is not a choice. Did you mean ash-elm?"),
        (DIG, "dig elm-yew 2 oak", "For link, elm-yew is not a choice. Give one of ash-elm."),
        (BID, "bid rug 9", "For price, give a number from 1 to 3."),
        (BID, "bid lamp 1", "That leaves nothing for price."),
    ],
)
def test_a_bad_move_is_refused_with_a_sentence_that_names_the_blank(action, typed, said):
    refusal = reading(action, typed)
    assert refusal.code == "illegal_move"
    assert refusal.reason.startswith(said)


def test_a_refusal_shows_the_form():
    assert reading(OFFER, "offer").reason.endswith("The form is: offer GIVE for GET")


def test_a_move_that_can_be_read_in_two_ways_is_refused():
    some = Pick(["a", "b", "c"], 0, 3)
    refusal = read("split {one} {two}", {"one": Pick.amounts({"a": 2}, 0), "two": some}, "split a")
    assert refusal.reason.endswith("Say which.")


@given(st.sampled_from(ALL), st.integers(0, 10_000))
def test_a_random_filling_is_read_back_unchanged(action, seed):
    filled = at_random(action.move, action.blanks, Random(seed).randrange)
    assert reading(action, filled) == filled


@given(st.sampled_from(ALL), st.text("woodre2C9:=,x +-\u00b2\u0663", max_size=30))
def test_any_text_is_refused_or_has_a_spelling_that_stays(action, rest):
    found = reading(action, f"{action.move.split()[0]} {rest}")
    assert isinstance(found, Refusal) or reading(action, found) == found


def test_a_blank_that_cannot_be_filled_gives_no_filling():
    assert at_random("pass {cards}", {"cards": Pick(["2C"], 3)}, Random(0).randrange) is None


def test_fill_takes_numbers_lists_and_amounts():
    assert CLUE.fill(word="ocean", count=2) == Action("clue ocean 2")
    assert PASS.fill(cards=["2C", "KH", "AS"]).move == "pass 2C KH AS"
    assert OFFER.fill(give={"wood": 2, "ore": 0}, get="salt").move == "offer wood:2 for salt"
    assert Pick.counts("wood:2,ore:1") == {"wood": 2, "ore": 1}
    assert Pick.counts("nothing") == {}


@pytest.mark.parametrize(
    ("values", "said"),
    [({"word": "ocean"}, "a value for each of word, count"), ({"word": "a", "count": 10}, "count")],
)
def test_fill_names_what_does_not_fit(values, said):
    with pytest.raises(ValueError, match=said):
        CLUE.fill(**values)


MANY = [f"c{number}" for number in range(900)]


def test_a_move_of_hundreds_of_words_is_read():
    blanks = {"cards": Pick(MANY, 1, 800), "seat": Number(0, 3), "note": Text(longest=2000)}
    cards, note = " ".join(MANY[:500]), " ".join(["ho"] * 400)
    proper = f"give {cards} to 2 {note}"
    assert read("give {cards} to {seat} {note}", blanks, proper.replace("c", "C")) == proper
    assert read("give {cards} {seat}", blanks, f"give {cards} 2") == f"give {cards} 2"
    refusal = reading(SAY, f"say {note}")
    assert refusal.reason.startswith("For text, give at most 100 characters.")


def test_the_work_on_a_long_move_is_bounded_however_it_can_be_divided(monkeypatch):
    compared = []
    monkeypatch.setattr(
        "tictac.rules.reading.folded", lambda text: compared.append(text) or text.casefold()
    )
    blanks = dict.fromkeys("abc", Pick([*MANY, "a name of five words"], 0, 900))
    refusal = read("p {a} {b} {c}", blanks, f"p {' '.join(MANY[:800]).upper()} zz")
    assert "zz is not a choice" in refusal.reason
    assert 0 < len(compared) < MAX_WORK


def test_an_accent_may_be_typed_as_a_mark_of_its_own():
    typed = unicodedata.normalize("NFD", "Étape köln")
    assert read("étape {town}", {"town": Pick(["Köln"])}, typed) == "étape Köln"


@pytest.mark.parametrize(
    "choices", [[2, 9, 10], {10, 9, 2}, (it for it in ["2", "9", "10"]), {2: 0, 9: 0, 10: 0}.keys()]
)
def test_choices_may_be_numbers_in_any_collection(choices):
    pick = Pick(choices, 2, names={2: "Two"})
    assert pick == Pick(["2", "9", "10"], 2, names={"2": "Two"})
    assert read("take {it}", {"it": pick}, "take 10, 2") == "take 10 2"


def test_amounts_and_examples_may_be_numbers_or_sets():
    assert read("pay {it}", {"it": Pick.amounts({1: 3, 5: 1})}, "pay 5 1:2") == "pay 1:2,5:1"
    assert Text(examples={"b", "a"}).examples == ["a", "b"]
    assert Text(examples="ocean").examples == ["ocean"]


def test_a_choice_that_nobody_could_type_is_an_error_where_it_is_made():
    with pytest.raises(TypeError, match="words or whole numbers, such as ids, and not Pos"):
        Pick([Pos(0, 0)])
