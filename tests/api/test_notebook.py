"""Figures, the summary in Jupyter, and the index of a frame."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import wdgui
from wdgui.api.frames import IndexedPrediction
from wdgui.tables.readers import as_table


def test_a_figure_draws_the_predictions(fixed_run):
    figure = fixed_run.plot("agreement")
    drawn = [each.get_offsets() for each in figure.axes[0].collections] + [
        each.get_xydata() for each in figure.axes[0].lines
    ]
    tested = fixed_run.evaluation.predicted[fixed_run.dataset.test, 0]
    assert np.isin(tested, np.vstack(drawn)[:, 1]).all()
    assert figure._repr_png_().startswith(b"\x89PNG")


def test_residuals_go_against_an_input(fixed_run):
    name = fixed_run.inputs[1]
    assert fixed_run.plot("residuals", against=name).axes[0].get_xlabel() == name


@pytest.mark.parametrize("name", ["nonsense", "confusion"])
def test_a_plot_that_the_run_lacks_lists_those_that_it_has(fixed_run, name):
    with pytest.raises(wdgui.UserError, match=f'no plot "{name}"') as refusal:
        fixed_run.plot(name)
    names = str(refusal.value).rstrip(".").split("it has ")[1].split(", ")
    assert {"agreement", "errors", "importance"} <= set(names)
    assert "roc" not in names
    assert fixed_run.plot("importance").axes


def test_the_summary_in_jupyter_escapes_names(fixed_run):
    html = replace(fixed_run, name="<script>&")._repr_html_()
    assert "&lt;script&gt;&amp;" in html
    assert "<script>" not in html
    assert "Test error" in html


@pytest.mark.parametrize(
    "index",
    [pd.Index([7, 3, 3]), pd.Index(["c", "a", "b"], name="sample"), pd.date_range("2020", periods=3, tz="Asia/Tokyo")],
)
def test_a_frame_keeps_its_index(fixed_run, index):
    frame = pd.DataFrame(dict.fromkeys(fixed_run.inputs, (0.1, 0.5, -0.2)), index=index)
    predicted = wdgui.predict(fixed_run, frame).to_frame()
    assert predicted.index.equals(index)
    np.testing.assert_allclose(frame.assign(y=predicted["y_predicted"])["y"], fixed_run.predict(frame))
    assert len(predicted.sort_values(predicted.columns[0]).reset_index()) == 3  # no name is ambiguous


@pytest.mark.parametrize(
    "index",
    [
        pd.RangeIndex(5, 9),
        pd.Index([1990, 1992, 1994, 1996], name="year"),
        pd.date_range("2020", periods=4, tz="Asia/Tokyo"),
        pd.period_range("2020-01", periods=4, freq="M"),
    ],
)
def test_forecasts_continue_the_index(index):
    table = as_table(pd.DataFrame({"y": [1.0, 2, 3, 4]}, index=index))
    assert IndexedPrediction(table, (), index[:3]).to_frame().index.equals(index)
