"""Running a study's parts. Each depends on no other, so they may run in any order and in any place."""

from collections.abc import Callable, Generator, Mapping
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


def in_turn(parts: Mapping[str, Part[Result]], stop: Event) -> Generator[StudyProgress, None, tuple[Result, ...]]:
    """Run the named parts one after another. Once `stop` is set, return the results of those that had finished."""
    finished: tuple[Result, ...] = ()
    for name, part in parts.items():
        if stop.is_set():
            break
        yield StudyProgress(name, len(finished) / len(parts), part=name, finished=finished)
        job = part(stop)
        try:
            while not stop.is_set():
                progress = next(job)
                fraction = (len(finished) + progress.fraction) / len(parts)
                yield StudyProgress(f"{name}: {progress.stage}", fraction, progress.history, name, finished)
        except StopIteration as end:
            finished += () if stop.is_set() else (end.value,)  # a part that saw the Stop has ended short
        except Cancelled:
            break
    return finished
