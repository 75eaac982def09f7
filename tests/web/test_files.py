import http.client
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

from tictac.web.files import FOLDER

FILES = sorted(path.relative_to(FOLDER).as_posix() for path in FOLDER.rglob("*") if path.is_file())


def get(node, path, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", node.port, timeout=20)
    try:
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        return response, response.read()
    finally:
        connection.close()


def test_every_file_is_served_under_a_strict_policy(embed):
    node = embed()
    assert "main.js" in FILES
    for name in FILES:
        response, body = get(node, "/" if name == "index.html" else f"/static/{name}")
        assert body == (FOLDER / name).read_bytes()
        policy = response.headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy and "unsafe" not in policy


def test_an_unchanged_file_is_not_sent_again(embed):
    node = embed()
    tag = get(node, "/static/main.js")[0].headers["ETag"]
    for held in (tag, f"W/{tag}", f'"old", W/{tag},"other"', f'{tag[:-1]}-gzip"', "*"):
        response, body = get(node, "/static/main.js", **{"If-None-Match": held})
        assert (response.status, response.headers["ETag"], body) == (304, tag, b"")
    assert get(node, "/static/dom.js", **{"If-None-Match": tag})[0].status == 200


@pytest.mark.parametrize("path", ["/static/../files.py", "/static/%2e%2e/files.py", "/static/"])
def test_nothing_else_is_served(embed, path):
    assert get(embed(), path)[0].status == 404


def test_the_wheel_has_every_file(tmp_path):
    builder = WheelBuilder(str(Path(__file__).parents[2]))
    [wheel] = builder.build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        assert {f"tictac/web/static/{name}" for name in FILES} <= set(archive.namelist())
        assert "tictac/web/push-worker.js" in archive.namelist()
        assert {"tictac/web/client.js", "tictac/dev/static/index.html"} <= set(archive.namelist())
