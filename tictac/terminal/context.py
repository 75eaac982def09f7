"""What the club's screens share."""

from collections.abc import Callable
from dataclasses import dataclass, field

from tictac.client import Client, ClubInfo
from tictac.terminal.games import Games
from tictac.terminal.own_tournaments import OwnTournaments


@dataclass
class ClubContext:
    """The login and what is known of its server. `site` is where browsers reach the server."""

    client: Client
    games: Games
    site: str
    save_token: Callable[[], None]
    info: ClubInfo | None = None
    """None until the server has answered, and if it has no accounts."""
    leaving: str = ""
    """What to print if the login ends now, because the player has asked for that."""
    tournaments: OwnTournaments = field(default_factory=OwnTournaments)

    @property
    def is_member(self) -> bool:
        return self.client.account.exists
