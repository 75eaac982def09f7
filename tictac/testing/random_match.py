"""One random match of a check."""

import contextlib
import random
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from tictac.engine import referee
from tictac.engine.events import Played
from tictac.engine.moves import QUIT_WORDS
from tictac.engine.state import Player
from tictac.rules.blanks import Blank, Number, Text
from tictac.rules.game import AnyGame, Pacing, Setup
from tictac.rules.random_moves import random_moves
from tictac.rules.refusal import Refusal
from tictac.rules.view import Action
from tictac.testing import setups
from tictac.testing.contract import time_limit
from tictac.testing.faults import Fault
from tictac.testing.findings import CheckOptions, FoundFault
from tictac.testing.table import JOINS, TOO_LATE, TOO_LATE_ALONE, FakeTable, names

FREE_MOVES = 200
"""A game with free pacing need not end, so each of its matches is stopped after this many moves."""
LONG_MOVES = 600
"""So is a match with an option at its high end after this many, since it may rightly be long."""
TRIED = 5
"""How many of the moves that are listed, but not played, are tried at each turn."""
FILLINGS = 2000
"""How many fillings are drawn before a move counts as one that the game always refuses."""
TYPOS = ("0", "-1", "99999", "x", "a9", "1 2 3", "1,1", "²", "é")
ODD_TEXTS = (*TYPOS, "resign", "{x}", "%s", "'", "a:b", "-")


