"""Running a job in the terminal: a progress bar on standard error, and Ctrl-C as Stop."""

import signal
from collections.abc import Generator
from threading import Event
from typing import Any, TypeVar

from wdgui.methods.job import finish
from wdgui.run.history import Progress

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
    )
    earlier = signal.signal(signal.SIGINT, interrupt)
    try:
        with progress.Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
            task = bar.add_task("", total=1)
            return finish(job, lambda record: bar.update(task, description=record.stage, completed=record.fraction))
    finally:
        signal.signal(signal.SIGINT, earlier)
