"""The programs that play as guests or bots, on a server with accounts."""

import pytest

from goldchase import joining
from tests.client.support import Clients
from tictac.arena import server
from tictac.bench.load import LoadOptions, LoadRun
from tictac.cli import arena, bot
from tictac.client import Refused
from tictac.system.errors import OperatorError


async def test_each_says_that_the_server_is_for_members(embed):
    port = embed(guests=False, welcome="club.guests=yes").port
    with pytest.raises(OperatorError, match="is for members"):
        await server.connect(f":{port}", False, "arena", None)
    with pytest.raises(OperatorError, match="is for members"):
        await LoadRun(LoadOptions([("127.0.0.1", port)], 2, 0)).__aenter__()
    with pytest.raises(Refused, match=f"tictac play :{port}"):
        await joining.join(f":{port}", joining.JoinOptions("ana"))


async def test_a_bot_logs_in_with_its_token(embed, monkeypatch, tmp_path):
    node = embed()
    async with Clients() as connect:
        client = await connect("deep", node)
        await client.account.register_bot()
    with pytest.raises(OperatorError, match="TICTAC_TOKEN"):
        await bot._log_in(f":{node.port}", False, "deep", None)

    (file := tmp_path / "token").write_text(f"{client.token}\n")
    monkeypatch.setenv("TICTAC_TOKEN", client.token)
    assert arena.read_token(None) == arena.read_token(file) == client.token
    async with await bot._log_in(f":{node.port}", False, "deep", client.token) as entered:
        assert entered.id == client.id

    file.write_text("hunter2")
    with pytest.raises(OperatorError, match="holds no account's token") as caught:
        arena.read_token(file)
    assert "hunter2" not in str(caught.value)
