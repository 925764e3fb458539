"""Which inputs and targets may be taken on a logarithmic scale."""

from itertools import product

import numpy as np

from wdgui.data.dataset import Dataset
from wdgui.errors import UserError
from wdgui.model.transforms.logarithm import are_log_normal, is_dilution, span_decades
from wdgui.model.treatment import Treatment
from wdgui.settings import ModelSettings

MOST_ROWS, MOST_VALUES = 5000, 2_000_000  # that tell whether an input spans decades
SPARED = 0.02  # of a target's readings at each end, which may be wild


def scales_to_try(dataset: Dataset, rows: np.ndarray, settings: ModelSettings) -> list[Treatment]:
    """Return what the settings and the training rows leave open, the plainest first."""
    inputs = _options(settings.input_scale, _decade_inputs(dataset, rows) if settings.input_scale != "linear" else ())
    targets = _options(settings.target_scale, _decade_targets(dataset, rows, settings))
    return [Treatment(*each) for each in product(inputs, targets)]


def _options(scale: str, places: tuple[int, ...]) -> list[tuple[int, ...]]:
    if scale == "linear" or not places:
        return [()]
    return [places] if scale == "log" else [(), places]


def _decade_inputs(dataset: Dataset, rows: np.ndarray) -> tuple[int, ...]:
    """Return the places of dilution series, and of positive decades that are swept or crowd at their low end."""
    features = dataset.features
    quantities = np.ones(features.width, bool)
    quantities[[each.place for each in features.categories]] = False
    quantities[features.layout.starts[len(features.inputs)] :] = False  # the hour and the weekday
    for block in features.waveforms:
        quantities[block.places] = False
    if not quantities.any():
        return ()
    count = min(len(rows), MOST_ROWS, max(MOST_VALUES // features.width, 100))
    values = dataset.inputs_at(rows[np.linspace(0, len(rows) - 1, count, dtype=int)])

    def suits(place: int) -> bool:
        column = values[np.isfinite(values[:, place]), place, None]
        spans = len(column) and span_decades(column)[0]
        return bool(spans and (place in swept or are_log_normal(column)[0])) or is_dilution(column)

    swept = dataset.swept
    places = [place for place in np.flatnonzero(quantities).tolist() if suits(place)]
    if count < len(rows) and places:
        columns = list(features.input_columns(dataset.table, dataset.rows[rows]))
        places = [place for place in places if not (columns[place] <= 0).any() or is_dilution(columns[place])]
    return tuple(places)


def _decade_targets(dataset: Dataset, rows: np.ndarray, settings: ModelSettings) -> tuple[int, ...]:
    if dataset.features.classes:
        if settings.target_scale == "log":
            raise UserError("Classes have no logarithm; leave Target scale at Automatic.", "target_scale")
        return ()
    measured = dataset.targets[rows]
    if settings.target_scale != "log":
        return tuple(np.flatnonzero(span_decades(measured, SPARED)).tolist())
    for name, values in zip(dataset.features.targets, measured.T, strict=True):
        if (lacking := values <= 0).any():
            raise UserError(
                f'"{name}" is {values[lacking][0]:g} in row {dataset.rows[rows][lacking][0] + 1:,}, and only a '
                "positive value has a logarithm. Leave out such rows, or choose another Target scale.",
                "target_scale",
            )
    return tuple(range(measured.shape[1]))
