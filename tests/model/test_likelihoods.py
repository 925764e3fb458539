"""Each likelihood, with a weight for each row."""

import numpy as np
import pytest
from scipy.special import softmax
from sklearn import metrics
from sklearn.linear_model import LinearRegression, LogisticRegression

from wdgui.data.dataset import prepare
from wdgui.model.baselines.logistic import choose_penalty
from wdgui.model.likelihoods.categorical import Categorical
from wdgui.model.likelihoods.gaussian import Gaussian
from wdgui.settings import DatasetSettings

RNG = np.random.default_rng(0)
INPUTS, WEIGHTS = RNG.normal(size=(200, 2)), RNG.uniform(0.1, 5, 200)
NUMBERS = INPUTS[:, :1] + RNG.normal(size=(200, 1))
LABELS = (NUMBERS[:, 0] > 0).astype(int)
FOLD = np.arange(200) % 4 == 0


@pytest.mark.parametrize(("likelihood", "activation"), [(Gaussian(), "linear"), (Categorical(), "softmax")])
def test_the_derivatives_match_finite_differences_of_the_weighted_loss(likelihood, activation):
    sums, targets, weights = INPUTS[None, :5].swapaxes(1, 2), np.eye(2)[LABELS[:5]].T, WEIGHTS[None, :5]
    _, gradient = likelihood.loss_gradient(np, activation, sums, targets, weights)
    curvature = sum(root[0, :, None] * root[0] for root in likelihood.curvature_roots(np, activation, sums, weights))
    for output, step in enumerate(1e-6 * np.eye(2)[:, :, None]):
        above, below = (
            likelihood.loss_gradient(np, activation, sums + each, targets, weights) for each in (step, -step)
        )
        np.testing.assert_allclose(gradient[:, output], weights * (above[0] - below[0]) / 2e-6, atol=1e-7)
        np.testing.assert_allclose(curvature[output], (above[1] - below[1])[0] / 2e-6, atol=1e-7)


def test_the_weighted_line_and_its_scores_are_scikit_learns(make_table):
    dataset = prepare(make_table(a=INPUTS[:, 0], b=INPUTS[:, 1], y=NUMBERS[:, 0]), DatasetSettings("y"))
    line = LinearRegression().fit(INPUTS[~FOLD], NUMBERS[~FOLD], WEIGHTS[~FOLD]).predict(INPUTS)
    np.testing.assert_allclose(Gaussian().baseline(INPUTS, NUMBERS, FOLD, WEIGHTS), line[FOLD])
    expected = metrics.root_mean_squared_error(NUMBERS[FOLD], line[FOLD], sample_weight=WEIGHTS[FOLD])
    (score,) = Gaussian().results(dataset, line, line, FOLD[None], WEIGHTS)
    assert [score.rmse, score.linear] == pytest.approx([expected] * 2)
    assert score.low < expected < score.high
    assert Gaussian().scores(line[FOLD], NUMBERS[FOLD], WEIGHTS[FOLD]) == pytest.approx((expected,))
    assert Gaussian().mean_error(line[FOLD], NUMBERS[FOLD], WEIGHTS[FOLD]) == pytest.approx(expected**2)


def test_the_weighted_logistic_regression_and_its_scores_are_scikit_learns(make_table):
    targets, weights = np.eye(2)[LABELS], WEIGHTS / WEIGHTS.mean()
    found = Categorical().linear_weights(INPUTS, targets, WEIGHTS)
    chances = softmax(INPUTS @ found[:, :-1].T + found[:, -1], axis=1)
    standard = (INPUTS - INPUTS.mean(axis=0)) / INPUTS.std(axis=0)
    penalty = choose_penalty(INPUTS, targets * weights[:, None])
    peer = LogisticRegression(C=2 / penalty, tol=1e-8).fit(standard, LABELS, weights)  # it has one row of weights
    np.testing.assert_allclose(chances, peer.predict_proba(standard), atol=1e-3)

    dataset = prepare(make_table(a=INPUTS[:, 0], b=INPUTS[:, 1], y=np.array(["p", "q"])[LABELS]), DatasetSettings("y"))
    (result,) = Categorical().results(dataset, chances, chances, FOLD[None], WEIGHTS)
    true, second, weighted = LABELS[FOLD], chances[FOLD, 1], {"sample_weight": WEIGHTS[FOLD]}
    assert result.model.accuracy == pytest.approx(metrics.accuracy_score(true, second > 0.5, **weighted))
    assert result.model.auc == pytest.approx(metrics.roc_auc_score(true, second, **weighted))
    assert result.model.log_loss == pytest.approx(metrics.log_loss(true, second, **weighted))
