"""One psocket with no node. The test is its client, and stands in for the pcomandos and matches."""

import asyncio
from random import Random
from unittest.mock import Mock

import pytest

from tests.actors.recording import until
from tests.cluster.streams import open_link, sent_on
from tictac.actors.alarms import ALARM
from tictac.actors.runtime import Runtime
from tictac.cluster.catalogue import Catalogue
from tictac.cluster.locator import MatchLocator
from tictac.cluster.messages import (
    Caller,
    CallReply,
    Charge,
    Detach,
    NodeDown,
    Role,
    Update,
)
from tictac.cluster.placement import Placement
from tictac.cluster.router import MessageRouter
from tictac.commands.table import VERBS
from tictac.config.settings import Limits
from tictac.protocol.commands import Attach, Observe, Ping, Play
from tictac.protocol.credentials import PASSWORD_DEADLINE
from tictac.protocol.parser import Parser
from tictac.psocket import DEADLINE, PSocket, PSocketContext
from tictac.sessions.output_queue import EARLY_FLUSH
from tictac.sessions.registry import LoggedIn, RetryAttach, SessionRegistry, SharedUpdate
from tictac.sessions.subscriptions import LAST_RETRY
from tictac.system.environment import TimeSource
from tictac.transport.stream import StreamSignal

OWNER = "o"
"""The node that has the client's matches."""


class LonePSocket:
    def __init__(self, limited=False):
        self.now, self.calls, self._written = 100.0, [], b""
        router, catalogue = MessageRouter("a"), Catalogue()
        self.links, self.unsent, placement = router.links, 0, Placement("a")
        self.links.update({node: open_link() for node in ("b", OWNER)})
        self.locator = MatchLocator(router, Mock(), placement, Mock(), Mock(), (), Mock())
        context = PSocketContext(
            runtime=Runtime(TimeSource(now=lambda: self.now)),
            limits=Limits(),
            parser=Parser(VERBS, catalogue),
            router=router,
            placement=placement,
            locator=self.locator,
            catalogue=catalogue,
            sessions=SessionRegistry(router, Random(0)),
            start_pcomando=self.calls.append,
            on_created=Mock(),
        )
        self._runtime = context.runtime
        transport = Mock(write=self._write, is_closing=lambda: False)
        transport.get_write_buffer_size = lambda: self.unsent
        self._ref = PSocket(context, transport, limited).launch()

    async def tell(self, *messages):
        """Deliver the messages, and return the lines that the client gets as a result."""
        for message in messages:
            self._ref.cast(message)
        await asyncio.sleep(0)
        while self._runtime.queue or self._runtime.flushes:
            await asyncio.sleep(0)
        lines, self._written = self._written.decode().splitlines(), b""
        return lines

    def reply(self, call, seq, role=Role.SEATED):
        match = call.command.match
        return CallReply(call.caller.conn, call.number, f"seq={seq}", "", match, OWNER, seq, role)

    @property
    def commands(self):
        return [call.command for call in self.calls]

    def _write(self, data):
        self._written += data
        self.unsent += len(data) * bool(self.unsent)


def update(match, seq):
    return Update([], match, "text", f"seq={seq}", seq)


@pytest.fixture
async def ana():
    """Logged in, and with seats in the matches m and n."""
    ana = LonePSocket()
    await ana.tell(b"CON ana\n")
    connect = ana.calls.pop()
    caller = Caller("a", connect.caller.conn, "text", "id", "ana", 1)
    lines = await ana.tell(LoggedIn(connect.number, caller, "token", {}))
    assert lines == ["OK ana name=ana id=id token=token"]
    for match in "mn":
        await ana.tell(f"ACC 1 {match}\n".encode())
        assert await ana.tell(ana.reply(ana.calls.pop(), 1)) == [f"OK 1 {match} seq=1"]
    return ana


async def test_moves_in_two_matches_overlap_and_are_answered_in_order(ana):
    await ana.tell(b"PLA 1 m 5\nPLA 2 n 5\nPNG 3\n")
    assert ana.commands == [Play("m", "5"), Play("n", "5")]
    first, second = ana.calls

    assert await ana.tell(ana.reply(second, 2)) == []
    assert await ana.tell(ana.reply(first, 2)) == ["OK 1 m seq=2", "OK 2 n seq=2"]
    assert ana.commands[2:] == [Ping()]


async def test_a_second_move_in_one_match_waits_for_the_first(ana):
    await ana.tell(b"PLA 1 m 5\nPLA 2 m 6\n")
    assert ana.commands == [Play("m", "5")]
    await ana.tell(ana.reply(ana.calls[0], 2))
    assert ana.commands[1:] == [Play("m", "6")]


async def test_a_dot_is_the_match_last_joined_or_watched(ana):
    await ana.tell(b"OBS 1 other\nOBS 2 .\n")
    await ana.tell(ana.reply(ana.calls[0], 0, Role.WATCHING))
    assert ana.commands == [Observe("other")] * 2


