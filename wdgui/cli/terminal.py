"""Running a job in the terminal: a progress bar on standard error, and Ctrl-C as Stop."""

import signal
from collections.abc import Generator
from threading import Event
from typing import Any, TypeVar

from wdgui.methods.job import finish
from wdgui.run.history import Progress
from wdgui.run.time_left import TimeLeft

Result = TypeVar("Result")


def follow(job: Generator[Progress, None, Result], stop: Event) -> Result:
    """Run a job to its end. The first Ctrl-C sets `stop`, and the second interrupts."""
    from rich import progress
    from rich.console import Console

    def interrupt(*_: Any) -> None:
        stop.set()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    console = Console(stderr=True)
    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TextColumn("{task.fields[left]}"),
    )
    earlier = signal.signal(signal.SIGINT, interrupt)
    try:
        with progress.Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
            task, time_left = bar.add_task("", total=1, left=""), TimeLeft()

            def report(record: Progress) -> None:
                bar.update(
                    task, description=record.stage, completed=record.fraction, left=time_left.words(record.fraction)
                )

            return finish(job, report)
    finally:
        signal.signal(signal.SIGINT, earlier)
