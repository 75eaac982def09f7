import pytest

from tictac.notifications.notices import duration


@pytest.mark.parametrize(
    ("seconds", "text"),
    [
        (0.2, "1 second"),
        (90, "90 seconds"),
        (1199.9, "20 minutes"),
        (3599, "60 minutes"),
        (86_399, "24 hours"),
        (172_799, "2 days"),
        (2.8 * 86_400, "2 days"),
    ],
)
def test_the_time_left_is_rounded_down_unless_it_is_all_but_whole(seconds, text):
    assert duration(seconds) == text
