"""The estimators. benchmarks/estimators.py runs all of scikit-learn's checks, which compile for many shapes."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks

import wdgui
from wdgui.api.arrays import canonical_rows

QUICK = {"method": "fixed", "epochs": 100, "noise": "constant", "wild": "keep"}
UNTRAINED_CHECKS = [
    "check_parameters_default_constructible",
    "check_no_attributes_set_in_init",
    "check_do_not_raise_errors_in_init_or_set_params",
    "check_get_params_invariance",
    "check_set_params",
    "check_estimators_unfitted",
    "check_estimators_empty_data_messages",
    "check_all_zero_sample_weights_error",
    "check_fit2d_1sample",
    "check_supervised_y_no_nan",
]
X = np.random.default_rng(0).normal(size=(160, 2))


@pytest.mark.parametrize("name", ["Regressor", "Classifier"])
@pytest.mark.parametrize("check", UNTRAINED_CHECKS)
def test_checks_that_need_no_training(name, check):
    getattr(estimator_checks, check)(name, getattr(wdgui, name)())


def test_settings_are_parameters():
    assert clone(wdgui.Regressor(hidden=(3, 3), lambda_=0.1)).get_params()["hidden"] == (3, 3)
    with pytest.raises(TypeError, match='no setting "lags"'):
        wdgui.Regressor(lags=3)
    with pytest.raises(ValueError, match="Method must be"):
        wdgui.Regressor(method="best").fit(X, X[:, 0])


def test_weights_count_like_repeated_rows_in_any_order():
    rng = np.random.default_rng(1)
    y, counts = rng.normal(size=(160, 1)), rng.integers(0, 4, 160)
    repeated = rng.permutation(np.arange(160).repeat(counts))
    weighted = canonical_rows(X, y, counts.astype(float))
    assert len(weighted[0]) == np.count_nonzero(counts)
    for one, other in zip(weighted, canonical_rows(X[repeated], y[repeated], np.ones(len(repeated))), strict=True):
        np.testing.assert_array_equal(one, other)


def test_equal_rows_of_discrete_inputs_stay_separate_observations():
    bits = (X > 0).astype(float)
    inputs, _, weights = canonical_rows(bits, bits[:, :1] != bits[:, 1:], np.ones(160))
    assert len(inputs) == 160
    assert (weights == 1).all()


def test_weights_pull_the_fit_to_the_weighted_mean():
    y, weights = np.repeat([0.0, 1.0], 80), np.repeat([1.0, 9.0], 80)
    model = wdgui.Regressor(**QUICK).fit(np.vstack([X[:80], X[:80]]), y, sample_weight=weights)
    assert model.predict(X[:80]).mean() == pytest.approx(0.9, abs=0.05)


def test_nothing_is_guessed_and_the_model_pickles():
    frame = pd.DataFrame({"y": np.where(X[:, 0] > 2, -9999, X[:, 0]), "time": np.ones(160)})
    model = wdgui.Regressor(**QUICK).fit(frame, X[:, 0])
    assert model.run_.inputs == ("y", "time")
    assert len(model.run_.dataset.rows) == 160
    assert np.isfinite(model.predict(frame)).all()
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(model)).predict(frame), model.predict(frame))


def test_a_grid_search_over_a_pipeline_prefers_the_decay_that_fits():
    pipeline = make_pipeline(StandardScaler(), wdgui.Regressor(**QUICK))
    rows = np.vstack([X, X[:40] + 0.1])
    folds = [(np.arange(160), np.arange(160, 200))]
    search = GridSearchCV(pipeline, {"regressor__lambda_": [10.0, 1e-3]}, cv=folds, refit=False)
    assert search.fit(rows, rows.prod(axis=1)).best_params_ == {"regressor__lambda_": 1e-3}
    assert search.best_score_ > 0.9


def test_labels_come_back_as_they_were_given():
    labels = np.where(X[:, 0] > 0, "", " a")  # a file would take the first for a gap
    model = wdgui.Classifier(**QUICK).fit(X, labels)
    assert model.score(X, labels) > 0.9
    assert (model.classes_[model.predict_proba(X).argmax(axis=1)] == model.predict(X)).all()
