"""What a client knows of its matches. It turns replies and updates into events; no I/O."""

from collections import OrderedDict
from collections.abc import Callable
from typing import Any

import msgspec
from msgspec.structs import replace

from tictac.client import events
from tictac.client.forms import Reply, State

KEPT_ENDINGS = 1000


class Memory:
    """Invariant: `states` has a match from its first state until it ends, or we part from it."""

    def __init__(self, tell: Callable[[events.Event], None]) -> None:
        self.states: dict[str, State] = {}
        self.codes: dict[str, str] = {}
        """The codes of the private matches that are watched."""
        self.stale: set[str] = set()
        """The matches of which the present connection has not heard yet."""
        self.ended: OrderedDict[str, State] = OrderedDict()
        self.surprises: dict[str, State] = {}
        """The seats that we learnt of from updates, and not from replies."""
        self._fixed: dict[str, dict[str, Any]] = {}
        self._tell = tell

    def replied(self, verb: str, match: str, data: dict[str, Any]) -> Reply:
        if verb == "LEA" and match in self.states and self.states[match].seat is None:
            self.forget(match)
        if verb == "HIS" or "currentBoard" not in data:
            return Reply(match, data)
        known, state = self.states.get(match), self._complete(data)
        if verb == "OBS" and state.finished:
            # No update follows this reply, so it is all that we hear of the ending.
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
        elif known is not None or not state.finished:
            self._advance(state, reply=True)
        if match not in self.states:
            self._fixed.pop(match, None)
        return Reply(match, data, state)

    def updated(self, match: str, data: dict[str, Any]) -> None:
        def text(key: str) -> str:
            return str(data.get(key) or "")

        match text("event"):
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
                self._tell(events.Message(match, text("text"), text("from"), text("to"), data))
            case "achievementAwarded":
                self._tell(events.AchievementAwarded(match, text("title"), text("caption")))
            case "rematchOffered":
                self._tell(events.RematchOffered(match, text("from")))
            case name:
                self._tell(events.OtherEvent(match, name, data))

    def lose(self, match: str, reason: str) -> None:
        if match in self.states:
            self.forget(match)
            self._tell(events.MatchLost(match, reason))

    def forget(self, match: str) -> None:
        self.states.pop(match, None)
        self.codes.pop(match, None)
        self._fixed.pop(match, None)
        self.stale.discard(match)

    def _complete(self, data: dict[str, Any]) -> State:
        """The state, with what only the first one of its match was sent with."""
        state = msgspec.convert(data, State)
        if keys := data.get("fixed"):
            self._fixed[state.match] = {key: state.status.get(key) for key in keys}
        elif fixed := self._fixed.get(state.match):
            state = replace(state, status={**fixed, **state.status})
        known = self.states.get(state.match) or self.ended.get(state.match)
        if known and known.board and known.board.terrain and state.board:
            terrain = state.board.terrain or known.board.terrain
            state = replace(state, board=replace(state.board, terrain=terrain))
        return state

    def _advance(self, state: State, reply: bool) -> None:
        known = self.states.get(state.match)
        self.stale.discard(state.match)
        if known is not None and state.seq < known.seq:
            return
        self.states[state.match] = state
        unforeseen = known is None and not reply and state.seat is not None
        if unforeseen and len(self.surprises) < KEPT_ENDINGS:
            self.surprises[state.match] = state
        if known is None or state.seq > known.seq:
            self._tell(events.StateChanged(state.match, state, reply))

    def _finish(self, event: events.MatchFinished) -> None:
        self.forget(event.match)
        self.ended[event.match] = event.state
        if len(self.ended) > KEPT_ENDINGS:
            self.ended.popitem(last=False)
        self._tell(event)
