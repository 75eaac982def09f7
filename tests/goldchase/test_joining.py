import pytest

from goldchase import joining, maps
from goldchase.joining import JoinOptions
from goldchase.rules import GoldChase
from tests.goldchase.boards import CORRIDOR
from tictac.client import Refused


async def test_a_map_picks_the_match_on_a_running_node(embed):
    address, corridor = f":{embed(GoldChase()).port}", maps.parse(CORRIDOR.encode())
    choices = [JoinOptions(), JoinOptions(map=corridor), JoinOptions(map=corridor), JoinOptions()]
    seated = [await joining.join(address, options) for options in choices]
    usual, own, own_too, fullest = (state.match for _, state in seated)
    assert usual != own == own_too == fullest

    comb = "1\n" + ("* " * 50 + "\n" + " " * 100 + "\n") * 45
    with pytest.raises(Refused, match="too large to send"):
        await joining.join(address, JoinOptions(map=maps.parse(comb.encode())))
    for client, _ in seated:
        await client.bye()
