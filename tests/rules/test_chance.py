from collections import Counter

from tictac import Chance


def draws(count):
    chance = Chance(b"seed")
    for _ in range(count):
        yield (chance := chance.next())


def test_a_seed_always_gives_the_same_draws():
    """Stored matches are replayed with these draws, so the results must never change."""
    chance = Chance(b"seed")
    assert (chance.below(10**6), chance.next().below(10**6)) == (608371, 7290)
    assert "".join(chance.shuffled("abcdef")) == "dfebac"


def test_every_choice_is_about_as_likely():
    counts = Counter(chance.choice("abcdef") for chance in draws(6000))
    assert sorted(counts) == list("abcdef")
    assert all(900 < count < 1100 for count in counts.values())


def test_every_order_is_about_as_likely():
    counts = Counter(chance.shuffled("abc") for chance in draws(6000))
    assert len(counts) == 6
    assert all(sorted(order) == list("abc") and 900 < n < 1100 for order, n in counts.items())
