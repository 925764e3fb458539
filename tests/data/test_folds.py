import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wdgui.data.dataset import prepare
from wdgui.data.synthetic.bilinear import bilinear
from wdgui.settings import DatasetSettings
from wdgui.text.split import description, how_drawn

X, Y, Z = np.random.default_rng(0).normal(size=(3, 100))


def prepared(table, test_table=None, **settings):
    return prepare(table, DatasetSettings(target="y", **settings), test_table)


@pytest.mark.parametrize(("rows", "sizes"), [(10, {2}), (147, {29, 30})])
def test_a_small_table_gets_five_even_folds(rows, sizes):
    dataset = prepared(bilinear(rows))
    assert (len(dataset.folds), set(dataset.folds.sum(axis=1)), dataset.test.any()) == (5, sizes, False)
    assert f"tested on {rows} rows in 5 outer folds (at random)" in description(dataset)


@pytest.mark.parametrize(
    ("rows", "settings", "tested"),
    [
        (148, {}, 30),
        (60, {"test_share": 0.2}, 12),
        (60, {"test_share": 0}, 0),
        (60, {"test_last": 5}, 5),
        (60, {"test_table": bilinear(7, seed=1)}, 7),
    ],
)
def test_enough_rows_or_a_choice_gives_a_plain_split(rows, settings, tested):
    dataset = prepared(bilinear(rows), **settings)
    assert (dataset.folds, dataset.test.sum()) == (None, tested)


@given(st.integers(0, 1000), st.integers(3, 30), st.sampled_from([{}, {"group": "g"}, {"group": "g", "split": "last"}]))
def test_folds_hold_each_row_once_and_keep_twins_and_groups_together(make_table, seed, count, settings):
    picks = np.random.default_rng(seed).integers(count, size=45)
    dataset = prepared(make_table(g=picks, x=X[picks], z=Z[picks], y=Y[picks]), inputs=("x", "z"), **settings)
    assert (dataset.folds.sum(axis=0) == dataset.grouping.testable).all()
    assert all(not set(picks[fold]) & set(picks[~fold]) for fold in dataset.folds)


def test_a_table_in_time_order_is_folded_in_blocks(make_table):
    dataset = prepared(make_table(time=np.arange(100), x=X, z=Z, y=Y))
    assert sorted(dataset.rows[fold].tolist() for fold in dataset.folds) == np.arange(100).reshape(5, 20).tolist()
    assert how_drawn(dataset) == "5 outer folds, in blocks"


def test_a_group_that_is_most_of_the_table_gets_a_plain_split(make_table):
    dataset = prepared(make_table(g=np.repeat([0, 1, 2], [3, 94, 3]), x=X, y=Y), group="g", split="last")
    assert (dataset.folds, dataset.test.sum()) == (None, 3)
