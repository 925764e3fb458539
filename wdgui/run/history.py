"""What training leaves to be plotted. A job yields it as it grows, and the run keeps its last state."""

import math
from dataclasses import dataclass, field

import numpy as np

from wdgui.model.likelihoods import GAUSSIAN, Likelihood


@dataclass(frozen=True, eq=False)
class Curve:
    """One stage of training: means over its networks, at a thinned set of epochs that starts at 0.

    `training` and `validation` are mean squared errors of the standardised targets, without the penalty.
    A network that has stopped goes on counting with its last values.
    """

    name: str
    epochs: np.ndarray
    training: np.ndarray
    validation: np.ndarray
    weight_norm: np.ndarray
    lambda_: np.ndarray = field(default_factory=lambda: np.empty(0))


@dataclass(frozen=True, eq=False)
class Minima:
    """Where each network had its lowest validation error, for the methods that keep those weights."""

    epochs: np.ndarray
    weight_norm: np.ndarray


@dataclass(frozen=True)
class LogSummary:
    """The mean and standard deviation of log₁₀ over the positive values, and the count of zeros."""

    mean: float
    sd: float
    zero: int

    @classmethod
    def of(cls, values: np.ndarray) -> "LogSummary":
        logs = np.log10(values[values > 0].astype(float))
        mean = float(logs.mean()) if len(logs) else math.nan
        return cls(mean, float(logs.std(ddof=1)) if len(logs) > 1 else math.nan, len(values) - len(logs))


@dataclass(frozen=True, eq=False)
class Estimates:
    """λ̂₁ and λ̂₂ of each network that has stopped."""

    lambda1: np.ndarray
    lambda2: np.ndarray

    @property
    def log1(self) -> LogSummary:
        return LogSummary.of(self.lambda1)

    @property
    def log2(self) -> LogSummary:
        return LogSummary.of(self.lambda2)


@dataclass(frozen=True, eq=False)
class Trace:
    """Errors against λ: mean squared errors of the standardised targets, [λ, networks], NaN where one diverged."""

    log_lambda: np.ndarray
    training: np.ndarray
    validation: np.ndarray

    @property
    def best(self) -> int:
        """Return the index of the lowest mean validation error."""
        return int(np.argmin(mean_and_limit(self.validation)[0]))

    @property
    def likely(self) -> tuple[float, float]:
        """Return the ends of the stretch of log λ around the best whose errors lie within the best's 95% limit."""
        mean, limit = mean_and_limit(self.validation)
        worse = np.flatnonzero(mean > mean[self.best] + limit[self.best])
        low, high = max(worse[worse < self.best], default=-1) + 1, min(worse[worse > self.best], default=len(mean)) - 1
        return float(self.log_lambda[low]), float(self.log_lambda[high])


def mean_and_limit(errors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the mean of each row's finite errors, and the half-width of its 95% confidence interval."""
    masked = np.ma.masked_invalid(errors)
    limit = 1.96 * masked.std(axis=1) / np.sqrt(np.maximum(masked.count(axis=1) - 1, 1))
    return masked.mean(axis=1).filled(np.inf), limit.filled(0)


@dataclass(frozen=True, eq=False)
class Evidence:
    """The course of MacKay's re-estimation: means over the networks of γ and of log₁₀ λ."""

    epochs: np.ndarray
    gamma: np.ndarray
    log_lambda: np.ndarray
    weights: int  # in a network, of which γ are effective


@dataclass(frozen=True, eq=False)
class History:
    """Its errors are the likelihood's mean errors of the transformed targets, which `as_shown` puts in `error_unit`."""

    curves: tuple[Curve, ...] = ()
    estimates: Estimates | None = None
    trace: Trace | None = None
    evidence: Evidence | None = None
    error_scale: float = 1.0
    error_unit: str = ""
    minima: Minima | None = None
    likelihood: Likelihood = GAUSSIAN  # the model's, for the plots of a job that has no model yet

    @property
    def error_name(self) -> str:
        return self.likelihood.error_name

    @property
    def unweighted_unit(self) -> str:
        """Return the unit of an error for which all rows count alike."""
        return self.error_unit.removesuffix("weighted").removesuffix(", ")

    def as_shown(self, errors: np.ndarray | float) -> np.ndarray:
        """Return errors as `error_name` says, in `error_unit`."""
        return self.error_scale * np.asarray(errors) ** self.likelihood.error_power


@dataclass(frozen=True, eq=False)
class Progress:
    """A whole snapshot, so that a consumer may skip any but the latest. `fraction` runs from 0 to 1."""

    stage: str
    fraction: float
    history: History = History()
