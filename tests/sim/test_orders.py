from types import SimpleNamespace

import pytest

from sim.orders import OrderBook


@pytest.mark.parametrize(("took", "possible"), [(0.01, ["left"]), (3, ["joined", "left"])])
def test_an_order_is_replaced_by_the_next_unless_it_may_have_been_sent_twice(took, possible):
    clock = SimpleNamespace(now=1.0)
    book = OrderBook(lambda: clock.now)
    with book.sending("entry", "joined"):
        clock.now += took
    clock.now = 10.0
    with book.sending("entry", "left"):
        clock.now += 0.01
    assert book.possible("entry", asked=0) == ["", "joined", "left"]
    assert book.possible("entry", asked=11) == possible
