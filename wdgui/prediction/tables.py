"""A table with its predictions, whole or piece by piece."""

from collections import Counter
from dataclasses import KW_ONLY, dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from wdgui.data.quality.corrections import Corrections
from wdgui.errors import ResultWarning, UserError
from wdgui.prediction.columns import Matched, matched
from wdgui.prediction.nearer_steps import with_nearer_steps
from wdgui.prediction.outcome import PredictedRows
from wdgui.prediction.predictor import PredictedValues, Predictor
from wdgui.prediction.reasons import reasons, unpredictable
from wdgui.prediction.series import awaited_rows, future, goes_on, joined, last_rows
from wdgui.prediction.sources import repetition_for
from wdgui.prediction.streaming_score import StreamingScore
from wdgui.run.record import Run
from wdgui.tables.table import Column, ProgressCallback, Table, ignore_progress
from wdgui.tables.writers.csv_file import with_coarsest_times
from wdgui.text.notes import sentence, table_remarks
from wdgui.text.scores import words_for
from wdgui.words import counted, listed

if TYPE_CHECKING:
    import pandas as pd

OUTSIDE, REASON, FORECAST = "outside_range", "prediction_note", "forecast"
FORECASTS_TOLD = 6


class OutOfOrder(Exception):
    """A piece of a series holds rows that an earlier piece needed."""


@dataclass(frozen=True, eq=False)
class Prediction:
    """`table` has the given columns and then the added ones. `notes` sum it up, and repeat the `warnings`."""

    table: Table
    notes: tuple[str, ...]
    _: KW_ONLY
    warnings: tuple[ResultWarning, ...] = ()  # of bias or drift
    outcome: PredictedRows | None = None

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame({column.name: column.values for column in self.table.columns})


def predict_table(run: Run, table: Table, forecast: bool = True, reference: Table | None = None) -> Prediction:
    """With `forecast`, a series gains the rows past its end. `reference` stands in for the joined table."""
    table = repetition_for(run, reference).of(table)
    job = TablePredictor(run, forecast)
    result, outcome = job.piece(table)
    if ahead := job.past_the_end():
        result, outcome = joined(result, ahead[0]), outcome.followed_by(ahead[1])
    notes = (*table_remarks(table, run.model.features.labels), *job.notes())
    return Prediction(result, notes, warnings=job.score.warnings(), outcome=outcome)


