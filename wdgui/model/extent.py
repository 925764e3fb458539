"""Where the training rows lie, and whether a new row lies away from them."""

import math
from dataclasses import dataclass, replace

import numpy as np

from wdgui.data.scaling import Scaling
from wdgui.model.committee import Model

MOST_ANCHORS = 2000
FAR_SHARE, BEYOND_SHARE = 0.009, 0.002  # of held-out rows that each test flags; some fail both
LEAST_MARGIN = 0.5  # of a column's range
ROUNDING, LARGEST = 1e-6, 1e9  # in standard deviations, or in the value of a constant input
MOST_AXES, AXIS_ROWS = 20, 200
FIRST_ANCHORS, BLOCK_DISTANCES = 32, 250_000


@dataclass(frozen=True, eq=False)
class Extent:
    """A row is outside if no training row is within reach, or if one of its values is far beyond all of theirs.

    The second test sees what a distance over hundreds of inputs drowns. Both look at the inputs before any
    waveform step, which might discard the very thing that is odd.
    """

    model: Model
    scaling: Scaling
    anchors: np.ndarray  # [rows, columns]: training rows, standardised
    reach: float  # a squared distance
    axes: np.ndarray  # [axes, columns]: the training rows' main directions
    low: np.ndarray  # of each column, then of what the axes leave of each
    high: np.ndarray

    @classmethod
    def of(cls, model: Model, inputs: np.ndarray, bundles: np.ndarray) -> "Extent":
        """Learn from raw training rows in random order, each measured against the bundles other than its own."""
        columns = _columns(model, inputs)
        scaling = replace(model.preparation, waveforms=()).softened(Scaling.of(columns), inputs.shape[1])
        sizes = np.where(scaling.mean == 0, 1, np.abs(scaling.mean))
        scaling = replace(scaling, scale=np.where(np.isfinite(scaling.scale), scaling.scale, sizes))
        points = scaling.apply(columns)
        anchors, distances = points[:MOST_ANCHORS], []
        for rows in np.array_split(np.arange(len(points)), 1 + len(points) * len(anchors) // BLOCK_DISTANCES):
            apart = bundles[rows, None] != bundles[:MOST_ANCHORS]
            distances.append(squared_distances(points[rows], anchors).min(axis=1, where=apart, initial=np.inf))
        reach = _passed_by(np.concatenate(distances), FAR_SHARE) * (1 + ROUNDING) + ROUNDING
        # From some of the bundles only, so that the others show how far from the axes a new row lies.
        some = points[np.isin(bundles, np.unique(bundles)[::2])][:AXIS_ROWS]
        _, singular, axes = np.linalg.svd(some, full_matrices=False)
        axes = axes[: min(MOST_AXES, np.sum(singular > singular[0] / 30))]
        return cls(model, scaling, anchors, reach, axes, *_limits(_with_remainder(points, axes), bundles))

    def outside(self, inputs: np.ndarray) -> np.ndarray:
        """Mark raw rows, [rows, inputs]. A row that lacks an input is not marked."""
        points = np.clip(self.scaling.apply(_columns(self.model, inputs)), -LARGEST, LARGEST)
        values = _with_remainder(points, self.axes)
        known = ~np.isnan(points).any(axis=1)
        outside = ((values < self.low) | (values > self.high)).any(axis=1) & known
        # Most rows are within reach of one of the first few anchors, and need no others.
        rows, start = np.flatnonzero(known & ~outside), 0
        while len(rows) and start < len(self.anchors):
            count = max(FIRST_ANCHORS, BLOCK_DISTANCES // len(rows))
            nearest = squared_distances(self.anchors[start : start + count], points[rows]).min(axis=0)
            rows, start = rows[nearest > self.reach], start + count
        outside[rows] = True
        return outside


def squared_distances(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return [rows of first, rows of second], by a single matrix product."""
    left = np.column_stack([-2 * first, np.vecdot(first, first), np.ones(len(first))])
    return left @ np.column_stack([second, np.ones(len(second)), np.vecdot(second, second)]).T


def _columns(model: Model, inputs: np.ndarray) -> np.ndarray:
    return replace(model.preparation, fills=None, waveforms=()).apply(model.preparation.complete(inputs))


def _with_remainder(points: np.ndarray, axes: np.ndarray) -> np.ndarray:
    """Add what the axes leave of each column, where a value stands out that does not go with the row's others."""
    return points if len(axes) == points.shape[1] else np.hstack([points, points - points @ axes.T @ axes])


def _passed_by(values: np.ndarray, share: float) -> float:
    """Return the value that about `share` of new ones pass; the largest, if they are too few to tell."""
    return float(np.sort(values)[min(math.ceil((len(values) + 1) * (1 - share) - 0.5), len(values)) - 1])


def _limits(values: np.ndarray, bundles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Widen each column's range by as much as the outermost bundles stick out from the others."""
    low, high = values.min(axis=0), values.max(axis=0)
    excess = np.zeros(len(values))
    for signed, least in ((values, low), (-values, -high)):
        outermost = signed.argmax(axis=0)
        others = np.where(bundles[:, None] != bundles[outermost], signed, least).max(axis=0)
        varies = others - least > ROUNDING
        np.maximum.at(excess, outermost[varies], (signed.max(axis=0) - others)[varies] / (others - least)[varies])
    margin = max(_passed_by(excess, BEYOND_SHARE), LEAST_MARGIN) * (high - low) + ROUNDING
    return low - margin, high + margin
