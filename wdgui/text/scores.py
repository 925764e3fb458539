"""The words for a run's results and predictions, which depend on what its likelihood predicts."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from wdgui.analysis.levels import Level, levels
from wdgui.analysis.residuals import Diagnostics, diagnostics
from wdgui.model.classification import Classification, Measures
from wdgui.model.likelihoods import TargetKind
from wdgui.model.likelihoods.gaussian import Score
from wdgui.model.working_point import votes
from wdgui.run.record import Run
from wdgui.text import rates
from wdgui.words import Cells, counted, figure, with_unit

BETTER = 0.98


@dataclass(frozen=True)
class ScoreWords(ABC):
    """A `result` is one of the run's `evaluation.results`."""

    run: Run

    measure: ClassVar[str]  # the headline score's name
    line: ClassVar[str]  # the linear baseline's
    guess: ClassVar[str]  # what predicts without any input

    @property
    def basis(self) -> str:
        return self.run.evaluation.basis

    @property
    def error_unit(self) -> str:
        """Return what follows the figure of a validation error."""
        return self.run.history.error_unit

    def targets(self, names: str) -> str:
        return names

    @abstractmethod
    def headline(self, result: Any) -> str:
        """Return, say, "error 5.12 ± 0.43 MPa". The ± is half the width of the 95% interval."""

    @abstractmethod
    def limits(self, result: Any) -> str:
        """Return the score's 95% interval, or "" where it has none."""

    @abstractmethod
    def baselines(self, result: Any) -> str: ...

    def lead(self, result: Any) -> str:
        """Say what the headline stands on, where it is not the score that `measure` names."""
        return ""

    @abstractmethod
    def more_measures(self, result: Any) -> str: ...

    @abstractmethod
    def in_a_paper(self, result: Any) -> str: ...

    @abstractmethod
    def table(self, coverage: Sequence[float]) -> list[list[str]]:
        """Return the rows of a table of all results, the headings first."""

    @abstractmethod
    def breakdown(self) -> Cells:
        """Return a table of the result for each class or level, the headings first; or no rows."""

    def json_keys(self) -> dict[str, Any]:
        """Return what the JSON holds beside the keys that every run has."""
        return {}

    @abstractmethod
    def score(self, value: float) -> str: ...

    @abstractmethod
    def scores(self, values: Sequence[float]) -> str:
        """Return, say, "an error of 5.12 MPa", for the likelihood's `scores`."""

    @abstractmethod
    def mean_row_score(self, mean: float, unit: str) -> str: ...

    @abstractmethod
    def prediction(self, values: np.ndarray, lows: np.ndarray, highs: np.ndarray) -> str:
        """Describe one row's outputs."""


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
        parts = [f"Bias {figure(found.bias, result.rmse)} {result.unit}".rstrip()]
        if math.isfinite(found.of_spread):
            parts += [f"R² {r_squared(found)}", f"error {figure(100 * found.of_spread)}% of the target's SD"]
        chi_squared = "" if found.chi_squared is None else f" χ² per degree of freedom: {figure(found.chi_squared)}."
        return f"{', '.join(parts)}.{chi_squared}"

    def in_a_paper(self, result: Score) -> str:
        unit = f" {result.unit}".rstrip()
        limits = f" (95% bootstrap interval {self.limits(result)})" if self.limits(result) else ""
        last = (
            "" if result.last_value is None else f" and {figure(result.last_value)}{unit} for repeating the last value"
        )
        simple = f", {figure(result.simple_rmse or 0)}{unit} for {name}" if (name := best_simple(result)) else ""
        text = (
            f"The root-mean-square {self.basis} error of {result.target} was {figure(result.rmse)}{unit}{limits}, "
            f"against {figure(result.linear)}{unit} for a linear fit{simple}{last}."
        )
        found = self._diagnostics(result)
        more = [] if found.without_far_off is None else [f"the error was {figure(found.without_far_off)}{unit}"]
        more += [] if found.relative is None else [f"the relative error was {figure(100 * found.relative)}%"]
        more += [] if found.chi_squared is None else [f"χ² per degree of freedom was {figure(found.chi_squared)}"]
        rows = f"Without {counted(found.far_off, 'wild reading')}" if found.far_off else "On the same rows"
        return f"{text} {rows}, {' and '.join(more)}." if more else text

    def json_keys(self) -> dict[str, Any]:
        scores = self.run.evaluation.scores
        return {
            "diagnostics": {each.target: vars(self._diagnostics(each)) for each in scores},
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
        return diagnostics(run.dataset, run.model, run.evaluation, run.model.features.targets.index(result.target))

    def table(self, coverage: Sequence[float]) -> list[list[str]]:
        scores = self.run.evaluation.scores
        found = list(map(self._diagnostics, scores))
        columns = {
            "Target": [with_unit(score.target, score.unit) for score in scores],
            f"{self.basis.capitalize()} RMSE": [figure(score.rmse) for score in scores],
            "95% interval": [self.limits(score) for score in scores],
            "R²": list(map(r_squared, found)),
            "Bias": [figure(each.bias, score.rmse) for each, score in zip(found, scores, strict=True)],
            "Linear fit": [figure(score.linear) for score in scores],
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
        features = self.run.model.features
        each = zip(features.targets, features.target_units, values, lows, highs, strict=True)
        return "; ".join(
            f"{name} = {value:.6g} {unit}".strip() + ("" if np.isnan(low) else f" (95%: {low:.6g} to {high:.6g})")
            for name, unit, value, low, high in each
        )


class ClassWords(ScoreWords):
    measure = "Accuracy"
    line = "logistic regression"
    guess = "the classes' shares"

    @property
    def error_unit(self) -> str:
        return "cross-entropy"

    def targets(self, names: str) -> str:
        return f"{names} ({len(self.run.classes)} classes)"

    def headline(self, result: Classification) -> str:
        return self._accuracy(result) if result.sought is None else rates.headline(self.run, result, result.sought)

    def _accuracy(self, result: Classification) -> str:
        spread = f" ± {self.percent((result.high - result.low) / 2)}" if math.isfinite(result.low) else ""
        return f"accuracy {self.percent(result.model.accuracy)}{spread}%"

    def limits(self, result: Classification) -> str:
        return f"{self.percent(result.low)}% to {self.percent(result.high)}%" if math.isfinite(result.low) else ""

    def baselines(self, result: Classification) -> str:
        logistic, commonest = map(self.percent, (result.logistic.accuracy, result.commonest))
        own = "" if result.sought is None else f"accuracy: {self.percent(result.model.accuracy)}%, "
        return f"{own}logistic regression: {logistic}%, commonest class: {commonest}%"

    def lead(self, result: Classification) -> str:
        return "" if result.sought is None else rates.in_short(self.run, result, result.sought)

    def breakdown(self) -> Cells:
        return [] if self._result.sought is None else rates.table(self.run, self._result)

    def more_measures(self, result: Classification) -> str:
        own, other = result.model, result.logistic
        return f"AUC {own.auc:.3f}, log loss {own.log_loss:.3f} (logistic: {other.auc:.3f}, {other.log_loss:.3f})."

    def in_a_paper(self, result: Classification) -> str:
        limits = f" (95% confidence interval {self.limits(result)})" if self.limits(result) else ""
        found = "" if result.sought is None else rates.found_and_leaked(self.run, result, result.sought)
        return (
            f"The {self.basis} accuracy was {result.model.accuracy:.1%}{limits}, against "
            f"{result.logistic.accuracy:.1%} for a logistic regression and {result.commonest:.1%} "
            f"for the commonest class. {found} {rates.working_point(self.run)}"
        ).rstrip()

    def table(self, coverage: Sequence[float]) -> list[list[str]]:
        result = self._result
        fits = (("Model", result.model, self.limits(result)), ("Logistic regression", result.logistic, ""))
        return [
            ["", f"{self.basis.capitalize()} accuracy", "95% interval", "AUC", "Log loss"],
            *([name, f"{fit.accuracy:.1%}", span, f"{fit.auc:.3f}", f"{fit.log_loss:.3f}"] for name, fit, span in fits),
            ["Commonest class", f"{result.commonest:.1%}", "", "", ""],
        ]

    def json_keys(self) -> dict[str, Any]:
        result = self._result
        return {
            "classes": list(self.run.classes),
            **_measures(result.model),
            "accuracy_interval": [result.low, result.high],
            "confusion": result.confusion.tolist(),
            "baselines": {"logistic": _measures(result.logistic), "commonest": {"accuracy": result.commonest}},
            **rates.as_json(self.run, result),
        }

    def score(self, value: float) -> str:
        return f"{value:.1%}"

    def scores(self, values: Sequence[float]) -> str:
        return f"an accuracy of {values[0]:.1%}"

    def mean_row_score(self, mean: float, unit: str) -> str:
        return f"accuracy {mean:.1%}"

    def prediction(self, values: np.ndarray, lows: np.ndarray, highs: np.ndarray) -> str:
        target = self.run.model.features.targets[0]
        place = votes(values[None], self.run.model.working_point).argmax()
        return f"{target} = {self.run.classes[place]} (probability {values[place]:.1%})"

    @property
    def _result(self) -> Classification:
        (result,) = self.run.evaluation.results
        assert isinstance(result, Classification)
        return result

    def percent(self, share: float) -> str:
        return f"{100 * share:.{1 if self._result.confusion.sum() <= 2000 else 2}f}"


def best_simple(result: Score) -> str:
    """Name the best simple model, unless it adds nothing to the straight line."""
    return result.simple if result.simple_rmse is not None and result.simple_rmse < BETTER * result.linear else ""


def r_squared(found: Diagnostics) -> str:
    """Write enough decimals to show how far it is from 1."""
    if not math.isfinite(found.r_squared):
        return ""
    decimals = 1 - math.floor(math.log10(max(1 - found.r_squared, 1e-7)))
    return f"{found.r_squared:.{max(decimals, 3)}f}"


def _measures(measured: Measures) -> dict[str, float]:
    return {"accuracy": measured.accuracy, "auc": measured.auc, "log_loss": measured.log_loss}


WORDS: dict[TargetKind, type[ScoreWords]] = {TargetKind.NUMBERS: NumberWords, TargetKind.CLASSES: ClassWords}


def words_for(run: Run) -> ScoreWords:
    return WORDS[run.model.likelihood.kind](run)
