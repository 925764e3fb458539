"""Running a job in the terminal: a progress bar on standard error, and Ctrl-C as Stop."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event
from typing import Any

from wdgui.methods.job import finish
from wdgui.run.history import Progress
from wdgui.run.jobs import Job, Result
from wdgui.run.time_left import TimeLeft


@contextmanager
def progress_bar() -> Iterator[Callable[[Progress], None]]:
    """Give a function that shows a progress record, if standard error is a terminal."""
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TextColumn("{task.fields[left]}"),
    )
    with progress.Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task, time_left = bar.add_task("", total=1, left=""), TimeLeft()

        def show(record: Progress) -> None:
            bar.update(task, description=record.stage, completed=record.fraction, left=time_left.words(record.fraction))

        yield show


def follow(job: Job[Result], stop: Event) -> Result:
    """Run a job to its end. The first Ctrl-C sets `stop`, and the second interrupts."""

    def interrupt(*_: Any) -> None:
        stop.set()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    earlier = signal.signal(signal.SIGINT, interrupt)
    try:
        with progress_bar() as show:
            return finish(job, show)
    finally:
        signal.signal(signal.SIGINT, earlier)
