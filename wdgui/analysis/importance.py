"""Permutation importance: how much the error rises when an input is taken from another row."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from wdgui.analysis.evaluation import Evaluation
from wdgui.data.dataset import Dataset
from wdgui.data.features import Features
from wdgui.model.model import Model
from wdgui.model.transforms.waveform import principal_axes
from wdgui.tables.table import ProgressCallback, ignore_progress

BUDGET = 3e10  # multiplications in all, where the fewest rows allow
UNIT_COST, VALUE_COST = 60, 100  # of a unit's activation and of preparing a raw input, in multiplications
FEWEST_ROWS, MOST_ROWS, MOST_SHUFFLES = 50, 4000, 20
MOST_VALUES = 2_000_000  # of the rows in hand at a time
MOST_WINDOWS, MOST_CURVES = 32, 1000
LIMIT = 1.96  # standard errors, for 95%


@dataclass(frozen=True)
class Input:
    """What counts as one input: a column with all its lags, or a whole waveform. `places` are among the raw inputs."""

    name: str
    unit: str
    places: slice
    labels: tuple[str, ...] = ()  # of a category
    waveform: bool = False


@dataclass(frozen=True, eq=False)
class Along:
    """The importance of each window of a waveform. Window n runs from sample `edges[n]` up to `edges[n + 1]`."""

    name: str
    edges: np.ndarray
    rise: np.ndarray  # [windows, targets]
    margin: np.ndarray
    mean_curve: np.ndarray


@dataclass(frozen=True, eq=False)
class Importance:
    """The rise in root-mean-square error, or for classes in log loss. `margin` is half its 95% interval."""

    features: Features
    inputs: tuple[Input, ...]
    rise: np.ndarray  # [inputs, targets]
    margin: np.ndarray
    along: tuple[Along, ...]
    caption: str

    def ranking(self, target: int = 0) -> list[int]:
        return np.argsort(-self.rise[:, target], kind="stable").tolist()


def inputs_of(features: Features) -> tuple[Input, ...]:
    layout, blocks = features.layout, {block.start: block for block in features.waveforms}
    labels, inputs, start = {each.place: each.labels for each in features.categories}, [], 0
    while start < len(features.inputs):
        block = blocks.get(start)
        name, stop = (block.name, start + block.length) if block else (features.inputs[start], start + 1)
        places = slice(layout.starts[start], layout.starts[stop])
        inputs.append(Input(name, features.input_units[start], places, labels.get(start, ()), block is not None))
        start = stop
    return tuple(inputs)


def cycles_of(features: Features) -> tuple[Input, ...]:
    """Return the hour and the weekday, where they are inputs. They follow from the time, and cannot be set freely."""
    layout = features.layout
    return tuple(Input(each.name, "", layout.places(n)) for n, each in enumerate(layout.cycles, len(layout.columns)))


def importance(
    model: Model, dataset: Dataset, evaluation: Evaluation, watch: ProgressCallback = ignore_progress
) -> Importance:
    """Measure on the scored rows, or on as many of them as the budget allows."""
    features, inputs = model.features, inputs_of(model.features) + cycles_of(model.features)
    waveforms = [each for each in inputs if each.waveform and not features.lags]
    trials = len(inputs) + MOST_WINDOWS * len(waveforms)
    affordable = int(BUDGET / (trials * _row_cost(model)))
    scored = np.flatnonzero(evaluation.scored)
    places = _some(scored, max(FEWEST_ROWS, min(affordable, MOST_ROWS, MOST_VALUES // features.width)))
    shuffles = int(np.clip(affordable // len(places), 1, MOST_SHUFFLES))
    trial = _Permutations(model, dataset, places, shuffles)

    def measured(changes: Iterator[tuple[slice, np.ndarray, np.ndarray | None]]) -> np.ndarray:
        results = []
        for change in changes:
            watch(trial.count / trials)
            results.append(trial.rise(*change))
        return np.stack(results, axis=1)

    rise, margin = measured((each.places, trial.values[:, each.places].copy(), None) for each in inputs)
    along = []
    for each in waveforms:
        # The shuffled rows are among these: what sets a curve apart from all others would else be blown up.
        known = np.union1d(places, _some(np.arange(len(dataset.rows)), MOST_CURVES))
        curves = model.complete(dataset.inputs_at(known))[:, each.places]
        edges = np.linspace(0, curves.shape[1], min(MOST_WINDOWS, curves.shape[1]) + 1).round().astype(int)
        windows = _windows(curves, trial.values[:, each.places].copy(), edges)
        rises, margins = measured((each.places, *window) for window in windows)
        along.append(Along(each.name, edges, rises, margins, curves.mean(axis=0)))
    caption = _caption(dataset, evaluation, len(places), shuffles)
    return Importance(features, inputs, rise, margin, tuple(along), caption)


class _Permutations:
    """Some rows, and the same shuffles of them for every input."""

    def __init__(self, model: Model, dataset: Dataset, places: np.ndarray, shuffles: int) -> None:
        self._model, self._measured, self.count = model, dataset.targets[places], 0
        self.values = model.complete(dataset.inputs_at(places))
        self._scale = model.likelihood.magnitudes(self._measured)
        self._before = self._losses()
        rng = np.random.default_rng(0)
        orders = (rng.permutation(len(places)) for _ in range(shuffles))
        self._donors = [np.roll(order, 1)[np.argsort(order)] for order in orders]  # no row gets its own value
        self._clusters = np.unique(dataset.grouping.groups[places], return_inverse=True)[1]
        if dataset.in_blocks:  # neighbours in time are alike
            self._clusters = np.arange(len(places)) * math.ceil(math.sqrt(len(places))) // len(places)

    def rise(self, places: slice, shuffled: np.ndarray, effect: np.ndarray | None) -> np.ndarray:
        """Return [2, targets]: the rise and its margin.

        `shuffled` is the inputs at `places` themselves, or else values that move those by the matrix `effect`.
        """
        own = self.values[:, places].copy()
        after, caused = np.zeros((2, *self._before.shape))  # a row varies the result as a taker, and as a donor
        for donors in self._donors:
            self.values[:, places] = (
                shuffled[donors] if effect is None else own + (shuffled[donors] - shuffled) @ effect
            )
            losses = self._losses() / len(self._donors)
            after += losses
            caused[donors] += losses
        self.values[:, places] = own
        self.count += 1
        power = self._model.likelihood.error_power
        high, low = (losses.mean(axis=0).clip(min=1e-300) for losses in (after, self._before))
        shares = power * ((after + caused) * high ** (power - 1) - self._before * low ** (power - 1))  # delta method
        return self._scale * np.stack([high**power - low**power, self._margin(shares)])

    def _losses(self) -> np.ndarray:
        predicted = self._model.predict_values(self.values)
        return self._model.likelihood.errors(predicted / self._scale, self._measured / self._scale)

    def _margin(self, shares: np.ndarray) -> np.ndarray:
        """Return the margin of the mean of [rows, targets], with each cluster of rows as one observation."""
        sums = np.array([np.bincount(self._clusters, column) for column in (shares - shares.mean(axis=0)).T])
        count = sums.shape[1]
        return LIMIT * np.sqrt((sums**2).sum(axis=1) * (count / (count - 1) if count > 1 else np.nan)) / len(shares)


def _windows(known: np.ndarray, curves: np.ndarray, edges: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield each window of the curves × Σ^−½, and the rows of Σ^½ that turn it back into a change of the curve.

    Those whitened samples are uncorrelated, yet each stays as near as can be to its own sample. Shuffling them keeps
    the covariance Σ of the known curves, where shuffling raw samples would cut steps into a curve.
    """
    centre = known.mean(axis=0)
    axes, deviations = principal_axes(known - centre, max(1, len(known) // 2))
    least, centred = deviations[-1], curves - centre  # the directions that are left out get the least deviation
    white = centred / least + (centred @ axes * (1 / deviations - 1 / least)) @ axes.T
    for start, stop in pairwise(edges):
        effect = axes[start:stop] * (deviations - least) @ axes.T + least * np.eye(stop - start, len(axes), start)
        yield white[:, start:stop], effect


def _row_cost(model: Model) -> float:
    members = (each.weights.size + UNIT_COST * each.count * sum(each.hidden) for each in model.members)
    return sum(members) + VALUE_COST * model.features.width


def _some(places: np.ndarray, most: int) -> np.ndarray:
    return places if len(places) <= most else np.sort(np.random.default_rng(0).choice(places, most, replace=False))


def _caption(dataset: Dataset, evaluation: Evaluation, used: int, shuffles: int) -> str:
    total = int(evaluation.scored.sum())
    rows = f"{used:,}" if used == total else f"{used:,} of {total:,}"
    if dataset.test.any() and not evaluation.before_refit:
        rows += " test rows"
    else:
        rows += " rows that the final model was trained on"
    return f"Shuffled {'once' if shuffles == 1 else f'{shuffles} times'} among {rows}; 95% error bars."
