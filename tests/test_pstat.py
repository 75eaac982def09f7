import asyncio
from unittest.mock import MagicMock

import pytest

from tests.support.players import eventually
from tests.support.virtual import run_virtually, virtual_time
from tictac import pstat
from tictac.actors.alarms import ALARM
from tictac.actors.runtime import Runtime
from tictac.cluster.messages import NodeReport
from tictac.system.environment import TimeSource


@pytest.fixture
async def load_after():
    """Lets an interval pass with the loop busy for a share of it, and gives the reported load."""
    clocks = {"now": 0.0, "cpu": 0.0}
    time = TimeSource(now=lambda: clocks["now"], cpu=lambda: clocks["cpu"])
    runtime, router = Runtime(time), MagicMock()
    reporter = pstat.Reporter("a", "", runtime, MagicMock(), MagicMock(), 2)
    actor = pstat.PStat(runtime, router, reporter)
    actor.on_start()

    def load_after(share, message=ALARM):
        clocks["now"] += pstat.INTERVAL
        clocks["cpu"] += share * pstat.INTERVAL
        router.reset_mock()
        actor.on_receive(message)
        return router.broadcast.call_args.args[0].load

    return load_after


async def test_the_load_follows_the_loop_smoothly_and_stays_within_100(load_after):
    assert [load_after(share) for share in (0, 0.8, 0.8, 0, 0)] == [0, 40, 60, 30, 15]
    assert [load_after(1.5) for _ in range(12)][-1] == 100


async def test_a_report_out_of_turn_takes_no_sample(load_after):
    assert load_after(0.8) == load_after(0, pstat.ReportNow()) == 40


def test_a_report_counts_matches_connections_and_commands(embed):
    node = embed()
    ana, bob = node.player("ana"), node.player("bob")
    bob.ok("ACC", ana.ok("NEW").match)
    ana.ok("PLA", ana.ok("NEW").match, "resign")
    ana.update("matchFinished")

    report = node.call(node.node.parts.reporter.report)

    assert (report.name, report.state, report.address) == ("a", "up", f"127.0.0.1:{node.port}")
    assert (report.matches, report.connections, report.subscriptions) == (1, 2, 2)
    assert report.commands == 6


def test_reports_keep_coming_after_pstat_has_crashed(embed, caplog):
    node, reports = embed(), []
    routes = node.node.parts.router.routes

    def fail_once(_):
        routes[NodeReport] = reports.append
        raise RuntimeError("a bug")

    node.call(routes.update, {NodeReport: fail_once})

    assert eventually(lambda: len(reports) >= 3)
    assert caplog.text.count("PStat crashed") == 1


def test_a_starved_node_does_not_look_idle():
    async def load(stall):
        runtime = Runtime(virtual_time())
        reporter = pstat.Reporter("a", "", runtime, MagicMock(), MagicMock(), 2)
        pstat.PStat(runtime, MagicMock(), reporter).launch()
        for _ in range(100):
            await asyncio.sleep(0.02)
            runtime.loop._now += stall  # Other processes have the processor.
        return reporter.load

    assert run_virtually(load(0)) == 0
    assert run_virtually(load(0.2)) > 60
