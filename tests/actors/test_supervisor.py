import pytest

from tests.actors.recording import Recorder, until
from tictac.actors.supervisor import MAX_RESTARTS, PERIOD, Supervisor


async def crash(supervisor):
    ref = supervisor.actor.actor_ref
    supervisor.cast(ValueError())
    await until(lambda: not ref.is_alive())


@pytest.fixture
def reasons():
    return []


@pytest.fixture
async def supervisor(runtime, reasons):
    made = Supervisor(lambda: Recorder(runtime), reasons.append)
    made.start()
    return made


async def test_a_crashed_actor_is_replaced_by_a_fresh_one(runtime, supervisor):
    supervisor.cast("remember this")
    await crash(supervisor)
    assert await supervisor.actor.actor_ref.proxy().seen == ["start"]
    assert runtime.actors == 1


async def test_it_gives_up_on_an_actor_that_keeps_crashing(runtime, supervisor, reasons):
    for _ in range(MAX_RESTARTS):
        await crash(supervisor)
    assert (reasons, runtime.actors) == ([], 1)
    await crash(supervisor)
    assert (reasons, runtime.actors) == (["Recorder keeps crashing; the log says why."], 0)


async def test_rare_crashes_are_forgiven(runtime, supervisor, reasons):
    for turn in range(3 * MAX_RESTARTS):
        runtime.now = lambda turn=turn: turn * PERIOD / 2
        await crash(supervisor)
    assert (reasons, supervisor.actor.actor_ref.is_alive()) == ([], True)


@pytest.mark.parametrize("part", ["__init__", "on_start"])
async def test_it_gives_up_on_one_that_cannot_start_again(supervisor, reasons, monkeypatch, part):
    monkeypatch.setattr(Recorder, part, lambda *_: 1 / 0)
    await crash(supervisor)
    assert reasons == ["Recorder keeps crashing; the log says why."]


async def test_a_stopped_actor_stays_stopped(runtime, supervisor):
    supervisor.stop()
    supervisor.cast("dropped")
    assert (supervisor.actor, runtime.actors) == (None, 0)
