"""The comparison as a job."""

from functools import partial
from threading import Event

from wdgui.data.dataset import Dataset
from wdgui.errors import UserError
from wdgui.run.history import Progress
from wdgui.settings import Settings
from wdgui.studies.parts import run_parts
from wdgui.studies.size.plan import SizePlan, repeats
from wdgui.studies.size.results import SizeResult, studied
from wdgui.training.fitting import Fitting
from wdgui.training.job import Job, load_engine


def study(
    dataset: Dataset, settings: Settings, stop: Event, earlier: tuple[SizeResult, ...] = ()
) -> Job[tuple[SizeResult, ...]]:
    """Measure the sizes after the `earlier` ones, the smallest first. After `stop`, return those that are finished."""
    if dataset.features.classes:
        raise UserError("This study compares squared errors, so it needs a target of numbers, not classes.", "target")
    yield Progress("Starting", 0)
    load_engine()
    from wdgui.studies.size.protocol import measure, treated

    settings = studied(settings)
    fitting = Fitting(dataset, ~dataset.test, settings, stop)
    trainer = fitting.trainer
    plan = SizePlan.of(trainer.architecture().size, len(trainer.samples))
    drawn = repeats(trainer.samples.grouping, plan.repeats, trainer.rng)
    del trainer  # its rows may be prepared anew
    yardstick, ready = (yield from fitting.choose_treatment()), []
    for repeat in drawn:
        if stop.is_set():
            return earlier
        ready.append((yield from treated(dataset, settings, repeat, stop)))
    count = len(drawn[0].subsets)
    size = partial(measure, fitting.trainer, yardstick, plan, ready)
    parts = {f"Size {step + 1} of {count}": partial(size, step) for step in range(len(earlier), count)}
    return (yield from run_parts(parts, stop, earlier=earlier))
