import stat
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tictac.config import cookie
from tictac.system.errors import OperatorError


@pytest.fixture(autouse=True)
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(cookie, "default_path", lambda: tmp_path / "config" / "cookie")
    return cookie.default_path()


def test_nodes_that_start_at_once_make_one_private_cookie(path):
    together = threading.Barrier(8)

    def load(_):
        together.wait()
        return cookie.load(None, None)

    with ThreadPoolExecutor(8) as pool:
        (made,) = set(pool.map(load, range(8)))
    assert len(bytes.fromhex(made)) == 32
    assert cookie.load(None, None) == made
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert list(path.parent.iterdir()) == [path]


def test_what_an_editor_adds_is_no_part_of_it(tmp_path, path):
    (file := tmp_path / "mine").write_bytes(b"\xef\xbb\xbftwo words\r\n")
    assert cookie.load(None, file) == cookie.load(" two words ", None) == "two words"
    assert not path.exists()


@pytest.mark.parametrize(
    ("text", "content", "complaint"),
    [
        ("x", b"x", "not both"),
        (" ", None, "is empty"),
        ("\udcff", None, "not UTF-8"),
        (None, b"\n", "is empty"),
        (None, b"\xff\xfe", "not UTF-8"),
    ],
)
def test_a_bad_cookie_gets_a_sentence(tmp_path, text, content, complaint):
    (file := tmp_path / "mine").write_bytes(content or b"")
    with pytest.raises(OperatorError, match=complaint):
        cookie.load(text, content and file)


def test_a_named_file_is_never_made(tmp_path):
    with pytest.raises(OperatorError, match="No such file"):
        cookie.load(None, tmp_path / "typo")
    assert list(tmp_path.iterdir()) == []
