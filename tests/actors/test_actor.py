"""Pykka's contract. It rests on underscore hooks, so a new Pykka must pass this first."""

import asyncio
import gc
import weakref

import pykka
import pytest

from tests.actors.recording import Recorder, until
from tictac.actors.actor import LoopFuture


async def test_an_actor_is_pykkas_but_is_in_no_registry(runtime):
    ref = Recorder.start(runtime)
    assert isinstance(ref, pykka.ActorRef)
    assert issubclass(ref.actor_class, pykka.Actor)
    assert ref.actor_urn in repr(ref)
    assert ref.actor_urn != Recorder.start(runtime).actor_urn
    assert pykka.ActorRegistry.get_by_class(Recorder) == []


async def test_refs_to_one_actor_are_equal(runtime):
    ref, other = Recorder.start(runtime), Recorder.start(runtime)
    own = await ref.ask(lambda actor: actor.actor_ref, block=False)
    assert own == ref != other
    assert len({own, ref, other}) == 2


async def test_tell_ask_and_stop_are_handled_later_and_in_order(runtime):
    ref = Recorder.start(runtime, seen := [])
    ref.tell(1)
    answer = ref.ask(2, block=False)
    ref.cast(3)
    stopped = ref.stop(block=False)
    ref.tell(4)
    assert seen == ["start"]

    assert await answer == 3
    assert await stopped is True
    assert seen == ["start", 1, 2, 3, "stop"]
    assert (answer.get(), ref.is_alive(), runtime.actors) == (3, False, 0)


async def test_a_stopped_actor_takes_nothing(runtime):
    ref = Recorder.start(runtime, seen := [])
    ref.stop(block=False)
    with pytest.raises(pykka.ActorDeadError):
        await ref.ask("queued behind the stop", block=False)

    ref.cast("dropped")
    with pytest.raises(pykka.ActorDeadError):
        ref.tell("late")
    with pytest.raises(pykka.ActorDeadError):
        await ref.ask("late", block=False)
    with pytest.raises(pykka.ActorDeadError):
        ref.proxy()
    assert await ref.stop(block=False) is False
    assert (seen, runtime.actors) == (["start", "stop"], 0)


@pytest.mark.parametrize(("how", "last"), [("stop", ["queued", "stop"]), ("exit", ["stop"])])
async def test_stop_handles_the_mailbox_first_and_exit_does_not(runtime, how, last):
    ref = Recorder.start(runtime, seen := [])
    ref.tell(lambda actor: getattr(actor, how)())
    ref.tell("queued")
    await until(lambda: not ref.is_alive())
    assert seen == ["start", *last]


async def test_a_blocking_ask_fails_rather_than_hold_the_loop(runtime):
    with pytest.raises(pykka.Timeout, match="block the event loop"):
        Recorder.start(runtime).ask("now")


async def test_a_proxy_calls_methods_and_reads_attributes(runtime):
    ref = Recorder.start(runtime, seen := [])
    proxy = ref.proxy()
    assert await proxy.add(1, other=2) == 3
    assert await proxy.colour == "red"
    with pytest.raises(TypeError):
        await proxy.add()
    proxy.on_receive.defer("deferred")
    await proxy.stop()
    await until(lambda: not ref.is_alive())
    assert seen == ["start", "deferred", "stop"]


async def test_a_future_honours_its_get_hook(runtime):
    ref = Recorder.start(runtime)
    assert await ref.ask("one", block=False).map(lambda count: count * 10) == 20
    assert await ref.ask("two", block=False).join(ref.ask("three", block=False)) == [3, 4]
    future = LoopFuture()
    future.set_get_hook(lambda timeout: f"hooked with {timeout}")
    assert future.get(timeout=7) == "hooked with 7"


async def test_an_answer_that_nobody_waits_for_any_more_is_dropped(runtime):
    future = LoopFuture()
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(future, 0.001)
    future.set("late")
    future.set_exception((ValueError, ValueError("late"), None))


async def test_an_error_in_ask_goes_to_the_asker_alone(runtime):
    ref = Recorder.start(runtime, seen := [])
    with pytest.raises(ValueError, match="oops"):
        await ref.ask(ValueError("oops"), block=False)
    assert (ref.is_alive(), seen) == (True, ["start"])


async def fail_later():
    await asyncio.sleep(0)
    raise ValueError("oops")


@pytest.mark.parametrize(
    "crash",
    [
        lambda ref: ref.tell(ValueError("oops")),
        lambda ref: ref.proxy().on_receive.defer(ValueError("oops")),
        lambda ref: ref.tell(lambda actor: actor.background(fail_later())),
    ],
    ids=["tell", "deferred call", "background work"],
)
async def test_any_other_error_ends_that_actor_alone_with_on_failure(runtime, caplog, crash):
    ref, other = Recorder.start(runtime, seen := []), Recorder.start(runtime)
    crash(ref)
    await until(lambda: not ref.is_alive())
    assert seen == ["start", ("failure", ValueError, "oops", True)]
    assert "Recorder crashed" in caplog.text
    assert (await other.ask("hello", block=False), runtime.actors) == (2, 1)


@pytest.mark.parametrize("hook", ["on_start", "on_stop", "on_failure"])
async def test_a_failing_hook_is_logged_and_the_count_stays_right(runtime, caplog, hook):
    actor = Recorder(runtime)
    setattr(actor, hook, lambda *_: 1 / 0)
    ref = actor.launch()
    ref.cast(ValueError() if hook == "on_failure" else Recorder.exit)
    await until(lambda: not ref.is_alive())
    assert "ZeroDivisionError" in caplog.text
    assert runtime.actors == 0


async def test_background_work_and_the_alarm_end_with_the_actor(runtime):
    actor, started, ended = Recorder(runtime), asyncio.Event(), asyncio.Event()

    async def work():
        started.set()
        try:
            await asyncio.Future()
        finally:
            ended.set()

    actor.launch()
    actor.background(work())
    actor.wake_at(runtime.loop.time() + 1000)
    await started.wait()
    actor.exit()
    await until(ended.is_set)
    assert (len(runtime.alarms), actor.seen) == (0, ["start", "stop"])


async def test_a_stopped_actor_is_freed_without_the_collector(runtime):
    gc.disable()
    try:
        actor = Recorder(runtime)
        actor.launch().tell(Recorder.exit)
        remains = weakref.ref(actor)
        del actor
        assert await until(lambda: remains() is None)
    finally:
        gc.enable()
