"""Who may reach `tictac dev`."""

import aiohttp
import pytest

from tests.dev.games import PEBBLES


async def test_only_its_own_page_on_loopback_is_served(develop):
    author = await develop(PEBBLES)
    port = author.url.rpartition(":")[2]
    for headers in (
        {"Host": f"other.example:{port}"},
        {"Host": f"other.example:{port}", "Origin": f"http://other.example:{port}"},
        {"Host": f"localhost.other.example:{port}"},
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ):
        for path in ("/", "/dev/static/main.js", "/pictures/pebbles/a.png"):
            assert (await author.http.get(author.url + path, headers=headers)).status == 403
        with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
            await author.http.ws_connect(f"{author.url}/ws", headers=headers)

    forwarded = {"Host": "localhost:9000", "Origin": "http://localhost:9000"}
    page = await author.http.get(author.url, headers=forwarded)
    assert 'href="web/static/css/table.css"' in await page.text()
    assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
    assert (await author.http.get(f"{author.url}/dev/static/../server.py")).status == 404
