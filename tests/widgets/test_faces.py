import pytest
from msgspec.structs import replace

from tictac import Card, Zone
from tictac.widgets.faces import LARGE, card_width, draw_card


@pytest.mark.parametrize("height", [1, LARGE])
@pytest.mark.parametrize("card", [Card("oak"), Card(), Card.standard("QH"), Card.die(5)])
def test_any_card_shows_its_count(card, height):
    card, zone = replace(card, count=12), Zone("goods")
    face = draw_card(card, zone, card_width(card, zone, height, 2), height, taken=False)
    text = "\n".join(face.lines())
    assert "x12" in text and card.label in text
