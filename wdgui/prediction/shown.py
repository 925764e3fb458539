"""Predictions as they are shown: digits that follow the uncertainty, and the columns that tell the rows apart."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from wdgui.data.choosing.usable import IDENTIFIERS, ROW_NUMBERS, SAMPLE_LABELS, unusable
from wdgui.prediction.predictor import PredictedValues
from wdgui.run.record import Run
from wdgui.tables.table import Column, Table

PROBABILITY_DECIMALS = 3
DIGITS = 2  # of an interval's half-width
MOST_IDENTIFYING, MOST_SEARCHED = 3, 20  # columns


@np.errstate(all="ignore")
def decimals(low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """Return the decimal places that an interval supports, which are negative for tens; NaN where there is none."""
    places = DIGITS - 1 - np.floor(np.log10((high - low) / 2))
    return np.where(np.isfinite(places), places, np.nan)


@np.errstate(all="ignore")
def rounded(predicted: PredictedValues) -> PredictedValues:
    """Round each prediction and its limits to their `decimals`."""
    scale = 10 ** decimals(predicted.low, predicted.high)
    values, low, high = (
        np.where(np.isfinite(scale), np.round(each * scale) / scale, each)
        for each in (predicted.values, predicted.low, predicted.high)
    )
    return replace(predicted, values=values, low=low, high=high)


def decimals_by_column(run: Run, added: Sequence[Column]) -> dict[str, np.ndarray]:
    """Return each row's decimal places for the added columns. Without an interval, the model's error sets them."""
    features, found = run.model.features, dict[str, np.ndarray]()
    if features.classes:
        chances = added[1 : 1 + len(features.classes)]
        return {column.name: np.where(column.missing, np.nan, PROBABILITY_DECIMALS) for column in chances}
    for place, score in enumerate(run.evaluation.scores):
        _, low, high = own = added[3 * place : 3 * place + 3]
        places = decimals(low.values, high.values)
        places = np.where(np.isnan(places), decimals(np.array(-2 * score.rmse), np.array(2 * score.rmse)), places)
        found |= {column.name: np.where(column.missing, np.nan, places) for column in own}
    return found


def with_decimals(value: float, places: int) -> str:
    """Write a number down to a decimal place; one that is very large or small with a power of ten."""
    if -6 <= places <= 9 and abs(value) < 1e15:
        return f"{round(value, places):z.{max(places, 0)}f}"
    power = int(np.floor(np.log10(abs(value)))) if value else -places
    return f"{value:.{np.clip(power + places, 0, 15)}e}"


def identifying_columns(run: Run, given: Table) -> list[Column]:
    """Return the time, the group and the file, and then other dates, names and serial numbers."""
    features = run.model.features
    names = (features.time, features.group, run.dataset.table.recipe.label, given.stacked_by)
    known = (given.find(name) for name in names if name)
    used = set(map(given.find, (*features.inputs, *features.targets)))
    others = islice((column for column in given.columns if column not in used), MOST_SEARCHED)
    found = (c for c in others if c.kind == "time" or unusable(c) in (IDENTIFIERS, ROW_NUMBERS, SAMPLE_LABELS))
    return list(dict.fromkeys((*filter(None, known), *found)))[:MOST_IDENTIFYING]
