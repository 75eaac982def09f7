from tictac import Action, Number, Pick, Text, depending
from tictac.widgets.draft import Draft
from tictac.widgets.drafting import Drafting

TO = depending("army", {"a": Pick(["x", "y"]), "b": Pick(["y", "z"]), "c": Pick([])})
MARCH = Action("march {army} to {to}", blanks={"army": Pick("abc"), "to": TO})


def drafted(action, *choices):
    draft = Draft(action)
    for choice in choices:
        draft.pick(choice)
    return draft


def test_a_later_pick_lasts_only_while_the_earlier_one_allows_it():
    draft = drafted(MARCH, "a", "y")
    draft.go_to("army")
    draft.pick("b")
    assert (draft.is_ready, draft.move) == (True, "march b to y")
    draft.pick("c")
    assert (draft.is_ready, draft.current, draft.confirm()) == (False, "to", False)
    draft.back()
    assert draft.current == "army"


def test_a_range_of_picks_waits_to_be_confirmed_and_may_be_empty():
    action = Action("drop {cards}", blanks={"cards": Pick("abc", 0, 2)})
    assert not drafted(action, "a").is_ready
    full = drafted(action, "a", "b", "c")
    assert (full.move, full.problem) == ("drop a b", "That is as many as you can take.")
    empty = Draft(action)
    assert empty.confirm()
    assert empty.move == "drop nothing"


def test_amounts_keep_to_their_limits_and_to_a_newer_offer():
    def sell(**held):
        return Action("sell {goods}", blanks={"goods": Pick.amounts(held, most=4)})

    draft = Draft(sell(tea=3, salt=5))
    for choice, more in (("tea", 9), ("salt", 9), ("tea", -1)):
        draft.add(choice, more)
    assert draft.value("goods") == "tea:2,salt:1"
    draft.renew(sell(tea=1))
    assert draft.value("goods") == "tea:1"


def test_text_and_numbers_are_checked_before_they_are_sent():
    draft = Draft(Action("bid {word} {n}", blanks={"word": Text(), "n": Number(-2, 3)}))
    for text, problem in (
        ("a b", "Give one word."),
        ("港", ""),
        ("4", "Give a number from -2 to 3."),
    ):
        draft.type(text)
        assert (draft.confirm(), draft.problem) == (not problem, problem)
    draft.step(-1)
    assert draft.confirm()
    assert draft.move == "bid 港 -2"


def test_a_refused_draft_comes_back_only_while_its_move_is_on_offer():
    for actions, restored in (([MARCH], True), ([Action("wait")], False)):
        drafting = Drafting()
        drafting.follow([MARCH])
        assert drafting.send() == ""
        drafting.draft.pick("a")
        drafting.draft.pick("x")
        move = drafting.send()
        assert not drafting.is_begun
        assert not drafting.restore("another move", "No.", actions)
        assert drafting.restore(move, "No.", actions) == restored == drafting.is_begun
