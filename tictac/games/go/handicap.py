"""The star points, and the fixed places of handicap stones on them."""

from tictac.games.go.points import Points, point_at

MOST_STONES = 9


def most_stones(size: int) -> int:
    """A board of even size has no middle line, and so only its corners take a stone."""
    return MOST_STONES if size % 2 else 4


def handicap_stones(size: int, handicap: int) -> Points:
    """The places that the Go Text Protocol fixes. A handicap of 1 is just the first move."""
    if handicap < 2:
        return 0
    low, middle = (3 if size >= 12 else 2), size // 2
    high = size - 1 - low
    places = [(low, low), (high, high), (low, high), (high, low)]
    places += [(low, middle), (high, middle), (middle, low), (middle, high)]
    if handicap >= 5 and handicap % 2:
        places[handicap - 1 :] = [(middle, middle)]
    return sum(1 << point_at(*place) for place in places[:handicap])


def star_points(size: int) -> Points:
    return handicap_stones(size, min(most_stones(size), 9 if size >= 15 else 5))
