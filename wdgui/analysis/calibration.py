"""Which of a run's rows calibrate its intervals and its range, and how its intervals fare on the test rows."""

from functools import partial

import numpy as np

from wdgui.analysis.evaluation import Evaluation
from wdgui.data.dataset import Dataset
from wdgui.model.model import Model
from wdgui.model.threads import in_parts
from wdgui.model.uncertainty.domain import TrainingDomain
from wdgui.model.uncertainty.intervals import FEWEST_RESIDUALS, Intervals, bounded

MOST_ROWS, MOST_VALUES, FEWEST_ROWS = 5000, 2_500_000, 500  # of a sample; more would hardly move a quantile
BLOCKS = 10  # of a series, whose neighbouring rows are near twins


class Calibration:
    """What a run's training rows say about new rows. `predictions` are theirs when held out, transformed."""

    def __init__(self, dataset: Dataset, model: Model, predictions: np.ndarray, evaluation: Evaluation) -> None:
        self._dataset, self._model, self._evaluation = dataset, model, evaluation
        self._trained = np.flatnonzero(~dataset.test | evaluation.before_refit)
        self.intervals: Intervals | None = None
        self.note, self._by_outer_folds = "", False
        if not model.likelihood.has_intervals:
            return
        residuals = np.full_like(dataset.targets, np.nan)
        residuals[self._trained] = model.scaled_targets(dataset.targets[self._trained]) - predictions
        # A small table has no rows that are only for testing, so its outer folds may stand in.
        # A sweep's ends have no residuals, but do not make the table too small.
        fewest = max(FEWEST_RESIDUALS - (~dataset.grouping.testable).sum(), FEWEST_RESIDUALS // 2)
        self._by_outer_folds = self._in_folds and np.isfinite(residuals).all(axis=1).sum() < fewest
        if self._by_outer_folds:
            residuals = self._evaluated_residuals()
            residuals[~evaluation.scored] = np.nan
        self._rows = rows = self._sample(np.flatnonzero(np.isfinite(residuals).all(axis=1)))
        if len(rows) >= fewest:
            inputs, single = dataset.inputs_at(rows), not self._by_outer_folds
            self.intervals = Intervals.of(model, inputs, residuals[rows], self._groups(rows), single)
        else:
            self.note = (
                f"A 95% interval cannot be calibrated from under {FEWEST_RESIDUALS} held-out residuals, and this run "
                f"has {len(rows)}; train on more rows, or with more networks."
            )

    def domain(self) -> TrainingDomain:
        dataset, rows = self._dataset, self._sample(self._trained)
        return TrainingDomain.of(self._model, dataset.inputs_at(rows), self._groups(rows), dataset.swept)

    def coverage(self) -> tuple[float, ...]:
        """Return each target's share of test rows inside their intervals; nothing if no row can tell."""
        dataset, evaluation = self._dataset, self._evaluation
        if evaluation.before_refit:
            return evaluation.coverage
        if self.intervals is None or evaluation.basis != "test" or self._by_outer_folds:
            return ()
        if self._in_folds:
            errors = np.abs(self._evaluated_residuals())[self._rows]
            covered = (errors <= self.intervals.own_widths)[evaluation.scored[self._rows]]
            return tuple(covered.mean(axis=0).tolist()) if len(covered) else ()
        _, low, high = in_parts(partial(bounded, self._model, self.intervals), dataset.inputs_at(dataset.test))
        measured = dataset.targets[dataset.test]
        return tuple(np.mean((low <= measured) & (measured <= high), axis=0).tolist())

    @property
    def _in_folds(self) -> bool:
        return self._dataset.folds is not None and self._evaluation.basis == "test"

    def _evaluated_residuals(self) -> np.ndarray:
        transformed = self._model.scaled_targets
        return transformed(self._dataset.targets) - transformed(self._evaluation.predicted)

    def _sample(self, rows: np.ndarray) -> np.ndarray:
        most = int(np.clip(MOST_VALUES // self._dataset.features.width, FEWEST_ROWS, MOST_ROWS))
        return np.random.default_rng(0).permutation(rows)[:most]

    def _groups(self, rows: np.ndarray) -> np.ndarray:
        """Number the rows so that those that are held out together share a number."""
        groups = np.unique(self._dataset.grouping.groups[rows], return_inverse=True)[1]
        return groups * BLOCKS // (groups.max() + 1) if self._dataset.in_blocks else groups
