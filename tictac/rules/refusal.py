"""The value that rules and commands return in order to refuse something."""

from typing import final

from msgspec import Struct


@final
class Refusal(Struct, frozen=True):
    """Why something was not done: a sentence for a person, and a stable code for a program."""

    reason: str
    code: str = "illegal_move"
