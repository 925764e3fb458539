"""The error of predictions on rows that hold their target, added up piece by piece."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from wdgui.data.columns.classes import MISSING, class_numbers
from wdgui.data.columns.series import numbers
from wdgui.data.quality.look_alikes import notes_on_case
from wdgui.data.splits.repeats import row_hashes
from wdgui.errors import ResultWarning, UserError
from wdgui.prediction.drift import ResidualLog, drift_or_bias
from wdgui.prediction.outcome import PredictedRows
from wdgui.prediction.series import time_column
from wdgui.run.record import Run
from wdgui.tables.table import Table
from wdgui.text.notes import sentence
from wdgui.text.scores import words_for
from wdgui.words import counted


@dataclass
class Sums:
    """Of one target. `score` adds up the likelihood's `row_scores`."""

    rows: int = 0
    score: float = 0.0
    with_interval: int = 0
    covered: int = 0

    def add(self, scores: np.ndarray, covered: np.ndarray) -> None:
        """`covered` is 1, 0, or NaN for a row without an interval."""
        self.rows += len(scores)
        self.score += float(scores.sum())
        self.with_interval += int(np.isfinite(covered).sum())
        self.covered += int(np.nansum(covered))


class StreamingScore:
    def __init__(self, run: Run) -> None:
        self.run, self.features = run, run.model.features
        self.every = [Sums() for _ in self.features.targets]
        self.unseen = [Sums() for _ in self.features.targets]
        self.residuals = [ResidualLog() for _ in run.evaluation.scores]  # of numbers, on unseen rows
        self.refusals: dict[str, str] = {}
        self.told: dict[str, None] = {}

    @cached_property
    def trained(self) -> np.ndarray:
        """Return the sorted hashes of the rows that the model was trained on."""
        dataset, features = self.run.dataset, self.features
        each = [_hashes(chain(features.input_columns(t), features.target_columns(t))) for t in dataset.tables]
        return np.sort(np.concatenate(each)[dataset.rows[self.run.trained]])

    def add(self, table: Table, own: slice, inputs: np.ndarray, outcome: PredictedRows) -> PredictedRows:
        """Return the outcome with the truth. It and `inputs` are those of the table's `own` rows."""
        targets, predicted = self._targets(table, own), outcome.predicted
        if not targets:
            return outcome
        hashes = _hashes(chain(inputs.T, targets))
        unseen = self.trained[np.searchsorted(self.trained, hashes).clip(max=len(self.trained) - 1)] != hashes
        scores = self.run.model.likelihood.row_scores(predicted.values, np.column_stack(targets))
        for place, name in enumerate(self.features.targets):
            true, low, high = targets[place], predicted.low[:, place], predicted.high[:, place]
            known = np.isfinite(true)
            if self.features.classes:  # a label that training never saw has no indicators, and counts as wrong
                known = class_numbers(table.column(name), self.features.classes)[own] != MISSING
            known &= np.isfinite(predicted.values[:, place])
            covered = np.where(np.isnan(low), np.nan, (low <= true) & (true <= high))
            for sums, rows in ((self.every[place], known), (self.unseen[place], known & unseen)):
                sums.add(scores[rows, place], covered[rows])
        outcome = replace(outcome, measured=np.column_stack(targets), unseen=unseen)
        time = time_column(self.features, table)
        # Without dates they stay in the file's order, since a clock or a counter may start over.
        times = numbers(time, table.source)[own] if time and time.kind == "time" else np.zeros(len(unseen))
        for place, log in enumerate(self.residuals):
            errors = np.subtract(*outcome.of(place))
            rows = unseen & np.isfinite(errors) & np.isfinite(times)
            log.add(times[rows], errors[rows])
        return outcome

    def warnings(self) -> tuple[ResultWarning, ...]:
        each = zip(self.residuals, self.run.evaluation.scores, strict=True)
        notes = (drift_or_bias(log.in_order(), score.rmse, score.target, score.unit) for log, score in each)
        return tuple(ResultWarning(note.code, sentence(note)) for note in notes if note)

    def _targets(self, table: Table, own: slice) -> list[np.ndarray]:
        """Return the columns of target values, with NaN for a target that the table lacks; or none at all."""
        features, columns = self.features, []
        for name, unit in zip(features.targets, features.target_units, strict=True):
            values = [np.full(len(table), np.nan)[own]]
            try:
                if table.find(name):
                    told = notes_on_case(features, self.run.dataset.table, table, (name,), "target")
                    self.told |= dict.fromkeys(map(sentence, told))
                    values = list(replace(features, targets=(name,), target_units=(unit,)).target_columns(table, own))
            except UserError as error:
                self.refusals.setdefault(name, f'The error of "{name}" is not measured. {error}')
            columns += values
        return columns if any(table.find(name) and name not in self.refusals for name in features.targets) else []

    def notes(self) -> list[str]:
        notes = [*self.told, *self.refusals.values()]
        features = self.features
        for name, unit, every, unseen in zip(
            features.targets, features.target_units, self.every, self.unseen, strict=True
        ):
            if not every.rows:
                continue
            note = f'"{name}" is known in {counted(every.rows)}: {self._score(every, unit)}. '
            if unseen.rows == every.rows:
                note += "The model was trained on none of them."
            elif unseen.rows:
                note += f"The model was trained on {every.rows - unseen.rows:,} of them; "
                note += f"on the other {unseen.rows:,}: {self._score(unseen, unit)}."
            else:
                note += "The model was trained on all of them, which flatters it."
            notes.append(note)
        return [*notes, *(f"Warning: {warning.text}" for warning in self.warnings())]

    def _score(self, sums: Sums, unit: str) -> str:
        error = words_for(self.run).mean_row_score(sums.score / sums.rows, unit)
        if not sums.with_interval:
            return error
        return f"{error}, and the 95% intervals cover {sums.covered / sums.with_interval:.1%}"


def _hashes(columns: Iterable[np.ndarray]) -> np.ndarray:
    """Hash in single precision, so that a row is still known after its last digit has changed in another format."""
    with np.errstate(over="ignore"):
        return row_hashes(np.where(np.isnan(c), np.inf, c.astype(np.float32)).astype(float) for c in columns)
