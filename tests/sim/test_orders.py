from sim.orders import OrderBook


def test_only_an_order_that_may_have_come_later_follows_another():
    now = [0]
    orders = OrderBook(lambda: now[0])
    for subject, value in ("first", "ana"), ("replay", "bob"), ("first", "none"):
        with orders.sending(subject, value):
            pass
        now[0] += 1
    assert orders.after("first", "replay", asked=0.5) == ["ana", "none"]
    assert orders.after("first", "replay", asked=3) == ["none"]
    assert orders.after("replay", "first", asked=3) == []
    assert orders.possible("first", asked=3) == ["none"]
    assert orders.possible("replay", asked=0.5) == ["", "bob"]
