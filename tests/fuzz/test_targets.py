"""The fuzzer's seeds and everything that it has found, without the fuzzer."""

from pathlib import Path

import pytest

from fuzz import targets


@pytest.mark.parametrize("name", targets.TARGETS)
def test_seeds_and_finds_hold(name):
    found = Path(targets.__file__).with_name("found").glob(f"{name}-*")
    for data in [*targets.seeds(name), *(path.read_bytes() for path in found)]:
        targets.TARGETS[name](data)


def test_the_line_target_notices_text_that_is_not_escaped(monkeypatch):
    monkeypatch.setattr(targets, "to_word", str)
    with pytest.raises(AssertionError):
        targets.lines(b"\xffMSG 1 . \x1b[2J\n")
