"""Judges `resample_hidden` itself: it must change something, and give states that can be played."""

import random
from collections import Counter
from collections.abc import Iterator

from tictac.engine import referee
from tictac.engine.events import Played
from tictac.engine.state import MatchState
from tictac.rules.chance import Chance
from tictac.rules.game import AnyGame, Seat
from tictac.rules.random_moves import random_moves
from tictac.rules.refusal import Refusal
from tictac.rules.sampling import with_chance
from tictac.testing.contract import same, time_limit
from tictac.testing.faults import Fault, crashes_as_faults
from tictac.testing.leaks import called, resampled

SHARE = 0.1
"""The share of states that are sampled, once `resample_hidden` has been seen to change one."""
BROKEN = "broken sample"


class SampleCheck:
    """Samples the states of many matches, and then gives its warnings."""

    def __init__(self, game: AnyGame) -> None:
        self._game, self._random = game, random.Random(0)
        self._sampled = self._changed_chance = self._views_differ = False
        self._changed_for: set[Seat | None] = set()
        self._broken = ""
        self._doubled: str | None = ""
        """A sentence about a card in two places, or None if true states have such cards too."""

    def note(self, match: MatchState, seed: int) -> None:
        """Sample a state of a match that is under way."""
        seen_to_work = None in self._changed_for
        if seen_to_work and self._random.random() > SHARE:
            return
        self._sampled = True
        for viewer in [self._random.choice([None, *match.taken()])] + [None] * (not seen_to_work):
            self._note_sample(match, viewer, seed)

    def _note_sample(self, match: MatchState, viewer: Seat | None, seed: int) -> None:
        with time_limit(), crashes_as_faults("resample_hidden"):
            sample = resampled(self._game, match, viewer, self._new_chance)
            self._note_change(match, sample, viewer)
        try:
            with time_limit(), crashes_as_faults("playing on"):
                problem = self._problem(match, sample)
                if self._card_in_two_places(match):
                    self._doubled = None
                elif self._doubled == "" and (card := self._card_in_two_places(sample)):
                    self._doubled = breaks_the_rules(match, viewer, seed, f"{card} is dealt twice.")
        except Fault as fault:
            problem = fault.detail
        if problem and not self._broken:
            self._broken = breaks_the_rules(match, viewer, seed, problem)

    def warnings(self) -> Iterator[tuple[str, str]]:
        """Each warning, after its kind."""
        if broken := self._broken or self._doubled:
            yield BROKEN, broken
        if self._changed_for and None not in self._changed_for:
            yield "idle", "resample_hidden changed nothing for an observer, who was not checked."
        elif self._sampled and not self._changed_for:
            but = " but a Chance" * self._changed_chance
            if self._views_differ or not but:
                yield "idle", f"resample_hidden changed nothing{but}, so secrets were not checked."

    def _note_change(self, match: MatchState, sample: MatchState, viewer: Seat | None) -> None:
        game = self._game
        self._changed_chance |= not same(game, match.state, sample.state)
        if not same(game, with_chance(match.state, Chance), with_chance(sample.state, Chance)):
            self._changed_for.add(viewer)
        self._views_differ |= game.view(match.state, viewer) != game.view(match.state, None)

    def _problem(self, match: MatchState, sample: MatchState) -> str:
        game, state = self._game, sample.state
        if game.outcome(state) is not None:
            return ""  # FakeTable has warned of that.
        if not same(game, state, game.decode(game.encode(state))):
            return "it comes back from the store as another. Are its annotations true?"
        offers = {seat: list(game.legal_moves(state, seat)) for seat in match.turn}
        if not any(offers.values()) and any(
            list(game.legal_moves(match.state, it)) for it in offers
        ):
            return "nobody has a legal move in it."
        for seat, actions in offers.items():
            for move in random_moves(actions, self._random.randrange, 1):
                after = referee.apply(game, sample, Played(seat, move))
                if isinstance(after, Refusal) and any(it.move == move for it in actions):
                    return f"legal_moves lists {move!r}, which then gets: {after.reason}"
        return ""

    def _card_in_two_places(self, match: MatchState) -> str:
        """The id of a card that lies face up in two zones, among all that the seats see."""
        zones = (zone for it in match.taken() for zone in self._game.view(match.state, it).zones)
        places = {(card.id, it.name, it.seat) for it in zones for card in it.cards if card.label}
        counts = Counter(id for id, *_ in places if id)
        return min((id for id, count in counts.items() if count > 1), default="")

    def _new_chance(self) -> Chance:
        return Chance(self._random.randbytes(16))


def breaks_the_rules(match: MatchState, viewer: Seat | None, seed: int, problem: str) -> str:
    return (
        f"resample_hidden gave {called(match, viewer)} a state that breaks the rules (seed {seed},"
        f" seq {match.seq}): {problem}"
    )
