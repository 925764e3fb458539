"""Where independent jobs run: here, or on a cluster."""

from collections.abc import Callable, Collection
from concurrent.futures import Executor, Future
from functools import partial
from threading import Event
from typing import Any

from wdgui.jobs import Job


class JobExecutor(Executor):
    """It is handed jobs: `submit(work, *arguments)` gives the future result of the job `work(*arguments, stop)`."""

    remote = False  # its jobs cannot reach the user's files

    def advance(self, pending: Collection[Future], stop: Event) -> Job[None]:
        """Yield progress until one of the futures is done, or `stop` is set."""
        raise NotImplementedError


class Local(JobExecutor):
    """Runs one job at a time, in the thread that calls `advance`.

    A training already fills the cores, so a pool would gain nothing, and would part the job from its progress and Stop.
    """

    def __init__(self) -> None:
        self._waiting: dict[Future, Callable[[Event], Job[Any]]] = {}

    def submit(self, work: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Future:
        future: Future = Future()
        self._waiting[future] = partial(work, *arguments, **keywords)
        return future

    def advance(self, pending: Collection[Future], stop: Event) -> Job[None]:
        future = next(iter(pending))
        try:
            future.set_result((yield from self._waiting.pop(future)(stop)))
        except Exception as error:
            future.set_exception(error)
