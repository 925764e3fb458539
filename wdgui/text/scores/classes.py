"""The words for how well classes are told apart."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from wdgui.model.classification import Classification, Measures
from wdgui.model.working_point import votes
from wdgui.text import rates
from wdgui.text.scores.wording import ScoreWords
from wdgui.words import Cells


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
        return rates.table(self.run, self._result)

    def more_measures(self, result: Classification) -> str:
        own, other = result.model, result.logistic
        return f"AUC {own.auc:.3f}, log loss {own.log_loss:.3f} (logistic: {other.auc:.3f}, {other.log_loss:.3f})."

    def in_a_paper(self, result: Classification) -> str:
        limits = f" (95% confidence interval {self.limits(result)})" if self.limits(result) else ""
        found = "" if result.sought is None else f" {rates.found_and_leaked(self.run, result, result.sought)}"
        area = "mean area under the classes' ROC curves" if self.run.classes[2:] else "area under the ROC curve"
        auc = f" The {area} was {result.model.auc:.3f}." if math.isfinite(result.model.auc) else ""
        return (
            f"The {self.basis} accuracy was {result.model.accuracy:.1%}{limits}, against "
            f"{result.logistic.accuracy:.1%} for a logistic regression and {result.commonest:.1%} "
            f"for the commonest class.{auc}{found} {rates.working_point(self.run)}"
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


def _measures(measured: Measures) -> dict[str, float]:
    return {"accuracy": measured.accuracy, "auc": measured.auc, "log_loss": measured.log_loss}
