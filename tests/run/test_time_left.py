import pytest

from wdgui.text.time_left import TimeLeft, duration


def test_the_pace_leaves_out_the_start_and_pauses():
    now = 0
    left = TimeLeft(lambda: now)
    assert left.words(0) == ""
    now = 100
    assert left.words(0.5) == ""
    now = 110
    assert left.words(0.6) == "about 40 s left"
    now = 1120
    left.leave_out(1000)
    assert left.words(0.7) == "about 30 s left"


@pytest.mark.parametrize(("seconds", "words"), [(0.1, "1 s"), (600, "10 min"), (9000, "2.5 h"), (864_000, "10 days")])
def test_durations(seconds, words):
    assert duration(seconds) == words
