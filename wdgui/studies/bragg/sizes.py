"""The two methods side by side at each size and noise: as numbers, as a table and in sentences."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from wdgui.studies.bragg.cases import CASES, DECAY, SLIDES_ORDER, STOPPING, Experiment, MapPoint
from wdgui.studies.bragg.results import BraggStudy, ExperimentResult
from wdgui.studies.confidence import IntervalEstimate, mean, ratio
from wdgui.words import Cells, figure, joined

OVERTRAINED = 1.02  # the last validation error over the lowest
CAPTION = (
    "The map: each network's lowest validation error (mean squared, over each target's variance), with 95% limits "
    "over the seeds. Overtraining is the last error over the lowest, without decay. Worth is how many times the "
    "curves early stopping needs to match decay. Class overlap is without decay, then with it."
)


@dataclass(frozen=True, eq=False)
class MapRow:
    """One point. A method is None where it was not run."""

    point: MapPoint
    stopping: ExperimentResult | None
    decay: ExperimentResult | None
    bayes_error: float
    worth: float  # NaN where the map does not reach far enough to tell

    @property
    def gain(self) -> IntervalEstimate | None:
        """Return the error with decay over that without."""
        return error_ratio(self.decay, self.stopping) if self.decay and self.stopping else None


def error_ratio(above: ExperimentResult, below: ExperimentResult) -> IntervalEstimate:
    seeds = min(len(above.lowest), len(below.lowest))  # one that diverged is left out of its run
    return ratio(above.lowest[:seeds], below.lowest[:seeds])


def map_rows(study: BraggStudy, noise: float | None = None) -> list[MapRow]:
    """Return the points that have a result, at one noise or at all."""
    rows = []
    for point in (each for each in study.preset.points if noise in (None, each.noise)):
        stopping, decay = (study.result(Experiment(point, method)) for method in (STOPPING, DECAY))
        if either := stopping or decay:
            rows.append(MapRow(point, stopping, decay, either.bayes_error, _worth(study, decay) if decay else math.nan))
    return rows


def noises(study: BraggStudy) -> list[float]:
    return list(dict.fromkeys(point.noise for point in study.preset.points))


def _worth(study: BraggStudy, decay: ExperimentResult) -> float:
    own = decay.experiment.point
    larger = (point for point in study.preset.points if point.noise == own.noise and point.rows >= own.rows)
    found = [result for point in larger if (result := study.result(Experiment(point, STOPPING)))]
    if not found or found[0].experiment.point != own:
        return math.nan
    sizes, errors = [each.experiment.point.rows for each in found], [each.lowest.mean() for each in found]
    return rows_needed(sizes, errors, decay.lowest.mean(), found[-1].bayes_error) / own.rows


def rows_needed(sizes: Sequence[int], errors: Sequence[float], wanted: float, floor: float) -> float:
    """Return the size at which the errors first fall to `wanted`, or NaN if they begin below it or never do.

    Between two sizes, the excess over `floor` is taken to be a power of the size.
    """
    after = next((index for index, error in enumerate(errors) if error <= wanted), 0)
    if not after or errors[after] <= floor:
        return math.nan
    high, middle, low = np.log(np.array([errors[after - 1], wanted, errors[after]]) - floor)
    return float(sizes[after - 1] * (sizes[after] / sizes[after - 1]) ** ((high - middle) / (high - low)))


def table(study: BraggStudy) -> Cells:
    """Return a line for each point. Its cells are empty until they are known."""
    cells = [["Noise", "Curves", "Early stopping", "Weight decay", "Decay over stopping", "Overtraining", "Worth"]]
    cells[0] += ["λ", "Bayes error", "Class overlap"]
    rows = {row.point: row for row in map_rows(study)}
    for point in study.preset.points:
        known = _cells(rows[point]) if point in rows else [""] * (len(cells[0]) - 2)
        cells.append([f"{point.noise:g}", f"{point.rows:,}", *known])
    return cells


def _cells(row: MapRow) -> list[str]:
    def error(result: ExperimentResult) -> str:
        value, low, high = vars(mean(result.lowest)).values()
        return figure(value) + (f" ±{(high - low) / 2 / value:.0%}" if math.isfinite(low) else "")

    stopping, decay, gain = row.stopping, row.decay, row.gain
    overlaps = [f"{result.classes.overlap():.0%}" for result in (stopping, decay) if result]
    return [
        error(stopping) if stopping else "",
        error(decay) if decay else "",
        gain.written(2) if gain else "",
        f"{stopping.overtraining:.2f}" if stopping else "",
        f"{row.worth:.1f}×" if math.isfinite(row.worth) and _pays(row) else "",
        f"{decay.lambda_:.1e}" if decay else "",
        f"{row.bayes_error:.2e}" if row.bayes_error < 1e-4 else figure(row.bayes_error),
        ", ".join(overlaps),
    ]


def _pays(row: MapRow) -> bool:
    return row.gain is not None and row.gain.side < 0


def _sizes(rows: Sequence[MapRow]) -> str:
    return f"{joined(f'{row.point.rows:,}' for row in rows)} curves"


def _overtraining(rows: Sequence[MapRow]) -> str:
    rises = {row: row.stopping.overtraining for row in rows if row.stopping}
    over = [row for row, rise in rises.items() if rise > OVERTRAINED]
    if not over:
        return f"no overtraining is seen at {_sizes(list(rises))}." if rises else ""
    amounts = joined(f"{rises[row] - 1:.0%}" for row in over)
    free = [row for row in rises if row not in over]
    beyond = f"; there is none at {joined(f'{row.point.rows:,}' for row in free)}" if free else ""
    return f"overtraining sets in at {_sizes(over)}, where the error ends {amounts} above its lowest{beyond}."


def _decay(rows: Sequence[MapRow]) -> Iterator[str]:
    gains = {row: gain for row in rows if (gain := row.gain)}
    for side, verb in ((-1, "pays"), (1, "costs")):
        if sure := [row for row, gain in gains.items() if gain.side == side]:
            changes = joined(f"{abs(gains[row].value - 1):.0%}" for row in sure)
            yield f"Decay {verb} at {_sizes(sure)}, {'lowering' if side < 0 else 'raising'} the error by {changes}."
    if worth := [row for row in gains if _pays(row) and math.isfinite(row.worth)]:
        times = joined(f"{row.worth:.1f} times the curves at {row.point.rows:,}" for row in worth)
        yield f"It is worth {times}."
    if unsure := [row for row, gain in gains.items() if not gain.side and math.isfinite(gain.low)]:
        yield f"At {_sizes(unsure)} decay cannot be told from early stopping."


def sentences(study: BraggStudy) -> list[str]:
    """Say for each noise where overtraining sets in, where decay pays, and how many more curves it is worth."""
    found = {noise: map_rows(study, noise) for noise in noises(study)}
    by_noise = [
        " ".join([f"At noise {noise:g}, {overtraining}", *_decay(rows)])
        for noise, rows in found.items()
        if (overtraining := _overtraining(rows))
    ]
    return list(filter(None, [*by_noise, order_sentence(study)]))


def order_sentence(study: BraggStudy) -> str:
    """Say where the three cases surely fall in the slides' order."""

    def in_order(point: MapPoint) -> bool:
        found = study.cases(point)
        pairs = pairwise(found[case] for case in SLIDES_ORDER)
        return len(found) == len(CASES) and all(error_ratio(*pair).side < 0 for pair in pairs)

    places = "; ".join(point.label for point in study.preset.points if in_order(point))
    order = " < ".join(case.name for case in SLIDES_ORDER)
    return f"The slides' order, {order}, holds at {places}." if places else ""


