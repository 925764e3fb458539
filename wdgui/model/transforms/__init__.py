"""The steps that inputs and targets take before a member sees them. To add one, write its file and list it here."""

from collections.abc import Sequence

import numpy as np

from wdgui.data.features import Features
from wdgui.model.transforms.encoding import Encoding
from wdgui.model.transforms.filling import Filling
from wdgui.model.transforms.logarithm import Logarithm
from wdgui.model.transforms.scaling import Scaling
from wdgui.model.transforms.transform import FitContext, Transform
from wdgui.settings import Settings

__all__ = [
    "INPUT_TRANSFORMS",
    "TARGET_TRANSFORMS",
    "Encoding",
    "Filling",
    "Logarithm",
    "Scaling",
    "Transform",
    "applied",
    "fit_transforms",
    "inverted",
]

# In the order in which they are applied. Scaling comes last.
INPUT_TRANSFORMS: list[type[Transform]] = [Filling, Logarithm, Encoding, Scaling]
TARGET_TRANSFORMS: list[type[Transform]] = [Logarithm, Scaling]


def fit_transforms(
    kinds: Sequence[type[Transform]],
    values: np.ndarray,
    features: Features,
    settings: Settings,
    logarithmic: tuple[int, ...] = (),
) -> tuple[tuple[Transform, ...], np.ndarray]:
    """Fit each kind in turn to training rows, which it may overwrite. Return those that apply, and the new rows."""
    transforms: tuple[Transform, ...] = ()
    for kind in kinds:
        if transform := kind.fit(values, FitContext(features, settings, transforms, logarithmic)):
            transforms += (transform,)
            values = transform.consume(values)
    return transforms, values


def applied(transforms: Sequence[Transform], values: np.ndarray) -> np.ndarray:
    for transform in transforms:
        values = transform.apply(values)
    return values


def inverted(transforms: Sequence[Transform], values: np.ndarray) -> np.ndarray:
    for transform in reversed(transforms):
        values = transform.invert(values)
    return values
