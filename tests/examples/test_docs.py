"""The code in the pages for authors runs as it is printed."""

import re
import subprocess
import sys

from tests.support.examples import CONNECT_FOUR_FILE, EXAMPLES
from tictac import Game


def page(name):
    return (EXAMPLES.parent / "docs" / name).read_text("utf-8")


def blocks(name):
    return re.findall(r"```python\n(.*?)```", page(name), re.DOTALL)


def test_the_tutorials_blocks_make_the_example():
    *parts, _ = blocks("tutorial.md")
    example = CONNECT_FOUR_FILE.read_text().splitlines()[1:]
    assert list(filter(None, "".join(parts).splitlines())) == list(filter(None, example))


def test_the_pages_tests_pass(tmp_path):
    *parts, tests = blocks("tutorial.md")
    (tmp_path / "connect_four.py").write_text("".join(parts))
    (tmp_path / "test_connect_four.py").write_text(tests)
    (tmp_path / "test_reference.py").write_text("".join(blocks("games.md")), "utf-8")
    command = [sys.executable, "-m", "pytest", "-q", "--disable-plugin-autoload"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=100)
    assert "3 passed" in ran.stdout, ran.stdout


def test_the_reference_names_all_of_the_interface():
    public = {name for name in (*vars(Game), *Game.__annotations__) if not name.startswith("_")}
    assert {name for name in public if not re.search(rf"`{name}[`(]", page("games.md"))} == set()
