"""Importance of straight-line models whose weights are set here, so that each answer has a closed form."""

from dataclasses import replace

import numpy as np
import pytest

from wdgui.analysis.evaluation import Evaluation
from wdgui.analysis.importance import importance
from wdgui.data.dataset import prepare
from wdgui.errors import Cancelled
from wdgui.model.likelihoods import likelihood_for
from wdgui.model.members import Linear
from wdgui.model.model import Model
from wdgui.model.transforms.scaling import Scaling
from wdgui.settings import DatasetSettings, Settings


def line(table, slopes, target=("y",), **settings):
    """Return what `importance` takes, for a model with these slopes, [outputs, inputs]."""
    dataset = prepare(table, DatasetSettings(target=target, **settings))
    slopes = np.atleast_2d(slopes).astype(float)
    likelihood, inputs = likelihood_for(dataset.features, Settings()), slopes.shape[1]
    member = Linear(np.pad(slopes, ((0, 0), (0, 1))), likelihood.linear_activation)
    model = Model(dataset.features, likelihood, (Scaling(np.zeros(inputs), np.ones(inputs)),), (), (member,))
    return model, dataset, Evaluation("test", model.predict_values(dataset.inputs), dataset.test, ())


def plane(make_table, seed=0, rows=2000):
    a, b, c, noise = np.random.default_rng(seed).normal(size=(4, rows))
    return make_table(a=a, b=b, c=c, y=a + 3 * b + noise, z=1000 * (2 * a + noise))


def test_the_rise_in_error_is_in_each_targets_units(make_table):
    result = importance(*line(plane(make_table, rows=20_000), [[1, 3, 0], [2000, 0, 0]], ("y", "z")))
    np.testing.assert_allclose(result.rise[:, 0], np.sqrt(1 + 2 * np.array([1, 9, 0])) - 1, rtol=0.05)
    np.testing.assert_allclose(result.rise[:, 1], [2000, 0, 0], rtol=0.05)
    assert (result.ranking(0), result.ranking(1)[0]) == ([1, 0, 2], 0)
    assert "4,000 test rows" in result.caption


def test_error_bars_are_near_the_spread_over_new_data(make_table):
    results = [importance(*line(plane(make_table, seed, 500), [1, 3, 0], ignore=("z",))) for seed in range(60)]
    rises, margins = (np.array([getattr(each, part)[:2, 0] for each in results]) for part in ("rise", "margin"))
    np.testing.assert_allclose(margins.mean(axis=0), 1.96 * rises.std(axis=0), rtol=0.25)


def test_only_scored_rows_count_and_trained_on_rows_are_named(make_table):
    model, dataset, evaluation = line(plane(make_table), [1, 3, 0], ignore=("z",))
    before = importance(model, dataset, evaluation)
    dataset.targets[~dataset.test] = 1e6
    np.testing.assert_array_equal(importance(model, dataset, evaluation).rise, before.rise)
    assert "trained on" in importance(model, dataset, replace(evaluation, before_refit=True)).caption


def test_classes_are_measured_in_log_loss(make_table):
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=(2, 3000))
    table = make_table(a=a, b=b, y=np.where(2 * a + rng.logistic(size=3000) > 0, "up", "down"))
    model, dataset, evaluation = line(table, [[0, 0], [2, 0]])
    logits, signs = 2 * dataset.inputs[dataset.test, 0], 2 * dataset.targets[dataset.test, 1] - 1
    every_pair = np.logaddexp(0, -signs[:, None] * logits)
    expected = every_pair.mean() - every_pair.diagonal().mean()
    np.testing.assert_allclose(importance(model, dataset, evaluation).rise[:, 0], [expected, 0], rtol=0.05, atol=1e-12)


def test_a_columns_lags_move_together(make_table):
    rng = np.random.default_rng(0)
    steps = rng.normal(size=5000)
    table = make_table(walk=np.cumsum(steps), y=np.roll(steps, 1))  # y is the difference of the walk's two lags
    features = prepare(table, DatasetSettings(target=("y",), lags=2)).features
    slopes = np.zeros((2, 2))
    slopes[features.inputs.index("walk")] = 1, -1
    result = importance(*line(table, slopes.ravel(), lags=2))
    rises = {each.name: rise for each, rise in zip(result.inputs, result.rise[:, 0], strict=True)}
    assert rises == pytest.approx({"walk": np.sqrt(2), "y": 0}, rel=0.06, abs=1e-9)


def test_a_peak_on_a_wandering_baseline_is_found_where_it_is(make_table):
    rng, samples = np.random.default_rng(0), np.arange(64)
    peak, other = (np.exp(-(((samples - centre) / 3) ** 2)) for centre in (40.5, 15))
    shapes = np.array([peak, other, np.full(64, 100.0)])
    heights = rng.normal(size=(5000, 3))
    curves = heights @ shapes + 0.01 * rng.normal(size=(5000, 64))
    slopes = np.linalg.pinv(shapes)[:, 0]
    table = make_table(**{f"s{n:02}": curves[:, n] for n in samples}, y=curves @ slopes)
    result = importance(*line(table, slopes))
    (along,) = result.along
    variances, axes = np.linalg.eigh(shapes.T @ shapes + 1e-4 * np.eye(64))
    shares = (axes * np.sqrt(variances) @ axes.T @ slopes) ** 2
    np.testing.assert_allclose(along.rise[:, 0], np.sqrt(2 * shares.reshape(32, 2).sum(axis=1)), atol=0.06)
    assert along.edges[along.rise.argmax()] == 40
    assert result.rise.tolist() == [[pytest.approx(np.sqrt(2), rel=0.06)]]


def test_the_work_is_bounded_and_can_be_ended(make_table, monkeypatch):
    arguments, counts, predict = (
        line(plane(make_table, rows=50_000), [1, 3, 0], ignore=("z",)),
        [],
        Model.predict_values,
    )
    monkeypatch.setattr("wdgui.analysis.importance.BUDGET", 1e6)
    monkeypatch.setattr(Model, "predict_values", lambda model, rows: counts.append(len(rows)) or predict(model, rows))
    assert "of 10,000 test rows" in importance(*arguments).caption
    assert sum(counts) < 5000

    def watch(share):
        raise Cancelled

    with pytest.raises(Cancelled):
        importance(*arguments, watch)
