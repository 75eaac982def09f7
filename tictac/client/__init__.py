"""An asyncio client that keeps its seats through lost connections and restarted nodes.

async with await Client.connect("ana", "localhost:8000") as client:
    await client.new("tictactoe")
    async for event in client:
        if isinstance(event, StateChanged) and event.state.actions:
            await client.play(event.match, event.state.actions[0].move)
        elif isinstance(event, MatchFinished):
            break
"""

from tictac.client.addresses import DEFAULT_ADDRESS, parse_address
from tictac.client.bot import play_out
from tictac.client.client import Client
from tictac.client.errors import Disconnected, Refused
from tictac.client.events import (
    AchievementAwarded,
    Event,
    EventsMissed,
    MatchFinished,
    MatchLost,
    Message,
    OtherEvent,
    Reconnected,
    Reconnecting,
    RematchOffered,
    StateChanged,
)
from tictac.client.forms import (
    Clock,
    GameInfo,
    MatchInfo,
    MatchPage,
    NodeInfo,
    PlayerInfo,
    PlayerPage,
    Reply,
    State,
)
from tictac.client.link import Opener

__all__ = [
    "DEFAULT_ADDRESS",
    "AchievementAwarded",
    "Client",
    "Clock",
    "Disconnected",
    "Event",
    "EventsMissed",
    "GameInfo",
    "MatchFinished",
    "MatchInfo",
    "MatchLost",
    "MatchPage",
    "Message",
    "NodeInfo",
    "Opener",
    "OtherEvent",
    "PlayerInfo",
    "PlayerPage",
    "Reconnected",
    "Reconnecting",
    "Refused",
    "RematchOffered",
    "Reply",
    "State",
    "StateChanged",
    "parse_address",
    "play_out",
]
