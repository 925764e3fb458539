"""From candidates to a model: weigh them by their out-of-fold errors, and train them on all rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from wdgui.jobs import Job
from wdgui.methods.auto.plan import TUNINGS
from wdgui.methods.auto.search import Candidate
from wdgui.methods.trainer import Trainer
from wdgui.model.likelihoods import GAUSSIAN, Likelihood
from wdgui.model.members import Committee, DirectFit, Member

DRAWS = 10


@dataclass(frozen=True, eq=False)
class DirectCandidate:
    """A kind of member that needs no search, with its out-of-fold predictions and their error."""

    kind: type[DirectFit]
    predictions: np.ndarray
    error: float

    @classmethod
    def of(cls, kind: type[DirectFit], trainer: Trainer, folds: np.ndarray) -> "DirectCandidate":
        samples, predictions = trainer.samples, np.empty_like(trainer.samples.targets)
        each_fold = kind.cross_validate(trainer.likelihood, samples.inputs, samples.targets, folds)
        for fold, own in zip(folds, each_fold, strict=True):
            predictions[fold] = own
        predictions = predictions[samples.grouping.testable]
        return cls(kind, predictions, trainer.error_of(predictions))


Shares = dict[Candidate | DirectCandidate, float]


def blend(
    best: Candidate,
    candidates: Sequence[Candidate | DirectCandidate],
    targets: np.ndarray,
    likelihood: Likelihood = GAUSSIAN,
) -> Shares:
    """Return each chosen candidate's share, `best` first.

    Draw by draw, with replacement, add the one that most lowers the error of the mean so far.
    """
    usable = [each for each in candidates if np.isfinite(each.error)]
    counts: Shares = {best: 0}
    total = np.zeros_like(targets)

    def error_with(each: Candidate | DirectCandidate) -> float:
        mean = (total + each.predictions) / (1 + sum(counts.values()))
        return TUNINGS[likelihood.kind].average(likelihood.row_errors(mean, targets))

    for _ in range(DRAWS):
        drawn = min(usable, key=error_with, default=best)
        counts[drawn] = counts.get(drawn, 0) + 1
        total += drawn.predictions
    return {each: count / DRAWS for each, count in counts.items()}


def train_on_all_rows(
    trainer: Trainer, shares: Shares, networks: int, span: tuple[float, float]
) -> Job[tuple[Member, ...]]:
    """Let some of each candidate's networks go on, with nothing held out. Those of one kind train together."""
    members: dict[Candidate | DirectCandidate, Any] = {}
    shown = trainer.history
    kinds: dict[tuple, list[Candidate]] = {}
    for each in shares:
        if isinstance(each, DirectCandidate):
            members[each] = each.kind.fit(trainer.likelihood, trainer.samples.inputs, trainer.samples.targets)
        else:
            own = members[each] = replace(each.committee, weights=each.committee.weights[:networks])
            kinds.setdefault((own.architecture, each.optimizer, own.weights.dtype), []).append(each)
    edges = np.linspace(*span, len(kinds) + 1)
    for index, ((architecture, optimizer, dtype), alike) in enumerate(kinds.items()):
        if trainer.stopped:
            break
        weights = np.vstack([members[each].weights for each in alike])
        population = trainer.populate(
            np.zeros((len(weights), len(trainer.samples)), bool),
            np.vstack([each.lambda_on(trainer) * each.factors[:networks] for each in alike]),
            weights=weights,
            architecture=architecture,
            optimizer=optimizer,
            precise=dtype == np.float64,
        )
        for progress in trainer.train(population, "Training on all rows", (edges[index], edges[index + 1])):
            yield replace(progress, history=shown)  # these networks have no validation error to draw
        weights = np.where(population.not_diverged[:, None], population.point.weights, weights)
        for each, part in zip(alike, np.split(weights, len(alike)), strict=True):
            members[each] = Committee(architecture, part)
    return tuple(replace(members[each], share=share) for each, share in shares.items())
