"""The words for errors in numbers."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from wdgui.analysis.levels import Level, levels
from wdgui.analysis.residuals import Diagnostics, diagnostics
from wdgui.caching import cached_weakly
from wdgui.model.likelihoods.gaussian import Score
from wdgui.run.record import Run
from wdgui.text.digits import with_interval
from wdgui.text.scores.wording import ScoreWords
from wdgui.words import Cells, counted, figure, with_unit

BETTER = 0.98


@cached_weakly
def diagnostics_of(run: Run, target: int) -> Diagnostics:
    return diagnostics(run.dataset, run.model, run.evaluation, target)


class NumberWords(ScoreWords):
    measure = "RMSE"
    line = "a straight line"
    guess = "the target's mean"

    def headline(self, result: Score) -> str:
        spread = f" ± {figure((result.high - result.low) / 2, result.rmse)}" if math.isfinite(result.low) else ""
        target = f" of {result.target}" if len(self.run.evaluation.results) > 1 else ""
        text, found = f"error{target} {figure(result.rmse)}{spread} {result.unit}".rstrip(), self._diagnostics(result)
        relative = "" if found.relative is None else f", or {figure(100 * found.relative)}%"
        if found.without_far_off is None:
            return text + relative
        without = f"{figure(found.without_far_off)} {result.unit}".rstrip()
        return f"{text}; without {counted(found.far_off, 'wild reading')} {without}{relative}"

    def limits(self, result: Score) -> str:
        if not math.isfinite(result.low):
            return ""
        return f"{figure(result.low, result.rmse)} to {figure(result.high, result.rmse)}"

    def baselines(self, result: Score) -> str:
        last = "" if result.last_value is None else f", last value: {figure(result.last_value)}"
        simple = (
            f", {name.removeprefix('a ')}: {figure(result.simple_rmse or 0)}" if (name := best_simple(result)) else ""
        )
        return f"straight line: {figure(result.linear)}{simple}{last}"

    def more_measures(self, result: Score) -> str:
        found = self._diagnostics(result)
        parts = [f"Bias {_bias(found, result)} {result.unit}".rstrip()]
        if math.isfinite(found.of_spread):
            parts += [f"R² {r_squared(found)}", f"error {figure(100 * found.of_spread)}% of the target's SD"]
        chi_squared = "" if found.chi_squared is None else f" χ² per degree of freedom: {figure(found.chi_squared)}."
        return f"{', '.join(parts)}.{chi_squared}"

    def in_a_paper(self, result: Score) -> str:
        unit, found = f" {result.unit}".rstrip(), self._diagnostics(result)
        details = [f"95% bootstrap interval {self.limits(result)}"] * bool(self.limits(result))
        details += [f"R² = {r_squared(found)}"] * bool(r_squared(found))
        aside = f" ({'; '.join(details)})" if details else ""
        errors = {"a straight line": result.linear, best_simple(result): result.simple_rmse}
        errors["repeating the last value"] = result.last_value
        rivals = [f"{figure(error)}{unit} for {name}" for name, error in errors.items() if name and error is not None]
        text = (
            f"The root-mean-square {self.basis} error of {result.target} was {figure(result.rmse)}{unit}{aside}, "
            f"against {' and '.join(rivals)}."
        )
        more = [] if found.without_far_off is None else [f"the error was {figure(found.without_far_off)}{unit}"]
        more += [] if found.relative is None else [f"the relative error was {figure(100 * found.relative)}%"]
        more += [] if found.chi_squared is None else [f"χ² per degree of freedom was {figure(found.chi_squared)}"]
        rows = f"Without {counted(found.far_off, 'wild reading')}" if found.far_off else "On the same rows"
        return f"{text} {rows}, {' and '.join(more)}." if more else text

    def json_keys(self) -> dict[str, Any]:
        scores = self.run.evaluation.scores
        return {
            "diagnostics": {each.target: asdict(self._diagnostics(each)) for each in scores},
            "levels": {each.target: list(map(vars, found)) for each in scores if (found := self._levels(each))},
        }

    def breakdown(self) -> Cells:
        cells = [
            [
                f"{score.target} = {level.value:.6g} {score.unit}".rstrip(),
                f"{level.rows:,}",
                *(figure(value, level.sigma) for value in (level.bias, level.sigma, level.fwhm)),
                f"{figure(100 * level.fwhm / level.value)}%" if level.value > 0 else "",
            ]
            for score in self.run.evaluation.scores
            for level in self._levels(score)
        ]
        headings = ["Level", f"{self.basis.capitalize()} rows", "Bias", "σ", "FWHM", "FWHM / level"]
        return [headings, *cells] if cells else []

    def _levels(self, result: Score) -> tuple[Level, ...]:
        return levels(self.run.dataset, self.run.evaluation, self.run.model.features.targets.index(result.target))

    def _diagnostics(self, result: Score) -> Diagnostics:
        run = self.run
        return diagnostics_of(run, run.model.features.targets.index(result.target))

    def table(self, coverage: Sequence[float]) -> list[list[str]]:
        scores = self.run.evaluation.scores
        found = list(map(self._diagnostics, scores))
        columns = {
            "Target": [with_unit(score.target, score.unit) for score in scores],
            f"{self.basis.capitalize()} RMSE": [figure(score.rmse) for score in scores],
            "95% interval": [self.limits(score) for score in scores],
            "R²": list(map(r_squared, found)),
            "Bias": list(map(_bias, found, scores)),
            "Straight line": [figure(score.linear) for score in scores],
            "Best simple fit": [
                f"{figure(s.simple_rmse or 0)} ({best_simple(s)})" if best_simple(s) else "" for s in scores
            ],
            "Last value": ["" if score.last_value is None else figure(score.last_value) for score in scores],
            "Within 95% prediction intervals": [f"{share:.1%}" for share in coverage],
        }
        filled = ([name, *cells] for name, cells in columns.items() if any(cells))
        return [list(row) for row in zip(*filled, strict=True)]

    def score(self, value: float) -> str:
        return figure(value)

    def scores(self, values: Sequence[float]) -> str:
        errors = zip(values, self.run.dataset.target_units, strict=True)
        return "an error of " + ", ".join(f"{figure(value)} {unit}".rstrip() for value, unit in errors)

    def mean_row_score(self, mean: float, unit: str) -> str:
        return f"error (RMSE) {np.sqrt(mean):.4g} {unit}".strip()

    def prediction(self, values: np.ndarray, lows: np.ndarray, highs: np.ndarray) -> str:
        targets = map(self.run.dataset.table.column, self.run.model.features.targets)
        return "; ".join(map(with_interval, targets, values, lows, highs))


def best_simple(result: Score) -> str:
    """Name the best simple model, unless it adds nothing to the straight line."""
    return result.simple if result.simple_rmse is not None and result.simple_rmse < BETTER * result.linear else ""


def _bias(found: Diagnostics, result: Score) -> str:
    """One that rounds to nothing has no sign."""
    text = figure(found.bias, result.rmse)
    return text if float(text) else text.removeprefix("-")


def r_squared(found: Diagnostics) -> str:
    """Write enough decimals to show how far it is from 1."""
    if not math.isfinite(found.r_squared):
        return ""
    if found.r_squared < 0:
        return f"{found.r_squared:.2f}"
    decimals = 1 - math.floor(math.log10(max(1 - found.r_squared, 1e-7)))
    return f"{found.r_squared:.{max(decimals, 3)}f}"
