"""Jobs that keep their run in a session file as they go, so that a crash costs only seconds."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from threading import Event

from wdgui import session
from wdgui.data.dataset import Dataset
from wdgui.errors import UserError
from wdgui.methods.job import resume, train
from wdgui.methods.steps import Job
from wdgui.run.continuing import unfinished
from wdgui.run.draft import Draft
from wdgui.run.record import Run
from wdgui.session import checkpoints
from wdgui.settings import Settings

CHECKPOINT_SECONDS = 2.0
TIME_SHARE = 0.03  # the most that checkpoints may take


class NotSaved(UserError):
    """A run was trained, but its session could not be written."""

    def __init__(self, cause: UserError, run: Run) -> None:
        super().__init__(str(cause))
        self.run = run


class Recorder:
    """A job's `keeper`. It first puts the run and its data into the session, and from then on writes checkpoints."""

    def __init__(self, path: str | Path, in_session: bool = False) -> None:
        self.path, self.wrote = Path(path), False
        self._in_session, self._warning = in_session, ""
        self._due: float | None = None

    def __call__(self, dataset: Dataset, draft: Callable[[], Draft]) -> str:
        started = time.monotonic()
        if self._due is None:
            self._due = started + CHECKPOINT_SECONDS
        if started < self._due:
            return self._warning
        once = not self._in_session
        try:
            if once:
                session.save(self.path, [draft().run(dataset)])
            else:
                checkpoints.write(self.path, draft())
            self._in_session, self.wrote, self._warning = True, True, ""
        except UserError as error:  # a full disk must not end the run
            once, self._warning = False, f"no checkpoint: {error}"
        ended = time.monotonic()
        self._due = ended + max(CHECKPOINT_SECONDS, 0 if once else (ended - started) / TIME_SHARE)
        return self._warning

    def save(self, runs: Sequence[Run]) -> Run:
        """Save the job's runs in place of their earlier selves, and return the last under its name in the session."""
        try:
            return replace(runs[-1], name=session.save(self.path, runs)[-1])
        except UserError as error:
            raise NotSaved(error, runs[-1]) from error


def train_in_session(
    path: str | Path, dataset: Dataset, settings: Settings, stop: Event | None = None, name: str = ""
) -> Job[Run]:
    """Train a new run, and add it to the session."""
    recorder = Recorder(path)
    return recorder.save([(yield from train(dataset, settings, stop, recorder, name))])


def resume_in_session(path: str | Path, run: Run, total: int | None = None, stop: Event | None = None) -> Job[Run]:
    """Continue one of the session's runs."""
    recorder = Recorder(path, in_session=True)
    return recorder.save([(yield from resume(run, total, stop, recorder))])


def train_or_resume(
    path: str | Path, name: str, dataset: Dataset, settings: Settings, stop: Event | None = None
) -> Job[Run]:
    """Bring the session's run of this name to its end: train it, continue it, or return it if it has ended."""
    run = next((run for run in session.check_target(path) if run.name == name), None)
    if run is None:
        return (yield from train_in_session(path, dataset, settings, stop, name))
    if run.settings != settings or not session.same_tables(run.dataset, dataset):
        raise UserError(f'{path} already has a run "{name}" with other settings or data; choose another session.')
    run = checkpoints.latest(path, run)
    return (yield from resume_in_session(path, run, None, stop)) if unfinished(run) else run
