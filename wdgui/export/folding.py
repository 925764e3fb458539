"""A model as plain matrices: its scaling and linear steps are multiplied into the first layer."""

from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from wdgui.data.features import Block, Features
from wdgui.model.members.member import Layer
from wdgui.model.model import Model
from wdgui.model.transforms.encoding import Shaped
from wdgui.model.transforms.transform import LinearForm, Operation


@dataclass(frozen=True, eq=False)
class FoldedMember:
    layers: tuple[Layer, ...]
    share: float

    @property
    def count(self) -> int:
        return len(self.layers[0].weights)

    @property
    def units(self) -> list[int]:
        return [layer.weights.shape[1] for layer in self.layers]

    @property
    def weights(self) -> np.ndarray:
        """Return [count, weights]: layer after layer."""
        return np.hstack([layer.weights.reshape(self.count, -1) for layer in self.layers])


@dataclass(frozen=True, eq=False)
class Folded:
    """What every format computes, in this order.

    1. Infinities and `sentinels` become gaps, which `fills` fill.
    2. The terms are the inputs at `taken` or their `logarithms`, a 0 or 1 for each of the `codes`, and the `curves`.
    3. `centre` is subtracted, before any product, so that a large offset costs no digits.
    4. They are multiplied by `projection`, where one for all networks is smaller than a copy in each.
    5. The members' outputs are added by their shares, and go through the `operations`.
    """

    width: int
    sentinels: dict[float, np.ndarray]  # each with a mark for the inputs in which it stands for no reading
    fills: np.ndarray | None
    waveforms: tuple[Block, ...]
    taken: np.ndarray
    logarithms: dict[int, float]  # by term: the floor of a value whose logarithm is taken
    codes: dict[int, np.ndarray]  # by a category's place: the numbers of its labels, then what fills its gaps
    curves: tuple[Shaped, ...]  # the waveforms with a step that is not linear
    centre: np.ndarray  # [terms]
    projection: np.ndarray | None  # [terms, inputs of the networks]
    members: tuple[FoldedMember, ...]
    operations: list[Operation]


def fold(model: Model, typical: np.ndarray) -> Folded:
    """`typical` is a complete row of raw inputs in the midst of the data. It sets only how rounding falls."""
    codes = {each.place: _codes(model, each.place, len(each.labels)) for each in model.features.categories}
    *before, origin = accumulate(model.input_transforms, lambda row, step: step.apply(row[None])[0], initial=typical)

    def folded(weights: np.ndarray) -> LinearForm:
        form = LinearForm(origin, weights, np.arange(len(origin)))
        for step, row in zip(model.input_transforms[::-1], before[::-1], strict=True):
            form = step.fold(form, row, codes)
        return form

    members = [each for each in model.members if each.share]
    firsts = [each.layers[0].weights[:, :, :-1].reshape(-1, len(origin)) for each in members]
    units = np.vstack(firsts).T
    form = folded(units)
    fed, projection = form.weights, None
    if len(origin) * (len(form.centre) + units.shape[1]) < form.weights.size:
        fed, projection = units, folded(np.eye(len(origin))).weights
    parts = np.split(fed, np.cumsum(list(map(len, firsts)))[:-1], axis=1)
    return Folded(
        model.features.width,
        _sentinels(model.features),
        model.filling.fills if model.filling else None,
        tuple(each.block for each in model.waveforms),
        form.taken,
        form.logarithms,
        codes,
        tuple(each for each in model.waveforms if each.steps.nonlinear),
        form.centre,
        projection,
        tuple(
            FoldedMember(_refed(each.layers, own, origin), each.share) for each, own in zip(members, parts, strict=True)
        ),
        [each for step in reversed(model.target_transforms) for each in step.inverse_operations()],
    )


def _sentinels(features: Features) -> dict[float, np.ndarray]:
    """Return the numbers that were declared missing, and the codes for no reading that the training table held."""
    numbers = map(float, (*features.sentinels, *features.readings.found))
    marks = {each: np.isnan(features.with_gaps_marked(np.full((1, features.width), each))[0]) for each in numbers}
    return {number: marked for number, marked in marks.items() if marked.any()}


def _codes(model: Model, place: int, labels: int) -> np.ndarray:
    filler = [model.filling.fills[place]] if model.filling else []
    return np.array([*range(labels), *(each for each in filler if each not in range(labels))], float)


def _refed(layers: tuple[Layer, ...], weights: np.ndarray, origin: np.ndarray) -> tuple[Layer, ...]:
    """Put in first weights, [inputs, count × units], for inputs that are 0 where the old ones are `origin`."""
    first, *later = layers
    biases = first.weights @ np.append(origin, 1)
    matrix = np.concatenate([weights.T.reshape(*biases.shape, -1), biases[:, :, None]], axis=2)
    return (Layer(matrix, first.activation), *later)
