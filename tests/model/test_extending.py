"""A likelihood, a transform and a member, each added as one class and one entry of a list."""

from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import pytest

import wdgui
from tests.export.conftest import LOADERS
from wdgui import UserError
from wdgui.export import FORMATS, export
from wdgui.model.likelihoods import LIKELIHOODS
from wdgui.model.likelihoods.gaussian import Gaussian
from wdgui.model.members import MEMBERS, DirectFit
from wdgui.model.network import ACTIVATIONS, sum_over
from wdgui.model.transforms import TARGET_TRANSFORMS
from wdgui.model.transforms.transform import Operation, Transform
from wdgui.settings.model import PLAIN_LEAST_SQUARES
from wdgui.text.paragraph import methods


@dataclass(frozen=True)
class Laplace(Gaussian):
    loss_name = "the mean absolute error"
    error_name = "MAE"
    error_power = 1

    @classmethod
    def suits(cls, features, settings):
        return not features.classes

    def loss_gradient(self, xp, activation, sums, targets, weights):
        function, slope = ACTIVATIONS[activation]
        outputs = function(xp, sums)
        residuals = outputs - targets
        return sum_over(xp, xp.abs(residuals), axis=1), xp.sign(residuals) * weights[:, None] * slope(xp, outputs)

    def error_divisor(self, outputs):
        return 2 * outputs

    def errors(self, predicted, measured):
        return np.abs(predicted - measured)


@dataclass(frozen=True)
class Log1p(Transform):
    width: int

    exportable = True

    @classmethod
    def fit(cls, values, context):
        return cls(values.shape[1]) if (values >= 0).all() else None

    def apply(self, values):
        return np.log1p(values)

    def invert(self, values):
        return np.expm1(values)

    def inverse_operations(self):
        return [Operation("exp", (np.ones(self.width),)), Operation("add", (-np.ones(self.width),))]

    def describe(self, subject):
        return f"{subject} were replaced by ln(1 + y)."


@dataclass(frozen=True, eq=False)
class Cubic(DirectFit):
    weights: np.ndarray
    share: float = 1.0

    @classmethod
    def fit(cls, likelihood, inputs, targets, weights=None, order=0):
        return cls(likelihood.linear_weights(np.hstack([inputs**3, inputs**2, inputs]), targets, weights))

    def forward_pass(self, rows):
        return lambda fed, outputs: np.matmul(
            self.weights, np.vstack([fed[:-1] ** 3, fed[:-1] ** 2, fed]), out=outputs[0]
        )

    def describe(self):
        return "a cubic in each input"


@contextmanager
def listed_first(kinds, kind):
    kinds.insert(0, kind)
    try:
        yield
    finally:
        kinds.remove(kind)


def reopened(run, folder):
    run.save(folder / "session.h5")
    return wdgui.load(folder / "session.h5")


X, NOISE = np.random.default_rng(0).uniform(-1, 1, 400), np.random.default_rng(1).normal(size=400)
NEW = np.linspace(-0.9, 0.9, 19)
FIXED = {"method": "fixed", "lambda_": 1e-5, "networks": 5, "hidden": 3, "optimizer": "rprop", "epochs": 200}
FIXED |= PLAIN_LEAST_SQUARES


def test_a_laplace_likelihood_finds_the_median_where_the_gaussian_finds_the_mean(tmp_path):
    data = {"x": X, "y": X + 0.02 * NOISE + (np.arange(400) % 5 == 0)}  # a fifth of the rows are 1 too high
    assert np.mean(wdgui.fit(data, "y", **FIXED).predict(NEW) - NEW) == pytest.approx(0.2, abs=0.06)
    with listed_first(LIKELIHOODS, Laplace):
        run = reopened(wdgui.fit(data, "y", **FIXED), tmp_path)
    assert (run.model.likelihood, run.history.error_name) == (Laplace(), "MAE")
    np.testing.assert_allclose(run.predict(NEW), NEW, atol=0.04)
    assert run.validation_rmse == pytest.approx(0.2, abs=0.05)
    assert "minimised the mean absolute error" in methods(run)
    with pytest.raises(UserError, match="damaged"):  # a session names only what is listed
        wdgui.load(tmp_path / "session.h5")


@pytest.fixture(scope="module")
def growth(tmp_path_factory):
    with listed_first(TARGET_TRANSFORMS, Log1p):
        run = wdgui.fit({"x": X, "y": np.expm1(6 + 5 * X + 0.1 * NOISE)}, "y", **FIXED)
        return reopened(run, tmp_path_factory.mktemp("growth"))


def test_a_logarithm_of_the_target_gives_relative_errors_and_intervals(growth):
    predicted, (low, high) = growth.predict(NEW), growth.intervals(NEW)
    np.testing.assert_allclose(1 + predicted, np.exp(6 + 5 * NEW), rtol=0.1)
    np.testing.assert_allclose((1 + high) / (1 + predicted), (1 + predicted) / (1 + low))
    assert np.median(np.log(high / predicted)) == pytest.approx(1.96 * 0.1, rel=0.3)
    assert growth.evaluation.coverage[0] > 0.88
    assert growth.history.error_unit == "SD"
    assert "Targets were replaced by ln(1 + y)." in methods(growth)


@pytest.mark.parametrize("key", FORMATS)
def test_an_export_inverts_the_logarithm(growth, key, tmp_path):
    export(growth, key, path := tmp_path / f"model{FORMATS[key].suffix}")
    np.testing.assert_allclose(LOADERS[key](path, 1)(NEW[:, None])[:, 0], growth.predict(NEW), rtol=1e-5)


def test_a_polynomial_joins_the_blend(tmp_path):
    with listed_first(MEMBERS, Cubic):
        run = reopened(wdgui.fit({"x": X, "y": 4 * X**3 - 3 * X + 0.001 * NOISE}, "y", epochs=10), tmp_path)
    (cubic,) = (each for each in run.model.members if isinstance(each, Cubic))
    assert cubic.share > 0.5
    np.testing.assert_allclose(run.predict(NEW), 4 * NEW**3 - 3 * NEW, atol=0.01)
    low, high = run.intervals(NEW)
    assert ((low < run.predict(NEW)) & (high - low < 0.05)).all()
    assert "a cubic in each input" in methods(run)
    with pytest.raises(UserError, match="C cannot hold a cubic in each input"):
        export(run, "c", tmp_path / "model.c")
