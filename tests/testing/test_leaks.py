import dataclasses

import pytest
from msgspec.structs import replace

from tests.support.examples import CRAZY_EIGHTS, FOGBOUND, LANTERNS, SKERRIES, THORNS
from tests.testing.secretive import DECK, Dice, Drawing, Resampled
from tests.testing.support import report, reproduce, variant
from tictac import Achievement, Card, Chance, Notice, Score, name_of
from tictac.testing import Fault


def noticing(game, tell):
    return variant(
        game, notices=lambda _, before, after: [it for it in [tell(before, after)] if it]
    )


def showing(game, **fields):
    def view(view, state, seat):
        return replace(view, **{name: it(view, state, seat) for name, it in fields.items()})

    return variant(game, view=view)


def logging(game, line):
    def play(after, state, seat, move):
        return dataclasses.replace(after, log=(*state.log, line(seat, move)))

    return variant(game, play=play)


def labelling(game, label):
    def legal_moves(actions, state, seat):
        return [replace(it, label=label(it, state, seat)) for it in actions]

    return variant(game, legal_moves=legal_moves)


def is_hit(state, seat, cell):
    return any(cell in cells for cells in state.sides[1 - seat].fleet.values())


PLANTED = {
    "thorns: who holds the king": (
        showing(THORNS, caption=lambda view, state, seat: str(["KC" in it for it in state.hands])),
        "view.caption tells an observer",
    ),
    "thorns: the next hand in a label": (
        labelling(THORNS, lambda action, state, seat: " ".join(state.hands[(seat + 1) % 4])),
        "legal_moves[0].label tells ana",
    ),
    "thorns: the passed cards told to all": (
        noticing(THORNS, lambda before, after: Notice(None, f"Passed: {after.passed}")),
        "notices tells an observer",
    ),
    "skerries: each seat's fish": (
        showing(
            SKERRIES,
            scores=lambda view, state, seat: [
                Score("Fish", it.get("fish", 0)) for it in state.hands
            ],
        ),
        "].value tells",
    ),
    "skerries: the next roll in a label": (
        labelling(SKERRIES, lambda action, state, seat: str(state.chance.below(6))),
        "legal_moves[0].label tells",
    ),
    "skerries: the next roll told to one seat": (
        noticing(SKERRIES, lambda before, after: Notice(1, str(after.chance.below(6)))),
        "notices tells bob",
    ),
    "lanterns: the key for observers": (
        showing(LANTERNS, fixed=lambda view, state, seat: {} if seat is not None else state.key),
        "view.fixed.",
    ),
    "lanterns: the wind is no move": (
        variant(
            LANTERNS,
            legal_moves=lambda all, state, seat: [
                it for it in all if state.key.get(it.piece) != "wind"
            ],
        ),
        "legal_moves[",
    ),
    "lanterns: an achievement for what is next to the wind": (
        variant(
            LANTERNS,
            achievements=lambda _, state: [
                Achievement(2, word, next(it for it in state.words if state.key[it] == "wind"))
                for word in state.lit
            ],
        ),
        "achievements tells cy",
    ),
    "fogbound: the other fleet": (
        showing(FOGBOUND, status=lambda view, state, seat: {"fleet": state.sides[1].fleet}),
        "view.status.fleet.",
    ),
    "fogbound: shots that would hit": (
        labelling(FOGBOUND, lambda action, state, seat: "!" * is_hit(state, seat, action.move)),
        "].label tells",
    ),
    "fogbound: a placing told to all": (
        noticing(FOGBOUND, lambda before, after: Notice(None, str(after.sides[0].fleet))),
        "notices tells an observer",
    ),
    "eights: the top of the stock": (
        showing(CRAZY_EIGHTS, log=lambda view, state, seat: state.stock[:1]),
        "view.log[0] tells an observer",
    ),
    "a drawn card, read from the state before": (
        noticing(Resampled(), lambda b, a: b.stock and Notice(None, f"Seat 1 drew {b.stock[0]}.")),
        "notices tells an observer",
    ),
    "a drawn card, told to the wrong seat": (
        noticing(
            Resampled(),
            lambda b, a: (
                a.moves and Notice(a.moves % 2, "A card.", {"is": a.hands[b.moves % 2][-1]})
            ),
        ),
        "notices tells bob",
    ),
    "thorns: the passed cards in the stored log": (
        logging(THORNS, lambda seat, move: f"{name_of(seat)} will {move}."),
        "view.log tells",
    ),
    "thorns: a passed card in a compound word": (
        logging(THORNS, lambda seat, move: "/".join(move.split())),
        "view.log tells",
    ),
    "a notice that is only sent for some secrets": (
        noticing(Resampled(), lambda b, a: a.moves and a.stock[0] < "6" and Notice(None, "Hm.")),
        "it gives\n    nothing",
    ),
}


