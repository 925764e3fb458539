"""A smaller model in place of the whole one, for a small device. The test rows take no part in choosing it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from wdgui.analysis.evaluation import evaluate
from wdgui.data.geometry import squared_distances
from wdgui.errors import UserError
from wdgui.export.contents import training_rows
from wdgui.export.pruning import Network, divergences, pruned, subsets
from wdgui.model.model import Model
from wdgui.model.statistics import rms
from wdgui.run.record import Run
from wdgui.text.scores import words_for
from wdgui.text.summary import verdicts

MOST_LOSS = 1000  # per cent
PROBES, NEIGHBOURS = 2000, 5
CAUTION = 2  # times the divergence, which may go with the errors that the model makes already
CHANCE = 2  # standard errors of a rise as the test measures it


def one_network(run: Run) -> tuple[Model, list[str]]:
    """Return the network that is closest to the whole model on training rows, and its error in sentences."""
    model = run.model
    inputs = model.scaled(training_rows(run))
    whole, _ = model.ensemble.moments(inputs, spread=False)
    networks = [
        (rms(outputs - whole), replace(committee, weights=weights[None]))
        for committee in model.committees
        if committee.share
        for weights, outputs in zip(committee.weights, committee.each_output(inputs), strict=True)
    ]
    if networks:
        _, closest = min(networks, key=lambda each: each[0])
        model = replace(model, members=(replace(closest, share=1.0),))
    return model, _compared(run, model, "This network")


def smallest_within(run: Run, percent: float) -> tuple[Model, list[str]]:
    """Return the candidate of fewest weights whose error should be at most `percent` higher, and that in sentences.

    A model's error is the whole one's plus its divergence from it (Krogh and Vedelsby's decomposition). The first is
    known from held-out training rows. The second needs no targets, and is measured on made-up rows. A margin for
    chance lets the rise hold on as few rows as the test has.
    """
    if not 0 <= percent <= MOST_LOSS:
        raise UserError(f"The loss of accuracy must be from 0 to {MOST_LOSS} per cent, not {percent:g}.")
    model, errors = run.model, _held_out_errors(run)
    rows, rng = model.scaled(training_rows(run)), np.random.default_rng(0)
    probes, taught = _near(rows, rng), _near(rows, rng)
    whole, _ = model.ensemble.moments(probes, spread=False)
    whole_size = sum(layer.weights.size for each in model.ensemble.members for layer in each.layers)
    for members in sorted(_candidates(model, taught), key=_size):
        if _size(members) >= whole_size:
            break
        outputs = np.sum([each.share * each.predict(probes) for each in members], axis=0)
        added = divergences(outputs, whole, members[0].layers[-1].activation) / errors
        rise = CAUTION * added + CHANCE * 2 * np.sqrt(added / run.evaluation.scored.sum())
        loss = 100 * float(np.max((1 + rise) ** model.likelihood.error_power) - 1)
        if loss <= percent:
            small = replace(model, members=members)
            measure = "log loss" if run.classes else "error"
            expected = f"From the training rows, its {measure} is expected to be at most {loss:.1f}% higher"
            return small, [f"{expected}, where {percent:g}% was allowed.", *_compared(run, small, "This model")]
    return model, [f"No smaller model was found within {percent:g}%, so this is the whole one: {_errors(run)}."]


def _candidates(model: Model, inputs: np.ndarray) -> Iterator[tuple[Network, ...]]:
    whole, _ = model.ensemble.moments(inputs, spread=False)
    networks = [network for member in model.ensemble.members for network in Network.all_of(member)]
    yield from subsets(networks, inputs, whole)
    yield from ((each,) for each in pruned(networks, inputs, whole))


def _size(members: tuple[Network, ...]) -> int:
    return sum(layer.weights.size for each in members for layer in each.layers)


def _held_out_errors(run: Run) -> np.ndarray:
    """Return each target's mean error over the sound training rows, each predicted by networks that held it out."""
    model, training = run.model, run.training
    measured = run.dataset.targets[run.trained]
    errors = model.likelihood.errors(training.predictions, model.scaled_targets(measured))
    return np.nanmean(np.delete(errors, training.treatment.wild, axis=0), axis=0).clip(min=1e-30)


def _near(rows: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Make up rows that lie among the training rows as new ones would. On those themselves, networks agree too well."""
    nearest = np.argsort(squared_distances(rows, rows), axis=1)[:, : NEIGHBOURS + 1]
    own = rng.integers(len(rows), size=PROBES)
    first, second = (rows[nearest[own, rng.integers(nearest.shape[1], size=PROBES)]] for _ in range(2))
    return np.clip(rows[own] + rng.random((PROBES, 1)) * (first - second), rows.min(axis=0), rows.max(axis=0))


def _compared(run: Run, small: Model, subject: str) -> list[str]:
    dataset = run.dataset
    predicted, whole = small.predict_values(dataset.inputs), f"The whole committee: {_errors(run)}."
    if small.working_point:
        whole += " The threshold was set for it, so the false rate may differ here."
    if not run.can_refit:
        return [
            f"{subject} has no test error of its own, since no rows were kept from training; "
            "train with a test share, and without a refit, to measure one.",
            f"On the training rows, which flatter both, it has {_fit(run, predicted)} "
            f"and the whole committee has {_fit(run, run.model.predict_values(dataset.inputs))}.",
            whole,
        ]
    evaluation = evaluate(small.likelihood, dataset, "test", predicted, dataset.test[None])
    if result := evaluation.classification:
        evaluation = replace(evaluation, results=(result.at(small.working_point, dataset, predicted, dataset.test),))
    return [f"{subject} alone: {_errors(replace(run, evaluation=evaluation))}.", whole]


def _errors(run: Run) -> str:
    return "; ".join(title[0].lower() + title[1:] for title, _, _ in verdicts(run))


def _fit(run: Run, predicted: np.ndarray) -> str:
    return words_for(run).scores(run.model.likelihood.scores(predicted, run.dataset.targets))
