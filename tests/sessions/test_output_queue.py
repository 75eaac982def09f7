from unittest.mock import Mock

from hypothesis import given
from hypothesis import strategies as st

from tictac.actors.runtime import Runtime
from tictac.commands.table import VERBS
from tictac.protocol.commands import Play
from tictac.sessions.counters import CommandCounters
from tictac.sessions.output_queue import OutputQueue, ReplySlot


@given(st.permutations("aaabbbccc"))
async def test_overlapping_moves_keep_replies_in_order_and_each_match_in_seq_order(arrivals):
    """Each match sends an update, the reply and another update; the matches race each other."""
    transport = Mock(**{"is_closing.return_value": False})
    replies = OutputQueue(Runtime(), transport, CommandCounters())
    slots = {
        match: ReplySlot(ord(match), match, VERBS[Play], Play(match, "5"), 0) for match in "abc"
    }
    replies.slots += slots.values()
    for index, match in enumerate(arrivals):
        if (seq := arrivals[:index].count(match)) == 1:
            replies.accept(slots[match], match, str(seq))
        else:
            replies.update(match, str(seq))
    replies.flush()

    lines = [line.split() for line in transport.write.call_args[0][0].decode().splitlines()]
    assert [match for kind, _, match, _ in lines if kind == "OK"] == list("abc")
    for wanted in "abc":
        assert [seq for _, _, match, seq in lines if match == wanted] == list("012")
