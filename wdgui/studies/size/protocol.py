"""Measuring one size. The epoch and λ are chosen within each subset, so the validation rows decide nothing."""

from collections.abc import Sequence
from dataclasses import replace
from threading import Event

import numpy as np

from wdgui.data.splits.grouping import Sampling
from wdgui.engine.population import first_weights
from wdgui.errors import Cancelled
from wdgui.jobs import Job
from wdgui.methods.sizes import BATCH_ROWS
from wdgui.methods.trace import trace_of
from wdgui.methods.trainer import Monitor, Trainer
from wdgui.model.members import Committee
from wdgui.settings.offers import RPROP, Optimizer
from wdgui.studies.size.plan import Repeat, SizePlan
from wdgui.studies.size.results import SizeResult

FOLD_SHARE = 0.2


def measure(whole: Trainer, plan: SizePlan, repeats: Sequence[Repeat], step: int, stop: Event) -> Job[SizeResult]:
    """Train both methods on subset number `step` of each repeat, from the same weights and on the same folds."""
    architecture, rows = whole.architecture(), round(np.mean([len(each.subsets[step]) for each in repeats]))
    stopping, decaying = _optimizers(whole, plan)
    model = whole.settings.model
    epochs = model.epochs or plan.epochs(architecture.size, rows, decaying.on_batches)
    patience = whole.settings.regularization.patience
    grid, found = np.array(plan.log_penalties) - np.log10(rows), []
    for number, repeat in enumerate(repeats):
        trainer = whole.on_rows(repeat.subsets[step]).with_model(epochs=epochs)
        trainer = replace(
            trainer, monitor=Monitor(stop, whole.history), rng=np.random.default_rng([model.seed, number])
        )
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

        inputs, targets = whole.samples.inputs[repeat.validation], whole.samples.targets[repeat.validation]
        errors = [np.mean((Committee(architecture, each).predict(inputs) - targets) ** 2) for each in (stopped, chosen)]
        found.append([*errors, grid[best]])
    early_errors, decay_errors, log_lambda = np.transpose(found)
    scale, unit = whole.history.error_scale, whole.history.error_unit
    largest = step == len(repeats[0].subsets) - 1
    return SizeResult(rows, early_errors, decay_errors, log_lambda, scale, unit, _in_words(whole, plan), largest)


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
