"""A classifier's results in words and as JSON."""

import math
from typing import Any

from wdgui.analysis.classification import Classification, Measures


def accuracy(result: Classification) -> str:
    """Return, say, "87.3 ± 2.3%". The ± is half the width of the 95% interval."""
    spread = f" ± {_percent((result.high - result.low) / 2, result)}" if math.isfinite(result.low) else ""
    return f"{_percent(result.model.accuracy, result)}{spread}%"


def baselines(result: Classification) -> str:
    logistic, commonest = (_percent(share, result) for share in (result.logistic.accuracy, result.commonest))
    return f"logistic regression: {logistic}%, commonest class: {commonest}%"


def interval(result: Classification) -> str:
    return f"{_percent(result.low, result)}% to {_percent(result.high, result)}%"


def measures(result: Classification) -> str:
    model, logistic = result.model, result.logistic
    return (
        f"AUC {model.auc:.3f}, log loss {model.log_loss:.3f} (logistic: {logistic.auc:.3f}, {logistic.log_loss:.3f})."
    )


def as_json(result: Classification, classes: tuple[str, ...]) -> dict[str, Any]:
    return {
        "classes": list(classes),
        **_measures(result.model),
        "accuracy_interval": [result.low, result.high],
        "confusion": result.confusion.tolist(),
        "baselines": {"logistic": _measures(result.logistic), "commonest": {"accuracy": result.commonest}},
    }


def _measures(measured: Measures) -> dict[str, float]:
    return {"accuracy": measured.accuracy, "auc": measured.auc, "log_loss": measured.log_loss}


def _percent(share: float, result: Classification) -> str:
    return f"{100 * share:.{1 if result.confusion.sum() <= 2000 else 2}f}"
