"""The logarithm of a calibration's input that spans decades."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from wdgui.model.transforms.transform import FitContext, LinearForm, Transform

LEAST_RATIO = 10  # of the highest value to the lowest
GAIN = 3  # by which the logarithm must lower the residual variance of a straight line
FLOOR = 1e-3  # of the lowest training value: what lower ones count as, so that each has a logarithm


@dataclass(frozen=True, eq=False)
class Logarithm(Transform):
    """Without it, the points of the lower decades crowd together, and no network can interpolate between them."""

    places: np.ndarray
    floors: np.ndarray

    exportable = True

    @classmethod
    def fit(cls, values: np.ndarray, context: FitContext) -> Self | None:
        """Take the swept inputs in whose logarithm the first target is much more nearly linear."""
        if context.targets is None:
            return None
        target, places = context.targets[:, 0], []
        for place in context.swept:
            column = values[:, place]
            spans_decades = 0 < LEAST_RATIO * column.min() <= column.max()
            if spans_decades and GAIN * _unexplained(np.log(column), target) < _unexplained(column, target):
                places.append(place)
        return cls(np.array(places), FLOOR * values[:, places].min(axis=0)) if places else None

    def apply(self, values: np.ndarray) -> np.ndarray:
        values = values.astype(float)
        values[:, self.places] = np.log(np.maximum(values[:, self.places], self.floors))
        return values

    def describe(self, subject: str) -> str:
        return "Swept inputs that span decades were replaced by their logarithms."

    def fold(self, form: LinearForm, typical: np.ndarray, codes: dict[int, np.ndarray]) -> LinearForm:
        terms = [int(np.flatnonzero(form.taken == place)[0]) for place in self.places]
        return replace(form, logarithms=dict(zip(terms, self.floors.tolist(), strict=True)))


def _unexplained(column: np.ndarray, target: np.ndarray) -> float:
    """Return 1 − r²."""
    scaled = [each / np.abs(each).max() for each in (column, target)]
    return float(1 - np.corrcoef(scaled)[0, 1] ** 2)
