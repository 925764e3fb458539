"""Standardisation."""

from dataclasses import dataclass, replace

import numpy as np

from wdgui.model.transforms.encoding import Encoding
from wdgui.model.transforms.transform import FitContext, LinearForm, Operation, Transform

BLOCK_VALUES = 50_000  # that are measured at a time, so that a large table is not copied
INDICATOR_SCALE = 0.5  # at least: by its own deviation, a rare category's few rows would dominate
WORDS = {"standard": "standardised", "unit": "scaled to the range 0 to 1"}


@dataclass(frozen=True, eq=False)
class Scaling(Transform):
    """What to subtract from each column and divide it by: by default its mean and standard deviation."""

    mean: np.ndarray
    scale: np.ndarray
    method: str = "standard"  # as the setting names it

    exportable = True

    @classmethod
    def fit(cls, values: np.ndarray, context: FitContext) -> "Scaling":
        scaling = cls.unit(values) if context.settings.model.scaling == "unit" else cls.of(values)
        for each in context.earlier:
            if isinstance(each, Encoding):
                scaling = scaling.for_indicators(each.indicator_columns(context.features.width))
        return scaling

    @classmethod
    def of(cls, values: np.ndarray) -> "Scaling":
        """Measure [rows, columns]. A constant column gets an infinite scale, so that it always gives 0."""
        mean, span = values.mean(axis=0), np.ptp(values, axis=0)
        constant = span == 0
        span[constant] = np.inf
        deviation, step = np.empty(len(span)), 1 + BLOCK_VALUES // len(values)
        for block in (slice(start, start + step) for start in range(0, len(span), step)):
            centred = np.subtract(values[:, block].T, mean[block, None], order="C")
            deviation[block] = (centred / span[block, None]).std(axis=1)  # over the span, so that no square overflows
        return cls(mean, np.where(constant, 1, deviation) * span)

    @classmethod
    def unit(cls, values: np.ndarray) -> "Scaling":
        """Take each column's lowest value to 0 and its highest to 1."""
        span = np.ptp(values, axis=0)
        return cls(values.min(axis=0), np.where(span == 0, np.inf, span), "unit")

    def for_indicators(self, columns: slice) -> "Scaling":
        """Return the scaling in which these columns of 0 and 1 all have one scale."""
        scale = self.scale.copy()
        scale[columns] = np.maximum(scale[columns], INDICATOR_SCALE)
        return replace(self, scale=scale)

    def apply(self, values: np.ndarray) -> np.ndarray:
        centred = np.subtract(values, self.mean, dtype=float)
        return np.divide(centred, self.scale, out=centred)

    def consume(self, values: np.ndarray) -> np.ndarray:
        values -= self.mean
        values /= self.scale
        return values

    def invert(self, values: np.ndarray) -> np.ndarray:
        return values * self._factors + self.mean

    def describe(self, subject: str) -> str:
        return f"{subject} were {WORDS[self.method]} on the training rows."

    def inverse_operations(self) -> list[Operation]:
        return [Operation("multiply", (self._factors,)), Operation("add", (self.mean,))]

    def fold(self, form: LinearForm, typical: np.ndarray, codes: dict[int, np.ndarray]) -> LinearForm:
        return replace(form, centre=typical, weights=form.weights / self.scale[:, None])

    @property
    def _factors(self) -> np.ndarray:
        return np.where(np.isinf(self.scale), 0, self.scale)