async def test_an_update_that_is_stale_or_for_another_match_is_dropped(ana):
    lines = await ana.tell(update("m", 3), update("m", 2), update("other", 9), update("n", 2))
    assert lines == ["UPD u1 m seq=3", "UPD u2 n seq=2"]


@pytest.mark.parametrize(
    ("line", "deadline", "code"),
    [
        (b"PLA 1 m 5\n", DEADLINE, "unknown_outcome"),
        (b"REG 1 bot=yes\n", PASSWORD_DEADLINE, "unknown_outcome"),
        (b"RPT 1 bob rude\n", DEADLINE, "unknown_outcome"),
        (b"LSG 1\n", DEADLINE, "unavailable"),
    ],
)
async def test_a_command_with_no_reply_ends_at_its_deadline(ana, line, deadline, code):
    await ana.tell(line)
    ana.now += deadline - 0.01
    assert await ana.tell(ALARM) == []
    ana.now += 0.02
    [error] = await ana.tell(ALARM)
    assert error.startswith(f"ERROR 1 {code} ")


async def test_matches_are_attached_again_when_their_node_goes_down(ana):
    await ana.tell(NodeDown(OWNER), ALARM)
    assert ana.commands == [Attach("m"), Attach("n")]


@pytest.mark.parametrize("line", [b"ACC 1 far\n", b"OBS 1 far\n", b"HIS 1 far\n", b"QUE 1\n"])
async def test_a_command_that_needs_a_node_ends_as_soon_as_that_goes_down(ana, line):
    ana.locator.remember("far", "b")
    await ana.tell(line)
    [error] = await ana.tell(NodeDown("b"))
    assert error.startswith("ERROR 1 unknown_outcome ")


async def test_a_command_that_does_not_need_it_goes_on(ana):
    ana.locator.remember("far", "b")
    assert await ana.tell(b"OBS 1 far\n", NodeDown("c")) == []


async def test_a_match_whose_owner_is_down_is_not_searched_for_until_there_is_news(ana):
    ana.links.clear()
    [error] = await ana.tell(NodeDown(OWNER), ALARM, b"PLA 1 m 5\n")
    ana.now += LAST_RETRY / 2 - 0.01
    await ana.tell(ALARM)
    assert error.startswith("ERROR 1 unavailable ") and ana.commands == []

    await ana.tell(RetryAttach(frozenset(["n", "other"])), ALARM)
    assert ana.commands == [Attach("n")]
    ana.now += LAST_RETRY
    await ana.tell(ALARM)
    assert Attach("m") in ana.commands


@pytest.mark.parametrize("held", [False, True], ids=["written", "held behind a reply"])
async def test_a_burst_for_a_client_that_does_not_read_stays_within_unsent_bytes(ana, held):
    ana.unsent = 1
    if held:
        await ana.tell(b"PLA 1 n 5\nPLA 2 m 5\n")
        await ana.tell(ana.reply(ana.calls[1], 2))
    lines = await ana.tell(*[Update([], "m", "text", "x" * 30_000)] * 100)
    assert lines[-1].endswith("event=closing reason=slow")
    assert ana.unsent < Limits.unsent_bytes + EARLY_FLUSH


async def test_a_slow_client_gets_every_lobby_update_until_it_is_closed(ana):
    ana.unsent = 1
    updates = [SharedUpdate(lambda _, n=n: f"{n} {'x' * 30_000}") for n in range(100)]
    *lines, last = await ana.tell(*updates)
    assert [int(line.split()[3]) for line in lines] == list(range(len(lines)))
    assert last.endswith("event=closing reason=slow")
    assert ana.unsent < Limits.unsent_bytes + EARLY_FLUSH


async def test_the_same_burst_reaches_a_client_that_reads(ana):
    assert len(await ana.tell(*[Update([], "m", "text", "x" * 30_000)] * 100)) == 100


async def test_a_client_is_slowed_by_what_its_commands_cost_and_refused_nothing():
    ana = LonePSocket(limited=True)
    await ana.tell(Charge(0, 1.0), b"PNG 1\n")
    [first] = ana.calls
    await ana.tell(Charge(0, 0.375), CallReply(0, first.number), b"PNG 2\n")
    ana.now += 0.49
    assert (await ana.tell(ALARM), len(ana.calls)) == ([], 1)
    ana.now += 0.02
    assert (await ana.tell(ALARM), len(ana.calls)) == ([], 2)


async def test_a_closed_connection_leaves_its_matches(ana):
    await ana.tell(StreamSignal.CLOSED)
    sent = await until(lambda: sent_on(ana.links[OWNER]))
    assert [(type(it), it.match) for it in sent] == [(Detach, "m"), (Detach, "n")]
