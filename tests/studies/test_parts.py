from threading import Event

from wdgui.run.history import Progress
from wdgui.studies.parts import run_parts
from wdgui.training.job import finish


def part(result):
    def steps(stop):
        yield Progress("half", 0.5)
        yield Progress("whole", 1)
        return result

    return steps


def test_progress_spans_the_parts_and_carries_the_finished_ones():
    seen = []
    assert finish(run_parts({"a": part(1), "b": part(2)}, Event()), seen.append) == (1, 2)
    assert [(each.stage, each.fraction, each.finished) for each in seen] == [
        ("a", 0, ()),
        ("a: half", 0.25, ()),
        ("a: whole", 0.5, ()),
        ("b", 0.5, (1,)),
        ("b: half", 0.75, (1,)),
        ("b: whole", 1, (1,)),
    ]


def test_a_part_that_stop_cuts_short_is_not_kept():
    def cut_short(stop):
        yield Progress("half", 0.5)
        stop.set()
        return "half a result"

    assert finish(run_parts({"a": part(1), "b": cut_short, "c": part(3)}, Event())) == (1,)
