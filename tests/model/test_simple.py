"""The simple models, against NumPy's and scikit-learn's."""

import numpy as np
import pytest
from sklearn.cross_decomposition import PLSRegression
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

import wdgui
from tests.export.conftest import LOADERS
from wdgui.data.samples import Samples
from wdgui.data.splits.grouping import Grouping
from wdgui.export import FORMATS, export
from wdgui.model.likelihoods import GAUSSIAN
from wdgui.model.likelihoods.categorical import Categorical
from wdgui.model.members import Linear, PartialLeastSquares, Polynomial
from wdgui.model.members.simple import simple_candidates
from wdgui.text.summary import as_json, as_text


@pytest.mark.parametrize(("inputs", "degree"), [(1, 2), (1, 3), (1, 8), (2, 5), (3, 4), (12, 2)])
def test_a_polynomials_layers_give_weighted_least_squares(inputs, degree):
    rng = np.random.default_rng(degree)
    x, y, new = rng.uniform(-2, 2, (2000, inputs)), rng.normal(size=(2000, 2)), rng.uniform(-2, 2, (50, inputs))
    weights = rng.random(2000)
    theirs = make_pipeline(PolynomialFeatures(degree), LinearRegression())
    expected = theirs.fit(x, y, linearregression__sample_weight=weights).predict(new)
    np.testing.assert_allclose(Polynomial.fit(GAUSSIAN, x, y, weights, degree).predict(new), expected, atol=1e-8)


@pytest.mark.parametrize("components", [1, 4, 11])
def test_partial_least_squares_is_scikit_learns(components):
    rng = np.random.default_rng(components)
    x = rng.normal(size=(150, 60)).cumsum(axis=1) + 5
    y = x[:, 10:11] - x[:, 40:41] + rng.normal(size=(150, 1))
    expected = PLSRegression(components, scale=False).fit(x[:120], y[:120]).predict(x[120:])
    ours = PartialLeastSquares.fit(GAUSSIAN, x[:120], y[:120], order=components)
    np.testing.assert_allclose(ours.predict(x[120:]), expected, atol=1e-8)


def best(x, y, likelihood=GAUSSIAN):
    samples = Samples(x, y, Grouping(np.arange(len(x))))
    first = simple_candidates(likelihood, samples, samples.grouping.hold_out(5, 0.2, np.random.default_rng(0)))[0]
    return first.kind, first.order


def test_cross_validation_finds_the_degree():
    rng = np.random.default_rng(0)
    x, noise = rng.uniform(-1, 1, (80, 1)), 0.01 * rng.normal(size=(80, 1))
    assert [best(x, y + noise) for y in (x, x**2, x**3 - x)] == [(Linear, 0), (Polynomial, 2), (Polynomial, 3)]


def test_classes_in_a_ring_get_a_quadratic_surface():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(300, 2))
    inside = (x**2).sum(axis=1) + 0.3 * rng.normal(size=300) < 1.4
    assert best(x, np.column_stack([inside, ~inside]).astype(float), Categorical()) == (Polynomial, 2)


STANDARDS = np.array([0, 2, 5, 10, 20.0])
ABSORBANCES = 0.05 * STANDARDS - 0.0008 * STANDARDS**2 + np.array([1, -1, 2, -2, 0]) * 1e-3


@pytest.fixture(scope="module")
def calibration():
    return wdgui.fit({"c": STANDARDS, "A": ABSORBANCES}, "A", effort="quick")


def test_five_points_are_fitted_by_their_parabola_and_it_is_said(calibration):
    new = np.linspace(0, 20, 9)
    np.testing.assert_allclose(calibration.predict(new), np.polyval(np.polyfit(STANDARDS, ABSORBANCES, 2), new))
    assert "A quadratic polynomial is as good as any network in cross-validation" in as_text(calibration)
    assert as_json(calibration)["scores"][0]["simple"] == "a quadratic polynomial"


def test_the_baseline_never_sees_the_point_that_it_is_scored_on(calibration):
    fits = [np.polyfit(np.delete(STANDARDS, n), np.delete(ABSORBANCES, n), 2) for n in (1, 2, 3)]
    errors = [np.polyval(each, STANDARDS[n]) - ABSORBANCES[n] for n, each in enumerate(fits, 1)]
    assert calibration.evaluation.scores[0].simple_rmse == pytest.approx(np.sqrt(np.mean(np.square(errors))))


@pytest.mark.parametrize("key", FORMATS)
def test_a_polynomial_is_saved_and_exported(calibration, key, tmp_path):
    calibration.save(tmp_path / "session.h5")
    export(wdgui.load(tmp_path / "session.h5"), key, path := tmp_path / f"model{FORMATS[key].suffix}")
    new = np.linspace(1, 20, 9)
    np.testing.assert_allclose(LOADERS[key](path, 1)(new[:, None])[:, 0], calibration.predict(new), rtol=1e-5)
