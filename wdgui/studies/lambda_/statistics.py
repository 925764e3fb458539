"""How well each estimator finds the true λ, and how near our λ̂₁ is to the paper's. All on log₁₀ λ."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from wdgui.studies.lambda_.published import CONSTANT, OUTLIERS, TABLE_1, PublishedRow, Quality
from wdgui.studies.lambda_.results import SetupResult

FEWEST = 3  # set-ups for a statistic: any two correlate perfectly


@dataclass(frozen=True)
class Agreement:
    """Our log λ̂₁ against Table 1's."""

    setups: int
    rms: float
    correlation: float


def public_rows(results: Iterable[SetupResult]) -> dict[str, PublishedRow]:
    return {result.setup.name: result.row for result in results if not result.setup.stand_in}


def without_outliers(rows: Mapping[str, PublishedRow]) -> dict[str, PublishedRow]:
    return {name: row for name, row in rows.items() if name not in OUTLIERS}


def column(rows: Iterable[PublishedRow], name: str) -> np.ndarray:
    return np.array([CONSTANT if name == "constant" else getattr(row, name).value for row in rows], float)


def _varies(values: np.ndarray) -> bool:
    return len(values) >= FEWEST and bool(np.ptp(values) > 0)


def nmse(estimate: np.ndarray, true: np.ndarray) -> float:
    """Return the squared error over that of the true values' own mean (Rögnvaldsson, equation 11)."""
    return float(np.mean((estimate - true) ** 2) / true.var()) if _varies(true) else math.nan


def correlation(first: np.ndarray, second: np.ndarray) -> float:
    return float(np.corrcoef(first, second)[0, 1]) if _varies(first) and _varies(second) else math.nan


def quality(rows: Mapping[str, PublishedRow], estimator: str) -> Quality:
    """Return an estimator's entry in Table 2. Like the paper's, it leaves out the outliers."""
    estimate, true = (column(without_outliers(rows).values(), name) for name in (estimator, "true"))
    return Quality(nmse(estimate, true), correlation(estimate, true))


def agreement(rows: Mapping[str, PublishedRow]) -> Agreement:
    ours, theirs = column(rows.values(), "lambda1"), column((TABLE_1[name] for name in rows), "lambda1")
    rms = float(np.sqrt(np.mean((ours - theirs) ** 2))) if rows else math.nan
    return Agreement(len(rows), rms, correlation(ours, theirs))


def speed_up(results: Iterable[SetupResult]) -> float:
    """Return the time that the traces took, over that of the estimates."""
    trace, estimate = np.reshape([(each.trace_seconds, each.estimate_seconds) for each in results], (-1, 2)).sum(axis=0)
    return float(trace / estimate) if estimate else math.nan
