"""Scales, weights and wild readings: what is chosen on data with a known truth, and that everything honours it."""

from threading import Event

import numpy as np
import pytest

import wdgui
from tests.export.conftest import LOADERS
from wdgui import UserError
from wdgui.analysis.residuals import pulls
from wdgui.data.dataset import prepare
from wdgui.export import FORMATS, export
from wdgui.model.treatment import Weighting
from wdgui.settings import Settings
from wdgui.settings.model import PLAIN_LEAST_SQUARES
from wdgui.text.paragraph import methods
from wdgui.text.summary import as_json, as_text
from wdgui.training.job import finish, resume

ROWS = 200
RNG = np.random.default_rng(0)
X, NEW, NOISE = RNG.uniform(-1, 1, (ROWS, 2)), RNG.uniform(-0.9, 0.9, (500, 2)), RNG.normal(size=ROWS)
WILD = np.arange(ROWS) % 19 == 3
FIXED = {"method": "fixed", "lambda_": 1e-6, "epochs": 60, "tolerance": 0}


def truth(x):
    return np.tanh(2 * x[:, 0]) + 0.5 * x[:, 0] * x[:, 1]


def fit(y, more=None, **settings):
    return wdgui.fit({"a": X[:, 0], "b": X[:, 1], "y": y} | (more or {}), "y", **FIXED | settings)


def error(run, expected=truth):
    return np.sqrt(np.mean((run.predict(NEW) - expected(NEW)) ** 2))


@pytest.fixture(scope="module")
def spoilt():
    return fit(truth(X) + 0.02 * NOISE + 3 * WILD)


@pytest.fixture(scope="module")
def decades():
    return fit(100 ** truth(X) * (1 + 0.03 * NOISE))


def test_clean_rows_are_left_exactly_as_they_are():
    y = truth(X) + 0.02 * NOISE
    np.testing.assert_array_equal(fit(y).predict(NEW), fit(y, **PLAIN_LEAST_SQUARES).predict(NEW))


def test_wild_readings_are_listed_and_do_not_bend_the_fit(spoilt):
    trained = spoilt.dataset.rows[~spoilt.dataset.test]
    assert as_json(spoilt)["wild_rows"] == [row + 1 for row in trained if WILD[row]]
    kept = fit(truth(X) + 0.02 * NOISE + 3 * WILD, wild="keep")
    assert error(spoilt) < 0.015 < 0.1 < error(kept)
    assert not kept.is_comparable(spoilt)
    low, high = spoilt.intervals(NEW)
    assert np.median(high - low) / 2 == pytest.approx(1.96 * 0.02, rel=0.4)


def test_wild_test_rows_stay_in_the_headline_and_the_error_is_also_given_without_them(spoilt):
    tested = spoilt.dataset.rows[spoilt.dataset.test]
    residuals = spoilt.predict(X[tested]) - spoilt.dataset.targets[spoilt.dataset.test, 0]
    result = as_json(spoilt)
    assert result["test_mse"]["y"] == pytest.approx(np.mean(residuals**2))
    assert result["diagnostics"]["y"]["far_off"] == WILD[tested].sum() > 0
    assert result["diagnostics"]["y"]["without_far_off"] ** 2 == pytest.approx(np.mean(residuals[~WILD[tested]] ** 2))
    assert "; without " in as_text(spoilt).splitlines()[0]
    assert not [each for each in spoilt.warnings if each.code != "suspect_values"]


def test_test_rows_have_no_say_in_the_treatment(spoilt):
    y = truth(X) + 0.02 * NOISE + 3 * WILD
    y[spoilt.dataset.rows[spoilt.dataset.test]] += 5 * NOISE[: spoilt.dataset.test.sum()]
    np.testing.assert_array_equal(fit(y).predict(NEW), spoilt.predict(NEW))


