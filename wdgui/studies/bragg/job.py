"""The study as a job. Each case is an ordinary run, which a session can hold and continue."""

import time
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Event

from wdgui import session
from wdgui.data.bragg import bragg
from wdgui.data.dataset import Dataset, prepare
from wdgui.errors import Cancelled, UserError
from wdgui.run.history import Progress
from wdgui.session import checkpoints
from wdgui.studies.bragg.cases import CASES, NOISE, BraggPreset, Case
from wdgui.studies.bragg.results import CaseResult
from wdgui.studies.executors import JobExecutor
from wdgui.studies.parts import run_parts
from wdgui.studies.payload import RunPayload, completed
from wdgui.text.time_left import duration
from wdgui.training.job import Job, train
from wdgui.training.recording import save_or_rescue, train_or_resume

TIMED_SECONDS, MOST_TIMED_EPOCHS = 2.0, 200


def study(
    preset: BraggPreset, out: str | Path | None, stop: Event, executor: JobExecutor | None = None
) -> Job[tuple[CaseResult, ...]]:
    """Train the cases, or go on with those in the session `out`. After `stop`, return those that are finished."""
    cases, costs = {f"Case {case.number}": case for case in CASES}, [preset.work(case) for case in CASES]
    if not (executor and executor.remote):
        parts = {name: partial(measure, case, preset, out) for name, case in cases.items()}
        return (yield from run_parts(parts, stop, costs, executor))

    def receive(name: str, future: Future) -> CaseResult:
        result, packed = future.result()
        if out:
            save_or_rescue(out, [packed.run(dataset_of(cases[name], preset))])
        return result

    afar = {name: partial(_measure_afar, case, preset, _earlier(case, preset, out)) for name, case in cases.items()}
    results = yield from run_parts(afar, stop, costs, executor, receive)
    # Each case is compared with those before it, so one that has overtaken them waits in the session.
    return tuple(result for result, case in zip(results, CASES, strict=False) if result.case == case)


def _earlier(case: Case, preset: BraggPreset, out: str | Path | None) -> RunPayload | None:
    name = preset.run_name(case)
    run = next((run for run in session.check_target(out) if run.name == name), None) if out else None
    if not (out and run):
        return None
    if run.settings != preset.settings(case) or not session.same_tables(run.dataset, dataset_of(case, preset)):
        raise UserError(f'{out} already has a run "{name}" with other settings or data; choose another session.')
    return RunPayload.of(checkpoints.latest(out, run))


def _measure_afar(
    case: Case, preset: BraggPreset, earlier: RunPayload | None, stop: Event
) -> Job[tuple[CaseResult, RunPayload]]:
    """The curves are generated on both sides, which is quicker than sending them."""
    dataset = dataset_of(case, preset)
    packed = yield from completed(dataset, preset.settings(case), preset.run_name(case), earlier, stop)
    return CaseResult.of(case, preset, packed.run(dataset)), packed


def dataset_of(case: Case, preset: BraggPreset) -> Dataset:
    """Return curves to train on and as many to validate. Cases 1 and 3 get the same, and case 2 others."""
    return prepare(bragg(2 * preset.rows_of(case), NOISE, seed=case.multiple), preset.settings(case).dataset)


def measure(case: Case, preset: BraggPreset, out: str | Path | None, stop: Event) -> Job[CaseResult]:
    yield Progress("Generating curves", 0)
    dataset, settings = dataset_of(case, preset), preset.settings(case)
    if out:
        run = yield from train_or_resume(out, preset.run_name(case), dataset, settings, stop)
    else:
        run = yield from train(dataset, settings, stop)
    if stop.is_set():
        raise Cancelled
    return CaseResult.of(case, preset, run)


def epoch_seconds(preset: BraggPreset, stop: Event) -> Job[float]:
    """Time some epochs of case 1, after the first chunk, which compiles."""
    case, marks = CASES[0], []
    yield Progress("Timing an epoch", 0)
    settings = replace(preset, epochs=(MOST_TIMED_EPOCHS,) * 3).settings(case)
    for progress in train(dataset_of(case, preset), settings, stop):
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
    times = [seconds * preset.work(case) / preset.rows for case in CASES]
    keeping = "Without a session, a stop loses the case under way."
    if out:
        keeping = f"It is kept in {out} as it goes, and what is already there is not repeated."
    return (
        f"An epoch of {preset.rows:,} curves takes {1000 * seconds:.1f} ms here, so the whole study takes about "
        f"{duration(sum(times))} ({', '.join(map(duration, times))} for the cases). {keeping}"
    )
