"""Which columns to use: the user's choices, checked, and sensible ones where they made none."""

import re
from itertools import islice, takewhile

import numpy as np

from wdgui.data.features import Features, units_of
from wdgui.data.series import find_time, usual_step
from wdgui.data.table import Column, Table
from wdgui.data.waveforms import waveforms
from wdgui.errors import UserError
from wdgui.settings import DatasetSettings

ROW_NUMBER_NAME = re.compile(r"#|id|no\.?|nr\.?|index|row|record|sample|unnamed.*|column_1", re.IGNORECASE)


def suggest(table: Table) -> DatasetSettings:
    """Return the settings that a file opens with. The target is what follows a waveform, or the last measurement."""
    time = find_time(table)
    measured = [c.name for c in table.columns if c.name != time and not unusable(c) and c.kind != "time"]
    samples = {column.name for waveform in waveforms(table) for column in waveform.columns}
    following = list(takewhile(lambda name: name not in samples, reversed(measured))) if samples else []
    varying = (name for name in following or reversed(measured) if len(np.unique(table.column(name).values)) > 1)
    targets = tuple(varying)[::-1] if following else tuple(islice(varying, 1))
    calendar = bool(time) and (table.column(time).kind == "time" or time.casefold() == "year")
    forecast = len(measured) == 1 and (calendar or not time)
    return DatasetSettings(target=targets, lags=min(12, len(table) // 10) if forecast else 0)


def unusable(column: Column) -> str:
    """Return why a column is no input by default, or "". A faulty column counts, so that its fault is seen."""
    if column.missing.mean() > 0.5:
        return "mostly empty"
    if column.kind == "text" and not column.fault:
        return "text"
    counts = column.kind == "number" and len(column.values) > 1 and (np.diff(column.values) == 1).all()
    return "row numbers" if counts and ROW_NUMBER_NAME.fullmatch(column.name) else ""


def choose_features(table: Table, settings: DatasetSettings) -> tuple[Features, list[str]]:
    """Return the features that the settings ask for, and notes on the columns that were left out."""
    targets = _names(table, settings.target, "target")
    if not targets:
        raise UserError(f"Choose a target: the column of {table.source} to predict.", "target")
    for name in targets:
        if table.column(name).kind == "time":
            raise UserError(f'The target "{name}" holds dates, where numbers are needed.', "target")
    if settings.horizon > 1 and not settings.lags:
        raise UserError("A horizon needs lags: say how many past values to predict from.", "horizon")
    group = table.column(settings.group, "group").name if settings.group else ""
    time = find_time(table, group, lagged=settings.lags > 0, targets=targets)
    ignored = _names(table, settings.ignore, "ignore")
    inputs = _names(table, settings.inputs, "inputs")
    notes: list[str] = []
    if not inputs:
        taken = {*targets, *ignored, group, time if settings.lags else ""}
        inputs, notes = _default_inputs([c for c in table.columns if c.name not in taken])
    inputs = tuple(name for name in inputs if name not in ignored)
    if settings.lags:
        inputs = tuple(dict.fromkeys(targets + inputs))
    elif both := [name for name in inputs if name in targets]:
        raise UserError(f'"{both[0]}" is a target, so it cannot be an input too, except through lags.', "inputs")
    if not inputs:
        raise UserError(f"{table.source} has no column to predict from; choose an input or use lags.", "inputs")
    step = usual_step(table, time, group, ignored) if time and settings.lags else 0.0
    units = units_of(table, targets), units_of(table, inputs)
    return Features(targets, inputs, *units, settings.lags, settings.horizon, time, step, group), notes


def _names(table: Table, names: tuple[str, ...], setting: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(table.column(name, setting).name for name in names))


def _default_inputs(columns: list[Column]) -> tuple[tuple[str, ...], list[str]]:
    reasons = {c.name: unusable(c) or ("dates" if c.kind == "time" else "") for c in columns}
    inputs = [name for name, reason in reasons.items() if not reason]
    if not inputs:  # a curve against dates or row numbers alone
        inputs = [name for name, reason in reasons.items() if reason in ("dates", "row numbers")][:1]
    left_out = [f'"{name}" ({reason})' for name, reason in reasons.items() if name not in inputs]
    return tuple(inputs), [f"Not used as inputs: {', '.join(left_out)}."] if left_out else []
