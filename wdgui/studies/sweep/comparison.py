"""Runs on one split, compared on the same rows: which of their differences are more than chance."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import permutations

import numpy as np

from wdgui.data.dataset import Dataset
from wdgui.model.statistics import error_blocks, relative
from wdgui.run.record import Run
from wdgui.settings import METHODS
from wdgui.studies.confidence import IntervalEstimate, ratio

DOUBT = 0.05  # the chance that any pair of equally good runs is called different
SHARED_SECTIONS = ("dataset", "model", "waveform")
LEAST_ERROR = 1e-30  # so that a perfect fit has a ratio

Ratios = Mapping[tuple[int, int], IntervalEstimate]


@dataclass(frozen=True, eq=False)
class Comparison:
    """`runs` has one run of each method, in the order of METHODS.

    `errors` are measured as the validation errors are, but with all rows weighed alike. `ratios[a, b]` is that of
    two of them, with limits that hold for all pairs at once. `validation_ratios` are those of the validation errors,
    where `errors` are not those themselves.
    """

    runs: tuple[Run, ...] = ()
    errors: tuple[float, ...] = ()
    ratios: Ratios = field(default_factory=dict)
    rows: int = 0
    blocks: int = 0  # the independent parts of those rows
    wild: int = 0  # rows that were left out, since every run finds them wild
    left_out: Mapping[str, str] = field(default_factory=dict)  # why a method has no run, by its name
    validation_ratios: Ratios = field(default_factory=dict)

    @classmethod
    def of(cls, runs: Sequence[Run], left_out: Mapping[str, str]) -> "Comparison":
        if not runs:
            return cls(left_out=left_out)
        runs = sorted(runs, key=lambda run: list(METHODS).index(run.settings.regularization.method))
        dataset, model, history = runs[0].dataset, runs[0].model, runs[0].history
        scored = np.logical_and.reduce([run.evaluation.scored for run in runs])
        wild = scored & np.logical_and.reduce([run.evaluation.wild_rows for run in runs])
        rows = scored & ~wild
        if not rows.any():  # without test rows, each method may have held out others
            return cls(tuple(runs), (math.nan,) * len(runs), left_out=left_out)
        measured = model.scaled_targets(dataset.targets[rows])
        predicted = (model.scaled_targets(run.evaluation.predicted[rows]) for run in runs)
        errors = np.array([model.likelihood.row_errors(each, measured) for each in predicted])
        blocks = _blocks(dataset, rows)
        ratios = paired_ratios(errors, blocks, model.likelihood.error_power)
        shown = tuple(history.as_shown(errors.mean(axis=1)).tolist())
        counts = int(rows.sum()), len(np.unique(blocks)), int(wild.sum())
        return cls(tuple(runs), shown, ratios, *counts, left_out, _validation_ratios(runs))

    @classmethod
    def among(cls, run: Run, others: Sequence[Run]) -> "Comparison":
        """Compare a run with the latest finished one of each other method that has its rows and other settings."""

        def is_rival(other: Run) -> bool:
            alike = all(getattr(other.settings, each) == getattr(run.settings, each) for each in SHARED_SECTIONS)
            tested_alike = np.array_equal(other.evaluation.scored, run.evaluation.scored)
            return alike and tested_alike and other.is_comparable(run)

        finished = [each for each in (*others, run) if not (each.training.cut_short or each.evaluation.before_refit)]
        rivals = {each.settings.regularization.method: each for each in finished if is_rival(each)}
        return cls.of(list(rivals.values()), {}) if run in finished and len(rivals) > 1 else cls()

    @property
    def basis(self) -> str:
        """Return "test", or "validation" where there are no test rows."""
        return self.runs[0].evaluation.basis if self.runs else "test"

    @property
    def validation_rows(self) -> int:
        return int(_held_out_by_all(self.runs).sum())

    @property
    def labels(self) -> list[str]:
        return [method_label(run.settings.regularization.method) for run in self.runs]

    def beaten_by(self, place: int) -> tuple[int, ...]:
        """Return the places of the runs whose error is surely higher than that of the run at `place`."""
        return tuple(other for (own, other), found in self.ratios.items() if own == place and found.side < 0)


def method_label(name: str) -> str:
    """Return a method's name in a sentence: its label, without the explanation that may follow."""
    return METHODS[name].label.partition(":")[0].partition(",")[0]


def _blocks(dataset: Dataset, rows: np.ndarray) -> np.ndarray:
    return error_blocks(dataset.grouping.groups[rows], dataset.in_blocks, np.random.default_rng(0))


def _held_out_by_all(runs: Sequence[Run]) -> np.ndarray:
    return np.logical_and.reduce([np.isfinite(run.training.predictions).all(axis=1) for run in runs])


def _validation_ratios(runs: Sequence[Run]) -> Ratios:
    """Pair the runs on the training rows that all of them held out, if their validation errors measure one thing."""
    first = runs[0]
    held_out = _held_out_by_all(runs)
    if first.evaluation.basis != "test" or not held_out.any() or not all(map(first.is_comparable, runs)):
        return {}
    rows, likelihood = np.flatnonzero(first.trained)[held_out], first.model.likelihood
    measured = first.model.scaled_targets(first.dataset.targets[rows])
    errors = np.array([likelihood.row_errors(run.training.predictions[held_out], measured) for run in runs])
    weights = relative(first.training.treatment.weights, len(held_out))[held_out]
    return paired_ratios(errors * weights, _blocks(first.dataset, rows), likelihood.error_power)


def paired_ratios(errors: np.ndarray, blocks: np.ndarray, power: float) -> Ratios:
    """Return the ratio of mean errors, to `power`, for each ordered pair of the rows of `errors`, [runs, rows].

    Each block counts as one observation, and Bonferroni's rule shares the doubt among the pairs.
    """
    totals = [np.bincount(blocks, each) + LEAST_ERROR for each in errors]
    level = 1 - DOUBT / max(math.comb(len(errors), 2), 1)
    found = {}
    for one, other in permutations(range(len(errors)), 2):
        limits = vars(ratio(totals[one], totals[other], level)).values()
        found[one, other] = IntervalEstimate(*(each**power for each in limits))
    return found
