"""Measuring one size. A repeat's validation rows decide nothing about its networks: no scale, weight, epoch or λ."""

from collections.abc import Sequence
from dataclasses import replace
from threading import Event

import numpy as np

from wdgui.data.dataset import Dataset
from wdgui.data.splits.grouping import Sampling
from wdgui.engine.population import first_weights
from wdgui.errors import Cancelled
from wdgui.jobs import Job
from wdgui.methods.sizes import BATCH_ROWS
from wdgui.methods.trace import trace_of
from wdgui.methods.trainer import Monitor, Trainer
from wdgui.model.members import Committee
from wdgui.model.model import Model
from wdgui.model.preparation import Preparation
from wdgui.model.transforms import applied
from wdgui.model.treatment import Weighting
from wdgui.settings import Settings
from wdgui.settings.offers import RPROP, Optimizer
from wdgui.studies.size.plan import Repeat, SizePlan
from wdgui.studies.size.results import SizeResult
from wdgui.training.fitting import Fitting
from wdgui.words import counted

FOLD_SHARE = 0.2


def treated(dataset: Dataset, settings: Settings, repeat: Repeat, stop: Event) -> Job[Repeat]:
    """Let the pilot choose a repeat's treatment from its largest subset. All its sizes share that."""
    rows = np.zeros_like(dataset.test)
    rows[np.flatnonzero(~dataset.test)[repeat.subsets[-1]]] = True
    prepared = yield from Fitting(dataset, rows, settings, stop).choose_treatment()
    return replace(repeat, treatment=prepared.treatment)


def measure(
    whole: Trainer, yardstick: Preparation, plan: SizePlan, repeats: Sequence[Repeat], step: int, stop: Event
) -> Job[SizeResult]:
    """Train both methods on subset number `step` of each repeat, from the same weights and on the same folds.

    `yardstick` is how an ordinary run takes the training rows. It gives all errors one scale, and trains nothing.
    """
    dataset, training_rows = yardstick.dataset, np.flatnonzero(~yardstick.dataset.test)
    rows = round(np.mean([len(each.subsets[step]) for each in repeats]))
    stopping, decaying = _optimizers(whole, plan)
    model = whole.settings.model
    epochs = model.epochs or plan.epochs(whole.architecture().size, rows, decaying.on_batches)
    patience = whole.settings.regularization.patience
    grid, found = np.array(plan.log_penalties) - np.log10(rows), []
    for number, repeat in enumerate(repeats):
        largest = repeat.subsets[-1]
        prepared = Preparation.of(dataset, training_rows[largest], whole.settings, whole.likelihood, repeat.treatment)
        samples = prepared.samples.take(np.searchsorted(largest, repeat.subsets[step]))
        monitor, rng = Monitor(stop, whole.history), np.random.default_rng([model.seed, number])
        trainer = replace(whole, samples=samples, monitor=monitor, rng=rng).with_model(epochs=epochs)
        architecture = trainer.architecture()
        weights = first_weights(architecture, plan.folds, trainer.rng)
        folds = trainer.folds(plan.folds, FOLD_SHARE)
        start, middle, end = (number + np.array([0, 0.2, 1])) / len(repeats)

        early = trainer.populate(folds, 0, patience=patience, weights=weights, optimizer=stopping)
        yield from trainer.train(early, "early stopping", (start, middle))
        stopped = early.best_point.weights[early.not_diverged]
        del early  # it holds a copy of the rows

        held_out, first = (np.tile(array, (len(grid), 1)) for array in (folds, weights))
        decayed = trainer.populate(
            held_out, np.repeat(10**grid, plan.folds)[:, None], weights=first, optimizer=decaying
        )
        yield from trainer.train(decayed, "weight decay", (middle, end))
        if stop.is_set():
            raise Cancelled
        best = trace_of(decayed, grid).best
        chosen = decayed.point.weights[decayed.not_diverged & (np.arange(len(first)) // plan.folds == best)]
        del decayed

        models = (prepared.model((Committee(architecture, each),)) for each in (stopped, chosen))
        found.append([*(_error(each, yardstick, repeat.validation) for each in models), grid[best]])
    early_errors, decay_errors, log_lambda = np.transpose(found)
    scale, unit = whole.history.error_scale, whole.history.unweighted_unit
    protocol = " ".join([_in_words(whole, plan), *_treatment_in_words(yardstick, repeats)])
    is_largest = step == len(repeats[0].subsets) - 1
    return SizeResult(rows, early_errors, decay_errors, log_lambda, scale, unit, protocol, is_largest)


def _error(model: Model, yardstick: Preparation, validation: np.ndarray) -> float:
    """Return the mean squared error on the yardstick's scale, without its wild readings unless there are no others."""
    dataset, sound = yardstick.dataset, np.setdiff1d(validation, yardstick.treatment.wild)
    rows = np.flatnonzero(~dataset.test)[sound if len(sound) else validation]
    predicted, measured = model.predict_values(dataset.inputs_at(rows)), dataset.targets[rows]
    return model.likelihood.mean_error(*(applied(yardstick.target_transforms, each) for each in (predicted, measured)))


def _optimizers(whole: Trainer, plan: SizePlan) -> tuple[Optimizer, Optimizer]:
    """Choose for early stopping and for decay by the whole table, so that the errors differ by size alone."""
    stopping = whole.optimizer_for(plan.folds, RPROP if len(whole.samples) < BATCH_ROWS else None)
    return stopping, whole.optimizer_for(plan.folds * len(plan.log_penalties))


def _in_words(whole: Trainer, plan: SizePlan) -> str:
    shape = whole.architecture()
    optimizers = " and ".join(dict.fromkeys(each.label for each in _optimizers(whole, plan)))
    layers = "-".join(map(str, (shape.inputs, *shape.hidden, shape.outputs)))
    in_blocks = whole.samples.grouping.sampling == Sampling.BLOCKS
    rows = "a block at the end of the series" if in_blocks else "a fifth of the training rows"
    networks = "one network" if plan.folds == 1 else f"{plan.folds} networks"
    return (
        f"Each of {plan.repeats} repeats validates on {rows}, the same at every size, with {networks} of {layers}: "
        f"stopped early, or at the best of {len(plan.log_penalties)} values of λ. Training is by {optimizers}."
    )


def _treatment_in_words(yardstick: Preparation, repeats: Sequence[Repeat]) -> list[str]:
    treatments, sentences = [each.treatment for each in repeats], []
    counts = {
        "took logarithms": sum(bool(each.log_inputs or each.log_targets) for each in treatments),
        "weighted the rows": sum(each.weighting != Weighting.EQUAL for each in treatments),
        "discounted wild readings": sum(len(each.wild) > 0 for each in treatments),
    }
    if done := [f"{counted(count, 'repeat')} {deed}" for deed, count in counts.items() if count]:
        sentences.append(f"Each judging without its validation rows, {', and '.join(done)}.")
    if wild := len(yardstick.treatment.wild):
        sentences.append(f"The errors are without {counted(wild, 'wild reading')}.")
    return sentences
