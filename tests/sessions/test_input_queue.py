from unittest.mock import Mock

import pytest

from tictac.sessions.input_queue import MAX_WAITING, InputQueue

SILENCE = None


def lines_of(*reads):
    queue = InputQueue(Mock(), lambda: 1.0)
    for data in reads:
        if data is not SILENCE:
            queue.feed(data)
        elif queue.due:
            queue.give_up_waiting()
    return queue.lines[::-1]


@pytest.mark.parametrize(
    ("reads", "lines"),
    [
        ([b"CON 0 ana", SILENCE, b"NEW 1", b"OK u1", b"BYE"], [b"CON 0 ana", b"NEW 1", b"BYE"]),
        ([b"CON 0 a", SILENCE, b"PNG 1\r", b"PN", b"G 2\n"], [b"CON 0 a", b"PNG 1", b"PNG 2"]),
        ([b"CON 0 a", b"n", SILENCE, b"a\n", b"NEW 1", SILENCE], [b"CON 0 ana"]),
        ([b"CON 0 ana\nNEW", SILENCE, b" 1\n"], [b"CON 0 ana", b"NEW 1"]),
        ([b"C", b"ON 0 ana", SILENCE], []),
        ([b"CON ana", SILENCE], []),
        ([b"PNG 1\n", b"CON 0 ana", SILENCE], [b"PNG 1"]),
    ],
)
def test_only_the_original_clients_opening_makes_each_read_a_command(reads, lines):
    assert lines_of(*reads) == lines


def test_the_silence_is_200_ms():
    queue = InputQueue(Mock(), lambda: 1.0)
    queue.feed(b"CON 0 ana")
    assert queue.due == pytest.approx(1.2)


def test_a_client_far_ahead_of_its_replies_is_not_read_until_it_has_them():
    transport = Mock(**{"is_closing.return_value": False})
    queue = InputQueue(transport, lambda: 1.0)
    queue.feed(b"PNG 1\n" * (MAX_WAITING + 1))
    transport.pause_reading.assert_called_once()
    while queue.lines:
        transport.resume_reading.assert_not_called()
        queue.take()
    transport.resume_reading.assert_called_once()