def test_one_enormous_reading_moves_not_even_the_scaling():
    assert error(fit(truth(X) + 0.02 * NOISE + 1e7 * (np.arange(ROWS) == 3), test_share=0)) < 0.015


@pytest.mark.filterwarnings("error")
def test_nor_does_one_enormous_input():
    a = np.where(np.arange(ROWS) == 3, 5000, X[:, 0])
    run = fit(np.exp(4 * truth(X) + 0.02 * NOISE), {"a": a}, test_share=0)
    assert 3 in run.training.treatment.wild
    assert np.median(np.abs(np.log(run.predict(NEW)) - 4 * truth(NEW))) < 0.04


def test_a_narrow_peak_is_not_taken_for_wild_readings():
    x = np.random.default_rng(1).uniform(-1, 1, ROWS)
    y = 3 / (1 + ((x - 0.3) / 0.03) ** 2) + 0.02 * NOISE
    assert wdgui.fit({"x": x, "y": y}, "y", **FIXED).training.treatment.weights is None


def test_a_saved_run_goes_on_with_the_treatment_that_it_had(spoilt, tmp_path):
    spoilt.save(tmp_path / "session.h5")
    reopened = wdgui.load(tmp_path / "session.h5")
    assert as_text(reopened) == as_text(spoilt)
    continued = finish(resume(reopened, 90, Event()))
    whole = fit(truth(X) + 0.02 * NOISE + 3 * WILD, epochs=90)
    np.testing.assert_allclose(continued.model.predict_values(NEW)[:, 0], whole.predict(NEW), atol=1e-6)


def test_proportional_noise_over_decades_is_learned_on_the_logarithm(decades):
    assert np.abs(decades.predict(NEW) / 100 ** truth(NEW) - 1).max() < 0.15
    assert as_json(decades)["diagnostics"]["y"]["relative"] == pytest.approx(0.03, rel=0.4)
    assert (decades.intervals(5 * NEW)[0] > 0).all()
    assert (as_json(decades)["log_targets"], decades.history.error_unit) == (["y"], "%")
    assert "The model was fitted to the logarithm of y." in methods(decades)


def test_decades_with_a_constant_noise_stay_linear():
    assert not fit(np.abs(3 + 2.2 * truth(X) + 0.05 * NOISE) + 0.01).model.log_targets


@pytest.mark.parametrize("key", FORMATS)
def test_an_export_inverts_the_logarithm_of_just_the_targets_that_have_one(key, tmp_path):
    columns = {"a": X[:, 0], "b": X[:, 1], "y": 100 ** truth(X) * (1 + 0.03 * NOISE), "z": X[:, 1] ** 3 + 0.03 * NOISE}
    run = wdgui.fit(columns, ["y", "z"], **FIXED)
    assert run.model.log_targets == (0,)
    export(run, key, path := tmp_path / f"model{FORMATS[key].suffix}")
    np.testing.assert_allclose(LOADERS[key](path, 2)(NEW), run.predict(NEW), rtol=1e-4, atol=1e-5)


def test_a_logarithm_that_is_asked_for_needs_positive_values():
    with pytest.raises(UserError, match=r'"y" is -\S+ in row \d+, and only a positive value has a logarithm'):
        fit(truth(X), target_scale="log")


def test_an_input_that_spans_decades_is_taken_by_its_logarithm():
    run = wdgui.fit({"dose": 1000 ** X[:, 0], "b": X[:, 1], "y": truth(X) + 0.02 * NOISE}, "y", **FIXED)
    assert as_json(run)["log_inputs"] == ["dose"]
    assert np.std(run.predict(np.column_stack([1000 ** NEW[:, 0], NEW[:, 1]])) - truth(NEW)) < 0.02


def test_noise_that_varies_gives_the_noisy_rows_less_weight():
    levels = 0.005 * 10 ** (X[:, 1] + 1)
    run = fit(truth(X) + levels * NOISE, test_share=0)
    weights = run.training.treatment.weights
    assert (run.training.treatment.weighting, run.history.error_unit) == (Weighting.ESTIMATED, "weighted")
    assert np.corrcoef(np.log(weights[weights > 0]), np.log(levels[weights > 0]))[0, 1] < -0.85


