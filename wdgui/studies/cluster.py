"""A Dask cluster as an executor. Dask places the jobs, and repeats those of a worker that is lost."""

import sys
from collections.abc import Callable, Collection
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace
from functools import partial
from threading import Event
from typing import Any

from wdgui.data.dataset import Dataset
from wdgui.errors import Cancelled, UserError
from wdgui.jobs import Job
from wdgui.run.history import Progress
from wdgui.studies.executors import JobExecutor, Local
from wdgui.tables.table import Table
from wdgui.training.job import finish
from wdgui.version import __version__

CONNECT_SECONDS, POLL_SECONDS = 4, 0.1
NO_TABLE = Table("", ())


def executor_at(scheduler: str | None) -> JobExecutor:
    """Return the cluster at an address, or without one this machine. Use it in a `with` block."""
    return Cluster(scheduler) if scheduler else Local()


class Cluster(JobExecutor):
    remote = True

    def __init__(self, address: str) -> None:
        self._address, self._client = address, _connect(address)
        self._executor = self._client.get_executor(pure=False)
        self._sent: dict[Table | Dataset, Any] = {}

    @property
    def workers(self) -> int:
        return len(self._client.nthreads())

    def submit(self, work: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Future:
        return self._executor.submit(_perform, __version__, partial(work, **keywords), *map(self._shared, arguments))

    def advance(self, pending: Collection[Future], stop: Event) -> Job[None]:
        while not (stop.is_set() or wait(pending, POLL_SECONDS, FIRST_COMPLETED).done):
            if self._client.status == "closed":
                break
            yield Progress(f"{len(pending):,} left on the cluster", 0)
        if self._client.status == "closed" or any(future.cancelled() for future in pending):
            raise UserError(f"The scheduler at {self._address} was lost; start it anew, and then this job.")

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Leave the cluster running. It drops the jobs and tables of a client that has gone."""
        self._client.close()

    def _shared(self, argument: Any) -> Any:
        """Send a table or a dataset once. As a task, and not scattered, it outlives the worker that holds it."""
        import dask

        if not isinstance(argument, Table | Dataset):
            return argument
        if argument not in self._sent:
            # A copy leaves out what the original has cached, which can be as large as the table.
            if isinstance(argument, Table):
                call = [_unchanged, replace(argument)]
            else:
                bare = replace(argument, table=NO_TABLE, test_table=None)
                call = [_with_tables, bare, *map(self._shared, argument.tables)]
            with dask.config.set({"distributed.admin.large-graph-warning-threshold": sys.maxsize}):
                self._sent[argument] = self._client.submit(*call, pure=False)
        return self._sent[argument]


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        if getattr(sys, "frozen", False):
            raise UserError(
                "The standalone wdgui has no Dask; install wdgui with pip and its cluster extra."
            ) from error
        raise UserError("A cluster needs Dask, the extra wdgui[cluster]; run pip install distributed.") from error
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except Exception as error:  # what is no scheduler can answer in any way
        raise UserError(
            f"No Dask scheduler answers at {address}; start one, and give the address that it prints, "
            "such as tcp://10.0.0.5:8786."
        ) from error


def _unchanged(table: Table) -> Table:
    return table


def _with_tables(dataset: Dataset, table: Table, test_table: Table | None = None) -> Dataset:
    return replace(dataset, table=table, test_table=test_table)


def _perform(version: str, work: Callable[..., Job[Any]], *arguments: Any) -> Any:
    """Run a job on a worker. Dask cannot end a task that has begun, so the job looks whether it is still wanted."""
    from distributed import get_worker

    if version != __version__:
        raise UserError(f"A worker has wdgui {__version__}, and this machine {version}; install the same on both.")
    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]

    def check(_: Progress) -> None:
        if task.state == "cancelled":
            raise Cancelled

    return finish(work(*arguments, Event()), check)
