"""An asyncio client that keeps its seats through lost connections and restarted nodes.

async with await Client.connect("ana", "localhost:8000") as client:
    await client.new("tictactoe")
    async for event in client:
        if isinstance(event, StateChanged) and event.state.actions:
            await client.play(event.match, event.state.actions[0])
        elif isinstance(event, MatchFinished):
            break
"""

from tictac.client.account import Account, AccountInfo, Device
from tictac.client.addresses import DEFAULT_ADDRESS, parse_address
from tictac.client.answers import Catalog, HistoryStep, Record
from tictac.client.bot import play_out
from tictac.client.client import Client
from tictac.client.club import (
    ArchivedMatch,
    Club,
    Profile,
    ProfileAchievement,
    RankedPlayer,
    Rating,
    Results,
)
from tictac.client.connection import Opener
from tictac.client.errors import Disconnected, Refused, UnencryptedPasswordWarning
from tictac.client.events import (
    AchievementAwarded,
    Challenged,
    Declined,
    Event,
    EventsMissed,
    Expired,
    LobbyChanged,
    LobbyMessage,
    MatchFinished,
    MatchLost,
    Message,
    Offered,
    OtherEvent,
    Paired,
    Presence,
    RatingChanged,
    Reconnected,
    Reconnecting,
    RematchOffered,
    SeatMoved,
    StateChanged,
    TakenBack,
    TournamentNews,
)
from tictac.client.lobby import LobbyState
from tictac.client.moderation import (
    Invitation,
    LogEntry,
    MemberInfo,
    Moderation,
    Report,
    ResetLink,
    Sanction,
)
from tictac.client.notices import Channel, Notices
from tictac.client.pages import Page
from tictac.client.positions import GamePosition, MissingRules
from tictac.client.tournaments import Tournaments
from tictac.protocol.club_info import ClubInfo
from tictac.protocol.forms import (
    Bank,
    Clock,
    ClockPreset,
    GameInfo,
    MatchInfo,
    MatchPage,
    NodeInfo,
    Offer,
    OwnMatch,
    PlayerInfo,
    PlayerPage,
    Reply,
    State,
)
from tictac.protocol.terms import Terms
from tictac.protocol.tournament_forms import (
    Pairing,
    Standing,
    Tournament,
    TournamentInfo,
    TournamentRef,
)

__all__ = [
    "DEFAULT_ADDRESS",
    "Account",
    "AccountInfo",
    "AchievementAwarded",
    "ArchivedMatch",
    "Bank",
    "Catalog",
    "Challenged",
    "Channel",
    "Client",
    "Clock",
    "ClockPreset",
    "Club",
    "ClubInfo",
    "Declined",
    "Device",
    "Disconnected",
    "Event",
    "EventsMissed",
    "Expired",
    "GameInfo",
    "GamePosition",
    "HistoryStep",
    "Invitation",
    "LobbyChanged",
    "LobbyMessage",
    "LobbyState",
    "LogEntry",
    "MatchFinished",
    "MatchInfo",
    "MatchLost",
    "MatchPage",
    "MemberInfo",
    "Message",
    "MissingRules",
    "Moderation",
    "NodeInfo",
    "Notices",
    "Offer",
    "Offered",
    "Opener",
    "OtherEvent",
    "OwnMatch",
    "Page",
    "Paired",
    "Pairing",
    "PlayerInfo",
    "PlayerPage",
    "Presence",
    "Profile",
    "ProfileAchievement",
    "RankedPlayer",
    "Rating",
    "RatingChanged",
    "Reconnected",
    "Reconnecting",
    "Record",
    "Refused",
    "RematchOffered",
    "Reply",
    "Report",
    "ResetLink",
    "Results",
    "Sanction",
    "SeatMoved",
    "Standing",
    "State",
    "StateChanged",
    "TakenBack",
    "Terms",
    "Tournament",
    "TournamentInfo",
    "TournamentNews",
    "TournamentRef",
    "Tournaments",
    "UnencryptedPasswordWarning",
    "parse_address",
    "play_out",
]
