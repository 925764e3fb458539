import tracemalloc

import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import norm

from wdgui.data.bragg import CLASSES, SAMPLES, bayes_error, bragg, clean_curves
from wdgui.data.dataset import prepare
from wdgui.errors import UserError
from wdgui.settings import DatasetSettings


def matrix(table):
    return np.hsplit(np.column_stack([column.values for column in table.columns]), [81])


def test_classes_come_equally_often_in_no_order():
    table = bragg(4510)
    targets = matrix(table)[1]
    assert table.names == (*SAMPLES, "energy", "peak")
    assert np.unique(targets, axis=0, return_counts=True)[1].tolist() == [10] * 451
    assert [len(np.unique(values)) for values in targets.T] == [41, 11]
    assert abs(np.corrcoef(targets[1:, 0], targets[:-1, 0])[0, 1]) < 0.05


def test_the_area_is_the_energy_and_the_height_the_peak():
    curves, targets = matrix(bragg(451, noise=0))
    np.testing.assert_allclose(curves.sum(axis=1), targets[:, 0], atol=0.002)
    np.testing.assert_allclose(curves.max(axis=1), targets[:, 1], rtol=0.003)
    assert (curves[:, -1] == 0).all()


def test_a_slower_ion_gives_the_end_of_the_same_curve():
    slow, fast = clean_curves()[CLASSES[:, 1] == 1][[0, -1]]
    left = [np.cumsum(curve[::-1]) - curve[::-1] / 2 for curve in (slow, fast)]  # energy, at mid-sample
    np.testing.assert_allclose(slow[::-1], np.interp(left[0], left[1], fast[::-1]), atol=0.06)


def test_noise_and_seed():
    noisy, clean = matrix(bragg(902, 0.3, seed=5))[0], matrix(bragg(902, 0, seed=5))[0]
    assert (noisy - clean).std() == pytest.approx(0.3, rel=0.02)
    np.testing.assert_array_equal(noisy, matrix(bragg(902, 0.3, seed=5))[0])
    assert not np.array_equal(noisy, matrix(bragg(902, 0.3, seed=6))[0])
    with pytest.raises(UserError, match="from 1 to"):
        bragg(10**7)


def test_the_bayes_error_is_that_of_the_posterior_mean(monkeypatch):
    monkeypatch.setattr("wdgui.data.bragg.BLOCK", 32)
    table, rows = bragg(451, 0.2), np.arange(5, 451, 4)
    curves, targets = matrix(table)
    likelihoods = norm.logpdf(curves[rows, None], clean_curves(), 0.2).sum(axis=2)
    squares = (softmax(likelihoods, axis=1) @ CLASSES - targets[rows]) ** 2
    assert bayes_error(table, 0.2, rows) == pytest.approx(np.mean(squares / targets.var(axis=0)), rel=1e-5)


def test_the_bayes_error_runs_from_nothing_to_the_variance():
    assert bayes_error(bragg(451, 0), 0) == pytest.approx(0, abs=1e-20)
    assert bayes_error(bragg(451, 1000), 1000) == pytest.approx(1, abs=0.01)


def test_preparing_makes_no_copy_of_the_table():
    table = bragg(20_000)
    tracemalloc.start()
    prepare(table, DatasetSettings(target=("energy", "peak")))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 0.3 * sum(column.values.nbytes for column in table.columns)
