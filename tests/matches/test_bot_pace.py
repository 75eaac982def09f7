import pytest
from msgspec.structs import replace

from tests.matches.alone import ANA, LoneMatches, take_time
from tests.matches.games import Tally
from tests.support.virtual import run_virtually
from tests.testing.support import variant
from tictac import Pacing
from tictac.matches.bot_pace import BotPace


def pauses(*waits, **where):
    """The pause before each bot's move, where the player takes these seconds for each of theirs."""
    return run_virtually(_pauses(waits, **where))


async def _pauses(waits, clock=300, attended=True, pacing=Pacing.TURNS):
    matches = LoneMatches(variant(Tally(), pacing=pacing))
    await matches.new("tally")
    if not attended:
        matches.hang_up(ANA)
        await matches.after(0.1)
    live = matches.registry.index.running[matches.id].actor.live
    live.match = replace(live.match, clock=clock, turn=(1,))
    pace, found = BotPace(), []

    def change(seconds, by_player):
        take_time(seconds)
        live.match = replace(live.match, seq=live.match.seq + 1)
        pace.note(live, by_player)
        pace.note(live, by_player=True)  # The actor does this after every message.

    pace.note(live, by_player=True)
    for wait in waits:
        change(wait, by_player=True)
        found.append(pace.pause(live, 1))
        change(5, by_player=False)
    matches.crash()
    return found


def test_a_program_is_never_kept_waiting_however_long_the_bots_think():
    assert pauses(0.001, 0.5, 0.9) == [0, 0, 0]


def test_a_person_is_also_waited_for_after_a_quick_move_but_not_after_three():
    assert pauses(600, 0.1, 0.1, 0.1, 2) == [0.6, 0.6, 0.6, 0, 0.6]


@pytest.mark.parametrize(
    ("where", "pause"),
    [({"clock": 1}, 0.25), ({"attended": False}, 0), ({"pacing": Pacing.FREE}, 0)],
)
def test_a_pause_needs_an_audience_and_turns_and_costs_no_bot_its_time(where, pause):
    assert pauses(2, **where) == [pause]
