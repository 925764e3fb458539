"""Which of a run's rows calibrate its intervals and its range, and how its intervals fare on the test rows."""

from dataclasses import replace
from functools import partial

import numpy as np

from wdgui.analysis.evaluation import Evaluation
from wdgui.data.dataset import Dataset
from wdgui.model.model import Model
from wdgui.model.threads import in_parts
from wdgui.model.uncertainty.domain import TrainingDomain
from wdgui.model.uncertainty.intervals import CONFORMAL_RESIDUALS, FEWEST_RESIDUALS, Intervals, bounded

MOST_ROWS, MOST_VALUES, FEWEST_ROWS = 5000, 2_500_000, 500  # of a sample; more would hardly move a quantile
FAR_OFF, STRAYS = 3, 3  # half-widths of the interval, or six standard deviations; and standard errors of a count
EVIDENT = 0.9  # of the squared error
BLOCKS = 10  # of a series, whose neighbouring rows are near twins


class Calibration:
    """What a run's training rows say about new rows. `predictions` are theirs when held out, transformed.

    `choices` counts the degrees of freedom that the method spent on choosing by them.
    """

    def __init__(
        self, dataset: Dataset, model: Model, predictions: np.ndarray, choices: int, evaluation: Evaluation
    ) -> None:
        self._dataset, self._model, self._evaluation = dataset, model, evaluation
        self._trained = np.flatnonzero(~dataset.test | evaluation.before_refit)
        self.intervals: Intervals | None = None
        self.note, self._by_outer_folds = "", False
        if not model.likelihood.has_intervals:
            return
        residuals = np.full_like(dataset.targets, np.nan)
        residuals[self._trained] = model.scaled_targets(dataset.targets[self._trained]) - predictions
        # A small table has no rows that are only for testing, so its outer folds may stand in.
        self._by_outer_folds = self._in_folds and np.isfinite(residuals).all(axis=1).sum() < CONFORMAL_RESIDUALS
        if self._by_outer_folds:
            residuals = self._evaluated_residuals()
            residuals[~evaluation.scored] = np.nan
        residuals[evaluation.wild_rows] = np.nan  # the intervals are for sound readings
        self._rows = rows = self._sample(np.flatnonzero(np.isfinite(residuals).all(axis=1)))
        if len(rows) >= FEWEST_RESIDUALS:
            inputs, single = dataset.inputs_at(rows), not self._by_outer_folds
            self.intervals = Intervals.of(model, inputs, residuals[rows], self._groups(rows), single, single * choices)
        if len(rows) < CONFORMAL_RESIDUALS:
            instead = "the limits are Student's, which assume normal noise" if self.intervals else "it has no limits"
            self.note = (
                f"A 95% interval cannot be calibrated from under {CONFORMAL_RESIDUALS} held-out residuals, and this "
                f"run has {len(rows)}, so {instead}. Train on more rows, or with more networks."
            )

    def domain(self) -> TrainingDomain:
        rows, groups = self.domain_rows()
        return TrainingDomain.of(self._model, self._dataset.inputs_at(rows), groups, self._dataset.swept)

    def domain_rows(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the places of the rows that the domain is learned from, in its order, and their groups."""
        rows = self._sample(self._trained)
        return rows, self._groups(rows)

    def coverage(self) -> tuple[float, ...]:
        """Return each target's share of test rows inside their intervals; nothing if no row can tell."""
        return self._evaluation.coverage or self.tested().coverage

    def tested(self) -> Evaluation:
        """Return the evaluation with the intervals' coverage, and with the test rows that lie far outside them."""
        dataset, evaluation = self._dataset, self._evaluation
        if self.intervals is None or evaluation.basis != "test" or evaluation.before_refit or self._by_outer_folds:
            return evaluation
        wild = evaluation.wild_rows.copy()
        if self._in_folds:
            covered = np.abs(self._evaluated_residuals())[self._rows] <= self.intervals.own_widths
            missed = np.zeros(((wild & evaluation.scored).sum(), covered.shape[1]), bool)
            covered = np.vstack([covered[evaluation.scored[self._rows]], missed])
        else:
            limits = in_parts(partial(bounded, self._model, self.intervals), dataset.inputs_at(dataset.test))
            predicted, low, high, measured = map(self._model.scaled_targets, (*limits, dataset.targets[dataset.test]))
            covered = (low <= measured) & (measured <= high)
            far_off = (np.abs(measured - predicted) > FAR_OFF * (high - predicted)).any(axis=1)
            if self._are_wild(far_off, np.sum((measured - predicted) ** 2, axis=1)):
                wild[dataset.test] = far_off
        coverage = tuple(covered.mean(axis=0).tolist()) if len(covered) else ()
        return replace(evaluation, coverage=coverage, wild=wild if wild.any() else None)

    def _are_wild(self, far_off: np.ndarray, squares: np.ndarray) -> bool:
        """Tell wild test readings from a model that fails on real ones, such as a flood.

        They must be about as common as in training. If it had none, they must make up nearly all of the error.
        """
        expected = len(far_off) * self._evaluation.wild_rows[~self._dataset.test].mean()
        are_evident = not self._dataset.features.lags and squares[far_off].sum() > EVIDENT * squares.sum()
        return bool((expected or are_evident) and far_off.sum() <= expected + STRAYS * (1 + np.sqrt(expected)))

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
