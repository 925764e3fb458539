"""What kind of input each chosen column is: a number, a category, or a sample of a waveform."""

from collections.abc import Collection
from dataclasses import replace

from wdgui.data.categories import Categories, holds_labels
from wdgui.data.codes import Readings
from wdgui.data.features import Block, Features, count_alike, units_of
from wdgui.errors import UserError
from wdgui.settings import DatasetSettings
from wdgui.tables.table import Table
from wdgui.tables.waveforms import waveforms


def with_kinds(features: Features, tables: tuple[Table, ...], settings: DatasetSettings) -> Features:
    """Return freshly chosen features with the kind of each input, and what counts as missing.

    `settings` holds plain names.
    """
    declared = settings.categories
    lagged = [name for name in declared if features.lags and name in features.inputs and name not in features.targets]
    if lagged:
        raise UserError(f'Lags take numbers only, so "{lagged[0]}" cannot be categories; leave it out.', "categories")
    readings = Readings.of(tables[0], features.inputs + features.targets, settings.measured)
    features = replace(features, sentinels=settings.missing, groups_by_case=True, readings=readings)
    return _with_inputs(features, features.inputs, tables, declared)


def with_inputs(features: Features, inputs: tuple[str, ...], tables: tuple[Table, ...]) -> Features:
    """Return the features with only these of their inputs."""
    return _with_inputs(features, inputs, tables, features.category_names)


def _with_inputs(
    features: Features, inputs: tuple[str, ...], tables: tuple[Table, ...], declared: Collection[str]
) -> Features:
    """Lags take numbers only, and each on its own."""
    table = tables[0]
    features = replace(features, inputs=inputs, input_units=units_of(table, inputs))
    if features.lags:
        return features
    columns = tuple(table.column(name) for name in inputs)
    categories = tuple(
        Categories.of(place, column.name, tables)
        for place, column in enumerate(columns)
        if column.name in declared or holds_labels(column)
    )
    blocks = []
    # As text, a category of numbers is no sample.
    columns = tuple(replace(c, values=c.as_text()) if c.name in declared else c for c in columns)
    for each in waveforms(Table(table.source, columns)):
        first = each.columns[0].name
        recorded = count_alike(first, table.names, features.targets)
        blocks.append(Block(each.name, inputs.index(first), len(each.columns), recorded))
    return replace(features, categories=categories, waveforms=tuple(blocks))
