"""The rules of Thorns, Skerries, Lanterns and Fogbound."""

from dataclasses import replace

from tests.support.examples import FOGBOUND, LANTERNS, SKERRIES, THORNS
from tictac import Pick
from tictac.testing import FakeTable

NAMES = ("ana", "bob", "cy", "dee")


def test_passed_cards_reach_the_next_seat_only_when_all_have_passed():
    table = FakeTable(THORNS)
    hands = table.state.hands
    for name, hand in zip(NAMES, hands, strict=True):
        assert table.state.hands == hands
        table.play(name, "pass " + " ".join(hand[:3]))
    for seat in range(4):
        assert set(table.state.hands[seat]) == {*hands[seat][3:], *hands[seat - 1][:3]}


def test_a_trick_goes_to_the_highest_card_of_the_suit_led_with_its_thorns():
    hands = (("5C", "2H"), ("KC", "3H"), ("AD", "4H"), ("AC", "AH"))
    state = replace(FakeTable(THORNS).state, hands=hands, passed=(("x",),) * 4, leader=0)
    for seat, card in enumerate(("5C", "KC", "AD")):
        state = THORNS.play(state, seat, card)
    assert [it.move for it in THORNS.legal_moves(state, 3)] == ["AC"]
    state = THORNS.play(state, 3, "AC")
    assert (state.thorns, state.leader) == ((0, 0, 0, 8), 3)


def test_a_deal_of_thorns_gives_out_twenty():
    table = FakeTable(THORNS, options={"deals": "1"})
    while not table.finished:
        table.time_out()
    thorns = table.state.thorns
    assert sum(thorns) == 20
    assert table.winners == [it for seat, it in enumerate(NAMES) if thorns[seat] == min(thorns)]


def settled():
    table = FakeTable(SKERRIES)
    return table.expect("""
        ana> land 13 13-18
        bob> land 18 18-23
        bob< ERROR illegal_move For corner, 18 is not a choice. …
        bob> land 15 13-18
        bob< ERROR illegal_move For path, 13-18 is not a choice. …
        bob> land 15 15-20
        bob> land 40 35-40
        ana> land 42 37-42
    """)


def test_an_accepted_offer_moves_the_goods_both_ways():
    state = replace(settled().state, hands=({"reed": 3}, {"fish": 1}))
    state = SKERRIES.evaluate(state, 0, "offer 2 reed for fish")
    assert SKERRIES.turn(state) == (1,)
    assert SKERRIES.evaluate(state, 1, "accept").hands == ({"reed": 1, "fish": 1}, {"reed": 2})
    assert SKERRIES.evaluate(state, 1, "decline").hands == state.hands


def test_nobody_can_accept_an_offer_that_they_cannot_pay():
    state = replace(settled().state, hands=({"reed": 3}, {"fish": 1}))
    state = SKERRIES.evaluate(state, 0, "offer reed for 2 fish")
    assert [it.move for it in SKERRIES.legal_moves(state, 1)] == ["decline"]


def test_a_lighthouse_replaces_a_hut_and_can_win():
    state = replace(settled().state, hands=({"fish": 2, "slate": 3}, {}), target=3)
    light = next(SKERRIES.legal_moves(state, 0))
    assert light.blanks == {"place": Pick(["13", "42"])}
    assert SKERRIES.outcome(SKERRIES.evaluate(state, 0, "light 42")).winners == [0]


def test_only_keepers_see_the_key_and_the_wind_loses():
    table = FakeTable(LANTERNS)
    seen = [len(table.view(name).status["key"]) for name in (*NAMES, None)]
    assert seen == [20, 20, 0, 0, 0]
    words = {kind: word for word, kind in table.state.key.items()}
    table.expect(f"""
        ana> clue {words["Amber"].upper()} 1
        ana< ERROR illegal_move … is on the table. …
        ana> clue ocean 1
        cy> light {words["Amber"]}
        cy> light {words["dark"]}
        bob> clue river 2
        dee> light {words["wind"]}
    """)
    assert table.winners == ["ana", "cy"]


def test_ships_may_not_cross_or_leave_the_board_and_sinking_all_wins():
    table = FakeTable(FOGBOUND).expect("""
        ana> place barque across F1
        ana< ERROR illegal_move For cell, F1 is not a choice. …
        ana> place barque across a2
        ana> place ketch down B1
        ana< ERROR illegal_move For cell, B1 is not a choice. …
        ana> scatter
        bob> scatter
    """)
    assert table.state.sides[0].fleet["barque"] == ("A2", "B2", "C2", "D2")
    assert table.view("bob").boards[0].pieces == []
    for cell in sum(table.state.sides[1].fleet.values(), ()):
        table.play("ana", cell)
        if not table.finished:
            table.play("bob", table.legal("bob")[0])
    assert table.winners == ["ana"]
