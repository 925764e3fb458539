"""Running a study's parts. Each depends on no other, so they may run in any order and in any place."""

from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass
from threading import Event
from typing import Any, TypeVar

from wdgui.errors import Cancelled
from wdgui.run.history import Progress

Result = TypeVar("Result")
Part = Callable[[Event], Generator[Progress, None, Result]]


@dataclass(frozen=True, eq=False)
class StudyProgress(Progress):
    """`history` is that of the part under way, and `finished` holds the results of those before it."""

    part: str = ""
    finished: tuple[Any, ...] = ()


def in_turn(
    parts: Mapping[str, Part[Result]], stop: Event, costs: Sequence[float] = ()
) -> Generator[StudyProgress, None, tuple[Result, ...]]:
    """Run the named parts one after another. Once `stop` is set, return the results of those that had finished.

    `costs` gives each part's share of the progress, where they are not equal.
    """
    costs = costs or [1] * len(parts)
    finished: tuple[Result, ...] = ()
    for (name, part), cost in zip(parts.items(), costs, strict=True):
        if stop.is_set():
            break
        done = sum(costs[: len(finished)])
        yield StudyProgress(name, done / sum(costs), part=name, finished=finished)
        job = part(stop)
        try:
            while True:  # after a Stop too, so that the part can save what it has
                progress = next(job)
                fraction = (done + cost * progress.fraction) / sum(costs)
                yield StudyProgress(f"{name}: {progress.stage}", fraction, progress.history, name, finished)
        except StopIteration as end:
            finished += () if stop.is_set() else (end.value,)  # a part that saw the Stop has ended short
        except Cancelled:
            break
    return finished
