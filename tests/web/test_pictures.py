"""A game's pictures are served, and nothing else of the disk is."""

import os
from urllib.parse import quote

import pytest

from tests.support.embedded import EmbeddedNode
from tests.web.test_files import get
from tictac.plugins import games_in, picture_folders
from tictac.web.pictures import CHUNK, MAX_BYTES, find

GAME = """
from tictac.games.tictactoe import TicTacToe

class Painted(TicTacToe):
    name = "painted"
    pictures = "art"
"""
SCRIPTED = """<svg xmlns="http://www.w3.org/2000/svg" onload="document.title = 'ran'">
<title>still</title><style>rect { fill: rgb(1, 2, 3) }</style><rect width="9" height="9"/>
<script>document.title = "ran"</script></svg>"""
LONG = bytes(range(251)) * (CHUNK // 100)


@pytest.fixture(scope="module")
def art(tmp_path_factory):
    home = tmp_path_factory.mktemp("game")
    (home / "painted.py").write_text(GAME)
    art = home / "art"
    for folder in ("cards", ".drafts", "folder.png"):
        (art / folder).mkdir(parents=True)
    for name in ("a.png", "B.JPG", "la reine é #1?.webp", "cards/ace.gif", "100%.png"):
        (art / name).write_bytes(LONG)
    for name in ("../secret.png", ".hidden.png", ".drafts/a.png", "notes.txt", "page.html"):
        (art / name).write_text("secret")
    (art / "scripted.svg").write_text(SCRIPTED)
    (art / "huge.png").write_bytes(bytes(MAX_BYTES + 1))
    links = {"same": "a.png", "out": "../secret.png", "text": "notes.txt", "shy": ".hidden.png"}
    for name, target in {**links, "loop": "loop.png"}.items():
        (art / f"{name}.png").symlink_to(target)
    (art / "up").symlink_to("..")
    os.mkfifo(art / "pipe.png")
    return art


@pytest.fixture(scope="module")
def node(art):
    node = EmbeddedNode(*games_in(art.parent / "painted.py"))
    yield node
    node.close()


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("a.png", "png"),
        ("B.JPG", "jpeg"),
        ("la reine é #1?.webp", "webp"),
        ("100%.png", "png"),
        ("cards/ace.gif", "gif"),
        ("same.png", "png"),
    ],
)
def test_a_picture_is_served_whole_with_its_type(node, name, kind):
    for written in (quote(name), quote(name, safe="")):
        response, body = get(node, f"/pictures/painted/{written}")
        assert (response.status, body) == (200, LONG)
        assert response.headers["Content-Type"] == f"image/{kind}"
        assert response.headers["X-Content-Type-Options"] == "nosniff"


def test_nothing_else_is_served(node, art):
    names = [
        *("../secret.png", "%2e%2e/secret.png", "..%2fsecret.png", "..%5csecret.png"),
        *(str(art.parent / "secret.png"), quote(str(art.parent / "secret.png"), safe="")),
        *(".hidden.png", ".drafts/a.png", "notes.txt", "page.html", "../painted.py", "cards", ""),
        *("out.png", "text.png", "shy.png", "loop.png", "up/secret.png", "pipe.png", "folder.png"),
        *("none.png", "a%00.png", "%ff.png", "a.png/b.png", "x" * 5000 + ".png", "huge.png"),
    ]
    paths = [f"/pictures/painted/{name}" for name in names]
    for path in [*paths, "/pictures/tictactoe/a.png", "/pictures/none/a.png"]:
        response, body = get(node, path)
        assert response.status == 404, path
        assert b"secret" not in body and bytes(art) not in body
    assert b"larger than 4 MiB" in get(node, "/pictures/painted/huge.png")[1]


def test_a_picture_is_sent_again_only_once_it_has_changed(node, art):
    (art / "new.png").write_bytes(b"one")
    held = {"If-None-Match": get(node, "/pictures/painted/new.png")[0].headers["ETag"]}
    assert get(node, "/pictures/painted/new.png", **held)[0].status == 304
    (art / "new.png").write_bytes(b"other")
    assert get(node, "/pictures/painted/new.png", **held)[1] == b"other"


def test_two_versions_of_a_picture_are_never_mixed(art):
    (art / "changing.png").write_bytes(LONG)
    picture = find(art, "changing.png")
    (art / "changing.png").write_bytes(LONG + b"more")
    with pytest.raises(OSError, match="changed"):
        picture.read(CHUNK)


def test_a_variant_in_another_folder_has_the_pictures_of_its_base(art, tmp_path):
    [base] = games_in(art.parent / "painted.py")
    variant = type("Variant", (type(base),), {"name": "variant"})()
    assert picture_folders([variant]) == {"variant": art}


def test_a_missing_folder_is_logged(tmp_path, caplog):
    (tmp_path / "painted.py").write_text(GAME)
    picture_folders(games_in(tmp_path / "painted.py"))
    assert f"no folder {tmp_path / 'art'}" in caplog.text


def test_a_drawing_that_is_opened_as_a_page_has_its_style_but_runs_no_script(node, browse):
    tab = browse().visit(node, "pictures/painted/scripted.svg")
    assert tab.page.title() == "still"
    fill = tab.page.evaluate("getComputedStyle(document.querySelector('rect')).fill")
    assert fill == "rgb(1, 2, 3)"
    assert any("Blocked script execution" in fault for fault in tab.faults())
    tab.forget_faults()
