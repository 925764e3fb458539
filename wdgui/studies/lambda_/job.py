"""The study as a job, and its set-ups as ordinary runs."""

from collections.abc import Generator, Iterable
from dataclasses import replace
from functools import partial
from threading import Event

from wdgui.methods.job import load_engine, train
from wdgui.run.history import Progress
from wdgui.run.record import Run
from wdgui.studies.lambda_.results import Preset, Result
from wdgui.studies.lambda_.setups import SETUPS, Setup
from wdgui.studies.parts import in_turn


def study(preset: Preset, stop: Event) -> Generator[Progress, None, tuple[Result, ...]]:
    """Measure the preset's set-ups. Once `stop` is set, the job ends with those that are finished."""
    yield Progress("Starting", 0)
    load_engine()
    from wdgui.studies.lambda_.protocol import measure

    return (yield from in_turn({name: partial(measure, SETUPS[name], preset) for name in preset.setups}, stop))


def ordinary_runs(setups: Iterable[Setup], stop: Event) -> Generator[Progress, None, tuple[Run, ...]]:
    """Train each set-up anew by its settings, so that the run is one that those settings reproduce."""
    return in_turn({setup.name: partial(_ordinary_run, setup) for setup in setups}, stop)


def _ordinary_run(setup: Setup, stop: Event) -> Generator[Progress, None, Run]:
    run = yield from train(setup.dataset(), setup.settings(), stop)
    return replace(run, name=f"{setup.name} stand-in" if setup.stand_in else setup.name)
