"""Categories as indicator columns, and waveforms through their steps."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from wdgui.data.features import Block
from wdgui.model.transforms.transform import FitContext, LinearForm, Transform
from wdgui.model.transforms.waveform import WaveformSteps

BLOCK_VALUES = 1_000_000  # taken through the steps at a time
NO_COLUMNS = np.empty(0, int)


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

    def fold(self, weights: np.ndarray, typical: np.ndarray, codes: dict[int, np.ndarray]) -> LinearForm:
        """The terms are an indicator for each number that the category may be."""
        own = codes[self.place]
        columns = replace(self, place=0).apply(own[:, None])
        return LinearForm((own == typical[self.place]).astype(float), columns @ weights, NO_COLUMNS)


@dataclass(frozen=True, eq=False)
class Shaped:
    block: Block
    steps: WaveformSteps

    def apply(self, inputs: np.ndarray) -> np.ndarray:
        return self.steps.apply(inputs[:, self.block.places])

    def fold(self, weights: np.ndarray, typical: np.ndarray, codes: dict[int, np.ndarray]) -> LinearForm:
        """The terms are the samples that are not cropped away or, after a step that is not linear, the shaped curve."""
        steps, length = self.steps, self.block.length
        weights = weights if steps.projection is None else steps.projection @ weights
        if steps.nonlinear:
            return LinearForm(steps.shaped(typical[None, self.block.places])[0], weights, NO_COLUMNS)
        if not replace(steps.settings, components=0).any:
            return LinearForm(typical[self.block.places], weights, self.block.start + np.arange(length))
        used, found = [], []
        rows = max(1, BLOCK_VALUES // length)
        for start in range(0, length, rows):
            responses = steps.shaped(np.eye(min(rows, length - start), length, start))  # to each sample alone
            used.append(responses.any(axis=1))
            reached = responses.any(axis=0)
            found.append(responses[:, reached][used[-1]] @ weights[reached])
        taken = self.block.start + np.flatnonzero(np.concatenate(used))
        return LinearForm(typical[taken], np.vstack(found), taken)


@dataclass(frozen=True, eq=False)
class Encoding(Transform):
    """Its columns are the plain numbers in their order, then each category's, then each waveform's."""

    categories: tuple[Indicators, ...] = ()
    waveforms: tuple[Shaped, ...] = ()

    exportable = True

    @classmethod
    def fit(cls, values: np.ndarray, context: FitContext) -> Self | None:
        categories = []
        for place in (each.place for each in context.features.categories):
            codes, counts = np.unique(values[:, place], return_counts=True)
            categories.append(Indicators(place, codes, counts / len(values)))
        waveforms = [
            Shaped(block, WaveformSteps.fitted(values[:, block.places], block.in_samples(context.settings.waveform)))
            for block in context.features.waveforms
        ]
        return cls(tuple(categories), tuple(waveforms)) if categories or waveforms else None

    @property
    def _parts(self) -> tuple[Indicators | Shaped, ...]:
        return (*self.categories, *self.waveforms)

    @property
    def _is_identity(self) -> bool:
        """Tell whether the inputs pass in their own order, and without a copy."""
        return not (self.categories or any(each.steps.settings.any for each in self.waveforms))

    def plain(self, width: int) -> np.ndarray:
        """Return the places of the raw inputs that are neither categories nor samples."""
        taken = np.zeros(width, bool)
        taken[[each.place for each in self.categories]] = True
        for each in self.waveforms:
            taken[each.block.places] = True
        return np.flatnonzero(~taken)

    def indicator_columns(self, width: int) -> slice:
        first = len(self.plain(width))
        return slice(first, first + sum(len(each.codes) for each in self.categories))

    def apply(self, values: np.ndarray) -> np.ndarray:
        if self._is_identity:
            return values
        plain = self.plain(values.shape[1])
        blocks = np.array_split(values, 1 + values.size // BLOCK_VALUES)
        return np.vstack([np.hstack([rows[:, plain], *(part.apply(rows) for part in self._parts)]) for rows in blocks])

    def describe(self, subject: str) -> str:
        return "Categorical inputs were coded as indicator variables." if self.categories else ""

    def fold(self, form: LinearForm, typical: np.ndarray, codes: dict[int, np.ndarray]) -> LinearForm:
        if self._is_identity:
            return form
        plain = self.plain(len(typical))
        sizes = [len(plain), *(part.apply(typical[None]).shape[1] for part in self._parts)]
        own, *others = np.split(form.weights, np.cumsum(sizes)[:-1])
        forms = [LinearForm(typical[plain], own, plain)]
        forms += [part.fold(weights, typical, codes) for part, weights in zip(self._parts, others, strict=True)]
        forms.sort(key=lambda each: not len(each.taken))
        return LinearForm(
            np.concatenate([each.centre for each in forms]),
            np.concatenate([each.weights for each in forms]),
            np.concatenate([each.taken for each in forms]),
        )
