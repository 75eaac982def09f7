from tictac.client.events import MatchFinished
from tictac.client.tracker import MatchTracker


async def test_an_ending_first_seen_in_a_repeated_moves_reply_is_still_reported(embed):
    node, heard = embed(), []
    ana, bob, tracker = node.player("ana"), node.player("bob"), MatchTracker(heard.append)
    ana.ok("MOD", "json")
    created = ana.ok("NEW")
    bob.ok("ACC", match := created.match)
    tracker.replied("NEW", match, created.fields)

    tracker.stale = set(tracker.states)  # As after a new connection.
    tracker.replied("PLA", match, ana.ok("PLA", match, "resign").fields)
    for stale in list(tracker.stale):
        tracker.replied("OBS", stale, ana.ok("OBS", stale).fields)

    assert (type(heard[-1]), tracker.states, tracker.stale) == (MatchFinished, {}, set())
