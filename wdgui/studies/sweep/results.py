"""A sweep's rows, ranked by validation error, as a table, in words and as JSON."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from wdgui.run.record import Run
from wdgui.studies.sweep.plan import Trial, label
from wdgui.studies.sweep.variations import written
from wdgui.text import summary
from wdgui.text.scores import words_for
from wdgui.words import Cells, aligned

SETS = "Sets differ in their rows, targets, units or weights, so each is ranked by itself."


@dataclass(frozen=True, eq=False)
class RankedTrial:
    """A trial's run, or why there is none. `rank` counts from 1 within `set`: the table's runs that can be compared."""

    trial: Trial
    run: Run | None = None
    failure: str = ""
    rank: int | None = None
    set: int | None = None
    comparable: bool = False  # with all the other runs on its table

    @property
    def validation_error(self) -> float:
        """Return the RMSE in `unit`, or the cross-entropy; infinity where there is none."""
        return self.run.validation_rmse if self.run and math.isfinite(self.run.validation_rmse) else math.inf

    @property
    def unit(self) -> str:
        return words_for(self.run).error_unit if self.run else ""

    @property
    def note(self) -> str:
        if not self.run:
            return f"Failed: {self.failure}"
        return "" if self.comparable else f"≠ set {self.set}: not comparable"


def ranked(rows: Sequence[RankedTrial]) -> list[RankedTrial]:
    """Order the rows by table, then by set, then by validation error. Failures come last in their table."""
    found = []
    for data in dict.fromkeys(row.trial.data for row in rows):
        sets: list[list[RankedTrial]] = []
        for row in (row for row in rows if row.trial.data == data and row.run):
            if own := next((each for each in sets if _alike(each[0], row)), None):
                own.append(row)
            else:
                sets.append([row])
        for number, members in enumerate(sets, 1):
            best_first = enumerate(sorted(members, key=lambda row: row.validation_error), 1)
            found += [replace(row, rank=rank, set=number, comparable=len(sets) == 1) for rank, row in best_first]
        found += [row for row in rows if row.trial.data == data and not row.run]
    return found


def _alike(one: RankedTrial, other: RankedTrial) -> bool:
    return bool(one.run and other.run and one.unit == other.unit and one.run.is_comparable(other.run))


def table(rows: Sequence[RankedTrial]) -> Cells:
    """Test errors are left out: to choose by them would spoil them."""
    cells = [["Rank", "Data", *(rows[0].trial.values if rows else ()), "Validation error", "λ", "Seconds", "Note"]]
    for row in rows:
        measured = ["", "", ""]
        if run := row.run:
            error = f"{row.validation_error:.4g} {row.unit}".rstrip()
            measured = [error, summary.power_of_ten(run.training.lambda_), f"{run.seconds:.1f}"]
        values = map(written, row.trial.values.values())
        cells.append([str(row.rank or ""), row.trial.data, *values, *measured, row.note])
    return cells


def verdict(row: RankedTrial) -> str:
    """Say which run leads a set, and how it did on the test."""
    assert row.run is not None
    where = row.trial.data if row.comparable else f"{row.trial.data}, set {row.set}"
    errors = "; ".join(title for title, _, _ in summary.verdicts(row.run))
    return f"Best on {where}: {label(row.trial.values) or 'the only run'}. {errors}."


def as_text(rows: Sequence[RankedTrial]) -> str:
    sets = [SETS] if any(row.run and not row.comparable for row in rows) else []
    return "\n".join([aligned(table(rows)), "", *sets, *(verdict(row) for row in rows if row.rank == 1)]).rstrip()


def as_json(rows: Sequence[RankedTrial], planned: int) -> dict[str, Any]:
    runs = [
        {
            "data": row.trial.data,
            "values": row.trial.values,
            "rank": row.rank,
            "set": row.set,
            "comparable": row.comparable,
            "validation_error": row.validation_error,
            "unit": row.unit,
            "failure": row.failure or None,
            **(summary.as_json(row.run) if row.run else {}),
        }
        for row in rows
    ]
    return summary.without_nan({"runs": runs, "planned": planned, "complete": len(rows) == planned})
