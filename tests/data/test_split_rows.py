from collections import Counter
from types import SimpleNamespace

import numpy as np

from wdgui.data.dataset import prepare
from wdgui.run.split_rows import split_rows
from wdgui.settings import Settings


def rows_of(table, test=None, **values):
    settings = Settings.of(target="y", **values)
    return split_rows(SimpleNamespace(dataset=prepare(table, settings.dataset, test), settings=settings))


def test_each_row_keeps_its_place_and_says_its_part(make_table, bilinear_columns):
    bilinear_columns["y"][4] = np.nan
    rows = rows_of(make_table(**bilinear_columns), test_last=30, exclude="2,200")
    expected = ["train", "excluded", "train", "train", "unused", *["train"] * 165, *["test"] * 29, "excluded"]
    assert rows.column("split").values.tolist() == expected
    np.testing.assert_array_equal(rows.column("x1").values, bilinear_columns["x1"])


def test_a_small_table_names_its_outer_folds(make_table, bilinear_columns):
    rows = rows_of(make_table(**{name: values[:50] for name, values in bilinear_columns.items()}))
    assert Counter(rows.column("split").values) == {f"fold {number}": 10 for number in range(1, 6)}


def test_a_test_file_follows_and_no_column_is_overwritten(make_table, bilinear_columns):
    test = make_table(y=[1.0, 2.0], x2=[3.0, 4.0], x1=[5.0, 6.0])
    rows = rows_of(make_table(**bilinear_columns, split=["mine"] * 200), test)
    assert [column.values[-1] for column in rows.columns] == [6, 4, 2, "", "test"]
    assert rows.names[-2:] == ("split", "split_")
