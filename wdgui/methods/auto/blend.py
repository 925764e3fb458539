"""From candidates to a model: weigh them by their out-of-fold errors, and train them on all rows."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from wdgui.data.samples import Samples
from wdgui.jobs import Job
from wdgui.methods.auto.plan import TUNINGS
from wdgui.methods.auto.search import Candidate
from wdgui.methods.trainer import Trainer
from wdgui.model.likelihoods import Likelihood
from wdgui.model.members import Member, Polynomial
from wdgui.model.members.simple import SimpleCandidate
from wdgui.model.statistics import chance_gain

DRAWS = 10
NEAR = 1.25  # a ratio of mean squared errors
REACH = 12  # of the blend, which is fitted to the very rows that judge it


Shares = dict[Candidate | SimpleCandidate, float]


def blend(
    best: Candidate, candidates: Sequence[Candidate | SimpleCandidate], samples: Samples, likelihood: Likelihood
) -> Shares:
    """Return each chosen candidate's share, `best` first.

    Draw by draw, with replacement, add the one that most lowers the error of the mean so far. The first simple model
    among the candidates is taken alone if it is about as good as the blend.
    """
    usable = [each for each in candidates if np.isfinite(each.error)]
    simple = [each for each in usable if isinstance(each, SimpleCandidate)]
    # A polynomial strays far outside the rows, which even a small share would show.
    strays = [each for each in simple if each.kind is Polynomial and each.error > NEAR * best.error]
    usable = [each for each in usable if each not in strays]
    counts: Shares = {best: 0}
    total = np.zeros_like(samples.validation_targets)

    def error_of(predictions: np.ndarray) -> float:
        return TUNINGS[likelihood.kind].average(likelihood.validation_errors(predictions, samples))

    gains = {each: each.averaging_gain * error_of(each.predictions) for each in usable if isinstance(each, Candidate)}

    def error_with(drawn: Candidate | SimpleCandidate) -> float:
        """One network made each prediction, but the model will have their mean."""
        draws = 1 + sum(counts.values())
        gain = sum(own * ((counts.get(each, 0) + (each is drawn)) / draws) ** 2 for each, own in gains.items())
        return error_of((total + drawn.predictions) / draws) - gain

    for _ in range(DRAWS):
        drawn = min(usable, key=error_with, default=best)
        counts[drawn] = counts.get(drawn, 0) + 1
        total += drawn.predictions
    margin = chance_gain(samples.validation_groups, REACH)
    if simple and error_of(simple[0].predictions) <= margin * error_of(total / DRAWS):
        return {best: 0.0, simple[0]: 1.0}
    return {each: count / DRAWS for each, count in counts.items()}


def train_on_all_rows(
    trainer: Trainer, shares: Shares, networks: int, wide_networks: int | None, span: tuple[float, float]
) -> Job[tuple[Member, ...]]:
    """Let some of each candidate's networks go on, with nothing held out. Those of one kind train together.

    A small candidate keeps `networks`. A wide one keeps all, or its share of `wide_networks`: the blend's variance
    is least where the networks go to the candidates in proportion to their shares.
    """
    members: dict[Candidate | SimpleCandidate, Any] = {}
    shown = trainer.history
    kinds: dict[tuple, list[Candidate]] = {}
    for each, share in shares.items():
        if isinstance(each, SimpleCandidate):
            members[each] = each.fit(trainer.likelihood, trainer.samples)
        else:
            kept = (wide_networks and math.ceil(share * wide_networks)) if each.last_cycle else networks
            own = members[each] = replace(each.committee, weights=each.committee.weights[:kept])
            kinds.setdefault((own.architecture, each.optimizer, own.weights.dtype, each.last_cycle), []).append(each)
    edges = np.linspace(*span, len(kinds) + 1)
    for index, ((architecture, optimizer, dtype, epochs), alike) in enumerate(kinds.items()):
        if trainer.stopped:
            break
        weights = np.vstack([members[each].weights for each in alike])
        timed = trainer.with_model(epochs=epochs) if epochs else trainer
        population = timed.populate(
            np.zeros((len(weights), len(trainer.samples)), bool),
            np.vstack([each.lambda_on(trainer) * each.factors[: members[each].count] for each in alike]),
            weights=weights,
            architecture=architecture,
            optimizer=optimizer,
            precise=dtype == np.float64,
        )
        for progress in timed.train(population, "Training on all rows", (edges[index], edges[index + 1])):
            yield replace(progress, history=shown)  # these networks have no validation error to draw
        if epochs and population.epoch < epochs:  # in the midst of a cycle they are worse than before it
            break
        weights = np.where(population.not_diverged[:, None], population.point.weights, weights)
        ends = np.cumsum([members[each].count for each in alike])
        for each, part in zip(alike, np.split(weights, ends[:-1]), strict=True):
            members[each] = replace(members[each], weights=part)
    return tuple(replace(members[each], share=share) for each, share in shares.items())
