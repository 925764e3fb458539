"""A run's table, with the part that each row played."""

from dataclasses import replace

import numpy as np

from wdgui.data.choosing.rows import excluded_rows
from wdgui.run.record import Run
from wdgui.tables.table import GAPS, Column, Table


def split_rows(run: Run) -> Table:
    """Return all rows in the file's order, then those of any test file, with a last column "split".

    It says train, test, fold N (the outer fold that tested the row), excluded or unused.
    """
    dataset, table = run.dataset, run.dataset.table
    parts = np.full(sum(map(len, dataset.tables)), "unused", object)
    if exclude := run.settings.dataset.exclude:
        parts[excluded_rows(table, dataset.features, exclude)] = "excluded"
    parts[dataset.rows] = "train"
    parts[dataset.rows[dataset.test]] = "test"
    for number, fold in enumerate(() if dataset.folds is None else dataset.folds, 1):
        parts[dataset.rows[fold]] = f"fold {number}"
    name = "split"
    while table.find(name):
        name += "_"
    columns = (_followed(column, dataset.test_table) if dataset.test_table else column for column in table.columns)
    return Table(table.source, (*columns, Column(name, parts)))


def _followed(column: Column, other: Table) -> Column:
    more = other.find(column.name) or replace(column, values=np.repeat(GAPS[column.kind], len(other)))
    pair = [each.values if more.kind == column.kind else each.as_text() for each in (column, more)]
    return replace(column, values=np.concatenate(pair))
