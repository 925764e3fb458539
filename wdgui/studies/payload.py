"""Runs that travel to and from a worker without their data, which both sides have."""

from dataclasses import dataclass, fields
from threading import Event

from wdgui.analysis.evaluation import Evaluation
from wdgui.data.dataset import Dataset
from wdgui.jobs import Job
from wdgui.run.checkpoint import Draft
from wdgui.run.continuing import unfinished
from wdgui.run.record import Run
from wdgui.settings import Settings
from wdgui.training.job import Keeper, resume, train


@dataclass(frozen=True, eq=False)
class Packed:
    draft: Draft
    evaluation: Evaluation

    @classmethod
    def of(cls, run: Run) -> "Packed":
        return cls(Draft(**{each.name: getattr(run, each.name) for each in fields(Draft)}), run.evaluation)

    def run(self, dataset: Dataset) -> Run:
        return Run(**vars(self.draft), dataset=dataset, evaluation=self.evaluation)


def completed(
    dataset: Dataset, settings: Settings, name: str, earlier: Packed | None, stop: Event, keeper: Keeper | None = None
) -> Job[Packed]:
    """Train a run, or bring an earlier state of it to its end."""
    if earlier is None:
        return Packed.of((yield from train(dataset, settings, stop, keeper, name)))
    run = earlier.run(dataset)
    return Packed.of((yield from resume(run, None, stop, keeper))) if unfinished(run) else earlier
