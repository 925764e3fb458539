import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from wdgui.data.splits.grouping import Grouping, Sampling
from wdgui.data.splits.repeats import equal_rows

ROWS = np.arange(200)
GROUPS = st.lists(st.integers(0, 30), min_size=2, max_size=80).filter(lambda items: len(set(items)) > 1)


def test_twins_are_numbered_by_their_first_row():
    rows = np.array([[5, 1], [0.0, 2], [5, 1], [-0.0, 2], [1, 5]])
    assert equal_rows(lambda: rows.T).tolist() == [0, 1, 0, 1, 2]


@given(GROUPS, st.floats(0.01, 0.9), st.sampled_from(Sampling))
def test_the_test_takes_whole_groups(groups, share, sampling):
    groups = np.array(groups)
    test = Grouping(groups, sampling).test_rows(np.arange(len(groups)), share)
    assert test.any()
    assert not set(groups[test]) & set(groups[~test])


def test_leaving_out_a_row_hardly_moves_the_test():
    before = set(ROWS[Grouping(ROWS).test_rows(ROWS, 0.2)])
    after = set(ROWS[1:][Grouping(ROWS[:-1]).test_rows(ROWS[1:], 0.2)])
    assert len(before) == 40
    assert len(before ^ after) <= 2


@given(GROUPS, st.floats(0.01, 0.5), st.sampled_from(Sampling))
def test_each_network_has_whole_groups_on_both_sides(groups, share, sampling):
    groups = np.array(groups)
    for held in Grouping(groups, sampling).hold_out(12, share, np.random.default_rng(0)):
        assert 0 < held.sum() < len(held)
        assert not set(groups[held]) & set(groups[~held])


@given(st.integers(10, 300), st.sampled_from(Sampling))
def test_ten_folds_hold_out_each_row_once_and_in_blocks_for_a_series(count, sampling):
    held = Grouping(np.arange(count), sampling).hold_out(10, 0.1, np.random.default_rng(count))
    assert (held.sum(axis=0) == 1).all()
    if sampling == Sampling.BLOCKS:
        assert ((held != np.roll(held, 1, axis=1)).sum(axis=1) == 2).all()


def test_rows_that_share_a_hash_are_still_told_apart(monkeypatch):
    rows = np.random.default_rng(0).integers(3, size=(200, 4)).astype(float)
    seen = {}
    expected = [seen.setdefault(tuple(row), len(seen)) for row in rows]
    assert equal_rows(lambda: rows.T).tolist() == expected
    monkeypatch.setattr("wdgui.data.splits.repeats.row_hashes", lambda columns: np.zeros(200, np.uint64))
    assert equal_rows(lambda: rows.T).tolist() == expected
