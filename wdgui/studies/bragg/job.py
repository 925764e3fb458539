"""The study as a job. Each case is an ordinary run, which a session can hold and continue."""

import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Event

from wdgui.data.bragg import bragg
from wdgui.data.dataset import Dataset, prepare
from wdgui.errors import Cancelled
from wdgui.methods.job import Job, train
from wdgui.recording import train_or_resume
from wdgui.run.history import Progress
from wdgui.run.time_left import duration
from wdgui.studies.bragg.cases import CASES, NOISE, Case, Preset
from wdgui.studies.bragg.results import Result
from wdgui.studies.parts import in_turn

TIMED_SECONDS, MOST_TIMED_EPOCHS = 2.0, 200


def study(preset: Preset, out: str | Path | None, stop: Event) -> Job[tuple[Result, ...]]:
    """Train the cases, or go on with those in the session `out`. After `stop`, return those that are finished."""
    parts = {f"Case {case.number}": partial(measure, case, preset, out) for case in CASES}
    return in_turn(parts, stop, [preset.work(case) for case in CASES])


def dataset_of(case: Case, preset: Preset) -> Dataset:
    """Return curves to train on and as many to validate. Cases 1 and 3 get the same, and case 2 others."""
    return prepare(bragg(2 * preset.rows_of(case), NOISE, seed=case.multiple), preset.settings(case).dataset)


def measure(case: Case, preset: Preset, out: str | Path | None, stop: Event) -> Job[Result]:
    yield Progress("Generating curves", 0)
    dataset, settings = dataset_of(case, preset), preset.settings(case)
    if out:
        run = yield from train_or_resume(out, preset.run_name(case), dataset, settings, stop)
    else:
        run = yield from train(dataset, settings, stop)
    if stop.is_set():
        raise Cancelled
    return Result.of(case, preset, run)


def epoch_seconds(preset: Preset, stop: Event) -> Job[float]:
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


def forecast(preset: Preset, seconds: float, out: str | Path | None) -> str:
    """Say how long the study takes, if an epoch of case 1 takes `seconds`."""
    times = [seconds * preset.work(case) / preset.rows for case in CASES]
    keeping = "Without a session, a stop loses the case under way."
    if out:
        keeping = f"It is kept in {out} as it goes, and what is already there is not repeated."
    return (
        f"An epoch of {preset.rows:,} curves takes {1000 * seconds:.1f} ms here, so the whole study takes about "
        f"{duration(sum(times))} ({', '.join(map(duration, times))} for the cases). {keeping}"
    )
