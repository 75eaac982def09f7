"""What the commands share."""

import asyncio
import gc
import os
import socket

import pytest
import typer.main

from tictac import cli
from tictac.cli.common import drop_service_variables, run
from tictac.system.tasks import until


@pytest.mark.parametrize(
    ("variable", "value", "kept"),
    [
        ("TICTAC_PORT", "tcp://10.96.0.7:8000", False),
        ("TICTAC_PORT", "tcp://[fd00::7]:8000", False),
        ("TICTAC_PORT", "udp://10.96.0.7:5353", False),
        ("TICTAC_NAME", "/web/tictac", False),
        ("TICTAC_PORT", "8001", True),
        ("TICTAC_PORT", "eighty", True),
        ("TICTAC_NAME", "a@host", True),
    ],
)
def test_only_a_platforms_values_are_dropped(monkeypatch, variable, value, kept):
    monkeypatch.setenv(variable, value)
    drop_service_variables()
    assert (variable in os.environ) == kept


def test_they_are_dropped_before_a_command_reads_its_flags(monkeypatch):
    seen = []
    monkeypatch.setenv("TICTAC_PORT", "tcp://10.96.0.7:8000")
    monkeypatch.setattr("tictac.system.streams.guard", lambda: None)
    monkeypatch.setattr("tictac.cli.app", lambda **_: seen.append(os.environ.get("TICTAC_PORT")))
    with pytest.raises(SystemExit):
        cli.main()
    assert seen == [None]


def test_no_other_variable_has_a_name_that_a_service_could_cause():
    """A Service called tictac-x sets TICTAC_X_PORT, TICTAC_X_SERVICE_HOST and more like those."""
    commands = typer.main.get_command(cli.app).commands.values()
    variables = {flag.envvar for command in commands for flag in command.params if flag.envvar}
    suspects = {it for it in variables if {"PORT", "SERVICE", "ENV"} & set(it.split("_"))}
    assert suspects == {"TICTAC_PORT"}


def test_a_lookup_that_fails_after_its_caller_gave_up_is_not_logged_but_a_bug_is(caplog):
    pytest.importorskip("uvloop")

    async def bug():
        raise socket.gaierror("in a task")

    async def main():
        loop, reported = asyncio.get_running_loop(), []
        handler = loop.get_exception_handler()
        loop.set_exception_handler(lambda *event: reported.append(handler(*event)))
        # With this flag the lookup fails without asking a name server.
        dial = loop.create_connection(asyncio.Protocol, "gone", 1, flags=socket.AI_NUMERICHOST)
        tasks = [asyncio.create_task(dial), asyncio.create_task(bug())]
        await asyncio.sleep(0)
        tasks[0].cancel()
        await asyncio.wait(tasks)
        tasks.clear()
        await until(lambda: gc.collect() >= 0 and len(reported) == 2, 20)
        return len(reported)

    assert run(main()) == 2
    assert [str(record.exc_info[1]) for record in caplog.records] == ["in a task"]
