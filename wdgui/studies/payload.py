"""Runs that travel to and from a worker without their data, which both sides have."""

from dataclasses import dataclass, fields
from threading import Event

from wdgui.analysis.evaluation import Evaluation
from wdgui.data.dataset import Dataset
from wdgui.jobs import Job
from wdgui.run.checkpoint import Checkpoint
from wdgui.run.continuing import unfinished
from wdgui.run.record import Run
from wdgui.settings import Settings
from wdgui.training.job import Checkpointer, resume, train


@dataclass(frozen=True, eq=False)
class RunPayload:
    checkpoint: Checkpoint
    evaluation: Evaluation

    @classmethod
    def of(cls, run: Run) -> "RunPayload":
        return cls(Checkpoint(**{each.name: getattr(run, each.name) for each in fields(Checkpoint)}), run.evaluation)

    def run(self, dataset: Dataset) -> Run:
        return Run(**vars(self.checkpoint), dataset=dataset, evaluation=self.evaluation)


def completed(
    dataset: Dataset,
    settings: Settings,
    name: str,
    earlier: RunPayload | None,
    stop: Event,
    checkpointer: Checkpointer | None = None,
) -> Job[RunPayload]:
    """Train a run, or bring an earlier state of it to its end."""
    if earlier is None:
        return RunPayload.of((yield from train(dataset, settings, stop, checkpointer, name)))
    run = earlier.run(dataset)
    return RunPayload.of((yield from resume(run, None, stop, checkpointer))) if unfinished(run) else earlier
