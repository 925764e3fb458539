"""Running a job in the terminal: a progress bar on standard error, and Ctrl-C, SIGTERM or SIGHUP as Stop."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event
from typing import Any

from wdgui.jobs import Job, Result
from wdgui.run.history import Progress
from wdgui.startup import load_engine_and_freeze
from wdgui.text.time_left import TimeLeft
from wdgui.training.job import finish

# Ctrl-C; kill, a shutdown or a batch job's time limit; and a terminal that is closed, which Windows does not signal.
STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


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


@contextmanager
def on_stop_signals(handler: Callable[[int, Any], object]) -> Iterator[None]:
    """Handle the signals that ask a program to end. Under nohup, SIGHUP stays ignored."""
    handled = [each for each in STOP_SIGNALS if each == signal.SIGINT or signal.getsignal(each) != signal.SIG_IGN]
    earlier = {each: signal.signal(each, handler) for each in handled}
    try:
        yield
    finally:
        for each, former in earlier.items():
            signal.signal(each, former)


def follow(job: Job[Result], stop: Event) -> Result:
    """Run a job to its end. A signal sets `stop`, and only a second Ctrl-C interrupts: systems repeat the others."""
    terminals = [stream.fileno() for stream in (sys.stdout, sys.stderr) if stream and stream.isatty()]

    def stop_job(number: int, _: Any) -> None:
        stop.set()
        if number == signal.SIGINT:
            signal.signal(signal.SIGINT, signal.default_int_handler)
        for descriptor in terminals:
            if not os.isatty(descriptor):  # it has hung up, and the job must not fail at writing to it
                os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)

    with on_stop_signals(stop_job), progress_bar() as show:
        load_engine_and_freeze()
        return finish(job, show)
