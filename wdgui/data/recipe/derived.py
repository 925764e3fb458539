"""Columns that formulas make, the rows that a condition keeps, and what each such column is computed from."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from wdgui.data.columns.codes import without_codes
from wdgui.data.recipe.formulas import Term, columns_in, definition, evaluated, parsed
from wdgui.errors import UserError
from wdgui.limits import MOST_FORMULAS, check_memory
from wdgui.notes import Note, first_and_count
from wdgui.tables.readers.values.units import unit_in_name
from wdgui.tables.table import Column, ProgressCallback, Provenance, Table
from wdgui.words import shortened


class StepError(UserError):
    """A fault in the formula at `place` among the recipe's, or in its condition."""

    def __init__(self, message: str, setting: str, place: int = 0) -> None:
        super().__init__(message, setting)
        self.place = place


@contextmanager
def naming(text: str, setting: str, place: int = 0) -> Iterator[None]:
    """Say in an error which formula or condition it is about."""
    try:
        yield
    except UserError as error:
        kind = "condition" if setting == "where" else "formula"
        raise StepError(f'In the {kind} "{shortened(text, 80)}": {error}', setting, place) from error


def with_formulas(table: Table, texts: tuple[str, ...], watch: ProgressCallback) -> Table:
    if len(texts) > MOST_FORMULAS:
        raise UserError(f"{len(texts):,} formulas are over the limit of {MOST_FORMULAS}; use fewer.", "derive")
    check_memory(8 * len(table) * len(texts), "The formulas' columns", "use fewer", "derive")
    for place, text in enumerate(texts):
        watch(place / len(texts))
        with naming(text, "derive", place):
            name, formula = definition(text)
            column = Column(name, np.empty(0), unit_in_name(name), provenance=Provenance.FORMULA)
            if any(column.bare_name == other.bare_name for other in table.columns):
                raise UserError(f'{table.source} already has a column "{column.bare_name}"; choose another name.')
            term = parsed(formula, table)
            sources = _readings(table, term)
            column = replace(column, values=evaluated(term, sources))
            if column.missing.all():
                raise UserError("It has no finite value in any row; check it.")
        given = ~np.any([each.missing for each in sources.columns], axis=0)
        rows = np.flatnonzero(column.missing & given)
        notes = [Note.info("formula_undefined", name=name, **first_and_count(rows + 1))] if len(rows) else []
        table = table.extended([column], notes)
    return table


def meeting(table: Table, condition: str) -> Table:
    """Return the rows that meet the condition. One that lacks a value to tell by does not."""
    with naming(condition, "where"):
        term = parsed(condition, table)
        values = evaluated(term, _readings(table, term))
        if not np.isin(values[~np.isnan(values)], (0, 1)).all():
            raise UserError("It gives a number, where true or false is needed; compare it with something.")
        if not (kept := np.flatnonzero(values == 1)).size:
            raise UserError(f"No row of {table.source} meets it.")
    note = Note.info("rows_selected", condition=condition, count=len(kept), total=len(table))
    return table.on_rows(kept).extended(notes=[note])


def _readings(table: Table, term: Term) -> Table:
    """Return the formula's columns without their codes for no reading, which would not be known in its result."""
    columns = tuple(map(table.column, columns_in(term))) or (Column("", np.zeros(len(table))),)
    return without_codes(Table(table.source, columns))


_formulas: WeakKeyDictionary[Table, dict[str, Term]] = WeakKeyDictionary()


def formulas_of(table: Table) -> dict[str, Term]:
    """Return the formula of each column that the table's recipe derived, in order."""
    if table not in _formulas:
        found = {}
        known = [column for column in table.columns if column.provenance != Provenance.FORMULA]
        for place, text in enumerate(table.recipe.settings.derive[:MOST_FORMULAS]):
            with naming(text, "derive", place):
                name, formula = definition(text)
                found[name] = parsed(formula, Table(table.source, tuple(known)))
                known.append(table.column(name))
        _formulas[table] = found
    return _formulas[table]


def with_sources(table: Table, names: Iterable[str]) -> set[str]:
    """Return the names, and those of all columns that they are computed from, directly or not."""
    found = set(names)
    for name, term in reversed(formulas_of(table).items()):
        found.update(columns_in(term) if name in found else ())
    return found


def with_results(table: Table, names: Iterable[str]) -> set[str]:
    """Return the names, and those of all columns that are computed from any of them, directly or not."""
    found = set(names)
    for name, term in formulas_of(table).items():
        found.update(() if found.isdisjoint(columns_in(term)) else [name])
    return found
