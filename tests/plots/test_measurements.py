"""A gauge of four decades, with stated uncertainties and two wild readings."""

import numpy as np
import pytest

import wdgui
from wdgui.plots.paper import rendered
from wdgui.plots.runs.catalogue import describe
from wdgui.plots.runs.input_space import InputSpace
from wdgui.plots.runs.profile import fitted_curve, of_values
from wdgui.plots.runs.shown import Shown

WILD = [20, 130]


@pytest.fixture(scope="module")
def gauge():
    rng = np.random.default_rng(0)
    current = 10 ** rng.uniform(0, 4, 200)
    stated = 0.02 * current / 100
    pressure = current / 100 + stated * rng.normal(size=200)
    pressure[WILD] *= 5
    columns = {"current": current, "u": stated, "pressure": pressure}
    choices = {"target_scale": "log", "input_scale": "log", "wild": "discount", "split": "random"}
    return wdgui.fit(columns, "pressure", inputs="current", uncertainty="u", method="fixed", epochs=60, **choices)


def by_kind(plot):
    return {series.key.partition("/")[2]: series for series in plot.series}


def test_logarithmic_quantities_get_logarithmic_axes_on_paper_too(gauge):
    shown = [Shown(gauge.name, "#000000", gauge.history, gauge, curve=fitted_curve(gauge))]
    plots = [describe(name, shown) for name in ("agreement", "residuals", "course")]
    space = InputSpace.of(gauge, 0)
    plots += of_values(space.profiles((space.ranges[0].start,), [0]), 0)
    assert [(plot.x.log, plot.y.log) for plot in plots] == [(True, True), (True, False), (True, True), (True, True)]
    assert np.ptp(np.diff(np.log(shown[0].curve.positions))) < 1e-9
    assert all(rendered(plot, ".svg") for plot in plots)


def test_residuals_are_in_per_cent_with_error_bars_and_wild_readings_stand_apart(gauge):
    plot = describe("residuals", [Shown.of(gauge)])
    series, measured, predicted = by_kind(plot), gauge.dataset.targets[:, 0], gauge.evaluation.predicted[:, 0]
    rows = series["test"].rows
    assert plot.y.label.endswith("(%)")
    np.testing.assert_allclose(series["test"].y, 100 * (measured / predicted - 1)[rows], atol=1e-4)
    low, high, _ = series["test/uncertainty"].y.reshape(-1, 3).T
    stated = gauge.dataset.table.column("u").values[gauge.dataset.rows]
    np.testing.assert_allclose(high - low, 200 * (stated / predicted)[rows], rtol=1e-4)
    assert series["test"].y.max() < max(plot.y.limits) < series["wild"].y.max() / 2
    assert "beyond" in series["wild"].legend
    assert set(WILD) <= set(gauge.dataset.rows[series["wild"].rows])
    assert set(series["wild"].rows).isdisjoint([*rows, *series["training"].rows])


def test_the_pulls_stand_beside_a_normal_curve_of_the_same_area(gauge):
    plot = describe("pulls", [Shown.of(gauge)])
    bars, curve = plot.series
    assert np.trapezoid(bars.y, bars.x) == pytest.approx(np.trapezoid(curve.y, curve.x), rel=0.06)
    assert rendered(plot, ".svg")
