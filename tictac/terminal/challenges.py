"""The challenges that wait for the player's answer, and the line that shows them on any screen."""

from dataclasses import dataclass
from time import monotonic

from textual.widgets import Static

from tictac import client as api
from tictac.client import Client
from tictac.drawing.durations import countdown
from tictac.terminal.games import Games
from tictac.widgets import plain

MOST = 100


@dataclass(frozen=True)
class Challenge:
    """One challenge. `what` is the game and clock; `deadline` is by `time.monotonic`."""

    match: str
    sender: str
    what: str
    deadline: float | None

    @property
    def sentence(self) -> str:
        left = f" {countdown(self.deadline - monotonic())} left." if self.deadline else ""
        return f"{self.sender} challenges you: {self.what}.{left}"


class Challenges:
    """The challenges that the player has not answered, oldest first."""

    def __init__(self, games: Games) -> None:
        self._games = games
        self._by_match: dict[str, Challenge] = {}

    @property
    def waiting(self) -> list[Challenge]:
        now = monotonic()
        return [it for it in self._by_match.values() if not it.deadline or it.deadline > now]

    async def load(self, client: Client) -> None:
        """Ask for the challenges that came, or ended, while the player was away."""
        known = self.waiting
        own = await client.my_matches() if self._games.takes_terms else []
        for challenge in known:
            self.remove(challenge.match)
        for it in (it for it in own if it.challenge):
            what = self._games.describe(it.game, it.terms)
            self._add(it.match, ", ".join(it.players), what, it.left)

    def hear(self, event: api.Event) -> str:
        """Follow an event, and return what it means for the player, if anything."""
        match event:
            case api.Challenged(terms=terms):
                what = self._games.describe(event.game, terms)
                return self._add(event.match, event.sender, what, terms.expires or None).sentence
            case api.Expired() if gone := self.remove(event.match):
                return f"{gone.sender}'s challenge has expired."
            case api.Declined(offer="challenge") if gone := self.remove(event.match):
                return f"{gone.sender}'s challenge is off."
            case api.StateChanged(state=state) if state.seat is not None:
                self.remove(event.match)
        return ""

    def find(self, match: str) -> Challenge | None:
        return self._by_match.get(match)

    def remove(self, match: str) -> Challenge | None:
        return self._by_match.pop(match, None)

    def _add(self, match: str, sender: str, what: str, seconds: float | None) -> Challenge:
        if len(self._by_match) >= MOST:
            del self._by_match[next(iter(self._by_match))]
        self._by_match[match] = Challenge(match, sender, what, seconds and monotonic() + seconds)
        return self._by_match[match]


class ChallengeLine(Static):
    """Shows the oldest challenge. It takes no focus, so it never interrupts a move."""

    DEFAULT_CSS = """
    ChallengeLine {
        display: none; height: 1; padding: 0 1; background: #6d28d9; color: #ffffff;
        text-wrap: nowrap; text-overflow: ellipsis;
    }
    """

    def __init__(self, challenges: Challenges) -> None:
        super().__init__()
        self._challenges = challenges

    def on_mount(self) -> None:
        self.set_interval(0.5, self._redraw)
        self._redraw()

    async def on_click(self) -> None:
        await self.run_action("app.answer_challenge")

    def _redraw(self) -> None:
        waiting = self._challenges.waiting
        self.display = bool(waiting)
        if waiting:
            more = f" ({len(waiting) - 1} more)" if len(waiting) > 1 else ""
            self.update(plain(f"C answers · {waiting[0].sentence}{more}", "bold"), layout=False)
