"""Warnings of bias and drift, and how predictions are shown."""

import numpy as np
import pytest
from scipy.signal import lfilter

import wdgui
from wdgui.api.run import TrainedRun
from wdgui.cli import main
from wdgui.plots.predictions import prediction_plots
from wdgui.prediction import drift
from wdgui.prediction.drift import ResidualLog, drift_or_bias
from wdgui.prediction.shown import identifying_columns
from wdgui.tables.writers import write_table
from wdgui.text.digits import to_width

ROWS = np.linspace(0, 1, 400)


def codes(signal, memory=0.0):
    noise = lfilter([np.sqrt(1 - memory**2)], [1, -memory], np.random.default_rng(0).normal(size=(100, len(ROWS))))
    return [note.code if (note := drift_or_bias(row + signal, 1.0, "y", "")) else "" for row in noise]


@pytest.mark.parametrize(
    ("signal", "memory", "code"),
    [
        (0, 0, ""),
        (0, 0.9, ""),
        (0.2, 0, ""),
        (1e4 * (ROWS == 1), 0, ""),
        (-1, 0, "predictions_biased"),
        (2 * ROWS, 0, "predictions_drift"),
        (3 * (ROWS > 0.8), 0, "predictions_drift"),
    ],
)
def test_bias_and_drift_are_told_from_noise(signal, memory, code):
    assert codes(signal, memory).count(code) >= 95


def test_the_log_keeps_the_same_rows_however_they_arrive(monkeypatch):
    monkeypatch.setattr(drift, "MOST_ROWS", 50)
    log = ResidualLog()
    for part in np.array_split(np.arange(333.0), 17):
        log.add(-part, part)
    np.testing.assert_array_equal(log.in_order(), np.arange(0, 333, 8)[::-1])


@pytest.fixture
def fresh(fixed_run, make_table):
    """Return a table whose truth lies three errors above the predictions."""
    inputs = np.random.default_rng(1).uniform(0.2, 0.8, (60, 2))
    truth = fixed_run.predict(inputs) + 3 * fixed_run.evaluation.scores[0].rmse
    columns = dict(zip(fixed_run.inputs, inputs.T, strict=True))
    return make_table(serial=[f"A{n}" for n in range(60)], other=inputs[:, 0] ** 2, **columns, y=truth)


def test_a_bias_is_warned_of_and_plotted(fixed_run, fresh):
    prediction = wdgui.predict(fixed_run, fresh)
    (warning,) = prediction.warnings
    assert "too low" in warning.text
    assert f"Warning: {warning.text}" in prediction.notes
    histogram, residuals = prediction_plots(fixed_run, prediction)
    assert histogram.series[0].y.sum() == 2 * len(fresh)  # each bar has two corners
    assert residuals.series[1].y == pytest.approx(np.full(60, 3 * fixed_run.evaluation.scores[0].rmse))


@pytest.mark.parametrize("labels", [(0, 1), ("off", "on")])
def test_the_rows_of_each_class_are_counted(labels):
    table = {"x": ROWS, "y": np.where(ROWS < 0.5, *labels)}
    run = wdgui.fit(table, "y", target_kind="classes", split="random", method="fixed", epochs=50)
    (plot,) = prediction_plots(run, wdgui.predict(run, {"x": [0.1, 0.8, 0.9, 0.95]}))
    assert set(plot.series[0].y) == {0, 1, 3}


def test_a_few_rows_are_drawn_each_with_its_interval(fixed_run, fresh):
    prediction = wdgui.predict(fixed_run, fresh.on_rows(slice(5)))
    series = {each.key: each for each in prediction_plots(fixed_run, prediction)[0].series}
    assert series["predicted"].y == pytest.approx(prediction.table.column("y_predicted").values)
    assert series["limits predicted"].y[1::3] == pytest.approx(prediction.table.column("y_high").values)
    assert series["measured"].y == pytest.approx(fresh.column("y").values[:5])


def test_the_command_writes_a_page_with_the_rows_their_plots_and_the_warning(fixed_run, fresh, tmp_path):
    session, new, page = (tmp_path / name for name in ("run.h5", "new.csv", "new.html"))
    TrainedRun.of(fixed_run).save(session)
    write_table(fresh, new)
    assert main(["predict", str(session), str(new), "--report", str(page)]) == 0
    text = page.read_text("utf-8")
    assert (text.count("<img"), "<tr><td>60</td><td>A59</td>" in text, "too low" in text) == (2, True, True)
    assert main(["predict", str(session), str(new), "--report", str(new)]) != 0


def test_a_serial_number_identifies_and_a_measurement_does_not(fixed_run, fresh):
    assert [column.name for column in identifying_columns(fixed_run, fresh)] == ["serial"]


@pytest.mark.parametrize(
    ("value", "half", "text"),
    [(4.5, 0.31, "4.50"), (123456.7, 2400, "123500"), (-0.001, 3, "0.0"), (1.23456e-12, 2e-14, "1.235e-12")],
)
def test_digits_follow_the_interval(value, half, text):
    assert to_width(value, 2 * half) == text
