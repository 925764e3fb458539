"""What training leaves to be plotted. A job yields it as it grows, and the run keeps its last state."""

import math
from dataclasses import dataclass

import numpy as np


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
class History:
    """`error_scale` times the root of a curve's error gives an RMSE in `error_unit`."""

    curves: tuple[Curve, ...] = ()
    estimates: Estimates | None = None
    error_scale: float = 1.0
    error_unit: str = ""


@dataclass(frozen=True, eq=False)
class Progress:
    """A whole snapshot, so that a consumer may skip any but the latest. `fraction` runs from 0 to 1."""

    stage: str
    fraction: float
    history: History = History()
