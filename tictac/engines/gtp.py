"""Plays go with an engine that speaks the Go Text Protocol."""

from time import monotonic, sleep

from tictac.client import GamePosition, State
from tictac.engines.lines import EngineProcess
from tictac.engines.timing import MoveTime
from tictac.games.go.bot.agreement import counting_move, without_walls
from tictac.games.go.bot.gnugo import groups_named, position_commands
from tictac.games.go.bot.levels import guess_dead_stones, should_clean_up
from tictac.games.go.points import Points
from tictac.games.go.state import GoState
from tictac.system.errors import OperatorError

LONGEST_ANSWER = 1 << 16
ACCEPTING_PAUSE = 0.25
"""Seconds that the first side to accept a count waits before it does."""
_RULES = {"area": "chinese", "territory": "japanese"}


class GtpPlayer:
    """Keeps the engine's board in step with the match, and counts with the engine's dead stones.

    The rules bound a dispute: after the last resumption, two passes end the match.
    """

    game = "go"

    def __init__(self, process: EngineProcess, seconds: float) -> None:
        self._process = process
        self._deadline = monotonic() + seconds
        self._known = set((self._try("list_commands") or "").split())
        self._match = ""
        self._told: list[str] = []
        """The commands that would give another engine this one's board."""
        self._dead: Points | None = None
        """The dead stones on that board. They are marked a group a move, so they must not vary."""

    def move(self, state: State, position: GamePosition, time: MoveTime) -> str:
        began, go = monotonic(), position.state
        self._deadline = began + time.limit
        self._catch_up(state.match, go)
        if go.stage == "play":
            return self._generate(position, time.planned)
        assert state.seat is not None
        if self._dead is None:
            self._dead = without_walls(go, self._dead_stones(go, began + time.planned))
        move = counting_move(go, state.seat, self._dead)
        if move == "accept" and not go.accepted:
            # Both sides answer at once. Without the pause, an acceptance would often reach the
            # server just after the other side's mark, and so accept that mark unseen.
            sleep(max(0, min(ACCEPTING_PAUSE, began + time.planned - monotonic())))
        return move

    def close(self) -> None:
        self._process.close()

    def _catch_up(self, match: str, go: GoState) -> None:
        """Tell the engine the moves that it lacks. After a takeback, or in a new match, all."""
        commands = position_commands(go)
        if match != self._match or commands[: len(self._told)] != self._told:
            self._match, self._told = match, []
            self._offer(f"kgs-rules {_RULES[go.options.rules]}")
        for command in commands[len(self._told) :]:
            name, *points = command.split()
            if name == "set_free_handicap" and name not in self._known:
                for point in points:
                    self._ask(f"play b {point}")
            else:
                self._ask(command)
            self._dead = None
        self._told = commands

    def _generate(self, position: GamePosition, seconds: float) -> str:
        go = position.state
        color, whole = "bw"[go.mover], max(1, int(seconds))  # GTP has only whole seconds.
        self._offer(f"time_settings 0 {whole} 1")
        self._offer(f"time_left {color} {whole} 1")
        cleans_up = should_clean_up(go) and "kgs-genmove_cleanup" in self._known
        answer = self._ask(f"{'kgs-genmove_cleanup' if cleans_up else 'genmove'} {color}")
        move = answer.lower() if answer.lower() in ("pass", "resign") else answer.upper()
        self._told.append(f"play {color} {move}")
        self._dead = None
        if move != "resign":
            try:
                position.play(move)
            except ValueError as error:
                raise OperatorError(f"The engine's move is not allowed: {error}") from None
        return move

    def _dead_stones(self, go: GoState, until: float) -> Points:
        """The engine's verdict or, if it gives none, that of the server's own bots."""
        answer = self._offer("final_status_list dead")
        return guess_dead_stones(go, until) if answer is None else groups_named(go, answer)

    def _ask(self, command: str) -> str:
        accepted, text = self._exchange(command)
        if not accepted:
            raise OperatorError(f"The engine refused {command!r}: {text[:200]}.")
        return text

    def _offer(self, command: str) -> str | None:
        """The answer to a command that an engine need not have, or None if it gives none."""
        return self._try(command) if command.split()[0] in self._known else None

    def _try(self, command: str) -> str | None:
        accepted, text = self._exchange(command)
        return text if accepted else None

    def _exchange(self, command: str) -> tuple[bool, str]:
        """Whether the command succeeded, and the answer. Lines before the answer are skipped."""
        self._process.send(command)
        while not (text := self._process.receive(self._deadline)).startswith(("=", "?")):
            pass
        while line := self._process.receive(self._deadline):
            text = f"{text} {line}"[:LONGEST_ANSWER]
        return text[0] == "=", text[1:].strip()
