"""Predicting one row of values that the user has typed."""

import re
from collections.abc import Mapping

import numpy as np

from wdgui.data.features import Features
from wdgui.data.readers.values.cells import DURATION, MOMENT, decimal_mark, is_missing, to_number
from wdgui.data.readers.values.units import unit_in_name
from wdgui.data.series import numbers
from wdgui.data.table import Column, Table
from wdgui.errors import UserError
from wdgui.prediction.columns import stem
from wdgui.prediction.predictor import Predictor
from wdgui.prediction.tables import OUTSIDE, Prediction, in_words, output_columns
from wdgui.run.record import Run
from wdgui.words import listed

SOURCE = "the typed values"


def predict_typed(run: Run, texts: Mapping[str, str]) -> Prediction:
    """Predict from a text for each input. With lags it holds that many values, oldest first, parted by `;` or spaces.

    The first note is the result in words.
    """
    features, predictor = run.model.features, Predictor.of(run)
    given = _by_input(features, texts)
    inputs = np.concatenate([_values(features, place, given[name])[::-1] for place, name in enumerate(features.inputs)])
    inputs = features.with_gaps_marked(inputs[None])
    predicted, gaps = predictor.values(inputs), np.flatnonzero(np.isnan(inputs))
    if not np.isfinite(predicted.values).all():
        if len(gaps):
            raise UserError(f'"{features.inputs[gaps[0] // max(features.lags, 1)]}" has no value; give it one.')
        raise UserError("The values are too large to compute with; check them.")
    notes = [in_words(features, predicted, 0)]
    notes += ["Missing values are filled in from the training rows."] if len(gaps) else []
    notes += ["These values lie away from the training rows, so this is less sure."] if predicted.outside[0] else []
    columns = [Column(name, np.array([text], object)) for name, text in given.items()]
    columns += [Column(name, values) for name, values in output_columns(features, predicted).items()]
    columns.append(Column(OUTSIDE, predicted.outside.astype(float)))
    return Prediction(Table(SOURCE, tuple(columns)), (*notes, *filter(None, [predictor.note])))


def _by_input(features: Features, texts: Mapping[str, str]) -> dict[str, str]:
    """Match names in any case, and with their unit left out."""
    inputs = Table("The model", tuple(Column(name, np.empty(0)) for name in features.inputs))
    given = {}
    for name, text in texts.items():
        bare = [each for each in features.inputs if name not in inputs.names and stem(each) == name.strip().casefold()]
        found = bare[0] if len(bare) == 1 else inputs.column(name).name
        if unit_in_name(name) != unit_in_name(found) and not bare:
            raise UserError(f'"{name}" is in another unit than the model\'s "{found}"; convert the value.')
        if found in given:
            raise UserError(f'"{found}" is given twice; give it once.')
        given[found] = text.strip()
    if lacking := [name for name in features.inputs if name not in given]:
        raise UserError(f"There is no value for {listed(lacking)}; give one for each input.")
    return {name: given[name] for name in features.inputs}


def _values(features: Features, place: int, text: str) -> np.ndarray:
    name, cells = features.inputs[place], [text]
    if features.lags > 1:
        cells = [cell.strip() for cell in text.split(";")] if ";" in text else re.split(r",?\s+", text)
        if len(cells) != features.lags:
            raise UserError(f'"{name}" needs its last {features.lags} values, oldest first, with ";" between them.')
    for categories in features.categories:
        if categories.place == place:
            codes = categories.codes(Column(name, np.array(cells, object)))
            if np.isnan(codes).any():
                unknown, labels = cells[np.isnan(codes).argmax()], listed(list(categories.labels))
                raise UserError(f'"{unknown}" is not a category of "{name}"; choose from {labels}.')
            return codes
    return np.array([_number(name, cell.removesuffix(f" {features.input_units[place]}")) for cell in cells])


def _number(name: str, cell: str) -> float:
    if is_missing(cell):
        return np.nan
    if MOMENT.fullmatch(cell) or DURATION.fullmatch(cell):
        from wdgui.data.readers.frames import column_of  # late, as it brings in pandas

        return float(numbers(column_of(name, np.array([cell], object), SOURCE), SOURCE)[0])
    decimal = decimal_mark([cell])
    number = to_number(cell, decimal or ".")
    if number is None:
        raise UserError(f'"{cell}" is not a number; correct the value of "{name}".')
    if not decimal and "," in cell:
        spellings = f"{cell.replace(',', '.')} or {cell.replace(',', '')}"
        raise UserError(f'"{cell}" for "{name}" may have a decimal comma or a thousands comma; write {spellings}.')
    return float(number)
