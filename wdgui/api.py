"""wdgui from Python."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from wdgui import session
from wdgui.data import readers
from wdgui.data.dataset import prepare
from wdgui.data.table import Table
from wdgui.errors import UserError
from wdgui.methods.job import finish, train, train_and_refit
from wdgui.prediction.tables import Prediction, predict_table
from wdgui.run.record import Run
from wdgui.settings import ReadingSettings, Settings, declarations

__all__ = ["fit", "load", "predict", "read"]


def read(
    path: str | Path | Sequence[str | Path],
    *,
    select: Any = (),
    separator: str = "auto",
    decimal: str = "auto",
    header_row: int | None = None,
    dates: str = "auto",
) -> Table:
    """Return the table in a file, or those of several files or a folder stacked. The keywords are the reading flags."""
    return readers.read(path, ReadingSettings(select, separator, decimal, header_row, dates))


def fit(data: Any, target: Any, *, test: Any = None, refit: bool = False, **settings: Any) -> Run:
    """Train a model that predicts `target`, a column's name or several.

    `data` and `test` are each a table, a DataFrame, a mapping of names to columns, or paths. The other
    settings are those of `wdgui train`, with underscores: `lags=12, hidden=(9, 9), method="fixed", lambda_=0.01`.
    With `refit`, the method is repeated on the test rows as well, and the run keeps the error measured before that.
    """
    given = {each.name: settings.pop(each.name) for each in declarations(ReadingSettings) if each.name in settings}
    if given and not readers.are_paths(data):
        name = next(iter(given))
        raise UserError(f"{name} says how to read a file, but the data is not a path; give it to wdgui.read.", name)
    table = read(data, **given) if given else readers.as_table(data)
    test_table = None if test is None else readers.as_table(test, like=table.reading)
    chosen = Settings.of(target=target, test=test_table.source if test_table else "", **settings)
    dataset = prepare(table, chosen.dataset, test_table)
    return finish(train_and_refit(dataset, chosen))[-1] if refit else finish(train(dataset, chosen))


def load(path: str | Path, run: str | None = None) -> Run:
    """Return a session's latest run, or the one named."""
    return session.pick(session.load(path), run)


def predict(run: Run, data: Any, *, forecast: bool = True) -> Prediction:
    """Return what `wdgui predict` writes, as `.table` or `.to_frame()`, and what it prints, as `.notes`.

    `data` is as for `fit`. With `forecast`, a series gains the rows past its end.
    """
    return predict_table(run, readers.as_table(data, like=run.dataset.table.reading), forecast)
