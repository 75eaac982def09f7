"""Writes a match's state for each viewer. POS and REC apart, clients get it in no other way."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import UNSET, Raw
from msgspec.structs import replace

from tictac.drawing.prompts import move_lines, role_lines, typed_words
from tictac.drawing.seats import team_of
from tictac.drawing.telnet import draw
from tictac.drawing.words import wrap
from tictac.engine import offers, rated, standing, timing
from tictac.engine.clocks import Clocks
from tictac.engine.effects import UNKNOWN
from tictac.engine.encoded_parts import with_parts_encoded
from tictac.engine.events import Played
from tictac.engine.naming import named
from tictac.engine.state import MatchState
from tictac.protocol.forms import Clock, PlayedMove, State
from tictac.protocol.text import Mode, to_comments, to_fields, to_json
from tictac.rules.added_names import roles_of, teams_of
from tictac.rules.game import AnyGame, Pacing, Seat
from tictac.rules.names import mentions_player, with_names
from tictac.rules.panels import Team
from tictac.rules.refusal import Refusal
from tictac.rules.view import LOG_LINES, Action, Board, View

_LEFT_OUT: Any = UNSET
"""A field with this value is not written."""


class SentTerrain:
    """Remembers a match's terrain, so that it is sent only once unless it changes.

    Once it has changed, every state carries it, because a slow reader may skip any one of them.
    """

    first: Sequence[str] | None = None
    changes: bool = False

    def board_to_send(self, board: Board | None, arriving: bool) -> Board | None:
        terrain = tuple(board.terrain) if board else ()
        if self.first is None:
            self.first = terrain
        self.changes = self.changes or terrain != self.first
        if board is None:
            return None
        if self.changes and not terrain:
            return replace(board, terrain=[])  # A list is written, where the default is left out.
        return board if arriving or self.changes else replace(board, terrain=())


class Renderer:
    """Renders one MatchState, and asks the game for each view once, however many share it.

    A seat of None is an observer. `arriving` adds the parts that never change, for a viewer who
    has not had them yet.
    """

    __slots__ = (
        "_match_form", "_shared_form", "_shared_text", "_views", "away", "clock_left", "clocks",
        "game", "kept", "match", "node", "played", "terrain",
    )  # fmt: skip

    def __init__(
        self,
        game: AnyGame,
        match: MatchState,
        node: str,
        clock_left: float = 0.0,
        terrain: SentTerrain | None = None,
    ) -> None:
        """Without `terrain`, every state carries the terrain."""
        self.game = game
        self.match = match
        self.node = node
        self.clock_left = clock_left
        self.terrain = terrain
        self.clocks: Mapping[Seat, float] | None = None
        """The seconds left for each seat that is to move, if they are not all `clock_left`."""
        self.kept: Clocks | None = None
        """The match's Clocks as they stand now, if time has passed since its last change."""
        self.away: Mapping[Seat, float | None] | None = None
        """The players who have dropped, each with the seconds for which their seat is kept."""
        self.played: Played | None = None
        """The move that led to this state."""
        self._views: dict[Seat | None, View] = {}
        self._match_form: State | None = None
        self._shared_form: State | None = None
        self._shared_text = ""
        """The JSON form and the text, kept once made if the game shows every viewer the same."""

    def view(self, seat: Seat | None) -> View:
        """What a viewer is shown, with the players' names in it."""
        view = self._unnamed_view(seat)
        has_panels = view.log or view.tables or view.scores or view.zones or view.boards
        return (
            named(view, self.match) if has_panels or mentions_player(view.caption or "") else view
        )

    def _unnamed_view(self, seat: Seat | None) -> View:
        if self.game.open_information:
            seat = None
        view = self._views.get(seat)
        if view is None:
            view = self.game.view(self.match.state, seat)
            if view.log:
                view = replace(view, log=view.log[-LOG_LINES:])
            if self.match.reason == UNKNOWN:
                view = replace(view, status={**view.status, "match.result": UNKNOWN})
            self._views[seat] = view
        return view

    def actions(self, seat: Seat | None) -> list[Action]:
        """The moves that a viewer may make."""
        return named(self._unnamed_actions(seat), self.match)

    def _unnamed_actions(self, seat: Seat | None) -> list[Action]:
        if seat is None or seat not in self.match.turn:
            return []
        return list(self.game.legal_moves(self.match.state, seat))

    def reply(self, seat: Seat | None, mode: Mode, arriving: bool = False) -> str:
        """The state, as the payload of an OK."""
        if mode == "json":
            return self._json(seat, arriving)
        text = self._shared_text or self._text(seat)
        if arriving:
            if fixed := self._unnamed_view(seat).fixed:
                text += self._fields(fixed)
            if self.match.code and seat is not None:
                text += f" code={self.match.code}"
        return text if mode == "text" else text + to_comments(self._drawing(seat))

    def changed(self, seat: Seat | None, mode: Mode, arriving: bool = False) -> str:
        """The payload of `stateChanged`."""
        if mode == "json":
            return '{"event":"stateChanged",' + self.reply(seat, mode, arriving)[1:]
        if mode == "text" and self._shared_text and not arriving:
            return "event=stateChanged " + self._shared_text
        return "event=stateChanged " + self.reply(seat, mode, arriving)

    def finished(self, seat: Seat | None, mode: Mode) -> str:
        """The payload of `matchFinished`. It has no drawing: `stateChanged` carried the last."""
        if mode != "json":
            return "event=matchFinished " + self.reply(seat, "text")
        match, winners = self.match, self._ids(self.match.winners)
        moves = () if seat is None else match.player(seat).moves
        return to_json(
            {
                "event": "matchFinished",
                "instanceID": match.id,
                "seq": match.seq,
                "winner": winners[0] if len(winners) == 1 else None,
                "score": None if seat is None else match.scores[seat],
                "gameBoard": Raw(self._json(seat, False)),
                "moves": [self._move_form(move) for move in moves],
            }
        )

    def form(self, seat: Seat | None, arriving: bool = False, offering: bool = True) -> State:
        """The JSON form of the state. `offering` adds the seat's legal moves."""
        actions = self.actions(seat) if offering else []
        form = self._for_seat(self._with_view(self.view(seat), arriving), seat, actions)
        return form if offering else replace(form, offer_kinds=_LEFT_OUT)

    def _json(self, seat: Seat | None, arriving: bool) -> str:
        """The same as JSON. What viewers share is built and encoded once for all of them."""
        shared = None if arriving else self._shared_form
        if shared is None:
            shared = with_parts_encoded(self._with_view(self._unnamed_view(seat), arriving))
            if self.game.open_information and not arriving:
                self._shared_form = shared
        text = to_json(self._for_seat(shared, seat, self._unnamed_actions(seat)))
        if not mentions_player(text):
            return text
        # No name has a character that JSON would escape.
        return with_names(text, {at: it.name for at, it in enumerate(self.match.seats) if it})

    def _for_seat(self, form: State, seat: Seat | None, actions: list[Action]) -> State:
        if seat is None:
            return form
        clock = self._clock(seat) if self.clocks and form.clock else form.clock
        code = self.match.code or _LEFT_OUT
        return replace(form, seat=seat, actions=actions, clock=clock, code=code)

    def _with_view(self, view: View, arriving: bool) -> State:
        if self._match_form is None:
            self._match_form = self._about_match()
        return replace(
            self._match_form,
            status={**view.status, **view.fixed} if arriving else dict(view.status),
            board=self.terrain.board_to_send(view.board, arriving) if self.terrain else view.board,
            pieces={piece.id: piece for piece in view.pieces},
            zones=list(view.zones),
            caption=view.caption,
            text=view.text,
            fixed=list(view.fixed) if arriving and view.fixed else _LEFT_OUT,
            boards=list(view.boards) or _LEFT_OUT,
            scores=list(view.scores) or _LEFT_OUT,
            tables=list(view.tables) or _LEFT_OUT,
            log=list(view.log) or _LEFT_OUT,
            marks=list(view.marks) or _LEFT_OUT,
        )

    def _about_match(self) -> State:
        """The part of the form that is the same for every viewer, as an observer gets it."""
        game, match = self.game, self.match
        players, numbers, bots, roles, levels = {}, {}, {}, {}, {}
        for number, it in enumerate(match.seats):
            if it is not None:
                players[it.id], numbers[it.id] = it.name, number
                if it.bot:
                    bots[it.id] = it.bot
                if it.role:
                    roles[it.id] = it.role
                if it.level:
                    levels[it.id] = it.level
        turn, is_playing = self._ids(match.turn), match.phase == "playing"
        kept = self.kept or match.clocks
        banks = standing.banks(match, kept) if kept else None
        expires = standing.expires(match, kept) if kept else None
        awaited, away = timing.on_the_clock(game, match), self.away
        return State(
            match=match.id,
            game=game.name,
            seq=match.seq,
            phase=match.phase,
            node=self.node,
            players=players,
            seats=list(players),
            seat_numbers=numbers,
            bots=bots,
            min_seats=game.min_seats if match.terms is None else rated.fewest_players(game, match),
            open=match.has_room(game.late_join),
            capacity=len(match.seats),
            turn=turn,
            user_to_play=turn[0] if len(turn) == 1 else None,
            winners=self._ids(match.winners) if match.winners else [],
            reason=self._reason() or None,
            clock=self._clock(None) if is_playing and match.clock else None,
            code=_LEFT_OUT,
            teams=self.teams() or _LEFT_OUT,
            roles=dict(roles_of(game)) or _LEFT_OUT,
            player_roles=roles or _LEFT_OUT,
            played=self._played() or _LEFT_OUT,
            terms=match.terms or _LEFT_OUT,
            creator=(match.phase == "waiting" and match.creator) or _LEFT_OUT,
            awaited=_LEFT_OUT if awaited == match.turn else self._ids(awaited),
            banks={match.player(at).id: it for at, it in banks.items()} if banks else _LEFT_OUT,
            offers=standing.offers(match) if match.offers else _LEFT_OUT,
            offer_kinds=offers.kinds(game, match) if is_playing else _LEFT_OUT,
            away={match.player(at).id: it for at, it in away.items()} if away else _LEFT_OUT,
            expires=_LEFT_OUT if expires is None else expires,
            ending=match.ending or _LEFT_OUT,
            bot_levels=levels or _LEFT_OUT,
            tournament=match.tournament or _LEFT_OUT,
        )

    def _fields(self, fields: Mapping[str, Any]) -> str:
        text = to_fields(fields)
        is_plain = text.isascii() or not mentions_player(text)
        return text if is_plain else to_fields(named(dict(fields), self.match))

    def teams(self) -> list[Team]:
        return list(teams_of(self.game, self.match.state)) if self.match.lap else []

    def _played(self) -> PlayedMove | None:
        played, game = self.played, self.game
        is_open = game.open_information and game.pacing is not Pacing.ROUNDS
        return PlayedMove(played.seat, played.move) if played and is_open else None

    def _reason(self) -> str:
        """One of the five reasons that released programs know."""
        return "abandoned" if self.match.reason == UNKNOWN else self.match.reason

    def _clock(self, seat: Seat | None) -> Clock:
        match, clocks = self.match, self.clocks
        if not clocks:
            return Clock(match.clock, round(self.clock_left, 1))
        left = self.clock_left if seat is None else clocks.get(seat, self.clock_left)
        players = {match.player(at).id: round(seconds, 1) for at, seconds in clocks.items()}
        return Clock(match.clock, round(left, 1), players)

    def _text(self, seat: Seat | None) -> str:
        match, game = self.match, self.game
        players = ""
        for player in match.seats:
            if player is not None:
                players = f"{players},{player.name}" if players else player.name
        text = (
            f"game={game.name} seq={match.seq} status={match.phase} node={self.node}"
            f" players={players} turn={self._names(match.turn)}"
            f"{self._fields(self._unnamed_view(seat).status)}"
        )
        if roles_of(game):
            roles = {player.name: player.role or None for player in match.seats if player}
            text += to_fields({"match.roles": roles})
        if match.terms is not None or match.offers or match.ending or match.tournament:
            text += to_fields(standing.text_fields(match, self.kept or match.clocks))
        if match.reason:
            text += f" winner={self._names(match.winners)} reason={self._reason()}"
        if game.open_information:
            self._shared_text = text
        return text

    def _drawing(self, seat: Seat | None) -> list[str]:
        match, view, teams = self.match, self.view(seat), self.teams()
        players, actions = {at: match.player(at) for at in match.taken()}, self.actions(seat)
        names: dict[Seat | None, str] = {at: it.name for at, it in players.items()}
        notes = standing.lines(match, self.kept or match.clocks, self.away or {})
        if match.phase == "waiting":
            lines = [*draw(view, names, seat=seat), *notes]
            if roles_of(self.game):
                chosen = {it.name: it.role for it in players.values()}
                lines += role_lines(roles_of(self.game), chosen, match.id)
            return [*lines, f"Waiting for players. They join with: ACC 1 {match.id}"]
        roles = {at: it.role for at, it in players.items() if it.role}
        words = typed_words(actions) if view.zones else ()
        lines = [*draw(view, names, teams, roles, words, seat=seat), *notes]
        if match.phase == "finished":
            winners = f"Winner: {self._names(match.winners)}" if match.winners else "No winner"
            if not match.winners and match.reason == "timeout" and any(match.scores):
                winners = "A draw"
            if team := team_of(teams, match.winners):
                winners += f" of {team.name}"
            return [*lines, *wrap(f"{winners} ({match.reason}).")]
        if seat in match.turn:
            lines += move_lines(actions, board_shows_moves=view.board is not None)
            return [*lines, f"Your move: PLA 1 {match.id} MOVE"]
        return [*lines, *wrap(f"To move: {self._names(match.turn)}")]

    def _move_form(self, text: str) -> dict[str, Any]:
        move = self.game.parse(text)  # It may have been played under an earlier version.
        place = None if isinstance(move, Refusal) else self.game.position(move)
        return {"play": text} if place is None else {"play": text, "pos1": place}

    def _names(self, seats: tuple[Seat, ...]) -> str:
        if len(seats) == 1 and (player := self.match.seats[seats[0]]):  # It is the usual case.
            return player.name
        return ",".join([self.match.player(seat).name for seat in seats]) or "-"

    def _ids(self, seats: tuple[Seat, ...]) -> list[str]:
        return [self.match.player(seat).id for seat in seats]
