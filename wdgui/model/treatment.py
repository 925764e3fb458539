"""How the measurements are taken into training: on which scales, and with which weights."""

from dataclasses import dataclass, replace
from enum import StrEnum, auto

import numpy as np

from wdgui.data.dataset import Dataset


@dataclass(frozen=True, eq=False)
class WeightedDataset(Dataset):
    """A dataset whose rows came with positive weights, which multiply those of any treatment."""

    weights: np.ndarray | None = None


class Weighting(StrEnum):
    EQUAL = auto()
    ESTIMATED = auto()  # by a noise level fitted to held-out residuals
    STATED = auto()  # by the table's own uncertainties


@dataclass(frozen=True, eq=False)
class Treatment:
    """`weights` has an entry for each training row, which is 0 for a wild reading.

    `stand_ins`, [wild readings, targets], replace those readings, so that they move neither a scaling nor a score.
    """

    log_inputs: tuple[int, ...] = ()  # places among the raw inputs
    log_targets: tuple[int, ...] = ()
    weighting: Weighting = Weighting.EQUAL
    weights: np.ndarray | None = None
    stand_ins: np.ndarray | None = None

    @property
    def wild(self) -> np.ndarray:
        """Return the places of the wild readings among the training rows."""
        return np.empty(0, int) if self.weights is None else np.flatnonzero(self.weights == 0)

    def clean(self, inputs: np.ndarray, targets: np.ndarray) -> None:
        """Put the stand-ins in, and hold their rows within the others' range, since an input may be what was wild."""
        if self.stand_ins is None:
            return
        wild = self.wild
        targets[wild], sound = self.stand_ins, ~np.isin(range(len(targets)), wild)[:, None]
        for values in (inputs, targets):
            low, high = (
                np.fmin.reduce(values, where=sound, initial=np.nan),
                np.fmax.reduce(values, where=sound, initial=np.nan),
            )
            values[wild] = np.clip(values[wild], low, high)

    def times(self, weights: np.ndarray) -> "Treatment":
        return replace(self, weights=weights if self.weights is None else self.weights * weights)

    def take(self, rows: np.ndarray) -> "Treatment":
        """Return the treatment of some of the training rows, given by their places in order."""
        if self.weights is None:
            return self
        stand_ins = None if self.stand_ins is None else self.stand_ins[np.isin(self.wild, rows)]
        return replace(self, weights=self.weights[rows], stand_ins=stand_ins)
