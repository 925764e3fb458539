"""Imputation of scattered missing inputs."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from wdgui.data.features import Block
from wdgui.data.filling import fill_values, filled
from wdgui.model.transforms.transform import FitContext, LinearForm, Transform

NO_LABEL = -0.5  # fills a category: it is no label's number


@dataclass(frozen=True, eq=False)
class Filling(Transform):
    fills: np.ndarray  # [raw inputs]
    waveforms: tuple[Block, ...] = ()

    exportable = True

    @classmethod
    def fit(cls, values: np.ndarray, context: FitContext) -> Self | None:
        if not context.features.fills:
            return None
        fills = fill_values(values)
        fills[[each.place for each in context.features.categories]] = NO_LABEL
        return cls(fills, context.features.waveforms)

    def apply(self, values: np.ndarray) -> np.ndarray:
        return filled(values, self.fills, self.waveforms)

    def describe(self, subject: str) -> str:
        return "Missing inputs were imputed."

    def fold(self, form: LinearForm, typical: np.ndarray, codes: dict[int, np.ndarray]) -> LinearForm:
        """It leaves a complete row as it is, and every format fills the gaps first."""
        return form
