from dataclasses import replace

import numpy as np
import pytest

from wdgui.data.dataset import prepare
from wdgui.plots.colours import BLUE, run_colour
from wdgui.plots.columns import order_axis
from wdgui.plots.numbers import numbers_of
from wdgui.plots.paper import figure_of, rendered
from wdgui.plots.previews import relation
from wdgui.plots.runs.catalogue import PLOTS, describe
from wdgui.plots.runs.shown import Shown
from wdgui.plots.scales import rescaled
from wdgui.run.history import History
from wdgui.settings import DatasetSettings
from wdgui.tables.table import Column

NO_ROWS = np.empty(0, int)


def test_a_run_gets_the_plots_that_apply_to_it_and_each_can_be_saved(estimated_run):
    plots = {name: describe(name, [Shown.of(estimated_run)]) for name in PLOTS}
    drawn = {name for name, plot in plots.items() if plot.series}
    assert drawn == {"errors", "weights", "estimates", "lambda1", "lambda2", "agreement", "residuals", "histogram"}
    for name in drawn:
        assert plots[name].title.encode() in rendered(plots[name], ".svg")


@pytest.mark.parametrize("shown", [[], [Shown("starting", BLUE, History())]])
def test_without_data_each_plot_says_what_it_waits_for(shown):
    for name in PLOTS:
        plot = describe(name, shown)
        assert (plot.series, bool(plot.title), bool(plot.placeholder)) == ((), True, True)


def test_numbers_are_in_the_axes_units_and_not_logarithms(fixed_run):
    table, history = numbers_of(describe("errors", [Shown.of(fixed_run)])), fixed_run.history
    series, epochs, errors = (column.values for column in table.columns)
    np.testing.assert_array_equal(epochs[series == "training"], history.curves[0].epochs[1:])
    np.testing.assert_allclose(
        errors[series == "training"], history.error_scale * np.sqrt(history.curves[0].training[1:])
    )


def test_lambda_gets_an_axis_only_if_it_changes(fixed_run):
    assert describe("weights", [Shown.of(fixed_run)]).right is None
    curve = fixed_run.history.curves[-1]
    falling = replace(curve, lambda_=np.geomspace(1e-2, 1e-6, len(curve.epochs)))
    table = numbers_of(describe("weights", [Shown("falling", BLUE, replace(fixed_run.history, curves=(falling,)))]))
    lambdas = table.column("λ").values
    np.testing.assert_allclose(lambdas[np.isfinite(lambdas)], falling.lambda_[1:])
    assert np.isnan(table.column("‖W‖").values[np.isfinite(lambdas)]).all()


def test_numbers_name_their_categories_and_series():
    kinds = np.array(["steel", "brass", "", "steel"], object)
    excluded = np.array([False, False, False, True])
    table = numbers_of(relation(Column("kind", kinds), Column("y", np.arange(4.0), "mm"), excluded, (), NO_ROWS))
    assert list(table.names) == ["series", "kind", "y (mm)"]
    rows = list(zip(*(column.values for column in table.columns), strict=True))
    assert rows == [("rows", "steel", 0), ("rows", "brass", 1), ("excluded", "steel", 3)]


def test_a_rows_place_in_time_does_not_depend_on_which_rows_are_left_out(make_table):
    times = np.datetime64("2021-03-01T10:15", "s") + np.arange(200) * np.timedelta64(30, "s")
    table = make_table(time=times, x=np.arange(200.0) % 7, y=np.arange(200.0) % 11)
    axis, positions = order_axis(prepare(table, DatasetSettings(("y",), lags=1, exclude="1-9")))
    assert axis.label == "Minutes since 2021-03-01 10:15"
    assert positions[:2] == pytest.approx([5, 5.5])


@pytest.mark.parametrize("count", [1, 8])
def test_each_series_is_in_the_legend_and_overlaid_runs_differ_without_colour(estimated_run, count):
    shown = [replace(Shown.of(estimated_run), name=f"run {n}", colour=run_colour(n)) for n in range(count)]
    for name in ("errors", "weights", "estimates", "agreement", "residuals"):
        series = describe(name, shown).series
        explained = {each.colour[:7] for each in series if each.legend}
        assert {each.key for each in series if each.colour[:7] not in explained} <= {"zero"}
        if count > 1:
            symbols = {each.legend[:5]: each.symbol for each in series if each.legend.startswith("run")}
            assert len(set(symbols.values())) == count


@pytest.mark.parametrize("log", [False, True])
def test_predicted_against_measured_has_one_range_on_both_axes(fixed_run, log):
    plot = rescaled(describe("agreement", [Shown.of(fixed_run)]), x=log, y=log)
    values = np.append(fixed_run.dataset.targets, fixed_run.evaluation.predicted)
    values = values[values > 0] if log else values
    assert plot.x.limits == plot.y.limits
    assert plot.x.limits[0] < values.min() < values.max() < plot.x.limits[1]
    frame = (figure := figure_of(plot)).axes[0]
    figure.draw_without_rendering()
    assert frame.bbox.width == pytest.approx(frame.bbox.height)
