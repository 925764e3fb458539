"""Dose-response curves: a few doses over decades, with replicates, and perhaps a control of 0."""

import numpy as np
import pytest

import wdgui
from tests.export.conftest import LOADERS
from wdgui.export import FORMATS, export
from wdgui.model.members import Polynomial
from wdgui.model.transforms.logarithm import control_in
from wdgui.plots.columns import natural_axis
from wdgui.plots.runs.input_space import InputSpace
from wdgui.plots.runs.profile import fitted_curve, of_values
from wdgui.prediction.solving.space import Space
from wdgui.text.paragraph import methods

DOSES = 100 / 3.0 ** np.arange(8)


def hill(dose):
    return 20 + 80 / (1 + (dose / 2) ** 0.8)


def fit(doses, truth=hill):
    dose = np.repeat(doses, 4)
    return wdgui.fit({"dose": dose, "y": truth(dose) + 3 * np.random.default_rng(1).normal(size=len(dose))}, "y")


def error_between(run, doses, truth=hill):
    between = np.geomspace(min(doses), max(doses), 50)
    return np.sqrt(np.mean((run.predict({"dose": between}) - truth(between)) ** 2))


@pytest.fixture(scope="module")
def controlled():
    return fit([0, *DOSES])


def test_a_control_does_not_keep_the_doses_off_their_logarithms(controlled):
    assert controlled.training.treatment.log_inputs == (0,)
    assert error_between(controlled, DOSES) < 3
    assert controlled.predict({"dose": [0]}) == pytest.approx(100, abs=4)
    assert not controlled.outside_range({"dose": [0]}).any()


def test_the_control_is_drawn_and_can_be_set(controlled):
    axis, positions = natural_axis(controlled)
    assert axis.log
    assert np.isfinite(axis.positions(positions)).all()
    assert fitted_curve(controlled).positions[0] == 0
    (plot,) = of_values(InputSpace.of(controlled, 0).profiles((0.0,), [0]), 0)
    assert plot.x.positions(plot.x.limits[0]) < plot.x.positions(0) < plot.x.positions(DOSES.min())


def test_solving_finds_the_half_maximal_dose(controlled):
    (solution,) = controlled.solve({"y": 60})["solutions"]
    assert solution["inputs"]["dose"] == pytest.approx(2, rel=0.2)


def test_a_search_that_ends_beside_the_control_gives_the_control(controlled):
    (dose,) = Space.of(controlled).variables
    assert dose.values(np.array([0, 1e-12, 1])).tolist() == pytest.approx([0, 0, 100])


def test_the_methods_paragraph_says_once_how_the_doses_were_taken(controlled):
    assert "logarithm of dose. A control of 0 counted as a tenth of the lowest dose. The error" in methods(controlled)


@pytest.mark.parametrize("name", ["numpy", "onnx"])
def test_an_export_agrees_at_the_control(controlled, tmp_path, name):
    doses = np.array([[0], [0.001], [2.0]])
    export(controlled, name, path := tmp_path / f"model{FORMATS[name].suffix}")
    assert LOADERS[name](path, 1)(doses).ravel() == pytest.approx(controlled.predict(doses), rel=1e-4)


@pytest.mark.parametrize("truth", [hill, lambda dose: 5 + dose])
def test_four_doses_are_followed_between_them(truth):
    doses = [0.1, 1, 10, 100]
    assert error_between(fit(doses, truth), doses, truth) < 3


@pytest.mark.parametrize("column", [[0, 1, 2, 3, 4], [0, 10, 20, 50, 100, 150, 200], [-1, 0, 0.1, 1, 10], [0, 1, 100]])
def test_other_zeros_are_no_controls(column):
    assert control_in(np.array(column, float)) is None


def test_a_polynomial_swings_only_in_a_wide_gap():
    even, gapped = np.linspace(0, 1, 5)[:, None], np.array([[0.1], [1], [10], [100]])
    assert not any(Polynomial.swings(even, degree) for degree in (2, 3))
    assert all(Polynomial.swings(gapped, degree) for degree in (2, 3))
