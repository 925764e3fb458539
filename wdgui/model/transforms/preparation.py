"""From raw inputs to the columns that are scaled for the network."""

from dataclasses import dataclass, replace

import numpy as np

from wdgui.data.features import Block, Features
from wdgui.data.filling import fill_values, filled
from wdgui.model.transforms.scaling import Scaling
from wdgui.model.transforms.waveform import WaveformSteps
from wdgui.settings import WaveformSettings

BLOCK_VALUES = 1_000_000  # taken through the steps at a time
INDICATOR_SCALE = 0.5  # a rare category's own deviation would make its few rows loom large


@dataclass(frozen=True, eq=False)
class Indicators:
    """A column of 0 and 1 for each category that the training rows hold. Any other gets their shares."""

    place: int
    codes: np.ndarray
    shares: np.ndarray

    def apply(self, inputs: np.ndarray) -> np.ndarray:
        codes = inputs[:, self.place, None]
        marks = codes == self.codes
        return np.where(marks.any(axis=1, keepdims=True), marks, np.where(np.isnan(codes), np.nan, self.shares))


@dataclass(frozen=True, eq=False)
class Shaped:
    block: Block
    steps: WaveformSteps

    def apply(self, inputs: np.ndarray) -> np.ndarray:
        return self.steps.apply(inputs[:, self.block.places])


@dataclass(frozen=True, eq=False)
class Preparation:
    """Its columns are the plain numbers in their order, then each category's, then each waveform's."""

    fills: np.ndarray | None = None  # [raw inputs]
    categories: tuple[Indicators, ...] = ()
    waveforms: tuple[Shaped, ...] = ()

    @classmethod
    def of(cls, features: Features, inputs: np.ndarray, settings: WaveformSettings) -> "Preparation":
        """Learn from the raw inputs of training rows."""
        fills = fill_values(inputs) if features.fills else None
        if fills is not None:
            fills[[each.place for each in features.categories]] = -0.5  # no label's number, so it gets the shares
            inputs = filled(inputs, fills, features.waveforms)
        categories = []
        for place in (each.place for each in features.categories):
            codes, counts = np.unique(inputs[:, place], return_counts=True)
            categories.append(Indicators(place, codes, counts / len(inputs)))
        shaped = (Shaped(each, WaveformSteps.fitted(inputs[:, each.places], settings)) for each in features.waveforms)
        return cls(fills, tuple(categories), tuple(shaped))

    def plain(self, width: int) -> np.ndarray:
        """Return the places of the raw inputs that are neither categories nor samples."""
        taken = np.zeros(width, bool)
        taken[[each.place for each in self.categories]] = True
        for each in self.waveforms:
            taken[each.block.places] = True
        return np.flatnonzero(~taken)

    def complete(self, inputs: np.ndarray) -> np.ndarray:
        """Fill the gaps, if the training rows' were filled."""
        return inputs if self.fills is None else filled(inputs, self.fills, tuple(w.block for w in self.waveforms))

    def apply(self, inputs: np.ndarray) -> np.ndarray:
        inputs = self.complete(inputs)
        if not (self.categories or any(each.steps.settings.any for each in self.waveforms)):
            return inputs  # in their own order, and without a copy
        plain = self.plain(inputs.shape[1])
        parts = np.array_split(inputs, 1 + inputs.size // BLOCK_VALUES)
        steps: tuple[Indicators | Shaped, ...] = (*self.categories, *self.waveforms)
        return np.vstack([np.hstack([part[:, plain], *(step.apply(part) for step in steps)]) for part in parts])

    def softened(self, scaling: Scaling, width: int) -> Scaling:
        """Return a scaling of the prepared columns in which the categories' all have one scale."""
        first, scale = len(self.plain(width)), scaling.scale.copy()
        marks = slice(first, first + sum(len(each.codes) for each in self.categories))
        scale[marks] = np.where(np.isfinite(scale[marks]), np.maximum(scale[marks], INDICATOR_SCALE), np.inf)
        return replace(scaling, scale=scale)
