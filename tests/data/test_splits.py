import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from wdgui.data.splits import bundle_numbers, choose_test, hold_out

ROWS = np.arange(200)
BUNDLES = st.lists(st.integers(0, 30), min_size=2, max_size=80).filter(lambda items: len(set(items)) > 1)


def test_twins_are_numbered_by_their_first_row():
    rows = np.array([[5, 1], [0.0, 2], [5, 1], [-0.0, 2], [1, 5]])
    assert bundle_numbers(lambda: rows.T).tolist() == [0, 1, 0, 1, 2]


@given(BUNDLES, st.floats(0.01, 0.9), st.booleans())
def test_the_test_takes_whole_bundles(bundles, share, last):
    bundles = np.array(bundles)
    test = choose_test(bundles, np.arange(len(bundles)), share, last)
    assert test.any()
    assert not set(bundles[test]) & set(bundles[~test])


def test_leaving_out_a_row_hardly_moves_the_test():
    before = set(ROWS[choose_test(ROWS, ROWS, 0.2, last=False)])
    after = set(ROWS[1:][choose_test(ROWS[:-1], ROWS[1:], 0.2, last=False)])
    assert len(before) == 40
    assert len(before ^ after) <= 2


@given(BUNDLES, st.floats(0.01, 0.5), st.booleans())
def test_each_network_has_whole_bundles_on_both_sides(bundles, share, ordered):
    bundles = np.array(bundles)
    for held in hold_out(bundles, ordered, 12, share, np.random.default_rng(0)):
        assert 0 < held.sum() < len(held)
        assert not set(bundles[held]) & set(bundles[~held])


@given(st.integers(10, 300), st.booleans())
def test_ten_folds_hold_out_each_row_once_and_in_blocks_for_a_series(count, ordered):
    held = hold_out(np.arange(count), ordered, 10, 0.1, np.random.default_rng(count))
    assert (held.sum(axis=0) == 1).all()
    if ordered:
        assert ((held != np.roll(held, 1, axis=1)).sum(axis=1) == 2).all()


def test_rows_that_share_a_hash_are_still_told_apart(monkeypatch):
    rows = np.random.default_rng(0).integers(3, size=(200, 4)).astype(float)
    seen = {}
    expected = [seen.setdefault(tuple(row), len(seen)) for row in rows]
    assert bundle_numbers(lambda: rows.T).tolist() == expected
    monkeypatch.setattr("wdgui.data.splits.row_hashes", lambda columns: np.zeros(200, np.uint64))
    assert bundle_numbers(lambda: rows.T).tolist() == expected
