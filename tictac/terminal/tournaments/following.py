"""Decides when to take the player to a tournament's match, and words a tournament's news."""

from dataclasses import dataclass, field

from tictac import client as api
from tictac.client import Client, State
from tictac.client.turns import holds_fast_seat
from tictac.drawing.words import shorten
from tictac.terminal.own_tournaments import OwnTournaments
from tictac.widgets import MatchScreen

NEWS = {
    "bye": "You have no opponent in this round of your tournament.",
    "leftOut": "You missed a match, and are left out of the next rounds."
    " To come back, press j in the tournament.",
    "removed": "The organiser has removed you from a tournament.",
    "tournamentFinished": "Your tournament is over.",
}


@dataclass
class MatchCalls:
    """Finds the tournament match that the player should be taken to.

    It goes by the seats that the client has, so a `Paired` that was missed makes no difference.
    The player is taken to each match once, and may then go elsewhere.
    """

    client: Client
    own: OwnTournaments
    _announced: set[str] = field(default_factory=set)
    _visited: set[str] = field(default_factory=set)

    def hear(self, event: api.Event) -> str:
        """Returns what to tell the player, if anything."""
        if isinstance(event, api.TournamentNews):
            if event.what == "tournamentFinished":
                self.own.ids.discard(event.tournament)
            return NEWS.get(event.what, "")
        state = self.client.states.get(event.match)
        if state is None or state.seat is None or state.tournament is None:
            return ""
        if state.match in self._announced:
            return ""
        self._announced = self._announced & self.client.states.keys() | {state.match}
        self.own.ids.add(state.tournament.id)
        return f"{round_name(state)}: you have a match. It is in the lobby."

    def visit(self, match: str) -> None:
        """Note that a match has been on the screen."""
        self._visited = self._visited & self.client.states.keys() | {match}

    def due(self, shown: MatchScreen | None) -> State | None:
        """The match to go to now. Nobody is taken from a live match that they play."""
        playing = shown and not shown.over and shown.state.phase == "playing"
        if shown and playing and holds_fast_seat(shown.state):
            return None
        live = (it for it in self.client.states.values() if it.tournament and holds_fast_seat(it))
        return next((it for it in live if not (it.finished or it.match in self._visited)), None)


def round_name(state: State) -> str:
    """Such as `Club night, round 2`. Empty if the match is of no tournament."""
    place = state.tournament
    return f"{shorten(place.name, 20) or 'Tournament'}, round {place.round}" if place else ""
