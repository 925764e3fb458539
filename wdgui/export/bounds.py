"""A run's range flag for the C file, which holds balls that cover the training rows in place of those rows."""

from dataclasses import dataclass, replace

import numpy as np

from wdgui.data.geometry import group_means, squared_distances
from wdgui.model.transforms.encoding import Indicators
from wdgui.model.uncertainty.domain import FAR_SHARE, LARGEST, ROUNDING, TrainingDomain
from wdgui.run.record import Run

FLOAT32_ROUNDING = 8 * float(np.finfo(np.float32).eps)
FEWEST_BALLS, MOST_BALLS = 8, 256
FOLDS, ITERATIONS = 5, 4
WIDE_GAP = 0.25  # of a ball's radius: a narrower gap between set points needs no table


@dataclass(frozen=True, eq=False)
class Bounds:
    """The domain's columns are the raw inputs at `plain`, and then the indicators of the `categories`."""

    domain: TrainingDomain
    plain: np.ndarray
    categories: tuple[Indicators, ...]
    low: np.ndarray
    high: np.ndarray
    centres: np.ndarray  # [balls, columns]
    reaches: np.ndarray  # the square of each ball's radius

    @classmethod
    def of(cls, run: Run, room: int, float32: bool) -> "Bounds":
        """The balls take about `room` numbers.

        In float32 the limits make room for rounding, since those of a constant or a dependent column have none.
        """
        domain = run.domain
        encoding, scaling = replace(domain.model.encoding, waveforms=()), domain.scaling
        sizes = np.abs(scaling.mean / scaling.scale) + np.maximum(-domain.low, domain.high)[: len(scaling.mean)]
        slack = FLOAT32_ROUNDING * np.concatenate([sizes, np.full(len(sizes), np.linalg.norm(sizes))]) * float32
        _, groups = run.calibration.domain_rows()
        count = int(np.clip(room // (len(sizes) + 1), FEWEST_BALLS, MOST_BALLS))
        centres, reaches = _balls(domain.anchors, groups[: len(domain.anchors)], count)
        reaches = (np.sqrt(reaches) + slack[-1]) ** 2
        slack, plain = slack[: len(domain.low)], encoding.plain(domain.model.features.width)
        return cls(domain, plain, encoding.categories, domain.low - slack, domain.high + slack, centres, reaches)

    @property
    def has_remainders(self) -> bool:
        """Tell whether the limits go on with those of what the main axes leave of each column."""
        return len(self.low) > len(self.domain.scaling.mean)

    @property
    def gaps(self) -> dict[int, np.ndarray]:
        """Return the domain's gaps between set points, where they are wide enough to matter."""
        least = WIDE_GAP * np.sqrt(self.reaches.min())
        wide = {column: gaps[np.ptp(gaps, axis=1) > least] for column, gaps in self.domain.gaps.items()}
        return {column: gaps for column, gaps in wide.items() if len(gaps)}


def _balls(points: np.ndarray, groups: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Return centres and squared radii. They hold all points, and as many of a held-out group as the domain does."""
    folds = np.unique(groups, return_inverse=True)[1] % FOLDS
    if not folds.any():  # a single group cannot tell how far another lies
        return np.zeros_like(points[:1]), np.array([LARGEST])
    held_out = [
        squared_distances(points[folds == fold], _centres(points[folds != fold], count)).min(axis=1)
        for fold in np.unique(folds)
    ]
    centres = _centres(points, count)
    reaches = np.full(len(centres), np.quantile(np.concatenate(held_out), 1 - FAR_SHARE, method="higher"))
    distances = squared_distances(points, centres)
    np.maximum.at(reaches, distances.argmin(axis=1), distances.min(axis=1))
    return centres, reaches * (1 + ROUNDING) + ROUNDING


def _centres(points: np.ndarray, count: int) -> np.ndarray:
    """Cluster by k-means, starting from points far apart. No centre is a single point, which would give a row away."""
    distances, starts = np.full(len(points), np.inf), []
    for _ in range(min(count, max(len(points) // 2, 1))):
        starts.append(points[distances.argmax()])
        distances = np.minimum(distances, np.sum((points - starts[-1]) ** 2, axis=1))
    centres = np.array(starts)
    for _ in range(ITERATIONS):
        clusters = np.unique(squared_distances(points, centres).argmin(axis=1), return_inverse=True)[1]
        centres = group_means(points, clusters)
    alone = np.bincount(clusters) == 1
    centres[alone] = points[np.argsort(squared_distances(centres[alone], points), axis=1)[:, :2]].mean(axis=1)
    return centres
