"""The code in the pages for authors runs as it is printed."""

import re
import subprocess
import sys

import pytest

import tictac
from tests.support.examples import CONNECT_FOUR_FILE, EXAMPLES
from tictac import Game

VIEW_PARTS = "View Board Tile Piece Map Place Link Marker Zone Card Score"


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
    (tmp_path / "test_reference.py").write_text("".join(blocks("checking.md")), "utf-8")
    command = [sys.executable, "-m", "pytest", "-q", "--disable-plugin-autoload"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=100)
    assert "4 passed" in ran.stdout, ran.stdout


def test_the_reference_names_all_of_the_interface():
    public = {name for name in (*vars(Game), *Game.__annotations__) if not name.startswith("_")}
    assert {name for name in public if not re.search(rf"`{name}[`(]", page("games.md"))} == set()


@pytest.mark.parametrize("name", ["games.md", "moves.md", "views.md"])
def test_the_reference_pages_code_runs(name):
    assert blocks(name)
    for block in blocks(name):
        exec(block, dict(vars(tictac)))


@pytest.mark.parametrize(
    ("name", "part"),
    [("moves.md", tictac.Action)]
    + [("views.md", getattr(tictac, it)) for it in VIEW_PARTS.split()],
)
def test_the_reference_names_every_field(name, part):
    fields = set(part.__struct_fields__) - {"face"}
    assert {it for it in fields if not re.search(rf"[`( ]{it}[`,)=]", page(name))} == set()


def test_every_link_and_picture_in_the_docs_exists():
    pages = [*EXAMPLES.parent.glob("*.md"), *EXAMPLES.parent.glob("docs/*.md")]
    links = [
        (it, to) for it in pages for to in re.findall(r"\]\(([^):#]+)[#)]", it.read_text("utf-8"))
    ]
    assert [(it.name, to) for it, to in links if not (it.parent / to).exists()] == []
