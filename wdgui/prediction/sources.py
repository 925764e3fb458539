"""A model's raw inputs, where a recipe computes some of its inputs from other columns."""

import numpy as np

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


def inputs_from(run: Run, values: np.ndarray) -> np.ndarray:
    """Return the model's inputs, given [rows, sources] in the order of `source_names`.

    With lags, each source has a column for each. A category is the number of its label.
    """
    features, names = run.model.features, source_names(run)
    if not derived_inputs(run):
        return values
    lags, trained = max(features.lags, 1), run.dataset.table
    given = dict(zip(names, values.reshape(len(values), len(names), lags).transpose(1, 0, 2), strict=True))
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
    made = {name: table.column(name).values.reshape(-1, lags) for name in derived_inputs(run)}
    return np.hstack([(given | made)[name] for name in features.inputs])
