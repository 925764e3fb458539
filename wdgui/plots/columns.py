"""An axis for a column of a table or a dataset, and where the rows lie along it."""

from dataclasses import replace
from typing import Any

import numpy as np

from wdgui.caching import cached_weakly
from wdgui.data.columns.series import numbers
from wdgui.data.dataset import Dataset
from wdgui.model.transforms.logarithm import control_in
from wdgui.plots.description import Axis
from wdgui.run.record import Run
from wdgui.tables.table import Column
from wdgui.words import with_unit

TIME_UNITS: tuple[tuple[str, Any, int], ...] = (
    ("Days", "D", 86_400),
    ("Hours", "h", 3600),
    ("Minutes", "m", 60),
    ("Seconds", "s", 1),
)


def category_axis(label: str, categories: tuple[str, ...]) -> Axis:
    return Axis(label, categories=categories, limits=(-0.5, max(len(categories), 1) - 0.5))


def numeric_axis(column: Column, values: np.ndarray) -> tuple[Axis, np.ndarray]:
    """Place `numbers` of a column. Times count from the first, in the largest unit of which they span three."""
    if column.kind != "time" or np.isnan(values).all():
        return Axis(with_unit(column.name, column.unit), counts=_are_whole(values)), values
    first, last = np.nanmin(values), np.nanmax(values)
    word, code, seconds = next((unit for unit in TIME_UNITS if last - first >= 3 * unit[2]), TIME_UNITS[-1])
    start = np.datetime64(int(first // seconds), code)
    since = str(np.datetime_as_string(start, unit="auto")).replace("T", " ")
    return Axis(f"{word} since {since}", dates=(start, seconds)), values / seconds - first // seconds


def _are_whole(values: np.ndarray) -> bool:
    return bool(np.array_equal(values, np.round(values), equal_nan=True))


def target_axis(run: Run, target: int, label: str, quantity: str = "") -> Axis:
    """Return an axis in a target's unit, and on the scale on which it was learned."""
    unit = run.model.features.target_units[target]
    return Axis(with_unit(label, unit), log=target in run.model.log_targets, quantity=quantity)


def as_learned(run: Run, place: int, axis: Axis, values: np.ndarray) -> Axis:
    """Put the axis of a raw input's `values` on the scale on which it was learned."""
    if place not in run.training.treatment.log_inputs or axis.dates:
        return axis
    return replace(axis, log=True, zero=control_in(values))


def natural_axis(run: Run) -> tuple[Axis, np.ndarray]:
    """Place the rows along their only input, or else in their order."""
    features = run.dataset.features
    if len(features.inputs) > 1 or features.lags or features.categories:
        return order_axis(run.dataset)
    axis, positions = _along(run.dataset, features.inputs[0])
    return as_learned(run, 0, axis, positions), positions


def order_axis(dataset: Dataset) -> tuple[Axis, np.ndarray]:
    """Place the rows along their time, or else their number."""
    return _along(dataset, dataset.features.time)


@cached_weakly
def _along(dataset: Dataset, name: str | None) -> tuple[Axis, np.ndarray]:
    if not name or not all(name in table.names for table in dataset.tables):
        return Axis("Row"), dataset.rows + 1.0
    values = np.concatenate([numbers(table.column(name), table.source) for table in dataset.tables])
    axis, positions = numeric_axis(dataset.table.column(name), values)
    return axis, positions[dataset.rows]


@cached_weakly
def input_axis(dataset: Dataset, index: int) -> tuple[Axis, np.ndarray]:
    """Place the rows along one input, at its latest lag. The first sample of a waveform stands for its height."""
    features = dataset.features
    if block := next((each for each in features.waveforms if each.start == index), None):
        curves, label = dataset.inputs[:, block.places], f"{block.name}, peak to peak"
        heights = np.fmax.reduce(curves, axis=1) - np.fmin.reduce(curves, axis=1)
        return Axis(with_unit(label, features.input_units[index])), heights
    name, unit = features.inputs[index], features.input_units[index]
    categories = tuple(replace(each, place=0) for each in features.categories if each.place == index)
    lone = replace(
        features, inputs=(name,), input_units=(unit,), categories=categories, waveforms=(), lags=min(features.lags, 1)
    )
    values = replace(dataset, features=lone).inputs[:, 0]
    label = with_unit(f"Latest {name}" if features.lags else name, unit)
    axis = category_axis(label, categories[0].labels) if categories else Axis(label, counts=_are_whole(values))
    return axis, values
