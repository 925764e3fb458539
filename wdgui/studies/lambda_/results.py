"""What the study is asked for, and what it finds."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wdgui.run.history import History, Trace
from wdgui.studies.lambda_.published import LogLambda, PublishedRow
from wdgui.studies.lambda_.setups import SETUPS, Setup

CEILING = 100_000


@dataclass(frozen=True)
class LambdaPreset:
    name: str
    trace_epochs: int = CEILING
    estimate_epochs: int = CEILING
    trace_networks: int = 10  # at each λ
    estimate_networks: int = 100
    setups: tuple[str, ...] = tuple(SETUPS)

    def describe(self) -> str:
        if self.trace_epochs == CEILING:
            return f"Every network may train for the paper's {CEILING:,} epochs."
        return (
            f"The trace ends after {self.trace_epochs:,} epochs, not the paper's {CEILING:,}, which can move the "
            "trace's λ and the true λ, and understates the speed-up. λ̂₁ and λ̂₂ are not shortened."
        )


PRESETS = {preset.name: preset for preset in (LambdaPreset("quick", trace_epochs=10_000), LambdaPreset("published"))}


@dataclass(frozen=True, eq=False)
class SetupResult:
    """One set-up. `test` is the history's trace, with test errors in the place of its validation errors."""

    name: str
    history: History
    test: Trace
    estimate_seconds: float
    trace_seconds: float
    unconverged: int  # networks of the trace that reached the ceiling

    @property
    def setup(self) -> Setup:
        return SETUPS[self.name]

    @cached_property
    def row(self) -> PublishedRow:
        estimates, trace = self.history.estimates, self.history.trace
        assert estimates is not None
        assert trace is not None
        first, second = (LogLambda(summary.mean, summary.sd) for summary in (estimates.log1, estimates.log2))
        return PublishedRow(_lowest(trace), first, second, _lowest(self.test))


@dataclass(frozen=True, eq=False)
class LambdaStudy:
    preset: LambdaPreset
    results: tuple[SetupResult, ...] = ()

    @property
    def name(self) -> str:
        return f"lambda ({self.preset.name})"

    @property
    def complete(self) -> bool:
        return len(self.results) == len(self.preset.setups)


def _lowest(trace: Trace) -> LogLambda:
    """Return the best log λ, ± half the stretch that cannot be told from it. Each value stands for a grid step."""
    (low, high), step = trace.likely, float(np.diff(trace.log_lambda)[0])
    return LogLambda(float(trace.log_lambda[trace.best]), (high - low + step) / 2)
