"""What a client knows of its matches. It turns replies and updates into events; no I/O."""

from collections import OrderedDict
from collections.abc import Callable
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from tictac.client import amending, events
from tictac.client.lobby import LobbyState, changed, with_chat
from tictac.client.strays import Strays
from tictac.protocol.forms import Reply, State
from tictac.protocol.terms import Terms
from tictac.system.environment import REAL, Now

T = TypeVar("T")

KEPT_ENDINGS = 1000
"""How many finished matches, and how many unexpected seats, are remembered."""


class MatchTracker:
    """Keeps the latest state of each match that the client plays or watches.

    Invariant: `states` has a match from its first state until it ends, or the client leaves it.
    """

    def __init__(self, tell: Callable[[events.Event], None], now: Now = REAL.time.now) -> None:
        self.states: dict[str, State] = {}
        self.lobby: LobbyState | None = None
        """None unless the client has subscribed to the lobby."""
        self.codes: dict[str, str] = {}
        """The codes of the private matches that are watched."""
        self.stale: set[str] = set()
        """The matches whose state has not yet arrived on the current connection."""
        self.ended: OrderedDict[str, State] = OrderedDict()
        self.unexpected_seats: dict[str, State] = {}
        """The seats that we learnt of from updates, and not from replies."""
        self.strays = Strays()
        self.withdraw: Callable[[str], object] = lambda _: None
        """Resigns from a stray. Whoever has the connection sets it."""
        self.moving: dict[str, str | None] = {}
        """The matches from which our seat is being moved, and where to once the server has said.

        Each stays in `states`, as waiting, until `end_move`.
        """
        self.moved: OrderedDict[str, str] = OrderedDict()
        self.on_requeue: Callable[[State, bool], None] = lambda _, __: None
        """Is told that our seat is being moved, and whether that began during an outage."""
        self._emit, self._now = tell, now
        self._arrivals: dict[str, float] = {}

    def age(self, match: str) -> float:
        return self._now() - self._arrivals[match] if match in self._arrivals else 0

    def replied(self, verb: str, match: str, data: dict[str, Any]) -> Reply:
        if verb == "LEA" and match in self.states and self.states[match].seat is None:
            self.forget(match)
        if verb == "LOB" and "matches" in data:
            self.lobby = msgspec.convert(data, LobbyState)
            self._emit(events.LobbyChanged("", self.lobby))
        elif verb == "LOB":
            self.lobby = None
        if verb == "HIS" or "currentBoard" not in data:
            return Reply(match, data)
        known, state = self.states.get(match), self._complete(data)
        if verb == "ACC" or (verb == "OBS" and state.seat is None):
            self.strays.release(match)
        if match in self.strays:
            return Reply(match, data, state)
        if verb == "OBS" and state.finished:
            # No update follows this reply, so report the ending from the reply itself.
            if known is not None:
                self._advance(state, reply=True)
                self._finish(events.MatchFinished(match, state))
        elif verb == "PLA" and state.seat is None:
            # We have left, or this answers a repeated key after we did.
            if known is not None and known.seat is not None:
                self._advance(state, reply=True)
                self.forget(match)
        elif verb == "OBS" and state.seat is None and known is not None and known.seat is not None:
            self.lose(match, "not_a_player")
        elif verb == "DEC" and (known is None or state.seat is None):
            # We have declined a challenge or left a waiting match, and get no more updates of it.
            if known is not None:
                self._advance(state, reply=True)
                self.forget(match)
        elif known is not None or not state.finished:
            self._advance(state, reply=True)
        return Reply(match, data, state)

    def updated(self, match: str, data: dict[str, Any]) -> None:
        def text(key: str) -> str:
            return str(data.get(key) or "")

        match text("event"):
            case "stateChanged" if self._is_stray(match, data):
                self.withdraw(match)
            case _ if match in self.strays:
                pass
            case "stateChanged" if match not in self.ended:
                self._advance(self._complete(data), reply=False)
            case "matchFinished" if match not in self.ended:
                state = self._complete(data.get("gameBoard", {}))
                self._advance(state, reply=False)
                score, moves = data.get("score"), data.get("moves", [])
                self._finish(events.MatchFinished(match, state, score, moves))
            case "stateChanged" | "matchFinished":
                pass
            case "matchLost":
                self.lose(match, text("reason"))
            case "message":
                sender = text("from")
                observer = text("from.role") == "observer" or self._lacks_seat(match, sender)
                self._emit(events.Message(match, text("text"), sender, text("to"), data, observer))
            case "achievementAwarded":
                self._emit(events.AchievementAwarded(match, text("title"), text("caption")))
            case "rematchOffered":
                self._emit(events.RematchOffered(match, text("from"), bool(data.get("rated"))))
            case "ratingChanged":
                self._emit(msgspec.convert({**data, "match": match}, events.RatingChanged))
            case "requeued":
                if self._begin_move(match, unheard=False):
                    self.moving[match] = text("to")
            case "offered":
                self._amend(match, lambda it: amending.with_offer(it, text("from"), text("offer")))
                self._emit(events.Offered(match, text("from"), text("offer")))
            case "declined":
                self._amend(match, lambda it: amending.without_offer(it, text("offer")))
                self._emit(events.Declined(match, text("from"), text("offer")))
            case "takenBack":
                self._emit(events.TakenBack(match, text("from"), int(text("to") or 0)))
            case "presence":
                left = None if data.get("left") is None else float(data["left"])
                self._note(events.Presence(match, text("from"), bool(data.get("here")), left))
            case "challenged":
                terms = msgspec.convert(data.get("terms") or {}, Terms)
                self._emit(events.Challenged(match, text("from"), text("game"), terms))
            case "paired":
                self._emit(events.Paired(match, text("tournament"), int(text("round") or 0)))
            case "bye" | "leftOut" | "removed" | "tournamentFinished" as what if text("tournament"):
                self._emit(events.TournamentNews("", text("tournament"), what))
            case "expired":
                self._emit(events.Expired(match))
            case "lobbyChanged" if self.lobby is not None:
                self.lobby = changed(self.lobby, data)
                self._emit(events.LobbyChanged("", self.lobby))
            case "lobbyMessage" if self.lobby is not None:
                self.lobby = with_chat(self.lobby, text("from"), text("text"))
                self._emit(events.LobbyMessage("", text("from"), text("text")))
            case name:
                self._emit(events.OtherEvent(match, name, data))

    def end_move(self, old: State, to: str | None, reason: str) -> None:
        """The seat in `old` is now in the match `to`, or else it is lost for this `reason`."""
        del self.moving[old.match]
        if not to:
            self.lose(old.match, reason)
        else:
            self.forget(old.match)
            _keep(self.moved, old.match, to)
            self._emit(events.SeatMoved(old.match, to))
        _keep(self.ended, old.match, old)

    def lose(self, match: str, reason: str) -> None:
        if match in self.states:
            self.forget(match)
            self._emit(events.MatchLost(match, reason))

    def forget(self, match: str) -> None:
        self.states.pop(match, None)
        self.codes.pop(match, None)
        self.stale.discard(match)
        self._arrivals.pop(match, None)

    def _begin_move(self, match: str, unheard: bool) -> bool:
        """Returns False if we have no seat there that could be moved."""
        if (known := self.states.get(match)) is None or known.seat is None:
            return False
        if match not in self.moving:
            self.moving[match] = None
            self.on_requeue(known, unheard)
        return True

    def _amend(self, match: str, change: Callable[[State], State]) -> None:
        if match in self.states:
            self.states[match] = change(self.states[match])

    def _note(self, event: events.Presence) -> None:
        # Every time in a state counts from the state's arrival.
        left = None if event.left is None else event.left + self.age(event.match)
        self._amend(
            event.match, lambda it: amending.with_presence(it, event.name, event.here, left)
        )
        self._emit(event)

    def _lacks_seat(self, match: str, sender: str) -> bool:
        """Tells an observer by the name, because a node of the first release marks none."""
        state = self.states.get(match)
        return bool(sender and state and sender not in state.players.values())

    def _is_stray(self, match: str, data: dict[str, Any]) -> bool:
        if match in self.states or match in self.ended or data.get("phase") == "finished":
            return False
        return match in self.strays or self.strays.claim(msgspec.convert(data, State))

    def _complete(self, data: dict[str, Any]) -> State:
        state = msgspec.convert(data, State)
        return completed(state, data, self.states.get(state.match) or self.ended.get(state.match))

    def _advance(self, state: State, reply: bool) -> None:
        known = self.states.get(state.match)
        if not (reply and state.finished):  # No update may follow a repeated move's reply.
            self.stale.discard(state.match)
        if state.ending == "requeued" and self._begin_move(state.match, unheard=reply):
            return
        if known is not None and state.seq < known.seq:
            return
        self.states[state.match], self._arrivals[state.match] = state, self._now()
        unforeseen = known is None and not (reply or state.tournament) and state.seat is not None
        if unforeseen and len(self.unexpected_seats) < KEPT_ENDINGS:
            self.unexpected_seats[state.match] = state
        if known is None or state.seq > known.seq:
            self._emit(events.StateChanged(state.match, state, reply))

    def _finish(self, event: events.MatchFinished) -> None:
        if event.match not in self.moving:
            self.forget(event.match)
            _keep(self.ended, event.match, event.state)
            self._emit(event)


def _keep(latest: OrderedDict[str, T], match: str, value: T) -> None:
    latest[match] = value
    if len(latest) > KEPT_ENDINGS:
        latest.popitem(last=False)


def completed(state: State, data: dict[str, Any], known: State | None) -> State:
    """A state decoded from `data`, with what is sent once: fixed fields and unchanged terrain."""
    if known and known.fixed and not state.fixed:
        fixed = {key: known.status.get(key) for key in known.fixed}
        state = replace(state, status=fixed | state.status, fixed=known.fixed)
    # Only the main board's terrain is ever left out. Each of `boards` always comes whole.
    if known and known.board and state.board and "terrain" not in data["board"]:
        state = replace(state, board=replace(state.board, terrain=known.board.terrain))
    return state
