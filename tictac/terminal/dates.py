"""Times of the club's records, in the player's time zone."""

from datetime import UTC, datetime


def day(seconds: int) -> str:
    return minute(seconds).partition(" ")[0]


def minute(seconds: int) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC).astimezone():%Y-%m-%d %H:%M}"
