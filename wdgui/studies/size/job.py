"""The comparison as a job."""

from dataclasses import replace
from functools import partial
from threading import Event

from wdgui.data.dataset import Dataset
from wdgui.errors import UserError
from wdgui.run.history import Progress
from wdgui.settings import RegularizationSettings, Settings
from wdgui.studies.parts import run_parts
from wdgui.studies.size.plan import HIDDEN, SizePlan, repeats
from wdgui.studies.size.results import SizeResult
from wdgui.training.fitting import Fitting
from wdgui.training.job import Job, load_engine


def study(dataset: Dataset, settings: Settings, stop: Event) -> Job[tuple[SizeResult, ...]]:
    """Measure each size, the smallest first. Once `stop` is set, the job ends with those that are finished."""
    if dataset.features.classes:
        raise UserError("This study compares squared errors, so it needs a target of numbers, not classes.", "target")
    yield Progress("Starting", 0)
    load_engine()
    from wdgui.studies.size.protocol import measure, treated

    model = replace(settings.model, hidden=settings.model.hidden or HIDDEN)
    patience = RegularizationSettings(patience=settings.regularization.patience)  # the study has methods of its own
    settings = replace(settings, model=model, regularization=patience)
    fitting = Fitting(dataset, ~dataset.test, settings, stop)
    trainer = fitting.trainer
    plan = SizePlan.of(trainer.architecture().size, len(trainer.samples))
    drawn = repeats(trainer.samples.grouping, plan.repeats, trainer.rng)
    del trainer  # its rows may be prepared anew
    yardstick, ready = (yield from fitting.choose_treatment()), []
    for repeat in drawn:
        if stop.is_set():
            return ()
        ready.append((yield from treated(dataset, settings, repeat, stop)))
    count = len(drawn[0].subsets)
    size = partial(measure, fitting.trainer, yardstick, plan, ready)
    return (yield from run_parts({f"Size {step + 1} of {count}": partial(size, step) for step in range(count)}, stop))