class RandomMatch:
    """One match of random moves.

    Players join late if the game allows it. In one match of four they also resign and run out of
    time.

    Invariant: `script` has a line for each change since the match began, and at most one more for
    the step that is being tried.
    """

    table: FakeTable

    def __init__(self, game: AnyGame, check_options: CheckOptions, seed: int) -> None:
        self.script: list[str] = []
        self.warnings: dict[str, str] = {}
        self._game, self._asked, self.seed = game, check_options, seed
        self._random = random.Random(seed)
        self._refusal: Refusal | None = None
        """Why the latest filling was refused."""

    def steps(self) -> Iterator[None]:
        """Play the match, and yield at each state that it reaches. Raises Fault."""
        most = self._begin()
        yield
        while not self.table.finished and len(self.script) < most:
            if len(self.script) >= self._asked.max_moves:
                raise Fault("endless", f"a match was not over after {self._asked.max_moves} moves.")
            if not ((self._random.random() < 0.1 and self._try_other_change()) or self._move()):
                return
            yield

    def finding(self, fault: Fault, steps: int | None = None) -> FoundFault:
        """The fault with the script so far, or with only its first `steps`."""
        given = [f"{type(self._game).__name__}()", repr(self._players), f"seed={self.seed}"]
        given += [f"options={self._options}"] * bool(self._options)
        given += [f"roles={self._roles}"] * bool(self._roles)
        given += [f"slow={self._asked.slow}"] * (fault.kind == "slow")
        return FoundFault(fault, self.seed, f"FakeTable({', '.join(given)})", self.script[:steps])

    def _begin(self) -> float:
        """Seat the players. Returns after how many moves the match is to be stopped."""
        game, asked = self._game, self._asked
        varied = setups.varied_option(game, asked.options, self.seed)
        seats = self._capacity({**asked.options, **varied}) if varied else None
        if seats is None:  # The game may refuse an option's value, given the others.
            varied, seats = {}, self._capacity(asked.options) or game.min_seats
        self._options = {**asked.options, **varied}
        self._players = names(self._random.randint(game.min_seats, seats))
        self._roles = setups.chosen_roles(game, self._players, self.seed)
        self.table = FakeTable(
            game,
            self._players,
            seed=self.seed,
            options=self._options,
            roles=self._roles,
            slow=asked.slow,
        )
        self.warnings = self.table._inspection.warnings
        if game.pacing is Pacing.FREE:
            return FREE_MOVES
        return min(LONG_MOVES, asked.max_moves) if setups.is_highest(game, varied) else float("inf")

    def _capacity(self, options: Mapping[str, object]) -> int | None:
        """The seats of a match with these options, or None if the game refuses them."""
        game = self._game
        if game.min_seats < game.max_seats or options != self._asked.options:
            # Ignore errors here: FakeTable runs into the same ones, and reports them.
            with contextlib.suppress(Exception), time_limit():
                match = referee.create(game, "m", Player("", ""), Setup(options))
                return None if isinstance(match, Refusal) else len(match.seats)
        return game.min_seats

    def _move(self) -> bool:
        """Make a move. Returns False if none was found, through no fault of the game's."""
        offers = {name: actions for name in self.table.turn if (actions := self._actions(name))}
        if not offers:
            detail = "nobody has a legal move, yet outcome gives None. Is a draw or a pass missing?"
            raise Fault("endless", detail, "stuck")
        first = self._random.choice(list(offers))
        for name in sorted(offers, key=lambda it: it != first):
            if (move := self._accepted_move(name, offers[name])) is not None:
                self._play(name, move, offers[name])
                return True
        return self._give_up(offers[first][0])

    def _actions(self, name: str) -> list[Action]:
        seat = self.table._match.seat_of(name)
        assert seat is not None
        return list(self.table._game.legal_moves(self.table.state, seat))

    def _accepted_move(self, name: str, actions: list[Action]) -> str | None:
        """Try a typing error and some of the actions. Returns a move that the game accepts."""
        tried = self._random.sample(actions, min(len(actions), 1 + TRIED))
        has_blanks = any(action.blanks for action in actions)
        self._try(name, self._random.choice(TYPOS), respell=has_blanks)
        accepted = [self._try_action(name, action, 3) for action in tried]
        if not any(accepted):
            accepted = [self._try_action(name, action, FILLINGS) for action in actions]
        return next(filter(None, accepted), None)

    def _try_action(self, name: str, action: Action, draws: int) -> str | None:
        if not action.blanks:
            self._try_listed(name, action.move)
            return action.move
        odd = replace(
            action, blanks={key: _odd(it, self._random) for key, it in action.blanks.items()}
        )
        for move in random_moves([odd], self._random.randrange, 1):
            self._try(name, move, respell=True)
        for move in random_moves([action], self._random.randrange, draws):
            self._refusal = self._try(name, move, respell=True)
            if self._refusal is None:
                return move
        return None

    def _try_listed(self, name: str, move: str) -> None:
        words = " ".join(move.split())
        if not words or words[0] in "{[" or words.lower() in QUIT_WORDS:
            self.script.append(f"{name}> {move}")
            detail = f"legal_moves lists {move!r}, but PLA has its own use for that text."
            raise Fault("refuses", detail, "untypable")
        if refusal := self._try(name, move):
            self.script.append(f"{name}> {move}")
            raise Fault("refuses", f"legal_moves lists {move!r}, which then gets: {refusal.reason}")

    def _try(self, name: str, move: str, respell: bool = False) -> Refusal | None:
        """Evaluate a move without playing it."""
        self.script.append(f"{name}> {move}")
        seat, words = self.table._match.seat_of(name), " ".join(move.split())
        assert seat is not None
        spelt = self.table._respell(seat, words) if respell else words
        after = spelt if isinstance(spelt, Refusal) else self.table._after(Played(seat, spelt))
        self.script.pop()
        return after if isinstance(after, Refusal) else None

    def _play(self, name: str, move: str, actions: list[Action]) -> None:
        self.script.append(f"{name}> {move}")
        before = self.table.state
        self.table.play(name, move)
        is_only = len(actions) == 1 and not actions[0].blanks
        if self.table.state is before and self._game.pacing is Pacing.TURNS and is_only:
            raise Fault("endless", "the only legal move leaves the state as it was.", "stuck")

    def _give_up(self, action: Action) -> bool:
        """The only moves have blanks, and no filling was accepted."""
        last = f" The last got: {self._refusal.reason}" if self._refusal else ""
        about = f"no random filling of {action.move!r} was accepted"
        if not any(isinstance(it, Text) and not it.examples for it in action.blanks.values()):
            raise Fault("refuses", f"{about}, and there is no other move.{last}", "fillings")
        advice = "Give its Text examples that the game accepts, or bots can't play it either."
        self.warnings["fillings"] = f"{about}, so a match was left unfinished. {advice}"
        return False

    def _try_other_change(self) -> bool:
        """Try a resignation, a timeout or a late join. Returns whether one took place."""
        match, may_leave = self.table._match, self.seed % 4 == 3
        steps = [(match.player(self._random.choice(match.taken())).name, "resign")] * may_leave
        if may_leave and match.clock and match.turn:
            # Outside a round each seat has a clock of its own, so one may run out alone.
            alone = len(match.turn) > 1 and match.round is None and len(self.script) % 2
            steps.append((self.table.turn[0], TOO_LATE_ALONE if alone else TOO_LATE))
        if match.has_room(self._game.late_join):
            steps.append((f"late{len(self.script)}", JOINS))
        if not steps:
            return False
        name, text = self._random.choice(steps)
        self.script.append(f"{name}> {text}")
        if refusal := self.table._do(name, text):
            self.script.pop()
        return refusal is None


def _odd(blank: Blank, chance: random.Random) -> Blank:
    """A blank that is filled with what an author may not expect: an end, or a strange text."""
    if blank.on:
        return blank
    if isinstance(blank, Number):
        end = chance.choice((blank.low, blank.high))
        return Number(end, end)
    if isinstance(blank, Text):
        return replace(blank, examples=[*ODD_TEXTS, "x" * min(blank.longest, 1000)])
    size = chance.choice((blank.sizes[0], blank.sizes[-1]))
    return replace(blank, count=size, most=size)
