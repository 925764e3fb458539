import numpy as np
import pytest
from sklearn import metrics
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

from wdgui.model.baselines.logistic import choose_penalty, logistic_fold
from wdgui.model.classification import Measures, accuracy_limits


@pytest.mark.parametrize(("rows", "width", "classes"), [(400, 8, 2), (400, 12, 4), (60, 100, 3)])
def test_logistic_regression_agrees_with_scikit_learn(rows, width, classes):
    inputs, labels = make_classification(rows, width, n_informative=4, n_classes=classes, random_state=0)
    fold = np.arange(rows) % 4 == 0
    standard = (inputs - inputs[~fold].mean(axis=0)) / inputs[~fold].std(axis=0)
    # For two classes it has one vector of weights, the difference of ours.
    peer = LogisticRegression(C=(2 if classes == 2 else 1) / 3, tol=1e-10).fit(standard[~fold], labels[~fold])
    awkward = np.column_stack([1e6 * inputs + 1e9, np.ones(rows)])
    found = logistic_fold(awkward, np.eye(classes)[labels], fold, penalty=3)
    np.testing.assert_allclose(found, peer.predict_proba(standard[fold]), atol=2e-3)


def test_the_penalty_is_strong_on_noise_and_weak_on_a_sharp_border():
    rng = np.random.default_rng(0)
    inputs = scale(rng.normal(size=(300, 20)))
    assert choose_penalty(inputs, np.eye(2)[rng.integers(2, size=300)]) >= 100
    assert choose_penalty(inputs[:, :2], np.eye(2)[(inputs[:, 0] > 0).astype(int)]) <= 0.1


@pytest.mark.parametrize("classes", [2, 4])
def test_measures_agree_with_scikit_learn_also_where_probabilities_tie(classes):
    rng = np.random.default_rng(0)
    labels = rng.integers(classes, size=200)
    votes = rng.integers(1, 5, (200, classes)) + np.eye(classes)[labels]
    probabilities = votes / votes.sum(axis=1, keepdims=True)
    found = Measures.of(probabilities, np.eye(classes)[labels])
    scores = probabilities[:, 1] if classes == 2 else probabilities
    assert found.auc == pytest.approx(metrics.roc_auc_score(labels, scores, multi_class="ovr"))
    assert found.log_loss == pytest.approx(metrics.log_loss(labels, probabilities))
    assert found.accuracy == metrics.accuracy_score(labels, probabilities.argmax(axis=1))


def test_the_accuracy_interval_is_the_binomial_one_and_has_width_without_errors():
    rows = np.arange(400)
    assert accuracy_limits(rows < 80, rows, False) == pytest.approx((0.8 - 0.039, 0.8 + 0.039), abs=0.006)
    assert accuracy_limits(rows < 0, rows, False) == pytest.approx((0.9908, 1), abs=1e-4)
