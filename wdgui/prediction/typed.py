"""Predicting one row of values that the user has typed."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from wdgui.data.columns.categories import label_numbers
from wdgui.data.columns.series import numbers
from wdgui.data.features import Features
from wdgui.data.quality.look_alikes import notes_on_case
from wdgui.errors import UserError
from wdgui.notes import Note
from wdgui.prediction.predictor import Predictor
from wdgui.prediction.sources import at_own_lags, repetition_for, source_layout, source_names, spread_over_lags
from wdgui.prediction.tables import OUTSIDE, Prediction, in_words, output_columns
from wdgui.run.record import Run
from wdgui.tables.readers.values.cells import DURATION, MOMENT, decimal_mark, is_missing, to_number
from wdgui.tables.readers.values.units import same_unit, unit_in_name
from wdgui.tables.table import Column, Table
from wdgui.text.notes import sentence
from wdgui.words import listed

SOURCE = "the typed values"


def typed_names(run: Run) -> tuple[str, ...]:
    """Return the columns that need a typed value."""
    features = run.model.features
    return tuple(dict.fromkeys((*source_names(run), *([features.time] if features.cycles else []))))


def predict_typed(run: Run, texts: Mapping[str, str]) -> Prediction:
    """Predict from a text for each input. With lags it holds that many values, oldest first, parted by `;` or spaces.

    A model that takes the hour or the weekday needs the forecast's time too. The first note is the result in words.
    """
    features, predictor = run.model.features, Predictor(run)
    trained, layout = run.dataset.table, source_layout(run)
    counts = dict.fromkeys(typed_names(run), 1) | dict(zip(layout.columns, map(len, layout.lags), strict=True))
    names = _typed_names(Table("The model", tuple(map(trained.column, counts))), texts)
    given = {name: texts[typed].strip() for name, typed in names.items()}
    values = {name: _values(features, trained.column(name), text, counts[name])[::-1] for name, text in given.items()}
    told = [
        sentence(note)
        for name, typed in names.items()
        for note in _on_case(run, name, Column(typed.strip(), values[name], unit_in_name(typed.strip())))
    ]
    sources = zip(layout.columns, layout.lags, strict=True)
    spread = {name: spread_over_lags(values[name], lags, layout) for name, lags in sources}
    cycles = [term for cycle in features.cycles for term in cycle.columns(_time(features, given, values))]
    inputs = np.concatenate([*_with_formulas(run, spread), *cycles])
    inputs = features.with_gaps_marked(inputs[None])
    predicted, gaps = predictor.values(inputs), np.flatnonzero(np.isnan(inputs))
    if not np.isfinite(predicted.values).all():
        if len(gaps):
            raise UserError(f'"{features.layout.name_at(gaps[0])}" has no value; give it one.')
        raise UserError("The values are too large to compute with; check them.")
    notes = [in_words(run, predicted, 0), *told]
    notes += ["Missing values are filled in from the training rows."] if len(gaps) else []
    notes += ["These values lie away from the training rows, so this is less sure."] if predicted.outside[0] else []
    columns = [Column(name, np.array([text], object)) for name, text in given.items()]
    columns += [Column(name, values) for name, values in output_columns(run, predicted).items()]
    columns.append(Column(OUTSIDE, predicted.outside.astype(float)))
    return Prediction(Table(SOURCE, tuple(columns)), (*notes, *filter(None, [predictor.note])))


def _time(features: Features, given: dict[str, str], values: dict[str, np.ndarray]) -> np.ndarray:
    if not MOMENT.fullmatch(given[features.time]):
        raise UserError(f'"{features.time}" needs the date and time of the forecast, such as 2024-05-31 14:00.')
    return values[features.time][:1]


def _with_formulas(run: Run, values: dict[str, np.ndarray]) -> Iterator[np.ndarray]:
    """Yield each input's values. `values` holds the typed numbers, and labels as text."""
    features = run.model.features
    table = repetition_for(run).with_formulas(Table(SOURCE, tuple(map(Column, values, values.values()))))
    labels = {each.place: each for each in features.categories}
    for place, column in enumerate(map(table.column, features.inputs)):
        numbers = labels[place].codes(column) if place in labels else column.values
        yield at_own_lags(numbers, features.inputs[place], features)


def _typed_names(inputs: Table, texts: Mapping[str, str]) -> dict[str, str]:
    """Return the name that was typed for each input, in any case, and with or without its unit."""
    names = {}
    for name in texts:
        typed = Column(name.strip(), np.empty(0), unit_in_name(name.strip()))
        found = inputs.find(name) or (typed.unit and inputs.find(typed.bare_name)) or inputs.column(name)
        if typed.unit and name != found.name and not same_unit(typed.unit, found.unit):
            raise UserError(f'"{name}" is in another unit than the model\'s "{found.name}"; convert the value.')
        if found.name in names:
            raise UserError(f'"{found.name}" is given twice; give it once.')
        names[found.name] = name
    if lacking := [name for name in inputs.names if name not in names]:
        raise UserError(f"There is no value for {listed(lacking)}; give one for each input.")
    return {name: names[name] for name in inputs.names}


def _on_case(run: Run, name: str, typed: Column) -> list[Note]:
    """The typed name may lack its unit, so it gets the model's, to be found by it."""
    own = run.dataset.table.column(name)
    column = replace(typed, name=typed.bare_name, unit=own.unit)
    return notes_on_case(run.model.features, run.dataset.table, Table(SOURCE, (column,)), (name,), "")


def _values(features: Features, column: Column, text: str, count: int) -> np.ndarray:
    """Return the numbers that were typed for a column of the training table, or its labels."""
    name, cells = column.name, [text]
    if count > 1:
        cells = [cell.strip() for cell in text.split(";")] if ";" in text else re.split(r",?\s+", text)
        if len(cells) != count:
            raise UserError(f'"{name}" needs its last {count} values, oldest first, with ";" between them.')
    if labels := features.labels.get(name) if name in features.category_names else None:
        if unknown := [cell for cell, number in zip(cells, label_numbers(labels, cells), strict=True) if number < 0]:
            raise UserError(f'"{unknown[0]}" is not a category of "{name}"; choose from {listed(labels)}.')
    elif column.kind != "text":
        return np.array([typed_number(name, cell.removesuffix(f" {column.unit}")) for cell in cells])
    return np.array(cells, object)


def typed_number(name: str, cell: str) -> float:
    if is_missing(cell):
        return np.nan
    if MOMENT.fullmatch(cell) or DURATION.fullmatch(cell):
        from wdgui.tables.readers.frames import column_of  # late, as it brings in pandas

        return float(numbers(column_of(name, np.array([cell], object), SOURCE), SOURCE)[0])
    decimal = decimal_mark([cell])
    number = to_number(cell, decimal or ".")
    if number is None:
        raise UserError(f'"{cell}" is not a number; correct the value of "{name}".')
    if not decimal and "," in cell:
        spellings = f"{cell.replace(',', '.')} or {cell.replace(',', '')}"
        raise UserError(f'"{cell}" for "{name}" may have a decimal comma or a thousands comma; write {spellings}.')
    return float(number)
