"""The sweep as a job. Only this side of the executor touches the session."""

import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Event

from wdgui import crash_log, session
from wdgui.errors import Cancelled, UserError
from wdgui.jobs import Job, relayed
from wdgui.run import continuing
from wdgui.run.history import Progress
from wdgui.run.record import Run
from wdgui.session import checkpoints
from wdgui.studies.executors import JobExecutor
from wdgui.studies.parts import Part, StudyProgress, run_parts
from wdgui.studies.payload import RunPayload, completed
from wdgui.studies.sweep.plan import Trial
from wdgui.studies.sweep.results import RankedTrial, ranked
from wdgui.training.recording import Recorder, save_or_rescue

SAVING_SHARE = 0.2  # of the time, at most: each save rewrites the session, so quick runs are saved several at once


class Sweep:
    """`rows` holds what has ended, ranked, also where the job as a whole then fails. `watch` sees each change."""

    def __init__(
        self,
        trials: Sequence[Trial],
        out: str | Path | None = None,
        watch: Callable[[tuple[RankedTrial, ...]], None] = lambda rows: None,
    ) -> None:
        self._trials, self._out, self._watch = trials, out, watch
        self.rows: tuple[RankedTrial, ...] = ()
        self._rows: dict[Trial, RankedTrial] = {}
        self._unsaved: dict[Trial, Run] = {}
        self._due = 0.0

    def run(self, executor: JobExecutor, stop: Event) -> Job[tuple[RankedTrial, ...]]:
        """Train what the session lacks. After `stop`, return the rows that are finished."""
        yield Progress("Starting", 0)
        earlier = self._earlier()
        self._list(RankedTrial(trial, run) for trial, run in earlier.items() if not continuing.unfinished(run))
        total, kept = len(self._trials), len(self._rows)
        left = {f"Run {trial.number} of {total}": trial for trial in self._trials if trial not in self._rows}
        if self._out and left:
            session.check_room(self._out, next(iter(left.values())).dataset)
        parts = {name: self._part(trial, earlier.get(trial), executor.remote) for name, trial in left.items()}

        def overall(progress: Progress) -> Progress:
            if time.monotonic() >= self._due:
                self._save()
            fraction = (kept + len(left) * progress.fraction) / total
            return StudyProgress(progress.stage, fraction, progress.history, finished=self.rows)

        try:
            job = run_parts(parts, stop, (), executor, lambda name, future: self._receive(left[name], future))
            yield from relayed(job, overall)
        finally:
            self._save()
        return self.rows

    def _earlier(self) -> dict[Trial, Run]:
        """Find the session's runs of these trials. A namesake with other settings, data or epochs is passed over."""
        if not self._out:
            return {}
        stored, found = session.check_target(self._out), {}
        for trial in self._trials:
            name = trial.name
            for run in stored:
                alike = run.name.startswith(name) and run.settings == trial.settings
                if alike and not run.evaluation.before_refit and session.same_tables(run.dataset, trial.dataset):
                    run = checkpoints.latest(self._out, run)
                    if run.training.total is None:
                        found[trial] = replace(run, dataset=trial.dataset)
        return found

    def _part(self, trial: Trial, earlier: Run | None, remote: bool) -> Part[RunPayload]:
        work = partial(
            completed, trial.dataset, trial.settings, trial.name, RunPayload.of(earlier) if earlier else None
        )
        if remote or not (out := self._out):
            return work

        def with_checkpoints(stop: Event) -> Job[RunPayload]:
            packed = yield from work(stop, Recorder(out, in_session=earlier is not None))
            # A stopped run of another method could not go on, and would later pass for a finished one.
            if stop.is_set() and trial.settings.regularization.traits.continuable:
                self._unsaved[trial] = packed.run(trial.dataset)
            return packed

        return with_checkpoints

    def _receive(self, trial: Trial, future: Future) -> None:
        try:
            run = self._unsaved[trial] = future.result().run(trial.dataset)
            row = RankedTrial(trial, run)
        except Cancelled:
            raise
        except UserError as error:
            row = RankedTrial(trial, failure=str(error))
        except Exception as error:  # such as a job that runs every worker out of memory
            crash_log.log(error)
            row = RankedTrial(trial, failure=crash_log.summary(error))
        self._list([row])

    def _list(self, rows: Iterable[RankedTrial]) -> None:
        self._rows |= {row.trial: row for row in rows}
        self.rows = tuple(ranked([self._rows[trial] for trial in self._trials if trial in self._rows]))
        self._watch(self.rows)

    def _save(self) -> None:
        if not (self._out and self._unsaved):
            return
        started, runs, self._unsaved = time.monotonic(), self._unsaved, {}
        named = zip(runs.items(), save_or_rescue(self._out, list(runs.values())), strict=True)
        self._list(RankedTrial(trial, replace(run, name=name)) for (trial, run), name in named if trial in self._rows)
        self._due = started + (time.monotonic() - started) / SAVING_SHARE
