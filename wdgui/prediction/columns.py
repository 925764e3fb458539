"""Finding the model's columns in a table, and reading what can be read of one that has bad cells."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace

import numpy as np

from wdgui.data.features import Features
from wdgui.data.readers.values.cells import DURATION, MOMENT, decimal_mark, is_missing, is_number, to_number
from wdgui.data.readers.values.units import AFTER_A_MARK, BRACKETED, same_unit, unit_in_name
from wdgui.data.table import Column, Table
from wdgui.errors import UserError


@dataclass(frozen=True, eq=False)
class Matched:
    """`table` has the training table's names, and numbers where the model needs them. `given` has the cells."""

    table: Table
    given: Table


def matched(features: Features, table: Table) -> Matched:
    """Refuse an input whose name has another unit. Such a target is only left unmatched."""
    names: dict[str, str] = {}
    wanted = dict(zip(features.inputs + features.targets, features.input_units + features.target_units, strict=True))
    if absent := [name for name, unit in wanted.items() if unit and not table.find(name)]:
        by_stem = defaultdict(list)
        for other in (column for column in table.columns if column.unit and column.name not in wanted):
            by_stem[stem(other.name)].append(other)
        for name in absent:
            if column := _in_unit(table, name, wanted[name], by_stem[stem(name)], name in features.inputs):
                names[column.name] = name
    given = table
    if names:
        given = replace(table, columns=tuple(replace(c, name=names.get(c.name, c.name)) for c in table.columns))
    labelled = set(features.category_names)
    labelled |= set(features.targets if features.classes else ())
    numeric = [name for name in (*wanted, features.time if features.lags else "") if name and name not in labelled]
    texts = {column.name for column in map(given.find, numeric) if column and column.kind == "text"}
    columns = tuple(mended(column, table) if column.name in texts else column for column in given.columns)
    return Matched(replace(given, columns=columns) if texts else given, given)


def stem(name: str) -> str:
    """Return a name without its unit and letter case."""
    if unit_in_name(name):
        name = (BRACKETED if BRACKETED.search(name) else AFTER_A_MARK).sub("", name)
    return name.strip().casefold()


def _in_unit(table: Table, name: str, unit: str, alike: list[Column], is_input: bool) -> Column | None:
    """Return the column that spells the name's unit in another way: `U [mV]` or `U/mV` for `U (mV)`."""
    same = [column for column in alike if same_unit(column.unit, unit)]
    if is_input and alike and not same:
        raise UserError(
            f'{table.source}: column "{alike[0].name}" is in {alike[0].unit}, but the training data is in {unit}; '
            f'convert it, and call it "{name}".',
            "inputs",
        )
    return same[0] if len(same) == 1 else None


def mended(column: Column, table: Table) -> Column:
    """Return the numbers or times in a column of text, without its other cells. If ambiguous, it stays text."""
    from wdgui.data.readers.text.delimited import DECIMAL_MARKS
    from wdgui.data.readers.values.columns import SAMPLE_CELLS, TableBuilder  # late, as they bring in pandas
    from wdgui.data.readers.values.numbers import shared_unit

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
    from wdgui.data.readers.values.times import read_times, split_moments

    times = read_times(split_moments([np.array([cell.encode() for cell in cells])]), order, lambda: None)[0].times
    return {cell for cell, failed in zip(cells, np.isnat(times), strict=True) if not failed}
