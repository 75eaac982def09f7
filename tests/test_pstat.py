from unittest.mock import MagicMock

import pytest

from tests.support.players import eventually
from tictac import pstat
from tictac.actors.alarms import ALARM
from tictac.actors.runtime import Runtime
from tictac.messages import Report


@pytest.fixture
async def load_after(monkeypatch):
    """Lets an interval pass with the loop busy for a share of it, and gives the reported load."""
    clocks = {"monotonic": 0.0, "thread_time": 0.0}
    for clock in clocks:
        monkeypatch.setattr(pstat, clock, lambda clock=clock: clocks[clock])
    node = MagicMock(runtime=Runtime(), load=0)
    actor = pstat.PStat(node)

    def load_after(share, message=ALARM):
        clocks["monotonic"] += pstat.INTERVAL
        clocks["thread_time"] += share * pstat.INTERVAL
        node.post.reset_mock()
        actor.on_receive(message)
        return node.post.broadcast.call_args.args[0].load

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

    report = node.call(pstat.report, node.node.services)

    assert (report.name, report.state, report.address) == ("a", "up", f"127.0.0.1:{node.port}")
    assert (report.matches, report.connections, report.subscriptions) == (1, 2, 2)
    assert report.commands == 6


def test_reports_keep_coming_after_pstat_has_crashed(embed, caplog):
    node, reports = embed(), []
    post = node.node.services.post

    def fail_once(_):
        post.on(Report, reports.append)
        raise RuntimeError("a bug")

    node.call(post.on, Report, fail_once)

    assert eventually(lambda: len(reports) >= 3)
    assert caplog.text.count("PStat crashed") == 1
