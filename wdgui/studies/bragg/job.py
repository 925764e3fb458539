"""The study as a job. Each of the three cases is an ordinary run, which a session can hold and continue."""

import time
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Event

import numpy as np

from wdgui import session
from wdgui.data.bragg import bayes_error, bragg
from wdgui.data.dataset import Dataset, prepare
from wdgui.errors import Cancelled, UserError
from wdgui.run.history import Progress
from wdgui.run.record import Run
from wdgui.session import checkpoints
from wdgui.studies.bragg.cases import CASES, PRESETS, BraggPreset, Experiment, MapPoint
from wdgui.studies.bragg.results import BraggStudy, ExperimentResult
from wdgui.studies.executors import JobExecutor
from wdgui.studies.parts import Part, run_parts
from wdgui.studies.payload import RunPayload, completed
from wdgui.text.time_left import duration
from wdgui.training.job import Job, train
from wdgui.training.recording import save_or_rescue, train_or_resume

TIMED_SECONDS, MOST_TIMED_EPOCHS = 2.0, 200
OTHER_RUN = '{} already has a run "{}" with other settings or data; choose another session.'


class CurveSource:
    """The curves of one point at a time. Both methods get the same, and the same halves of them."""

    def __init__(self, preset: BraggPreset) -> None:
        self.preset = preset
        self._datasets: dict[MapPoint, Dataset] = {}
        self._bayes_errors: dict[MapPoint, float] = {}

    def dataset(self, experiment: Experiment) -> Dataset:
        """Return curves to train on and as many to validate."""
        point = experiment.point
        if point not in self._datasets:
            self._datasets.clear()
            table = bragg(2 * point.rows, point.noise, seed=point.rows // self.preset.rows)
            self._datasets[point] = prepare(table, self.preset.settings(experiment).dataset)
        return self._datasets[point]

    def result(self, experiment: Experiment, run: Run) -> ExperimentResult:
        point, validating = experiment.point, np.flatnonzero(run.training.held_out.any(axis=0))
        if point not in self._bayes_errors:
            self._bayes_errors[point] = bayes_error(run.dataset.table, point.noise, validating)
        return ExperimentResult.of(experiment, self.preset, run, self._bayes_errors[point])


def study(
    begun: BraggStudy, out: str | Path | None, stop: Event, executor: JobExecutor | None = None
) -> Job[tuple[ExperimentResult, ...]]:
    """Run the experiments that `begun` lacks. After `stop`, return those that are finished.

    The three cases are kept as runs in the session `out` as they train, and go on from there.
    """
    preset, curves = begun.preset, CurveSource(begun.preset)
    experiments, remote = {part_name(each): each for each in preset.experiments}, executor and executor.remote
    earlier = {part_name(result.experiment) for result in begun.results}
    if out and not begun.complete:
        _check_session(out, preset)

    def part(experiment: Experiment) -> Part:
        if remote:
            return partial(_measure_afar, experiment, preset, _stored(experiment, curves, out))
        return partial(measure, experiment, curves, out)

    def receive(name: str, future: Future) -> ExperimentResult:
        if not remote:
            return future.result()
        result, packed = future.result()
        if out and preset.case_of(experiments[name]):
            save_or_rescue(out, [packed.run(curves.dataset(experiments[name]))])
        return result

    parts = {name: part(experiment) for name, experiment in experiments.items() if name not in earlier}
    costs = [preset.work(experiments[name]) for name in parts]
    return (yield from run_parts(parts, stop, costs, executor, receive, begun.results))


def part_name(experiment: Experiment) -> str:
    return experiment.label.capitalize()


def _run_name(experiment: Experiment, preset: BraggPreset) -> str:
    """Return "" for an experiment that is none of the cases, of which a session holds only the result."""
    case = preset.case_of(experiment)
    size = "" if preset == PRESETS[preset.name] else f", {preset.size_in_words}"
    return f"Bragg case {case.number} ({case.name}{size})" if case else ""


def _check_session(out: str | Path, preset: BraggPreset) -> None:
    """Refuse at once a session whose cases are another preset's, and not when the map has reached them."""
    wanted = {_run_name(each, preset): preset.settings(each) for each in preset.experiments}
    for run in session.check_target(out):
        if run.settings != wanted.get(run.name, run.settings):
            raise UserError(OTHER_RUN.format(out, run.name))


def _stored(experiment: Experiment, curves: CurveSource, out: str | Path | None) -> RunPayload | None:
    name = _run_name(experiment, curves.preset)
    run = next((run for run in session.check_target(out) if run.name == name), None) if out and name else None
    if not (out and run):
        return None
    if not session.same_tables(run.dataset, curves.dataset(experiment)):
        raise UserError(OTHER_RUN.format(out, name))
    return RunPayload.of(checkpoints.latest(out, run))


def _measure_afar(
    experiment: Experiment, preset: BraggPreset, earlier: RunPayload | None, stop: Event
) -> Job[tuple[ExperimentResult, RunPayload]]:
    """The curves are generated on both sides, which is quicker than sending them."""
    curves = CurveSource(preset)
    dataset = curves.dataset(experiment)
    packed = yield from completed(dataset, preset.settings(experiment), _run_name(experiment, preset), earlier, stop)
    return curves.result(experiment, packed.run(dataset)), packed


def measure(experiment: Experiment, curves: CurveSource, out: str | Path | None, stop: Event) -> Job[ExperimentResult]:
    yield Progress("Generating curves", 0)
    dataset, settings = curves.dataset(experiment), curves.preset.settings(experiment)
    if out and (name := _run_name(experiment, curves.preset)):
        run = yield from train_or_resume(out, name, dataset, settings, stop)
    else:
        run = yield from train(dataset, settings, stop)
    if stop.is_set():
        raise Cancelled
    return curves.result(experiment, run)


def epoch_seconds(preset: BraggPreset, stop: Event) -> Job[float]:
    """Time some epochs of case 1, after the first chunk, which compiles."""
    first_case, marks = CASES[0].at(preset.home), []
    yield Progress("Timing an epoch", 0)
    settings = replace(preset, most_epochs=MOST_TIMED_EPOCHS).settings(first_case)
    for progress in train(CurveSource(preset).dataset(first_case), settings, stop):
        marks += [(time.perf_counter(), int(curve.epochs[-1])) for curve in progress.history.curves]
        yield Progress("Timing an epoch", 0)
        if marks and marks[-1][0] - marks[0][0] > TIMED_SECONDS:
            break
    if stop.is_set():
        raise Cancelled
    (start, first), (end, last) = marks[0], marks[-1]
    return (end - start) / (last - first)


def forecast(preset: BraggPreset, seconds: float, out: str | Path | None) -> str:
    """Say how long the study takes, if an epoch of case 1 takes `seconds`."""
    times = [seconds * preset.work(each) / preset.rows for each in preset.experiments]
    keeping = "Without a session, a stop loses the case under way."
    if out:
        keeping = f"It is kept in {out} as it goes, and what is already there is not repeated."
    return (
        f"An epoch of {preset.rows:,} curves takes {1000 * seconds:.1f} ms here, so the whole study takes about "
        f"{duration(sum(times))} ({', '.join(map(duration, times))} for the cases). {keeping}"
    )
