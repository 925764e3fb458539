from dataclasses import replace

import numpy as np
import pytest

from wdgui.plots.description import Axis, Plot, Points, guide, histogram
from wdgui.plots.runs.catalogue import applies, describe
from wdgui.plots.runs.shown import Shown
from wdgui.plots.scales import rescaled
from wdgui.plots.ticks import ticks
from wdgui.run.working_point import with_working_point
from wdgui.text.summary import as_json, as_text


def series_of(name, run, **chosen):
    return {each.key: each for each in describe(name, [replace(Shown.of(run), **chosen)]).series}


def test_the_threshold_stands_among_the_training_rows_on_logarithmic_counts(rare_run):
    run = with_working_point(rare_run, "neutron", threshold=0.8)
    plot = describe("threshold", [Shown.of(run)])
    others, positive, handle = plot.series
    counts = [np.floor(each.y[1:-1:2]).sum() for each in (others, positive)]
    assert counts == run.dataset.targets[~run.dataset.test].sum(axis=0).tolist()
    assert plot.y.log
    assert handle.x == pytest.approx([4])


def test_the_roc_curve_marks_the_rates_at_its_thresholds(rare_run):
    test, drawn = rare_run.dataset.test, series_of("roc", with_working_point(rare_run, "neutron", threshold=0.2))
    neutron, chances = rare_run.dataset.targets[test, 1] > 0, rare_run.evaluation.predicted[test, 1]
    for key, threshold in (("/0.5", 0.5), ("in use", 0.2)):
        rates = [(chances[rows] > threshold).mean() for rows in (~neutron, neutron)]
        assert [*drawn[key].x, *drawn[key].y] == pytest.approx(rates)


def test_efficiency_rises_along_the_input_that_tells_the_classes_apart(rare_run):
    found = next(each for each in series_of("efficiency", rare_run, against=0).values() if "neutron" in each.legend)
    assert found.y[0] < 0.3
    assert found.y[-1] == 1


def test_rows_in_no_order_get_a_histogram_and_levels_their_widths(lines_run):
    assert not applies("course", Shown.of(lines_run))
    assert series_of("histogram", lines_run)["residuals"].y[1:-1:2].sum() == lines_run.dataset.test.sum()
    assert series_of("resolution", lines_run)["σ"].y == pytest.approx([10.2, 13.2, 25.5], rel=0.15)


def test_residuals_go_against_the_true_value_and_only_for_held_out_rows(lines_run):
    predictions = lines_run.training.predictions.copy()
    predictions[100:] = np.nan
    run = replace(lines_run, training=replace(lines_run.training, predictions=predictions))
    drawn = series_of("residuals", run, against="measured")
    assert len(drawn["line/training"].x) == 100
    assert set(drawn["line/test"].x) == {511, 662, 1275}


def test_a_series_is_broken_at_its_gap(line_run, make_table):
    hours, x = np.r_[0:100, 150:250], np.sin(np.arange(200.0))
    table = make_table(time=np.datetime64("2021-03-01T00", "s") + hours * 3600, x=x, y=np.cos(hours / 9))
    line = series_of("course", line_run(table, [[0, 1, 0]], lags=1))["predicted"]
    (gap,) = np.flatnonzero(np.isnan(line.y))
    assert 24 * line.x[[gap - 1, gap + 1]] == pytest.approx([99, 151])


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (0.4, 1.3, {0.5: "12:00", 0.75: "18:00", 1: "2021-03-02", 1.25: "06:00"}),
        (10, 125, {31: "2021-04", 61: "2021-05", 92: "2021-06", 122: "2021-07"}),
    ],
)
def test_dates_have_their_ticks_at_round_moments(low, high, expected):
    assert dict(ticks(Axis(dates=(np.datetime64("2021-03-01"), 86_400)), low, high, 400, False)) == expected


def test_all_that_is_drawn_has_a_place_on_a_logarithmic_axis():
    bars = histogram("bars", np.arange(1.0, 4), np.array([0, 8]), "#000000", "")
    drawn = bars, Points("points", np.ones(1), np.ones(1), "#000000"), guide("zero", angle=0), guide("two", 2, angle=90)
    plot = rescaled(Plot(drawn), y=True)
    assert [each.key for each in plot.series] == ["bars", "points", "two"]
    assert all(np.isfinite(plot.y.positions(each.y)).all() for each in plot.series)


def test_the_map_finds_a_curve_with_a_foreign_peak_and_one_that_is_far_too_strong(line_run, make_table):
    rng, axis = np.random.default_rng(0), np.arange(40)
    amounts = rng.uniform(1, 2, (160, 2))
    amounts[90] *= 4
    peaks = np.exp(-((axis - np.array([[10], [20], [33]])) ** 2) / 8)
    curves = amounts @ peaks[:2] + rng.normal(0, 0.003, (160, 40))
    curves[7] += 0.1 * peaks[2]
    table = make_table(**{f"s{n}": column for n, column in enumerate(curves.T)}, y=rng.normal(size=160))
    run = line_run(table, np.zeros((1, 41)), split="random")
    assert sorted(run.dataset.rows[series_of("curve_map", run)["odd"].rows]) == [7, 90]
    assert sorted(each["row"] for each in as_json(run)["odd_curves"]["oddest"]) == [8, 91]
    assert "Unlike the other curves: 2 rows" in as_text(run)
