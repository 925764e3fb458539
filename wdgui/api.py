"""wdgui from Python."""

from pathlib import Path
from typing import Any

from wdgui import session
from wdgui.data.dataset import prepare
from wdgui.data.readers import as_table, read
from wdgui.methods.job import finish, train, train_and_refit
from wdgui.run.record import Run
from wdgui.settings import Settings

__all__ = ["fit", "load", "read"]


def fit(data: Any, target: Any, *, test: Any = None, refit: bool = False, **settings: Any) -> Run:
    """Train a model that predicts `target`, a column's name or several.

    `data` and `test` are each a table, a DataFrame, a mapping of names to columns, or a path. The other
    settings are those of `wdgui train`, with underscores: `lags=12, hidden=(9, 9), method="fixed", lambda_=0.01`.
    With `refit`, the method is repeated on the test rows as well, and the run keeps the error measured before that.
    """
    test_table = None if test is None else as_table(test)
    chosen = Settings.of(target=target, test=test_table.source if test_table else "", **settings)
    dataset = prepare(as_table(data), chosen.dataset, test_table)
    return finish(train_and_refit(dataset, chosen))[-1] if refit else finish(train(dataset, chosen))


def load(path: str | Path, run: str | None = None) -> Run:
    """Return a session's latest run, or the one named."""
    return session.pick(session.load(path), run)