def headline(study: BraggStudy) -> str:
    """Answer for the whole map, where there are limits to answer by."""
    gains = {row: gain for row in map_rows(study) if (gain := row.gain) and math.isfinite(gain.low)}
    if not gains:
        return ""
    sides = [gain.side for gain in gains.values()]
    harm = f"raises it at {sides.count(1) or 'none'}"
    if -1 not in sides:
        return f"Weight decay surely lowers the error at none of {len(gains)} points, and {harm}."
    best = min((row for row in gains if _pays(row)), key=lambda row: gains[row].value)
    return (
        f"Weight decay lowers the error at {sides.count(-1)} of {len(gains)} points and {harm}. "
        f"It gains most, {1 - gains[best].value:.0%}, at {best.point.label}."
    )


def records(study: BraggStudy) -> list[dict[str, Any]]:
    """Return the JSON's "sizes". A method's own key has the error of Table 1, and `lowest` that of the map."""

    def record(row: MapRow) -> dict[str, Any]:
        methods = {"early_stopping": row.stopping, "weight_decay": row.decay}
        return {
            "rows": row.point.rows,
            "noise": row.point.noise,
            **{key: result and result.minimum.mean for key, result in methods.items()},
            "overtraining": row.stopping and row.stopping.overtraining,
            "bayes_error": row.bayes_error,
            "lowest": {key: result and vars(mean(result.lowest)) for key, result in methods.items()},
            "decay_over_early_stopping": row.gain and vars(row.gain),
            "worth": row.worth,
            "lambda": row.decay and row.decay.lambda_,
            "overlap": {key: result and result.classes.overlap() for key, result in methods.items()},
            "epochs": study.preset.epochs_of(Experiment(row.point, STOPPING)),
        }

    return [record(row) for row in map_rows(study)]
