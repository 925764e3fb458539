"""The part of a run's range flag that needs none of its training rows."""

from dataclasses import dataclass, replace

import numpy as np

from wdgui.model.transforms.encoding import Indicators
from wdgui.model.uncertainty.domain import TrainingDomain

FLOAT32_ROUNDING = 8 * float(np.finfo(np.float32).eps)


@dataclass(frozen=True, eq=False)
class Bounds:
    """The domain's columns are the raw inputs at `plain`, and then the indicators of the `categories`."""

    domain: TrainingDomain
    plain: np.ndarray
    categories: tuple[Indicators, ...]
    low: np.ndarray
    high: np.ndarray

    @classmethod
    def of(cls, domain: TrainingDomain, float32: bool) -> "Bounds":
        """In float32 the limits make room for rounding, since those of a constant or a dependent column have none."""
        encoding, scaling = replace(domain.model.encoding, waveforms=()), domain.scaling
        sizes = np.abs(scaling.mean / scaling.scale) + np.maximum(-domain.low, domain.high)[: len(scaling.mean)]
        slack = FLOAT32_ROUNDING * np.concatenate([sizes, np.full(len(sizes), np.linalg.norm(sizes))]) * float32
        slack, plain = slack[: len(domain.low)], encoding.plain(domain.model.features.width)
        return cls(domain, plain, encoding.categories, domain.low - slack, domain.high + slack)

    @property
    def has_remainders(self) -> bool:
        """Tell whether the limits go on with those of what the main axes leave of each column."""
        return len(self.low) > len(self.domain.scaling.mean)
