"""What kind of input each chosen column is: a number, a category, or a sample of a waveform."""

from dataclasses import replace

from wdgui.data.categories import Categories
from wdgui.data.features import Block, Features, count_alike, units_of
from wdgui.data.table import Table
from wdgui.data.waveforms import waveforms


def with_inputs(features: Features, inputs: tuple[str, ...], tables: tuple[Table, ...]) -> Features:
    """Return the features with these inputs. Lags take numbers only, and each on its own."""
    table = tables[0]
    features = replace(features, inputs=inputs, input_units=units_of(table, inputs))
    if features.lags:
        return features
    columns = tuple(table.column(name) for name in inputs)
    categories = tuple(
        Categories.of(place, column.name, tables)
        for place, column in enumerate(columns)
        if column.kind == "text" and not column.fault and not column.missing.all()
    )
    blocks = []
    for each in waveforms(Table(table.source, columns)):
        first = each.columns[0].name
        recorded = count_alike(first, table.names, features.targets)
        blocks.append(Block(each.name, inputs.index(first), len(each.columns), recorded))
    return replace(features, categories=categories, waveforms=tuple(blocks))
