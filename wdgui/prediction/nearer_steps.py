"""Forecasts nearer than the horizon, corrected by what became known after the model's inputs.

The model predicts every row from a whole horizon before it. For a nearer step, a ridge regression predicts the model's
residual from the latest values and residuals. It is fitted, step by step, to the held-out residuals of training rows.
"""

from dataclasses import dataclass

import numpy as np

from wdgui.data.columns.series import past_rows
from wdgui.data.features import ALL, Features
from wdgui.data.geometry import squared_distances, standardised
from wdgui.model.baselines import ridge
from wdgui.model.model import Model
from wdgui.model.threads import one_matrix_thread
from wdgui.model.uncertainty.intervals import LEVEL
from wdgui.prediction.predictor import Predictor
from wdgui.run.record import Run
from wdgui.tables.table import Table
from wdgui.tables.waveforms import spread_rows

DEPTH, MOST_COLUMNS = 3, 12  # the regression takes so many of the latest rows, of so many of the inputs
BUMPS, BUMP_WIDTH = 32, 0.25  # Gaussian ones, for what is not linear; their squared width, over the mean distance's
FEWEST_ROWS, MOST_ROWS = 40, 3000
BLOCKS = 10  # of consecutive rows, which are held out in turn
PENALTIES = 10.0 ** np.arange(5, -3.1, -1)
LEAST_GAIN = 0.05  # of the squared error, for a step to be corrected


def with_nearer_steps(
    run: Run, table: Table, limits: tuple[np.ndarray, ...], awaited: np.ndarray
) -> tuple[np.ndarray, ...]:
    """Correct a table's predictions and their limits in the `awaited` rows, which follow the last measured one."""
    model = run.model
    if not (awaited.any() and model.features.horizon > 1 and _measured(model.features) and run.calibration.intervals):
        return limits
    values, low, high = (each.copy() for each in limits)
    centre = model.scaled_targets(values)
    half_widths = model.scaled_targets(high) - centre
    recent, training = RecentValues.of(model, table, centre), TrainingRows.of(run)
    rows = origins = np.flatnonzero(awaited)
    training_origins, awaited = training.rows, np.append(awaited, False)
    for _ in range(1, model.features.horizon):
        origins, training_origins = recent.previous[origins], training.recent.previous[training_origins]
        further = awaited[origins]
        now = rows[~further]
        terms = np.hstack([centre[now], recent.up_to(origins[~further])])
        rows, origins = rows[further], origins[further]
        if (known := np.isfinite(terms).all(axis=1)).any():
            with one_matrix_thread():
                shifts, factors = training.correction(training_origins, terms[known])
            now = now[known]
            middle, half = centre[now] + shifts, factors * half_widths[now]
            values[now], low[now], high[now] = map(model.unscaled, (middle, middle - half, middle + half))
    return values, low, high


def _measured(features: Features) -> list[int]:
    """Return the places of the inputs that are numbers and not known ahead, the targets' own first."""
    places = (n for n, name in enumerate(features.inputs) if name not in (*features.category_names, *features.ahead))
    return sorted(places, key=lambda place: features.inputs[place] not in features.targets)[:MOST_COLUMNS]


@dataclass(frozen=True, eq=False)
class RecentValues:
    """What a series has shown at each row. Both arrays end with an entry for row −1, which stands for no row."""

    values: np.ndarray  # [rows + 1, columns]: the measured inputs, and the residuals of the targets among them
    previous: np.ndarray  # [rows + 1]: the row one step earlier

    @classmethod
    def of(cls, model: Model, table: Table, predicted: np.ndarray) -> "RecentValues":
        """`predicted` holds each row's prediction, transformed."""
        features, places = model.features, _measured(model.features)
        names = (features.inputs[place] for place in places)
        columns = dict(zip(names, features.columns_at(table, ALL, places), strict=True))
        lagged = [name in columns for name in features.targets]
        targets = [columns.pop(name, np.full(len(table), np.nan)) for name in features.targets]
        measured = model.scaled_targets(np.column_stack(targets))
        values = np.column_stack([measured[:, lagged], (measured - predicted)[:, lagged], *columns.values()])
        series = features.time, features.group, features.step
        previous = past_rows(table, *series, np.array([1]), features.groups_by_case, features.days_off)
        return cls(np.pad(values, [(0, 1), (0, 0)], constant_values=np.nan), np.append(previous, -1))

    def up_to(self, rows: np.ndarray) -> np.ndarray:
        """Return [rows, terms]: the values at each of these rows, and just before it."""
        parts = []
        for _ in range(DEPTH):
            parts.append(self.values[rows])
            rows = self.previous[rows]
        return np.hstack(parts)


@dataclass(frozen=True, eq=False)
class TrainingRows:
    """A sample of the sound ones, in the order of time. The last three are [rows, targets], transformed."""

    recent: RecentValues  # of the whole table
    rows: np.ndarray
    predicted: np.ndarray  # by networks that held the row out
    residuals: np.ndarray
    half_widths: np.ndarray

    @classmethod
    def of(cls, run: Run) -> "TrainingRows":
        model, dataset, held_out = run.model, run.dataset, run.training.predictions
        places = np.flatnonzero(run.trained)
        sound = np.isfinite(held_out).all(axis=1) & ~run.evaluation.wild_rows[places]
        sound &= dataset.rows[places] < len(dataset.table)
        predicted = np.full((len(dataset.table), model.features.outputs), np.nan)
        predicted[dataset.rows[places[sound]]] = held_out[sound]
        places = places[sound][spread_rows(int(sound.sum()), MOST_ROWS)]
        rows, measured = dataset.rows[places], model.scaled_targets(dataset.targets[places])
        centre, _, high = map(model.scaled_targets, Predictor(run).limits(dataset.inputs_at(places)))
        recent = RecentValues.of(model, dataset.table, predicted)
        return cls(recent, rows, predicted[rows], measured - predicted[rows], high - centre)

    def correction(self, origins: np.ndarray, new: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the shifts for the terms of `new` rows, and each target's factor on its interval.

        `origins` lie as many steps before the training rows as the new rows lie past the end of their series.
        """
        terms = np.hstack([self.predicted, self.recent.up_to(origins)])
        known, targets = np.isfinite(terms).all(axis=1), self.residuals.shape[1]
        shifts, factors = np.zeros((len(new), targets)), np.ones(targets)
        if (count := int(known.sum())) < FEWEST_ROWS:
            return shifts, factors
        terms, new = _with_bumps(terms[known], new)
        blocks = np.arange(count) * BLOCKS // count
        for target, residuals in enumerate(self.residuals[known].T):
            bias = residuals.mean()
            weights, fits = ridge.by_folds(terms, residuals - bias, blocks, blocks, PENALTIES)
            left = residuals - bias - fits
            if left @ left < (1 - LEAST_GAIN) * residuals @ residuals:
                scores = np.abs(left) / self.half_widths[known, target]
                shifts[:, target] = bias + new @ weights
                factors[target] = min(np.quantile(scores, LEVEL * (count + 1) / count, method="higher"), 1)
        return shifts, factors


def _with_bumps(terms: np.ndarray, new: np.ndarray) -> list[np.ndarray]:
    """Standardise the terms of the training rows and of the new ones, add the bumps, and centre all."""
    rows = standardised(np.vstack([terms, new]), terms)
    distances = squared_distances(rows, rows[spread_rows(len(terms), BUMPS)])
    rows = np.hstack([rows, np.exp(-distances / (BUMP_WIDTH * distances[: len(terms)].mean() or 1))])
    return np.split(rows - rows[: len(terms)].mean(axis=0), [len(terms)])
