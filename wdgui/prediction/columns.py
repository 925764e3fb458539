"""From a table to the model's inputs: finding its columns, and reading what can be read of one with bad cells."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wdgui.data.features import Features
from wdgui.data.quality.look_alikes import notes_on_case
from wdgui.errors import UserError
from wdgui.notes import Note
from wdgui.run.record import Run
from wdgui.tables.readers.values.cells import DURATION, MOMENT, decimal_mark, is_missing, is_number, to_number
from wdgui.tables.readers.values.units import same_unit
from wdgui.tables.table import Column, Table


@dataclass(frozen=True, eq=False)
class Matched:
    """`table` has numbers where the model needs them, and `given` has the cells. `notes` tell of doubtful names."""

    features: Features
    table: Table
    given: Table
    notes: list[Note]

    @cached_property
    def inputs(self) -> np.ndarray:
        """Return [rows, inputs], with NaN where a value is missing."""
        return self.features.input_values(self.table)


def matched(run: Run, given: Table) -> Matched:
    """Refuse an input that is in another unit, or is another quantity. Such a target is only left unmatched."""
    features, trained = run.model.features, run.dataset.table
    for name in features.inputs:
        if not given.find(name):
            _check_unit(trained.column(name), given, features)
    labelled = {*features.category_names, *(features.targets if features.classes else ())}
    wanted = (*features.inputs, *features.targets, features.time if features.lags else "")
    numeric = (given.find(name) for name in wanted if name and name not in labelled)
    texts = {column for column in numeric if column and column.kind == "text"}
    columns = tuple(mended(column, given) if column in texts else column for column in given.columns)
    table = replace(given, columns=columns) if texts else given
    return Matched(features, table, given, notes_on_case(features, trained, table, features.inputs, "inputs"))


def _check_unit(own: Column, table: Table, features: Features) -> None:
    """Say so if the table has `U (V)` in place of `U (mV)`."""
    other = table.find(own.bare_name)
    if other and other.name not in features.inputs and own.unit and other.unit and not same_unit(own.unit, other.unit):
        raise UserError(
            f'{table.source}: column "{other.name}" is in {other.unit}, but the training data is in {own.unit}; '
            f'convert it, and call it "{own.name}".',
            "inputs",
        )


def mended(column: Column, table: Table) -> Column:
    """Return the numbers or times in a column of text, without its other cells. If ambiguous, it stays text."""
    from wdgui.tables.readers.text.layout import DECIMAL_MARKS
    from wdgui.tables.readers.values.columns import SAMPLE_CELLS, TableBuilder  # late, as they bring in pandas
    from wdgui.tables.readers.values.numbers import shared_unit

    cells = column.values.tolist()
    distinct = [cell for cell in dict.fromkeys(cells) if not is_missing(cell)]
    for pattern in (MOMENT, DURATION):
        if 2 * len(moments := set(filter(pattern.fullmatch, distinct))) >= len(distinct) > 0:
            if pattern is MOMENT:
                moments = _on_the_calendar(sorted(moments), table.reading.dates)
            builder = TableBuilder(table.source, "row", np.arange(1, len(cells) + 1), "", [], table.reading)
            times = builder.from_pieces(column.name, [np.array([c if c in moments else "" for c in cells], object)])
            return column if times.kind == "text" else times
    units = Counter(shared_unit([cell]) for cell in distinct[:SAMPLE_CELLS])
    unit = max(units, key=units.__getitem__, default="") or column.unit
    bare = {cell: cell.removesuffix(f" {unit}") for cell in distinct}
    decimal = DECIMAL_MARKS.get(table.reading.decimal) or decimal_mark(bare.values())
    if not decimal and (unclear := next((cell for cell in bare.values() if "," in cell and is_number(cell)), "")):
        fault = (
            f'{table.source}: "{unclear}" in column "{column.name}" may have a decimal comma or a thousands comma. '
            "Choose the Decimal mark (--decimal)."
        )
        return replace(column, fault=fault)
    numbers = {cell: to_number(text, decimal or ".") for cell, text in bare.items()}
    return Column(column.name, np.array(list(map(numbers.get, cells)), float), unit)


def _on_the_calendar(cells: list[str], order: str) -> set[str]:
    """Leave out dates such as 31 February."""
    from wdgui.tables.readers.values.times import read_times, split_moments

    times = read_times(split_moments([np.array([cell.encode() for cell in cells])]), order, lambda: None)[0].times
    return {cell for cell, failed in zip(cells, np.isnat(times), strict=True) if not failed}
