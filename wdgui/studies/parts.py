"""Running a study's parts. Each depends on no other, so they may run in any order and in any place."""

from collections.abc import Callable, Generator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from threading import Event
from typing import Any, TypeVar

from wdgui.errors import Cancelled
from wdgui.jobs import Job, relayed
from wdgui.run.history import Progress
from wdgui.studies.executors import JobExecutor, Local

Result = TypeVar("Result")
Part = Callable[[Event], Generator[Progress, None, Result]]


@dataclass(frozen=True, eq=False)
class StudyProgress(Progress):
    """`history` is that of the part under way, and `finished` holds the results so far, in the parts' order."""

    part: str = ""
    finished: tuple[Any, ...] = ()


def run_parts(
    parts: Mapping[str, Part[Any]],
    stop: Event,
    costs: Sequence[float] = (),
    executor: JobExecutor | None = None,
    receive: Callable[[str, Future], Any] = lambda name, future: future.result(),
    earlier: Sequence[Any] = (),
) -> Job[tuple[Any, ...]]:
    """Hand the named parts to an executor. Once `stop` is set, return the results of those that had finished.

    `costs` gives each part's share of the progress, where they are not equal. `receive` makes a part's result from its
    future, on this machine. The executor sees the arguments of a part that is a `partial`, so that it can share them.
    The results that a study has from `earlier` come first.
    """
    executor = executor or Local()
    cost = dict(zip(parts, costs or [1] * len(parts), strict=True))
    results: dict[str, Any] = {}
    calls = {name: partial(part) for name, part in parts.items()}
    pending = {executor.submit(call.func, *call.args, **call.keywords): name for name, call in calls.items()}

    def finished() -> tuple[Any, ...]:
        return (*earlier, *(results[name] for name in parts if name in results))

    def of_the_whole(name: str, done: float, so_far: tuple[Any, ...], progress: Progress) -> StudyProgress:
        stage = ": ".join(filter(None, (name, progress.stage)))
        fraction = (done + cost.get(name, 0) * progress.fraction) / sum(cost.values())
        return StudyProgress(stage, fraction, progress.history, name, so_far)

    try:
        while pending and not stop.is_set():
            under_way = "" if executor.remote else next(iter(pending.values()))
            overall = partial(of_the_whole, under_way, sum(cost[name] for name in results), finished())
            yield overall(Progress("", 0))
            yield from relayed(executor.advance(pending, stop), overall)
            if stop.is_set() and not executor.remote:  # a part that saw the Stop has ended short
                break
            for future in [future for future in pending if future.done()]:
                name = pending.pop(future)
                with suppress(Cancelled):
                    results[name] = receive(name, future)
    finally:
        for future in pending:
            future.cancel()
    return finished()
