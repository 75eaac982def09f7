from types import SimpleNamespace

import pytest

from tictac.actors.alarms import ALARM, STALL, Alarms


class Owner:
    alarm_tick = 0


class Clock:
    """A loop whose time is moved by hand."""

    def __init__(self):
        self.now, self.timers, self.rung = 100.0, [], []

    def call_later(self, delay, *call):
        self.timers.append(timer := (self.now + delay, *call))
        return SimpleNamespace(cancel=lambda: self.timers.remove(timer))

    def post(self, owner, message):
        assert message is ALARM
        self.rung.append(owner)

    def woken_by(self, now):
        self.now, self.rung = now, []
        for timer in [timer for timer in self.timers if timer[0] <= now]:
            self.timers.remove(timer)
            timer[1](*timer[2:])
        return self.rung


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def alarms(clock):
    return Alarms(clock, lambda: clock.now, clock.post)


def test_an_alarm_rings_once_just_after_the_earliest_time_asked_for(clock, alarms):
    owner = Owner()
    for when in (105, 101, 103):
        alarms.set(owner, when)
    assert len(alarms) == len(clock.timers) == 1
    assert clock.woken_by(101) == []
    assert clock.woken_by(101.06) == [owner]
    assert (clock.woken_by(110), len(alarms)) == ([], 0)


def test_alarms_that_ring_together_share_a_timer_until_the_last_is_cancelled(clock, alarms):
    one, other = Owner(), Owner()
    alarms.set(one, 101.01)
    alarms.set(other, 101.02)
    assert (len(alarms), len(clock.timers)) == (2, 1)
    alarms.cancel(one)
    assert (len(alarms), len(clock.timers)) == (1, 1)
    alarms.cancel(other)
    assert (len(alarms), len(clock.timers)) == (0, 0)


def test_a_late_ring_shows_a_stall_but_an_alarm_set_for_the_past_does_not(clock, alarms):
    alarms.set(owner := Owner(), 5)
    assert (clock.woken_by(100.1), alarms.awake_since) == ([owner], 100)
    alarms.set(owner, 101)
    assert (clock.woken_by(102 + STALL), alarms.awake_since) == ([owner], 102 + STALL)


def test_alarms_of_one_tick_ring_in_the_order_in_which_they_were_set(clock, alarms):
    owners = [Owner() for _ in range(50)][::-1]
    for owner in owners:
        alarms.set(owner, 101)
    assert clock.woken_by(102) == owners
