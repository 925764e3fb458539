"""Where the training rows lie, and whether a prediction for a new row is an extrapolation."""

import math
from dataclasses import dataclass, replace

import numpy as np

from wdgui.data.geometry import squared_distances
from wdgui.model.model import Model
from wdgui.model.transforms.logarithm import are_log_normal
from wdgui.model.transforms.scaling import Scaling

MOST_ANCHORS = 2000
FAR_SHARE, BEYOND_SHARE = 0.009, 0.002  # of held-out rows that each test flags; some fail both
LEAST_MARGIN, WIDE_MARGIN, SWEEP_MARGIN = 0.1, 0.5, 0.02  # of a range: of a quantity, of other columns, of a sweep
ROUNDING, LARGEST = 1e-6, 1e9  # in standard deviations, or in the value of a constant input
MOST_AXES, AXIS_ROWS = 20, 200
FIRST_ANCHORS, BLOCK_DISTANCES = 32, 250_000
MOST_ELLIPSOID_COLUMNS, ELLIPSOID_MARGIN, RIDGE = 8, 1.15, 0.01
SET_POINT_WIDTH, UNEVENNESS = 0.25, 2.5  # of the gap to the next set point; the most that a gap exceeds its neighbours


@dataclass(frozen=True, eq=False)
class TrainingDomain:
    """A row is outside if it fails one of three tests.

    No training row is within reach; a value is beyond all of theirs, which a distance over many inputs would drown; or
    the row lies outside their enclosing ellipsoid, as the empty corner of a design does. All look at the inputs before
    any waveform step, which might discard the very thing that is odd.
    """

    model: Model
    logarithmic: np.ndarray  # the columns that are judged by their logarithms
    scaling: Scaling
    anchors: np.ndarray  # [rows, columns]: training rows, standardised
    reach: float  # a squared distance
    gaps: dict[int, np.ndarray]  # by column, [gaps, 2]: the stretches between its set points
    axes: np.ndarray  # [axes, columns]: the training rows' main directions
    low: np.ndarray  # of each column, then of what the axes leave of each
    high: np.ndarray
    whitening: np.ndarray  # [columns, columns or 0]: takes the ellipsoid to the unit ball

    @classmethod
    def of(cls, model: Model, inputs: np.ndarray, groups: np.ndarray, swept: tuple[int, ...] = ()) -> "TrainingDomain":
        """Learn from raw training rows in random order, each measured against the groups other than its own.

        `swept` are the places of the inputs that a calibration ran through, whose ends are sharp.
        """
        encoding = replace(model.encoding, waveforms=())
        places = encoding.plain(inputs.shape[1])  # of the first columns
        quantities = np.flatnonzero(np.isin(places, model.encoding.plain(inputs.shape[1])))
        columns = _columns(model, inputs)
        logarithmic = quantities[are_log_normal(columns[:, quantities])]
        columns = _with_logarithms(columns, logarithmic)
        scaling = Scaling.of(columns).for_indicators(encoding.indicator_columns(inputs.shape[1]))
        sizes = np.where(scaling.mean == 0, 1, np.abs(scaling.mean))
        scaling = replace(scaling, scale=np.where(np.isfinite(scaling.scale), scaling.scale, sizes))
        points = scaling.apply(columns)
        reach = _reach(points, groups)
        gaps = {int(column): _between_set_points(points[:MOST_ANCHORS, column]) for column in quantities}
        axes = _main_axes(points, groups)
        values = _with_remainder(points, axes)
        margins = np.full(values.shape[1], WIDE_MARGIN)
        margins[quantities] = LEAST_MARGIN
        margins = np.maximum(margins, _calibrated_margin(values, groups))
        margins[np.flatnonzero(np.isin(places, swept))] = SWEEP_MARGIN
        margins = margins * np.ptp(values, axis=0) + ROUNDING
        limits = values.min(axis=0) - margins, values.max(axis=0) + margins
        anchors = points[:MOST_ANCHORS]
        return cls(model, logarithmic, scaling, anchors, reach, gaps, axes, *limits, _whitening(points, groups))

    def outside(self, inputs: np.ndarray) -> np.ndarray:
        """Mark raw rows, [rows, inputs]. A row that lacks an input is not marked."""
        columns = _with_logarithms(_columns(self.model, inputs), self.logarithmic)
        points = np.clip(self.scaling.apply(columns), -LARGEST, LARGEST)
        values, whitened = _with_remainder(points, self.axes), points @ self.whitening
        known = ~np.isnan(points).any(axis=1)
        outside = ((values < self.low) | (values > self.high)).any(axis=1) | (np.vecdot(whitened, whitened) > 1)
        outside &= known
        rows = np.flatnonzero(known & ~outside)
        rows = rows[self._out_of_reach(points, rows)]
        outside[rows] = self._out_of_reach(self._at_set_points(points[rows]), np.arange(len(rows)))
        return outside

    def _out_of_reach(self, points: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Mark those of `rows` that have no anchor within reach. Most need only the first few anchors."""
        far, start = rows, 0
        while len(far) and start < len(self.anchors):
            count = max(FIRST_ANCHORS, BLOCK_DISTANCES // len(far))
            nearest = squared_distances(self.anchors[start : start + count], points[far]).min(axis=0)
            far, start = far[nearest > self.reach], start + count
        return np.isin(rows, far)

    def _at_set_points(self, points: np.ndarray) -> np.ndarray:
        """Move each value that lies between two set points to the nearer, since it is interpolated."""
        for column, gaps in self.gaps.items() if len(points) else ():
            places = np.searchsorted(gaps.ravel(), points[:, column])
            between = np.flatnonzero(places % 2)
            ends = gaps[places[between] // 2]
            points[between, column] = np.where(points[between, column] < ends.mean(axis=1), *ends.T)
        return points


def _with_logarithms(columns: np.ndarray, logarithmic: np.ndarray) -> np.ndarray:
    if not len(logarithmic):
        return columns
    columns = columns.copy()
    columns[:, logarithmic] = np.log(np.maximum(columns[:, logarithmic], np.finfo(float).tiny))
    return columns


def _reach(points: np.ndarray, groups: np.ndarray) -> float:
    anchors, distances = points[:MOST_ANCHORS], []
    for rows in np.array_split(np.arange(len(points)), 1 + len(points) * len(anchors) // BLOCK_DISTANCES):
        apart = groups[rows, None] != groups[:MOST_ANCHORS]
        distances.append(squared_distances(points[rows], anchors).min(axis=1, where=apart, initial=np.inf))
    return _upper_quantile(np.concatenate(distances), FAR_SHARE) * (1 + ROUNDING) + ROUNDING


def _between_set_points(column: np.ndarray) -> np.ndarray:
    """Return [gaps, 2]: those with a narrow cluster on each side, and beyond it a like gap. Others are holes."""
    values = np.unique(column)
    widths = np.diff(values)
    around = np.concatenate([[np.inf], widths, [np.inf]])  # the gap before each value, and after the last
    before = around[np.searchsorted(values, values[:-1] - SET_POINT_WIDTH * widths)]
    after = around[np.searchsorted(values, values[1:] + SET_POINT_WIDTH * widths, side="right")]
    return np.column_stack([values[:-1], values[1:]])[UNEVENNESS * np.minimum(before, after) >= widths]


def _main_axes(points: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Take them from some of the groups only, so that the others show how far from the axes a new row lies."""
    some = points[np.isin(groups, np.unique(groups)[::2])][:AXIS_ROWS]
    _, singular, axes = np.linalg.svd(some, full_matrices=False)
    return axes[: min(MOST_AXES, np.sum(singular > singular[0] / 30))]


def _whitening(points: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Enclose the rows by their largest Mahalanobis distance, where the groups are enough to show the shape."""
    width = points.shape[1]
    if not 1 < width <= min(MOST_ELLIPSOID_COLUMNS, len(np.unique(groups)) / 3):
        return np.empty((width, 0))
    variances, directions = np.linalg.eigh(points.T @ points / len(points))
    whitening = directions / np.sqrt(variances + RIDGE)
    return whitening / (ELLIPSOID_MARGIN * np.linalg.norm(points @ whitening, axis=1).max() + ROUNDING)


def _columns(model: Model, inputs: np.ndarray) -> np.ndarray:
    return replace(model.encoding, waveforms=()).apply(model.complete(inputs))


def _with_remainder(points: np.ndarray, axes: np.ndarray) -> np.ndarray:
    """Add what the axes leave of each column, where a value stands out that does not go with the row's others."""
    return points if len(axes) == points.shape[1] else np.hstack([points, points - points @ axes.T @ axes])


def _upper_quantile(values: np.ndarray, share: float) -> float:
    """Return the upper `share` quantile for new values; the largest, if they are too few to tell."""
    return float(np.sort(values)[min(math.ceil((len(values) + 1) * (1 - share) - 0.5), len(values)) - 1])


def _calibrated_margin(values: np.ndarray, groups: np.ndarray) -> float:
    """Return the share of a column's range by which the outermost groups stick out from the others."""
    excess = np.zeros(len(values))
    for signed in (values, -values):
        outermost, least = signed.argmax(axis=0), signed.min(axis=0)
        others = np.where(groups[:, None] != groups[outermost], signed, least).max(axis=0)
        varies = others - least > ROUNDING
        np.maximum.at(excess, outermost[varies], (signed.max(axis=0) - others)[varies] / (others - least)[varies])
    return _upper_quantile(excess, BEYOND_SHARE)
