"""wdgui from Python."""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from threading import Event
from typing import Any

from wdgui import session
from wdgui.api.comparison import ComparedMethods
from wdgui.api.run import TrainedRun
from wdgui.data.dataset import prepare
from wdgui.data.recipe import apply_recipe
from wdgui.errors import UserError
from wdgui.files import check_output
from wdgui.prediction.tables import Prediction, predict_table
from wdgui.run.record import Run
from wdgui.settings import ReadingSettings, RecipeSettings, Settings, declarations
from wdgui.studies.cluster import executor_at
from wdgui.studies.sweep import plan
from wdgui.studies.sweep.job import Sweep
from wdgui.studies.sweep.methods import MethodSweep
from wdgui.studies.sweep.results import RankedTrial
from wdgui.studies.sweep.variations import Variation
from wdgui.tables import readers
from wdgui.tables.table import Table
from wdgui.training.job import finish, train, train_and_refit

__all__ = ["compare", "fit", "load", "predict", "read", "sweep"]


def read(path: Any, **settings: Any) -> Table:
    """Return the table in a file, or those of several files or a folder stacked.

    The keywords are the flags of the reading and of the recipe. For the recipe, `path` and `join` may also be tables.
    """
    table = _table("" if isinstance(path, list | tuple) and not path else path, settings)
    for name in settings:
        raise UserError(f'wdgui.read has no keyword "{name}".')
    return table


def _table(data: Any, settings: dict[str, Any]) -> Table:
    """Read the data and apply the recipe, taking the keywords for both out of `settings`."""
    reading, steps = (
        {each.name: settings.pop(each.name) for each in declarations(section) if each.name in settings}
        for section in (ReadingSettings, RecipeSettings)
    )
    if reading and not readers.are_paths(data):
        name = next(iter(reading))
        raise UserError(f"{name} says how to read a file, but the data is not a path; give it to wdgui.read.", name)
    table = readers.read(data, ReadingSettings(**reading)) if reading else readers.as_table(data)
    is_table = not isinstance(steps.get("join"), str | PathLike | None)
    reference = readers.as_table(steps.pop("join")) if is_table else None
    return apply_recipe(table, RecipeSettings(**steps), reference=reference)


def fit(data: Any, target: Any, *, test: Any = None, refit: bool = False, **settings: Any) -> TrainedRun:
    """Train a model that predicts `target`, a column's name or several.

    `data` and `test` are each a table, a DataFrame, a mapping of names to columns, or paths. The other
    settings are those of `wdgui train`, with underscores: `lags=12, hidden=(9, 9), method="fixed", lambda_=0.01`.
    With `refit`, the method is repeated on the test rows as well, and the run keeps the error measured before that.
    """
    table = _table(data, settings)
    test_table = None if test is None else readers.as_table(test, like=table.reading)
    chosen = Settings.of(target=target, test=test_table.source if test_table else "", **settings)
    dataset = prepare(table, chosen.dataset, test_table)
    return TrainedRun.of(finish(train_and_refit(dataset, chosen))[-1] if refit else finish(train(dataset, chosen)))


def sweep(
    data: Any,
    target: Any,
    vary: Mapping[str, Any],
    *,
    test: Any = None,
    out: str | Path | None = None,
    scheduler: str | None = None,
    **settings: Any,
) -> list[RankedTrial]:
    """Train with each combination in `vary`, such as `{"hidden": [4, 8, (9, 9)]}`, and return the rows, best first.

    `data` is as for `fit`, or a list of such, which are swept apart. The rest is as for `wdgui sweep`.
    """
    each_data = data if isinstance(data, list | tuple) else [data]
    variations, stop = [Variation.of(name, values) for name, values in vary.items()], Event()
    test_table = None if test is None else readers.as_table(test)
    of_tables = {each.name for section in (ReadingSettings, RecipeSettings) for each in declarations(section)}
    making = {name: settings.pop(name) for name in of_tables & settings.keys()}
    given = {"target": target, "test": test_table.source if test_table else None, **settings}
    plan.not_also_fixed(given, variations)
    wanted, tables = plan.combinations(given, variations, len(each_data)), {}
    for number, table in enumerate((_table(each, dict(making)) for each in each_data), 1):
        if out:
            check_output(out, table.paths)
        name = table.source if table.source not in tables else f"{table.source} ({number})"
        tables[name] = plan.preparer(table, None if test is None else readers.as_table(test, like=table.reading))
    with executor_at(scheduler) as executor:
        rows = finish(Sweep(finish(plan.trials(tables, wanted, stop)), out).run(executor, stop))
    return [replace(row, run=row.run and TrainedRun.of(row.run)) for row in rows]


def compare(
    data: Any,
    target: Any,
    *,
    test: Any = None,
    out: str | Path | None = None,
    scheduler: str | None = None,
    **settings: Any,
) -> ComparedMethods:
    """Train by every method that applies, on one split. The arguments are as for `fit` and `wdgui compare`."""
    if "method" in settings:
        raise UserError("wdgui.compare tries every method; leave method out.", "method")
    table = _table(data, settings)
    test_table = None if test is None else readers.as_table(test, like=table.reading)
    methods = MethodSweep({"target": target, "test": test_table.source if test_table else "", **settings}, out)
    if out:
        check_output(out, [*table.paths, *(test_table.paths if test_table else ())])
    dataset = prepare(table, methods.common.dataset, test_table)
    with executor_at(scheduler) as executor:
        return ComparedMethods(finish(methods.run(dataset, executor, Event())))


def load(path: str | Path, run: str | None = None) -> TrainedRun:
    """Return a session's latest run, or the one named."""
    return TrainedRun.of(session.pick(session.load(path), run))


def predict(run: Run, data: Any, *, forecast: bool = True, join: Any = None) -> Prediction:
    """Return what `wdgui predict` writes, as `.table` or `.to_frame()`, and what it prints, as `.notes`.

    `data` is as for `fit`. With `forecast`, a series gains the rows past its end. `join` is a newer table in
    place of the one that was joined in training. The frame keeps a DataFrame's index.
    """
    reference = None if join is None else readers.as_table(join)
    prediction = predict_table(run, readers.as_table(data, like=run.dataset.table.reading), forecast, reference)
    recipe = run.dataset.table.recipe.settings
    if not hasattr(data, "iloc") or recipe.average_by:  # a DataFrame is known without loading pandas
        return prediction
    from wdgui.api.frames import IndexedPrediction

    return IndexedPrediction(**vars(prediction), index=data.index)
