"""The column that the user has named as the target's standard uncertainty."""

from collections.abc import Iterator

import numpy as np

from wdgui.data.choosing.quantities import conversion, unit_of
from wdgui.data.choosing.uncertainties import NO_UNIT, RELATIVE, uncertainties
from wdgui.data.columns.codes import is_sentinel, without_codes
from wdgui.data.columns.series import numbers
from wdgui.data.features import Features
from wdgui.errors import UserError
from wdgui.notes import Note
from wdgui.tables.column_names import words_of
from wdgui.tables.table import Table


def offered_uncertainty(table: Table, targets: tuple[str, ...]) -> str:
    """Return the column that evidently holds the uncertainty of a single target, or ""."""
    found = uncertainties(table) if len(targets) == 1 else {}
    names = [name for name, quantity in found.items() if quantity == targets[0]]
    return names[0] if len(names) == 1 else ""


def standard_uncertainties(
    features: Features, tables: tuple[Table, ...], rows: np.ndarray, training: np.ndarray
) -> np.ndarray:
    """Return them for some rows. A missing one is the training rows' median, and a zero their smallest."""
    values = _as_stated(features, tables)[rows]
    known = values[training & (values > 0)]
    if not len(known):
        raise UserError(
            f'"{features.uncertainty}" holds no uncertainty above zero in the training rows.', "uncertainty"
        )
    return np.where(values == 0, known.min(), np.where(np.isnan(values), np.median(known), values))


def notes_on_uncertainties(features: Features, tables: tuple[Table, ...], rows: np.ndarray) -> Iterator[Note]:
    if not features.uncertainty:
        if not features.classes and (name := offered_uncertainty(tables[0], features.targets)):
            yield Note.info("uncertainty_offered", column=name)
        return
    if features.classes or features.targets[1:]:
        raise UserError("An uncertainty column needs a single target that holds numbers.", "uncertainty")
    values = _as_stated(features, tables)[rows]
    if (values < 0).any():
        raise UserError(
            f'"{features.uncertainty}" holds {np.nanmin(values):g}, but no uncertainty is negative.', "uncertainty"
        )
    if lacking := int((~(values > 0)).sum()):
        yield Note.info("uncertainties_lacking", column=features.uncertainty, count=lacking)


def _as_stated(features: Features, tables: tuple[Table, ...]) -> np.ndarray:
    """Return the values of all the tables' rows, in the target's unit. A test table need not have the column."""
    return np.concatenate(
        [_in_unit(features, each) if each.find(features.uncertainty) else np.full(len(each), np.nan) for each in tables]
    )


def _in_unit(features: Features, table: Table) -> np.ndarray:
    column, target = without_codes(table).column(features.uncertainty), table.column(features.targets[0])
    values = numbers(column, table.source, "uncertainty")
    values[is_sentinel(values, features.sentinels)] = np.nan
    unit, wanted = None if NO_UNIT.fullmatch(column.unit) else unit_of(column), unit_of(target)
    in_shares = bool(unit and unit.dimension == "fraction" and unit != wanted)
    if in_shares or not RELATIVE.isdisjoint(words := words_of(column.bare_name)):
        share = unit.size if unit else 0.01 if {"pct", "percent"} & set(words) else 1
        return values * share * np.abs(features.target_values(table)[:, 0])
    if (factor := conversion(unit, wanted)) is None:
        raise UserError(f'"{column.name}" is in {column.unit}, but the target is in {target.unit}.', "uncertainty")
    return values * factor