def test_stated_uncertainties_weigh_the_rows_and_give_pulls():
    stated = 0.01 * 50 ** np.random.default_rng(2).random(ROWS)
    y = truth(X) + stated * NOISE
    run, plain = fit(y, {"y_err": stated}, uncertainty="y_err"), fit(y, {"y_err": stated}, **PLAIN_LEAST_SQUARES)
    assert error(run) < error(plain) / 2
    tested = run.dataset.test
    expected = (y[tested] - run.predict(X[tested])) / stated[tested]
    np.testing.assert_allclose(pulls(run.dataset, run.evaluation)[tested], expected)
    assert as_json(run)["diagnostics"]["y"]["chi_squared"] == pytest.approx(np.mean(expected**2))
    assert run.model.features.inputs == ("a", "b")
    assert "uncertainty_offered" in [note.code for note in plain.dataset.notes]


@pytest.mark.parametrize(
    ("name", "unit", "given", "expected"),
    [("u", "mV", 20, 0.02), ("u", "", 0.02, 0.02), ("u", "%", 1, None), ("rel_err", "", 0.01, None)],
)
def test_an_uncertainty_comes_in_the_targets_unit(make_table, name, unit, given, expected):
    y = 3 + truth(X)
    table = make_table({"y": "V", name: unit}, a=X[:, 0], y=y, **{name: np.full(ROWS, given)})
    dataset = prepare(table, Settings.of(target="y", uncertainty=name).dataset)
    np.testing.assert_allclose(dataset.uncertainties, expected or 0.01 * y)


@pytest.mark.parametrize(
    ("unit", "first", "message"), [("s", 1, '"u" is in s, but the target is in V'), ("V", -1, "no uncertainty is neg")]
)
def test_an_impossible_uncertainty_is_refused(make_table, unit, first, message):
    table = make_table({"y": "V", "u": unit}, a=X[:, 0], y=truth(X), u=np.append(first, np.ones(ROWS - 1)))
    with pytest.raises(UserError, match=message):
        prepare(table, Settings.of(target="y", uncertainty="u").dataset)


def test_a_number_that_stands_for_no_reading_is_no_uncertainty(make_table):
    table = make_table(a=X[:, 0], y=truth(X), u=np.append(-1, np.full(ROWS - 1, 0.5)))
    assert set(prepare(table, Settings.of(target="y", uncertainty="u", missing=-1).dataset).uncertainties) == {0.5}


@pytest.mark.parametrize(("size", "far_off"), [(3, 1), (0.25, 0)])
def test_with_none_in_training_a_test_row_is_called_wild_only_if_it_is_nearly_all_of_the_error(spoilt, size, far_off):
    row = spoilt.dataset.rows[spoilt.dataset.test][0]
    run = fit(truth(X) + 0.02 * NOISE + size * (np.arange(ROWS) == row))
    assert as_json(run)["diagnostics"]["y"]["far_off"] == far_off


def test_the_simple_baseline_gets_the_models_waveform_steps():
    """Only once the curves are normalised is the target linear in them."""
    rng, axis = np.random.default_rng(0), np.linspace(0, 1, 24)
    bands = np.exp(-(((axis - np.array([[0.3], [0.7]])) / 0.1) ** 2))
    share = rng.random(ROWS)
    curves = rng.uniform(1, 5, (ROWS, 1)) * (np.column_stack([share, 1 - share]) @ bands)
    table = {f"s{place}": column for place, column in enumerate(curves.T)} | {"y": share}
    (score,) = wdgui.fit(table, "y", normalise="area", **FIXED | PLAIN_LEAST_SQUARES).evaluation.scores
    assert score.simple_rmse < 0.01 * score.linear