class TablePredictor:
    """Takes the pieces of a table in turn, and remembers what the next one and the notes need."""

    def __init__(self, run: Run, forecast: bool) -> None:
        self.features = run.model.features
        self.predictor = Predictor(run)
        self.score = StreamingScore(run)
        self.run, self.corrections = run, Corrections(self.features)
        self.adds_rows = forecast and self.features.lags > 0
        self.carried: Table | None = None
        self.counts: Counter[str] = Counter()
        self.source = self.first_reason = ""
        self.remarks: dict[str, None] = {}

    def piece(self, table: Table, watch: ProgressCallback = ignore_progress) -> tuple[Table, PredictedRows]:
        carried = len(self.carried) if self.carried else 0
        both = joined(self.carried, table) if self.carried else table
        found, own = matched(self.run, both), slice(carried, None)
        if self.carried is not None and not goes_on(self.features, found.table, carried):
            raise OutOfOrder
        if self.features.lags:
            self.carried = both.on_rows(last_rows(self.features, found.table))
        awaited = awaited_rows(self.features, found.table)
        predicted, lacking, remarks = self._predicted(found, awaited, own, watch)
        self.corrections.add(found.table.on_rows(own))
        self.remarks |= dict.fromkeys(map(sentence, found.notes))
        self.source = table.source
        self.first_reason = self.first_reason or (remarks[lacking.argmax()] if lacking.any() else "")
        self.counts.update(
            rows=len(table),
            lacking=int(lacking.sum()),
            filled=int((remarks[~lacking] != "").sum()),
            outside=int(predicted.outside[~lacking].sum()),
        )
        self._tell_forecasts(table, predicted, remarks, np.flatnonzero(awaited[own]))
        unmeasured = PredictedRows.unmeasured(predicted, awaited[own] & ~lacking)
        outcome = self.score.add(found.table, own, found.inputs[own], unmeasured)
        return self._with_columns(table, predicted, remarks, outcome.forecast), outcome

    def past_the_end(self) -> tuple[Table, PredictedRows] | None:
        """Forecast a series for the notes, and return the rows if they are to be added."""
        if self.features.ahead and not self.counts["forecast"]:
            needed = listed([name for name in (self.features.time, *self.features.ahead) if name])
            self.remarks[f"To forecast, add rows at the end that hold {needed}, and leave their target empty."] = None
        if self.features.ahead or not self.carried:
            return None
        rows = future(self.features, self.carried, matched(self.run, self.carried).table)
        found, carried = matched(self.run, joined(self.carried, rows)), len(self.carried)
        awaited = np.arange(len(found.table)) >= carried
        predicted, lacking, remarks = self._predicted(found, awaited, slice(carried, None))
        self._tell_forecasts(rows, predicted, remarks, np.arange(len(rows)))
        if not self.adds_rows or lacking.all():
            return None
        made, table = np.flatnonzero(~lacking), self._with_columns(rows, predicted, remarks, ~lacking)
        return table.on_rows(made), PredictedRows.unmeasured(predicted, ~lacking).on_rows(made)

    def _tell_forecasts(self, table: Table, predicted: PredictedValues, remarks: np.ndarray, rows: np.ndarray) -> None:
        """Note the first forecasts among some rows, how many there are, and why the others have none."""
        lacking = ~np.isfinite(predicted.values[rows]).all(axis=1)
        made, failed = rows[~lacking], rows[lacking]
        self.counts["forecast"] += len(made)
        first = made[:FORECASTS_TOLD]
        told = [
            f"Forecast for {self._when(table, row, rows[0])}: {in_words(self.run, predicted, row)}." for row in first
        ]
        if len(made) > FORECASTS_TOLD:
            told.append(f"There are {len(made):,} forecasts in all.")
        if len(failed):
            more = f", nor for {len(failed) - 1:,} more" if len(failed) > 1 else ""
            told.append(f"No forecast for {self._when(table, failed[0], rows[0])} ({remarks[failed[0]]}){more}.")
        self.remarks |= dict.fromkeys(told)

    def notes(self) -> list[str]:
        """Sum up, or refuse a table of which nothing could be predicted."""
        counts, notes = self.counts, [*map(sentence, self.corrections.notes(self.source)), *self.score.notes()]
        if counts["lacking"] == counts["rows"] and not (self.adds_rows and counts["forecast"]):
            raise unpredictable(self.source, self.first_reason)
        if counts["lacking"]:
            notes.append(
                f"{counts['lacking']:,} of {counts['rows']:,} rows have no prediction, and {REASON} says why: "
                f"in the first, {self.first_reason}."
            )
        if counts["filled"]:
            notes.append(f"Missing inputs are filled in from the training rows in {counted(counts['filled'])}.")
        if counts["outside"]:
            notes.append(f"Away from the training rows, and so less sure: {counted(counts['outside'])} ({OUTSIDE}).")
        return [*notes, *filter(None, [self.predictor.note]), *self.remarks]

    def _predicted(
        self, found: Matched, awaited: np.ndarray, own: slice, watch: ProgressCallback = ignore_progress
    ) -> tuple[PredictedValues, np.ndarray, np.ndarray]:
        """Return, for the `own` rows, the predictions, which of them are lacking, and why."""
        direct = self.predictor.values(found.inputs, watch)
        values, low, high = with_nearer_steps(self.run, found.table, (direct.values, direct.low, direct.high), awaited)
        lacking = ~np.isfinite(values).all(axis=1)
        predicted = PredictedValues(values, low, high, direct.outside)
        return predicted.on_rows(own), lacking[own], reasons(self.features, found, lacking)[own]

    def _with_columns(
        self, table: Table, predicted: PredictedValues, remarks: np.ndarray, forecasts: np.ndarray
    ) -> Table:
        added = output_columns(self.run, predicted)
        added[OUTSIDE] = np.where(np.isfinite(predicted.values).all(axis=1), predicted.outside, np.nan)
        added |= {FORECAST: forecasts.astype(int)} if self.adds_rows else {}
        added[REASON] = remarks
        for name in (f"{target}_predicted" for target in self.features.targets):
            if name in table.names:
                raise UserError(f'{table.source} already has a column "{name}"; rename or remove it.')
        columns = [column for column in table.columns if not column.point]  # the curves stay in their files
        for name, values in added.items():
            free = name
            while free in table.names:
                free += "_2"
            if free != name:
                self.remarks[f'{table.source} has its own "{name}", so the added column is "{free}".'] = None
            columns.append(Column(free, values))
        return replace(table, columns=tuple(columns))

    def _when(self, rows: Table, row: int, first: int) -> str:
        columns = [rows.find(name) for name in (self.features.group, self.features.time) if name]
        where = [f"{c.name} {_as_read(c, row)}" for c in columns if c]
        where += [] if self.features.time else [f"step {(row - first) % self.features.horizon + 1} past the end"]
        return ", ".join(where)


def _as_read(column: Column, row: int) -> str:
    text = str(with_coarsest_times(column.values)[row])
    return text.replace("T", " ") if column.kind == "time" else text


def output_columns(run: Run, predicted: PredictedValues) -> dict[str, np.ndarray]:
    return run.model.likelihood.output_columns(run.model.features, predicted.values, predicted.low, predicted.high)


def in_words(run: Run, predicted: PredictedValues, row: int) -> str:
    return words_for(run).prediction(predicted.values[row], predicted.low[row], predicted.high[row])
