"""Saves a finished match's record, or a member's data, in the current folder."""

import os
import re
from functools import partial
from pathlib import Path

from tictac.client import Record

MOST_COPIES = 100


def save_and_say(record: Record, private: bool = False) -> str:
    """Save it, and return a sentence on how that went."""
    try:
        return f"Saved as {save_record(record, private).name}"
    except OSError as error:
        return f"It could not be saved: {error.strerror}."


def save_record(record: Record, private: bool = False) -> Path:
    """Write a file that was not there before. Raises OSError if that can't be done.

    The server suggests the name, and can't choose the folder or make the file hidden.
    """
    name = Path(re.sub(r"[^\w.-]", "_", record.name)[-100:].lstrip(".-") or "match.txt")
    opener = partial(os.open, mode=0o600 if private else 0o666)
    for copy in range(1, MOST_COPIES + 1):
        path = Path.cwd() / (name if copy == 1 else name.with_stem(f"{name.stem}-{copy}"))
        try:
            with open(path, "x", encoding="utf-8", newline="", opener=opener) as file:
                file.write(record.text)
        except FileExistsError:
            continue
        return path
    raise FileExistsError(0, f"there are {MOST_COPIES} copies already")
