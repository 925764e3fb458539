"""Jobs that keep their run in a session file as they go, so that a crash costs only seconds."""

import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from threading import Event

from wdgui import session
from wdgui.data.dataset import Dataset
from wdgui.errors import UserError
from wdgui.folders import data_folder, fresh_name
from wdgui.jobs import Job
from wdgui.limits import file_size_limit
from wdgui.run.checkpoint import Checkpoint
from wdgui.run.continuing import unfinished
from wdgui.run.record import Run
from wdgui.session import checkpoints, parts
from wdgui.session.autosave import Autosave
from wdgui.settings import Settings
from wdgui.training.job import resume, train

CHECKPOINT_SECONDS = 2.0
TIME_SHARE = 0.03  # the most that checkpoints may take


class NotSaved(UserError):
    """A run was trained, but its session could not be written."""

    def __init__(self, cause: UserError | str, run: Run) -> None:
        super().__init__(str(cause))
        self.run = run


def save_or_rescue(path: str | Path, runs: Sequence[Run]) -> list[str]:
    """Save runs as `session.save` does. If that fails, they go to another place, and NotSaved says where."""
    try:
        return session.save(path, runs)
    except UserError as error:
        place, kept = _rescue(runs), "The run is" if len(runs) == 1 else "The runs are"
        if place is None:
            raise NotSaved(f"{error} Nor could the run be kept in your data or temporary folder.", runs[-1]) from error
        raise NotSaved(f"{error} {kept} kept in the session {place}", runs[-1]) from error


def _rescue(runs: Sequence[Run]) -> Path | None:
    """Try the user's data folder, and then a temporary one: the first may lie on the very disk that is full."""
    with suppress(UserError, OSError):
        folder = data_folder() / "rescued"
        folder.mkdir(parents=True, exist_ok=True)
        return _new_session(folder, runs)
    with suppress(UserError, OSError):
        return _new_session(Path(tempfile.mkdtemp(prefix="wdgui-rescued-")), runs)
    return None


def _new_session(folder: Path, runs: Sequence[Run]) -> Path:
    """Write a new session in the folder, in parts if it is over the limit on a file's size, and return its path."""
    path = folder / f"{fresh_name()}.h5"
    try:
        session.save(path, runs)
    except UserError:
        if not (limit := file_size_limit()):
            raise
        path = path.with_suffix(parts.SUFFIX)
        session.save_in_parts(path, runs, limit)
    return path


class Recorder:
    """A job's checkpointer. It first puts the run and its data into the session, and then writes checkpoints."""

    def __init__(self, path: str | Path, in_session: bool = False) -> None:
        self.path = Path(path)
        self._in_session, self._warning = in_session, ""
        self._due: float | None = None

    def __call__(self, dataset: Dataset, checkpoint: Callable[[], Checkpoint]) -> str:
        started = time.monotonic()
        if self._due is None:
            self._due = started + CHECKPOINT_SECONDS
        if started < self._due:
            return self._warning
        once = not self._in_session
        try:
            if once:
                self._put(checkpoint().run(dataset))
            else:
                checkpoints.write(self.path, checkpoint())
            self._in_session, self._warning = True, ""
        except UserError as error:  # a full disk must not end the run
            once, self._warning = False, f"no checkpoint: {error}"
        ended = time.monotonic()
        self._due = ended + max(CHECKPOINT_SECONDS, 0 if once else (ended - started) / TIME_SHARE)
        return self._warning

    def save(self, runs: Sequence[Run]) -> Run:
        """Save the job's runs in place of their earlier selves, and return the last under its name in the session."""
        return replace(runs[-1], name=save_or_rescue(self.path, runs)[-1])

    def _put(self, run: Run) -> None:
        session.save(self.path, [run])


class Autosaver(Recorder):
    """Keeps a window's run apart from the session `home`, which changes only when the user saves."""

    def __init__(self, autosave: Autosave, home: Path | None) -> None:
        super().__init__(autosave.stem)
        self._autosave, self._home = autosave, home

    def keep(self, run: Run) -> Run:
        try:
            self._put(run)
        except UserError as error:
            message = f'The run "{run.name}" would not outlast a crash, so save it now. Its automatic copy failed:'
            raise NotSaved(f"{message} {str(error).removesuffix(' Choose another place.')}", run) from error
        return run

    def _put(self, run: Run) -> None:
        self._autosave.add([run], self._home)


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
