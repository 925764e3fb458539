"""A model as plain matrices: its scaling and linear steps are multiplied into the first layer."""

from dataclasses import dataclass, replace

import numpy as np

from wdgui.data.features import Block, Features
from wdgui.model.committee import Committee, Model
from wdgui.model.transforms.preparation import BLOCK_VALUES, Indicators, Shaped


@dataclass(frozen=True, eq=False)
class Choice:
    """A category input, and the numbers that it may be: those of its labels, then what fills its gaps."""

    place: int
    codes: np.ndarray


@dataclass(frozen=True, eq=False)
class Folded:
    """What every format computes, in this order.

    1. Infinities and `sentinels` become gaps, which `fills` fill.
    2. The terms are the inputs at `taken`, a 0 or 1 for each code of `choices`, and the shaped `curves`.
    3. `centre` is subtracted, before any product, so that a large offset costs no digits.
    4. They are multiplied by `projection`, where one for all networks is smaller than a copy in each.
    5. The committees' outputs are added by their shares, multiplied by `scale`, and added to `mean`.
    """

    width: int
    sentinels: dict[float, np.ndarray]  # each with a mark for the inputs in which it stands for no reading
    fills: np.ndarray | None
    waveforms: tuple[Block, ...]
    taken: np.ndarray
    choices: tuple[Choice, ...]
    curves: tuple[Shaped, ...]  # the waveforms with a step that is not linear
    centre: np.ndarray  # [terms]
    projection: np.ndarray | None  # [terms, inputs of the networks]
    committees: tuple[Committee, ...]
    scale: np.ndarray
    mean: np.ndarray


@dataclass(frozen=True, eq=False)
class _Terms:
    """Some terms at the typical row, and their weights. `taken` is empty unless they are inputs as they come."""

    centre: np.ndarray
    weights: np.ndarray
    taken: np.ndarray


def fold(model: Model, typical: np.ndarray) -> Folded:
    """`typical` is a complete row of raw inputs in the midst of the data. It sets only how rounding falls."""
    preparation, scale = model.preparation, model.input_scaling.scale
    choices = tuple(_choice(model, each.place, len(each.labels)) for each in model.features.categories)
    committees = [replace(each, weights=each.weights.astype(float)) for each in model.committees if each.share]
    firsts = [each.architecture.layers(np, each.weights)[0] for each in committees]
    units = np.vstack([first[:, :, :-1].reshape(-1, len(scale)) for first in firsts]).T
    terms = _terms(model, choices, typical, units / scale[:, None])
    count, fed, projection = len(terms.centre), np.split(terms.weights, _edges(firsts), axis=1), None
    if len(scale) * (count + units.shape[1]) < count * units.shape[1]:
        projection = _terms(model, choices, typical, np.diag(1 / scale)).weights
        fed = np.split(units, _edges(firsts), axis=1)
    origin = model.scaled(typical[None])[0]
    return Folded(
        model.features.width,
        _sentinels(model.features),
        preparation.fills,
        tuple(each.block for each in preparation.waveforms),
        terms.taken,
        choices,
        tuple(each for each in preparation.waveforms if each.steps.nonlinear),
        terms.centre,
        projection,
        tuple(_refed(*parts, origin) for parts in zip(committees, firsts, fed, strict=True)),
        np.where(np.isinf(model.target_scaling.scale), 0, model.target_scaling.scale),
        model.target_scaling.mean,
    )


def _sentinels(features: Features) -> dict[float, np.ndarray]:
    """Return the numbers that were declared missing, and the codes for no reading that the training table held."""
    numbers = map(float, (*features.sentinels, *features.readings.found))
    marks = {each: np.isnan(features.with_gaps_marked(np.full((1, features.width), each))[0]) for each in numbers}
    return {number: marked for number, marked in marks.items() if marked.any()}


def _edges(firsts: list[np.ndarray]) -> np.ndarray:
    return np.cumsum([first.shape[0] * first.shape[1] for first in firsts])[:-1]


def _choice(model: Model, place: int, labels: int) -> Choice:
    fills = model.preparation.fills
    filler = [] if fills is None or fills[place] in range(labels) else [fills[place]]
    return Choice(place, np.array([*range(labels), *filler], float))


def _refed(committee: Committee, first: np.ndarray, weights: np.ndarray, origin: np.ndarray) -> Committee:
    """Put in first weights, [inputs, networks × units], for inputs that are 0 where the old ones are `origin`."""
    biases = first @ np.append(origin, 1)
    layer = np.concatenate([weights.T.reshape(*biases.shape, -1), biases[:, :, None]], axis=2)
    joined = np.hstack([layer.reshape(len(layer), -1), committee.weights[:, first[0].size :]])
    return replace(committee, architecture=replace(committee.architecture, inputs=len(weights)), weights=joined)


def _terms(model: Model, choices: tuple[Choice, ...], typical: np.ndarray, weights: np.ndarray) -> _Terms:
    """Carry weights on the prepared columns, [columns, units], back to the terms."""
    preparation, width, none = model.preparation, len(typical), np.empty(0, int)
    steps: tuple[Indicators | Shaped, ...] = (*preparation.categories, *preparation.waveforms)
    if not (preparation.categories or any(each.steps.settings.any for each in preparation.waveforms)):
        return _Terms(typical, weights, np.arange(width))
    plain = preparation.plain(width)
    sizes = [len(plain), *(step.apply(typical[None]).shape[1] for step in steps)]
    own, *others = np.split(weights, np.cumsum(sizes)[:-1])
    inputs, marks, curves = [_Terms(typical[plain], own, plain)], [], []
    codes = {each.place: each.codes for each in choices}
    for step, part in zip(steps, others, strict=True):
        if isinstance(step, Indicators):
            indicators = replace(step, place=0).apply(codes[step.place][:, None])
            marks.append(_Terms((codes[step.place] == typical[step.place]) * 1.0, indicators @ part, none))
            continue
        part = part if step.steps.projection is None else step.steps.projection @ part
        if step.steps.nonlinear:
            curves.append(_Terms(step.steps.shaped(typical[None, step.block.places])[0], part, none))
        else:
            inputs.append(_samples(step, typical, part))
    every = [*inputs, *marks, *curves]
    return _Terms(*(np.concatenate([getattr(each, name) for each in every]) for name in ("centre", "weights", "taken")))


def _samples(waveform: Shaped, typical: np.ndarray, weights: np.ndarray) -> _Terms:
    """Find each sample's weights by sending it alone through the linear steps. Those cropped away are left out."""
    length, used, found = waveform.block.length, [], []
    if not replace(waveform.steps.settings, components=0).any:
        return _Terms(typical[waveform.block.places], weights, waveform.block.start + np.arange(length))
    rows = max(1, BLOCK_VALUES // length)
    for start in range(0, length, rows):
        shaped = waveform.steps.shaped(np.eye(min(rows, length - start), length, start))
        used.append(shaped.any(axis=1))
        reached = shaped.any(axis=0)
        found.append(shaped[:, reached][used[-1]] @ weights[reached])
    taken = waveform.block.start + np.flatnonzero(np.concatenate(used))
    return _Terms(typical[taken], np.vstack(found), taken)
