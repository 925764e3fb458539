"""The rule that turns the classes' probabilities into a label."""

from dataclasses import dataclass

import numpy as np

from wdgui.data.columns.categories import UNKNOWN, label_numbers
from wdgui.data.features import Features
from wdgui.errors import UserError
from wdgui.settings import ModelSettings
from wdgui.words import listed


@dataclass(frozen=True)
class WorkingPoint:
    """A row is of the `positive` class if its probability is over `threshold`, and else of the likeliest other."""

    positive: int  # its place among the classes
    threshold: float
    false_rate: float | None = None  # as asked for: the share of the other classes' rows that may pass
    negatives: int = 0  # the held-out training rows of those classes on which that rate was set


def votes(probabilities: np.ndarray, point: WorkingPoint | None) -> np.ndarray:
    """Return [rows, classes], largest in the class that each row is given. A row of NaN stays so."""
    if point is None:
        return probabilities
    chances, changed = probabilities[:, point.positive], probabilities.copy()
    changed[:, point.positive] += np.where(chances > point.threshold, 2, -2)
    return changed


def positive_class(features: Features, settings: ModelSettings) -> int | None:
    """Return the place of the class that the settings name, if they name one."""
    if not settings.positive:
        return None
    target, classes = features.targets[0], features.classes
    if not classes:
        raise UserError(
            f'"{target}" holds numbers, so it has no positive class. Leave that out, or take the target as classes.',
            "positive",
        )
    (place,) = label_numbers(classes, [settings.positive])
    if place == UNKNOWN:
        raise UserError(f'"{target}" has no class "{settings.positive}"; it has {listed(classes)}.', "positive")
    return int(place)
