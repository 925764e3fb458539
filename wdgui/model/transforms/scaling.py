"""Standardisation."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Scaling:
    """What to subtract from each column and divide it by: by default its mean and standard deviation."""

    mean: np.ndarray
    scale: np.ndarray

    @classmethod
    def of(cls, values: np.ndarray) -> "Scaling":
        """Measure [rows, columns]. A constant column gets an infinite scale, so that it always gives 0."""
        mean, span = values.mean(axis=0), np.ptp(values, axis=0)
        constant = span == 0
        span[constant] = np.inf
        # Over the span, so that no square overflows; column by column, so that a large table is not copied.
        deviation = np.array([((values[:, n] - mean[n]) / span[n]).std() for n in range(len(span))])
        return cls(mean, np.where(constant, 1, deviation) * span)

    @classmethod
    def unit(cls, values: np.ndarray) -> "Scaling":
        """Take each column's lowest value to 0 and its highest to 1."""
        span = np.ptp(values, axis=0)
        return cls(values.min(axis=0), np.where(span == 0, np.inf, span))

    @classmethod
    def none(cls, columns: int) -> "Scaling":
        return cls(np.zeros(columns), np.ones(columns))

    def apply(self, values: np.ndarray) -> np.ndarray:
        centred = np.subtract(values, self.mean, dtype=float)
        return np.divide(centred, self.scale, out=centred)

    def undo(self, values: np.ndarray) -> np.ndarray:
        return values * np.where(np.isinf(self.scale), 0, self.scale) + self.mean