@pytest.mark.parametrize(("game", "words"), PLANTED.values(), ids=PLANTED)
def test_a_planted_leak_is_named_with_a_script_that_shows_it_again(game, words):
    finding = report(game, matches=1).findings[0]
    assert str(finding).startswith("It leaks: ")
    assert words in str(finding)
    with pytest.raises(Fault) as again:
        reproduce(game, finding)
    assert str(again.value) == str(finding.fault)


@pytest.mark.parametrize(
    "game",
    [
        *(variant(Resampled(), moves=("draw", it)) for it in ("discard", "look", "show")),
        variant(Dice()),
        variant(CRAZY_EIGHTS),
    ],
    ids=["a discard", "a look", "a showdown", "dice that are shown and rolled again", "eights"],
)
def test_what_may_rightly_be_told_is_no_leak(game):
    found = report(game, matches=3)
    assert (found.findings, found.warnings) == ([], {})


def test_an_answer_to_a_move_that_resampling_forgets_is_only_a_warning():
    game = noticing(Resampled(), lambda b, a: a.moves and Notice(b.moves % 2, a.stock[0]))
    found = report(game)
    assert found.findings == []
    assert "notices answers a seat's move with something" in found.warnings["answer"]


def test_the_order_of_a_dict_and_the_type_of_a_sequence_are_no_leak():
    def status(view, state, seat):
        pairs = [("a", []), ("b", [1])] if state.stock[:1] < ("6",) else [("b", (1,)), ("a", ())]
        return dict(pairs)

    assert report(showing(Resampled(), status=status)).findings == []


@pytest.mark.parametrize(
    ("resample", "words"),
    [
        (lambda sample, state, *_: state, "changed nothing, so secrets were not checked"),
        (
            lambda sample, state, seat, chance: dataclasses.replace(state, chance=chance),
            "changed nothing but a Chance",
        ),
        (lambda sample, state, seat, _: state if seat is None else sample, "for an observer"),
        (lambda sample, *_: dataclasses.replace(sample, moves=8), "the match is over in it"),
        (lambda sample, *_: dataclasses.replace(sample, hands=None), "raised TypeError"),
        (
            lambda sample, *_: dataclasses.replace(sample, stock=list(sample.stock)),
            "comes back from the store as another",
        ),
        (
            lambda sample, state, seat, _: (
                sample
                if seat is not None
                else dataclasses.replace(sample, hands=tuple(DECK[: len(it)] for it in state.hands))
            ),
            "2C is dealt twice",
        ),
    ],
)
def test_a_poor_resample_hidden_gets_a_warning(resample, words):
    found = report(variant(Resampled(), resample_hidden=resample, notices=lambda *_: []))
    assert found.findings == []
    assert words in " ".join(found.warnings.values())


@pytest.mark.parametrize(
    ("resample", "kind"), [(lambda *_: None, "malformed"), (lambda *_: 1 // 0, "crashes")]
)
def test_a_resample_hidden_that_fails_is_a_fault(resample, kind):
    (finding,) = report(variant(Resampled(), resample_hidden=resample)).findings
    assert (finding.fault.kind, "resample_hidden" in str(finding)) == (kind, True)


def with_cards(card):
    return variant(Drawing(), card=lambda _, *arguments: card(*arguments))


@pytest.mark.parametrize(
    "card",
    [
        lambda card, is_up, at: Card(card * is_up, id=card),
        lambda card, is_up, at: Card(card) if is_up else Card("?", id=card),
        lambda card, is_up, at: Card(card * is_up, id=str(DECK.index(card))),
    ],
    ids=["its label", "only when face down", "its number in the deck"],
)
def test_a_telling_id_is_caught_without_resample_hidden(card):
    game = with_cards(card)
    (finding,) = report(game, matches=8).findings
    assert str(finding).startswith("It leaks: in the zone 'hand', an observer sees face-down cards")
    assert reproduce(game, finding).view().zones[0].cards[0].id


def test_ids_of_positions_and_ids_made_for_one_match_tell_nothing():
    def view(view, state, seat):
        tokens = Chance(state.chance.seed).shuffled(range(len(DECK)))
        for zone, hand in zip(view.zones, state.hands, strict=True):
            ids = [str(tokens[DECK.index(card)]) for card in hand]
            zone.cards[:] = [replace(it, id=id) for it, id in zip(zone.cards, ids, strict=True)]
        return view

    by_position = with_cards(lambda card, is_up, at: Card(card[0] * is_up, id=str(at)))
    for game in (by_position, variant(Drawing(), view=view)):
        found = report(game, matches=8)
        assert found.findings == []
        assert list(found.warnings.values()) == [
            "secrets were not checked, because the game has no resample_hidden."
        ]
