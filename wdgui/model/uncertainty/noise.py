"""A noise level that follows the data: a smooth fit to the sizes of held-out residuals."""

from dataclasses import dataclass

import numpy as np

from wdgui.data.geometry import squared_distances
from wdgui.model.baselines import ridge
from wdgui.model.uncertainty.domain import LARGEST

BLOCK_ROWS = 1000
CENTRES, LEVELS = 64, 8  # bumps among the inputs, and along the predicted value
WIDTH = 0.5  # a bump's squared width, over the mean squared distance between rows
SLOPE, REACH, MOST_SLOPES = 1.0, 2.5, 64  # the inputs' weight beside the bumps, and where they level off
OFFSET = 0.5  # of the median residual: keeps chance near-zeros from ruling the logarithms
PENALTIES = 10.0 ** np.arange(4, -1.1, -0.5)
STRETCHES = np.linspace(1, 2, 11)
DEVIATION = np.sqrt(np.pi / 2)  # of a normal variable, over its mean size
FEWEST_ROWS = 40  # with fewer, the level is constant
FOLDS = 10


@dataclass(frozen=True, eq=False)
class Bumps:
    """Gaussian bumps around some rows, with each input weighed by its effect on the prediction."""

    weights: np.ndarray  # [inputs]
    centres: np.ndarray  # [centres, inputs], weighed
    levels: np.ndarray  # [targets, LEVELS], evenly spaced

    @classmethod
    def of(cls, relevance: np.ndarray, inputs: np.ndarray, mean: np.ndarray) -> "Bumps":
        """`inputs` are standardised and in random order, and `mean` is what the model predicts for them."""
        weights = relevance / np.sqrt(2 * WIDTH * np.sum(relevance**2 * inputs.var(axis=0)) or 1)
        low, high = np.quantile(mean, [0.01, 0.99], axis=0)
        return cls(weights, inputs[:CENTRES] * weights, np.linspace(low, np.maximum(high, low + 1e-6), LEVELS).T)

    def among(self, inputs: np.ndarray) -> np.ndarray:
        """Return [centres + inputs, rows]. The inputs themselves follow, since one may move the noise alone."""
        distances = squared_distances(self.centres, np.clip(inputs * self.weights, -LARGEST, LARGEST))
        slopes = np.clip(inputs.T, -REACH, REACH) * (SLOPE / np.sqrt(inputs.shape[1]))
        return np.vstack([np.exp(np.negative(distances, out=distances), out=distances), slopes[:MOST_SLOPES]])

    def along(self, target: int, mean: np.ndarray) -> np.ndarray:
        """Return [LEVELS, rows]."""
        levels = self.levels[target]
        steps = (np.clip(mean[:, target], levels[0], levels[-1]) - levels[:, None]) / (levels[1] - levels[0])
        return np.exp(-0.5 * steps**2)


@dataclass(frozen=True, eq=False)
class Noise:
    """The logarithm of each target's noise level is a sum of bumps."""

    bumps: Bumps
    weights: np.ndarray  # [targets, terms], the constant last

    @classmethod
    def fit(
        cls, relevance: np.ndarray, inputs: np.ndarray, mean: np.ndarray, residuals: np.ndarray, groups: np.ndarray
    ) -> tuple["Noise", np.ndarray]:
        """Return the fit, and the level at each row, [rows, targets], as fitted without that row's group."""
        bumps = Bumps.of(relevance, inputs, mean)
        among, weights, levels = bumps.among(inputs), [], []
        for target, sizes in enumerate(np.abs(residuals).T):
            sizes = np.maximum(sizes, 1e-100)
            logs = np.log(sizes + OFFSET * np.median(sizes))
            own, held_out = _smooth_fit(np.vstack([among, bumps.along(target, mean)]).T, logs, groups)
            stretch = _stretch(held_out - held_out.mean(), sizes)
            own, held_out = stretch * own, stretch * held_out
            shift = np.log(np.mean(sizes / np.exp(held_out)) * DEVIATION)
            own[-1] += shift
            weights.append(own)
            levels.append(np.exp(held_out + shift))
        return cls(bumps, np.array(weights)), np.column_stack(levels)

    def times(self, factors: np.ndarray) -> "Noise":
        """Return the noise with each target's level multiplied."""
        return Noise(self.bumps, np.column_stack([self.weights[:, :-1], self.weights[:, -1] + np.log(factors)]))

    def level(self, inputs: np.ndarray, mean: np.ndarray) -> np.ndarray:
        """Return [rows, targets] for standardised inputs and predictions."""
        blocks = np.split(inputs, range(BLOCK_ROWS, len(inputs), BLOCK_ROWS))
        logs = np.hstack([self.weights[:, : -LEVELS - 1] @ self.bumps.among(block) for block in blocks])
        logs += self.weights[:, -1:]
        for target, own in enumerate(self.weights[:, -LEVELS - 1 : -1]):
            logs[target] += own @ self.bumps.along(target, mean)
        return np.exp(logs).T


def _stretch(logs: np.ndarray, sizes: np.ndarray) -> float:
    """Return the likeliest factor on centred logarithms of levels, which the offset has flattened."""
    return float(STRETCHES[np.argmin(np.exp(-STRETCHES[:, None] * logs) @ sizes)])


def _smooth_fit(terms: np.ndarray, values: np.ndarray, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the weights of a ridge regression, the constant last, and its out-of-fold fits."""
    folds = np.unique(groups, return_inverse=True)[1] % FOLDS
    centre, middle = terms.mean(axis=0), values.mean()
    if len(values) < FEWEST_ROWS or not folds.any():
        return np.append(np.zeros_like(centre), middle), np.full(len(values), middle)
    weights, fits = ridge.by_folds(terms - centre, values - middle, groups, folds, PENALTIES)
    return np.append(weights, middle - centre @ weights), fits + middle
