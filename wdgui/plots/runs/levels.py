"""The predictions at each level of a target that takes only a few."""

from collections.abc import Sequence

import numpy as np

from wdgui.analysis.levels import Level, level_spans, levels
from wdgui.caching import cached_weakly
from wdgui.plots.colours import BLUE, GREEN, ORANGE
from wdgui.plots.columns import target_axis
from wdgui.plots.description import Axis, Plot, Points, Series, error_bars, guide, histogram
from wdgui.plots.runs.shown import Shown
from wdgui.run.record import Run
from wdgui.words import with_unit

FEWEST_BINS, MOST_BINS = 20, 400
SAMPLE_ROWS = 30_000  # in which a larger table is first searched for levels, which most targets lack


@cached_weakly
def levels_of(run: Run, target: int) -> tuple[Level, ...]:
    measured = run.dataset.targets[:, target]
    if len(measured) > SAMPLE_ROWS and not len(
        level_spans(np.random.default_rng(0).choice(measured, SAMPLE_ROWS, False))
    ):
        return ()
    return levels(run.dataset, run.evaluation, target)


def spectrum(shown: Sequence[Shown]) -> Plot:
    if not (run := shown[0].run) or not (found := levels_of(run, shown[0].target)):
        return Plot()
    score, predicted = run.evaluation.scores[shown[0].target], run.evaluation.predicted[:, shown[0].target]
    predicted = predicted[run.evaluation.scored]
    low, high = np.quantile(predicted, [0.001, 0.999], method="nearest")
    narrowest = max(min(level.fwhm for level in found), (high - low) / MOST_BINS) or 1
    low, high = low - narrowest, high + narrowest
    per_width = np.clip(np.sqrt(len(predicted) / len(found)) / 4, 1, 4)  # fewer bins where a level has few rows
    bins = int(np.clip(per_width * (high - low) / narrowest, FEWEST_BINS, MOST_BINS))
    counts, edges = np.histogram(predicted, bins, (low, high))
    lines = (
        guide(f"level {place}", level.value, 1, angle=90, legend="" if place else "true levels")
        for place, level in enumerate(found)
    )
    bars = histogram("predicted", edges, counts, BLUE, f"{run.evaluation.basis} rows")
    return Plot((bars, *lines), Axis(with_unit(f"Predicted {score.target}", score.unit)), Axis("Rows", counts=True))


def resolution(shown: Sequence[Shown]) -> Plot:
    """The error bars are 95% limits, for errors that are Gaussian and independent."""
    if not (run := shown[0].run) or not (found := levels_of(run, shown[0].target)):
        return Plot()
    score = run.evaluation.scores[shown[0].target]
    value, rows, bias, sigma, fwhm = np.array([list(vars(level).values()) for level in found]).T
    of_bias, of_sigma = 1.96 * sigma / np.sqrt(rows), 1.96 * sigma / np.sqrt(2 * rows)
    series: list[Series] = [
        error_bars("bias/limits", value, bias - of_bias, bias + of_bias, ORANGE),
        error_bars("σ/limits", value, sigma - of_sigma, sigma + of_sigma, BLUE),
        Points("FWHM", value, fwhm, GREEN, "FWHM", size=9, symbol="D"),
        Points("σ", value, sigma, BLUE, "σ", size=8),
        Points("bias", value, bias, ORANGE, "bias (predicted − true)", size=8, symbol="s"),
        guide("zero", x=1, angle=0),
    ]
    x = target_axis(run, shown[0].target, f"Measured {score.target}")
    return Plot(tuple(series), x, Axis(with_unit("Bias or width", score.unit)))
