"""Saying no."""

from msgspec import Struct


class Refusal(Struct, frozen=True):
    """Why something was not done: a sentence for a person, and a stable code for a program."""

    reason: str
    code: str = "illegal_move"
