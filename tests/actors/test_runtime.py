import asyncio

import pytest

from tests.actors.recording import Recorder, until
from tictac.actors import runtime as module


async def test_messages_to_different_actors_keep_their_order(runtime):
    seen = []
    refs = [Recorder.start(runtime, seen) for _ in range(3)]
    for number in range(3000):
        refs[number % 3].tell(number)
    await until(lambda: 2999 in seen)
    assert seen[3:] == list(range(3000))


async def test_flushes_follow_a_turns_messages_and_fail_alone(runtime, caplog):
    ref = Recorder.start(runtime, seen := [])
    runtime.after_turn(lambda: 1 / 0)
    runtime.after_turn(lambda: seen.append("flush"))
    ref.tell(lambda _: ref.tell("second hand"))
    await until(lambda: "flush" in seen)
    assert seen == ["start", "second hand", "flush"]
    assert "ZeroDivisionError" in caplog.text


async def test_an_actor_that_never_rests_leaves_the_loop_its_turns(runtime):
    spins = []

    def spin(actor):
        spins.append(1)
        if len(spins) < 100_000:
            actor.actor_ref.tell(spin)

    (ref := Recorder.start(runtime)).tell(spin)
    await asyncio.sleep(0)
    assert 0 < len(spins) < 1000
    await ref.stop(block=False)


async def test_a_full_queue_refuses_the_sender_and_loses_nothing(runtime):
    ref, most = Recorder.start(runtime, seen := []), module.MAX_QUEUED
    for number in range(most):
        ref.cast(number)
    for send in (ref.tell, ref.cast):
        with pytest.raises(module.MailboxFullError):
            send("refused")
    await until(lambda: len(seen) > most)
    await ref.ask("later", block=False)
    assert seen == ["start", *range(most), "later"]
