"""A model's raw inputs, where a recipe computes some of its inputs from other columns."""

import numpy as np

from wdgui.data.features import Features
from wdgui.data.layout import Layout
from wdgui.data.recipe.derived import formulas_of, with_sources
from wdgui.data.recipe.repeating import Repetition
from wdgui.errors import UserError
from wdgui.prediction.columns import mended
from wdgui.run.record import Run
from wdgui.tables.table import Column, Table


def repetition_for(run: Run, reference: Table | None = None) -> Repetition:
    """Return what makes the model's inputs from new rows, and its targets where they can be had."""
    features, trained = run.model.features, run.dataset.table
    if reference is not None and not trained.recipe.key:
        raise UserError("The model was trained without a joined table, so it has no use for one.", "join")
    ordering = filter(None, (features.time, features.group)) if features.lags else ()
    required = (*features.inputs, *(name for name in ordering if name != trained.stacked_by))
    return Repetition(trained, required, features.targets, reference, mended)


def derived_inputs(run: Run) -> tuple[str, ...]:
    """Return the inputs that formulas compute."""
    formulas = formulas_of(run.dataset.table)
    return tuple(name for name in run.model.features.inputs if name in formulas)


def source_names(run: Run) -> tuple[str, ...]:
    """Return the inputs that are no formulas, and then the other columns that the formulas need."""
    table, inputs = run.dataset.table, run.model.features.inputs
    formulas, sources = formulas_of(table), with_sources(table, inputs)
    names = (*inputs, *(name for name in table.names if name in sources)) if derived_inputs(run) else inputs
    return tuple(name for name in dict.fromkeys(names) if name not in formulas)


def source_layout(run: Run) -> Layout:
    """Return the layout of the raw inputs that are given: a source has the lags of every input that needs it."""
    features, derived = run.model.features, derived_inputs(run)
    if not derived:
        return features.layout
    lags: dict[str, set[int]] = {name: set() for name in source_names(run)}
    for name in features.inputs:
        for source in lags.keys() & with_sources(run.dataset.table, (name,)) if name in derived else [name]:
            lags[source].update(features.lags_of(name))
    return Layout(tuple(lags), tuple(tuple(sorted(each)) for each in lags.values()), features.cycles)


def spread_over_lags(values: np.ndarray, lags: tuple[int, ...], layout: Layout) -> np.ndarray:
    """Return [..., `layout.reach`] for a column's [..., lags], with gaps at the lags that it does not have."""
    spread = np.full((*values.shape[:-1], len(layout.reach)), "" if values.dtype == object else np.nan, values.dtype)
    spread[..., np.searchsorted(layout.reach, lags)] = values
    return spread


def at_own_lags(values: np.ndarray, name: str, features: Features) -> np.ndarray:
    """Undo `spread_over_lags` for one of the model's inputs."""
    return values[..., np.searchsorted(features.layout.reach, features.lags_of(name))]


def inputs_from(run: Run, values: np.ndarray) -> np.ndarray:
    """Return the model's inputs, given rows that follow `source_layout`. A category is the number of its label."""
    if not derived_inputs(run):
        return values
    features, layout, trained = run.model.features, source_layout(run), run.dataset.table
    given = {
        name: spread_over_lags(values[:, layout.places(index)], layout.lags[index], layout)
        for index, name in enumerate(layout.columns)
    }
    columns = []
    for name, numbers in given.items():
        cells = numbers.ravel()
        if labels := features.labels.get(name):
            known = np.isin(cells, np.arange(len(labels)))
            cells = np.array([*labels, ""], object)[np.where(known, cells, -1).astype(int)]
        elif trained.column(name).kind == "text":
            raise UserError(f'A formula needs the text in "{name}", which an array cannot hold; give a table.')
        columns.append(Column(name, cells))
    table = Repetition(trained, features.inputs, mended=mended).with_formulas(Table("the rows", tuple(columns)))
    made = {name: table.column(name).values.reshape(-1, len(layout.reach)) for name in derived_inputs(run)}
    cycles = values[:, layout.starts[len(layout.columns)] :]
    return np.hstack([*(at_own_lags((given | made)[name], name, features) for name in features.inputs), cycles])
