"""Putting jobs together, and timing them."""

import time
from collections.abc import Callable, Generator
from dataclasses import replace
from typing import Any, TypeVar

from wdgui.run.history import Progress

Result = TypeVar("Result")
Job = Generator[Progress, None, Result]


def relayed(job: Job[Result], change: Callable[[Progress], Progress]) -> Job[Result]:
    """Run a job, with each progress record passed through `change`."""
    while True:
        try:
            progress = next(job)
        except StopIteration as end:
            return end.value
        yield change(progress)


def part(job: Job[Result], index: int, parts: int, **changes: Any) -> Job[Result]:
    """Run a job as one of some equal parts of a larger one, with `changes` to each progress record."""
    return relayed(job, lambda progress: replace(progress, fraction=(index + progress.fraction) / parts, **changes))


class Stopwatch:
    """Counts a job's seconds, without those for which its consumer holds it up, as in a pause."""

    def __init__(self, seconds: float = 0) -> None:
        self._zero = time.perf_counter() - seconds

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self._zero

    def timing(self, job: Job[Result]) -> Job[Result]:
        while True:
            try:
                progress = next(job)
            except StopIteration as end:
                return end.value
            held = time.perf_counter()
            yield progress
            self._zero += time.perf_counter() - held
