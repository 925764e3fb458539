"""The study as a job, and its set-ups as ordinary runs."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from threading import Event

from wdgui.run.record import Run
from wdgui.studies.executors import JobExecutor
from wdgui.studies.lambda_.results import LambdaPreset, LambdaStudy, SetupResult
from wdgui.studies.lambda_.setups import SETUPS, Setup
from wdgui.studies.parts import run_parts
from wdgui.training.job import Job, train


def study(begun: LambdaStudy, stop: Event, executor: JobExecutor | None = None) -> Job[tuple[SetupResult, ...]]:
    """Measure the set-ups that `begun` lacks. Once `stop` is set, the job ends with those that are finished."""
    preset, earlier = begun.preset, {result.name for result in begun.results}
    parts = {name: partial(_measure, SETUPS[name], preset) for name in preset.setups if name not in earlier}
    return run_parts(parts, stop, executor=executor, earlier=begun.results)


def ordinary_runs(setups: Iterable[Setup], stop: Event, executor: JobExecutor | None = None) -> Job[tuple[Run, ...]]:
    """Train each set-up anew by its settings, so that the run is one that those settings reproduce."""
    return run_parts({setup.name: partial(_ordinary_run, setup) for setup in setups}, stop, (), executor)


def _measure(setup: Setup, preset: LambdaPreset, stop: Event) -> Job[SetupResult]:
    from wdgui.studies.lambda_.protocol import measure  # it loads TensorFlow, which only the worker needs

    return measure(setup, preset, stop)


def _ordinary_run(setup: Setup, stop: Event) -> Job[Run]:
    run = yield from train(setup.dataset(), setup.settings(), stop)
    return replace(run, name=f"{setup.name} stand-in" if setup.stand_in else setup.name)
