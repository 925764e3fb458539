"""Predictions as they are shown: digits that follow the uncertainty, and the columns that tell the rows apart."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from wdgui.data.choosing.usable import IDENTIFIERS, ROW_NUMBERS, SAMPLE_LABELS, unusable
from wdgui.prediction.tables import Prediction
from wdgui.run.record import Run
from wdgui.tables.table import Column, Table
from wdgui.text.digits import decimals, with_decimals

PROBABILITY_DECIMALS = 3
MOST_IDENTIFYING, MOST_SEARCHED = 3, 20  # columns


@dataclass(frozen=True, eq=False)
class ShownRows:
    """The columns of a prediction, sorted by what they are for."""

    identifying: tuple[Column, ...]
    results: tuple[Column, ...]  # the added numbers, and then any measured targets
    others: tuple[Column, ...]
    reasons: Column
    decimals: dict[str, np.ndarray]  # of each row, by column

    @classmethod
    def of(cls, run: Run, prediction: Prediction) -> "ShownRows":
        table, targets = prediction.table, run.model.features.targets
        first = table.names.index(f"{targets[0]}_predicted")
        *added, reasons = table.columns[first:]
        given = tuple(column for column in table.columns[:first] if not column.missing.all())
        identifying = tuple(identifying_columns(run, replace(table, columns=given)))
        measured = [column for column in map(table.find, targets) if column and column in given]
        others = tuple(column for column in given if column not in (*identifying, *measured))
        return cls(identifying, (*added, *measured), others, reasons, _decimals_by_column(run, added))

    def rounded(self, column: Column, row: int) -> str:
        """Return a cell to the digits that its row supports, or "" if it is no prediction."""
        places = self.decimals[column.name][row] if column.name in self.decimals else np.nan
        return with_decimals(column.values[row], int(places)) if np.isfinite(places) else ""


def _decimals_by_column(run: Run, added: Sequence[Column]) -> dict[str, np.ndarray]:
    """Return each row's decimal places for the added columns. Without an interval, the model's error sets them."""
    features, found = run.model.features, dict[str, np.ndarray]()
    if features.classes:
        chances = added[1 : 1 + len(features.classes)]
        return {column.name: np.where(column.missing, np.nan, PROBABILITY_DECIMALS) for column in chances}
    for place, score in enumerate(run.evaluation.scores):
        _, low, high = own = added[3 * place : 3 * place + 3]
        places = decimals(high.values - low.values)
        places = np.where(np.isnan(places), decimals(4 * score.rmse), places)
        found |= {column.name: np.where(column.missing, np.nan, places) for column in own}
    return found


def identifying_columns(run: Run, given: Table) -> list[Column]:
    """Return the time, the group and the file, and then other dates, names and serial numbers."""
    features = run.model.features
    names = (features.time, features.group, run.dataset.table.recipe.label, given.stacked_by)
    known = (given.find(name) for name in names if name)
    used = set(map(given.find, (*features.inputs, *features.targets)))
    others = islice((column for column in given.columns if column not in used), MOST_SEARCHED)
    found = (c for c in others if c.kind == "time" or unusable(c) in (IDENTIFIERS, ROW_NUMBERS, SAMPLE_LABELS))
    return list(dict.fromkeys((*filter(None, known), *found)))[:MOST_IDENTIFYING]
