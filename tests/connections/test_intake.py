from unittest.mock import Mock

import pytest

from tictac.connections.intake import MAX_WAITING, Intake

SILENCE = None


def lines_of(*reads):
    intake = Intake(Mock())
    for data in reads:
        if data is not SILENCE:
            intake.feed(data, 1.0)
        elif intake.due:
            intake.give_up_waiting(intake.due)
    return intake.lines[::-1]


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
    intake = Intake(Mock())
    intake.feed(b"CON 0 ana", 1.0)
    assert intake.due == pytest.approx(1.2)


def test_a_client_far_ahead_of_its_replies_is_not_read_until_it_has_them():
    transport = Mock(**{"is_closing.return_value": False})
    intake = Intake(transport)
    intake.feed(b"PNG 1\n" * (MAX_WAITING + 1), 1.0)
    transport.pause_reading.assert_called_once()
    while intake.lines:
        transport.resume_reading.assert_not_called()
        intake.take()
    transport.resume_reading.assert_called_once()
