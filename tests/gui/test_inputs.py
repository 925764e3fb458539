import threading

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from wdgui.api.run import TrainedRun
from wdgui.gui.tabs import inputs as tab
from wdgui.plots.numbers import numbers_of
from wdgui.plots.runs.input_space import InputSpace
from wdgui.prediction.predictor import Predictor
from wdgui.tables.writers.csv_file import write_csv

LEFT = Qt.MouseButton.LeftButton


def train(user, **values):
    return user.train(method="fixed", epochs=100, **values)


def settle(user):
    profiler = user.results.inputs.profiler
    user.wait_until(lambda: not (user.working or profiler.undrawn))
    user.settle()


def profiler_of(user):
    user.show_tab("Inputs")
    settle(user)
    return user.results.inputs.profiler


def drawn(plot, key):
    return plot.items_drawn[key].getData()


def input_of(cell, run):
    return run.model.features.inputs.index(cell.plot.description.x.label)


def listed(user):
    values = user.results.row.values
    return {(item := values.topLevelItem(n)).text(0): item.text(1) for n in range(values.topLevelItemCount())}


def pixel(plot, x, y):
    return plot.mapFromScene(plot.plotItem.vb.mapViewToScene(QPointF(x, y)))


@pytest.fixture
def user_of(new_user, make_table, tmp_path):
    def make(name="own.csv", **columns):
        write_csv(make_table(**columns), tmp_path / name)
        user = new_user()
        user.open(tmp_path / name)
        return user

    return make


def test_importance_is_measured_once_in_a_worker_and_only_when_shown(user, monkeypatch):
    calls, measure = [], tab.importance
    monkeypatch.setattr(tab, "importance", lambda *given: calls.append(threading.current_thread()) or measure(*given))
    run = train(user)
    assert not calls
    profiler_of(user)
    user.show_tab("Fit")
    profiler_of(user)
    assert len(calls) == 1
    assert calls[0] is not threading.main_thread()
    expected = measure(run.model, run.dataset, run.evaluation).rise[:, 0]
    np.testing.assert_allclose(drawn(user.results.inputs.ranking, "rise")[0], sorted(expected, reverse=True))
    names, rises, _ = (column.values.tolist() for column in numbers_of(user.results.inputs.ranking.description).columns)
    assert dict(zip(names, rises, strict=True)) == dict(zip(run.model.features.inputs, expected, strict=True))


def test_a_late_result_is_dropped(user):
    first, second = train(user), train(user, lambda_=1.0)
    held = threading.Event()
    user.workspace.workers.compute(lambda _: held.wait(), lambda _: None)
    user.results.tabs.setCurrentWidget(user.results.inputs)
    user.workspace.runs.show(first, [])
    held.set()
    settle(user)
    profiler = user.results.inputs.profiler
    moved = input_of(profiler.cells[0], first)
    x, y = drawn(profiler.cells[0].plot, "line/0")
    rows = np.insert(x[:, None], 1 - moved, profiler.values[1 - moved], axis=1)
    np.testing.assert_allclose(y, TrainedRun.of(first).predict(rows))
    assert not np.allclose(y, TrainedRun.of(second).predict(rows))


def test_the_profiler_follows_sliders_and_typed_values(user):
    run, profiler = train(user), profiler_of(user)
    first, second = profiler.cells[:2]
    started, moved = list(profiler.values), input_of(second, run)
    for step in range(0, 201, 5):
        second.slider.setValue(step)
    settle(user)
    assert profiler.values[moved] == pytest.approx(run.dataset.inputs[~run.dataset.test, moved].max(), abs=1e-3)
    x, y = drawn(first.plot, "line/0")
    rows = np.insert(x[:, None], moved, profiler.values[moved], axis=1)
    np.testing.assert_allclose(y, TrainedRun.of(run).predict(rows))
    expected = Predictor(run).values(rows)
    np.testing.assert_allclose(drawn(first.plot, "band")[1], np.append(expected.low, expected.high[::-1]))

    for text in ("50", "nan", "fifty"):
        second.box.selectAll()
        user.qtbot.keyClicks(second.box, f"{text}\r")
        settle(user)
        assert (profiler.values[moved], second.box.text()) == (50, "50")
    assert "away from the training rows" in profiler.reading.text()
    assert drawn(second.plot, "outside/0")[0].max() > 0
    assert numbers_of(first.plot.description).names[2] == "Predicted y"
    user.results.inputs.reset.click()
    settle(user)
    assert profiler.values == started
    assert "away" not in profiler.reading.text()


def test_categories_classes_and_pages_with_names_that_stay_text(user_of):
    rng = np.random.default_rng(0)
    numbers = dict(zip("abcdefg", rng.normal(size=(7, 200)), strict=True))
    kind = rng.choice(["p", "q"], 200)
    up = (kind == "p") != (np.arange(200) % 12 == 0)
    user = user_of(**numbers, **{"<b>kind": kind}, y=np.where(up, "<i>up", "down"))
    run, profiler = train(user), profiler_of(user)
    top = profiler.cells[0]
    assert (top.name.text(), top.choice.isVisible(), top.slider.isVisible()) == ("<b>kind", True, False)
    assert "&lt;i&gt;up" in profiler.reading.text()
    for code in (0, 1):
        top.choice.setCurrentIndex(code)
        user.results.inputs.page.setCurrentIndex(user.results.inputs.page.count() - 1)
        settle(user)
        assert [cell.isVisible() for cell in profiler.cells] == [True] * 2 + [False] * 4
        chances = drawn(top.plot, f"line/{run.classes.index('<i>up')}")
        assert (np.interp(top.plot.items_drawn["current"].value(), *chances) > 0.5) == (code == 0)
        user.results.inputs.page.setCurrentIndex(0)


def test_an_input_of_0_and_1_is_a_switch(user_of):
    rng = np.random.default_rng(0)
    x, fan = rng.normal(size=80), rng.integers(2, size=80)
    user = user_of(x=x, fan=fan, y=x + 5 * fan)
    run, top = train(user), profiler_of(user).cells[0]
    assert (top.name.text(), top.choice.isVisible(), top.slider.isVisible()) == ("fan", True, False)
    held = user.results.inputs.profiler.values[0]
    positions, predicted = drawn(top.plot, "values/0")
    assert positions.tolist() == [0, 1]
    assert predicted == pytest.approx(TrainedRun.of(run).predict([[held, 0], [held, 1]]).ravel())


def test_a_series_moves_whole_and_excludes_the_rows_that_lag_it(user_of):
    user = user_of(year=np.arange(1800, 2002), y=np.sin(np.arange(202) / 3) + np.arange(202) / 200)
    run = train(user, lags=2)
    space = InputSpace.of(run, 0, place=7)
    (profile,) = space.profiles((0.25,), [0])
    latest, earlier = run.dataset.inputs[7]
    assert profile.predicted.values[profile.current] == pytest.approx(
        TrainedRun.of(run).predict([0.25, 0.25 + earlier - latest])
    )
    user.show_tab("Fit")
    user.results.fit.against.setCurrentText("time")
    user.set(exclude="11")
    user.settle()
    assert user.plot("Fit", 1)["excluded"][0].tolist() == [1810, 1811, 1812]


def test_one_input_has_its_curve_and_band_over_the_data(user_of):
    x = np.linspace(0, 5, 200)
    user = user_of(x=x, y=np.sin(x) + np.random.default_rng(0).normal(0, 0.1, 200))
    run = train(user)
    user.show_tab("Fit")
    (stops, curve), (_, outline) = (user.plot("Fit", 2)[key] for key in ("predicted", "band"))
    np.testing.assert_allclose(curve, TrainedRun.of(run).predict(stops))
    low, high = (np.interp(x, stops, limit) for limit in (outline[: len(stops)], outline[len(stops) :][::-1]))
    measured = run.dataset.table.column("y").values
    assert 0.88 < np.mean((low < measured) & (measured < high)) < 1


def test_residuals_against_an_input(user):
    run = train(user)
    user.show_tab("Fit")
    test, residuals = run.dataset.test, (run.dataset.targets - run.evaluation.predicted)[:, 0]
    for name, x in ((run.dataset.features.inputs[1], run.dataset.inputs[:, 1]), ("the row number", np.arange(1, 201))):
        user.results.fit.against.setCurrentText(name)
        user.settle()
        np.testing.assert_allclose(user.plot("Fit", 1)["fixed/test"], [x[test], residuals[test]])


def test_the_worst_row_is_excluded_crossed_out_and_brought_back(user):
    run, tools, row = train(user), user.results.fit, user.results.row
    user.show_tab("Fit")
    measured, predicted = run.dataset.targets[:, 0], run.evaluation.predicted[:, 0]
    worst, second = np.argsort(-np.abs(measured - predicted))[:2]
    for button, place in ((tools.next, worst), (tools.next, second), (tools.previous, worst)):
        button.click()
        assert row.values.headerItem().text(0) == f"Row {place + 1}"
    user.settle()
    limits = Predictor(run).values(run.dataset.inputs[[worst]])
    shown = [float(listed(user)[name]) for name in ("95% from", "95% to")]
    held_out = predicted[worst] - limits.values.item()  # the limits lie around the listed prediction
    assert shown == pytest.approx([limits.low.item() + held_out, limits.high.item() + held_out], abs=0.01)

    row.exclude.click()
    user.settle()
    assert (user.sidebar.fields["exclude"].get(), row.exclude.text()) == (str(worst + 1), "Bring back")
    np.testing.assert_allclose(user.plot("Fit", 0)["excluded"], [[measured[worst]], [predicted[worst]]])
    assert all("excluded" in user.plot("Fit", n) for n in range(2))

    again, plot = train(user), user.results.plots["Fit"][1]
    assert worst not in again.dataset.rows
    (x,), (y,) = drawn(plot, "excluded")
    assert (x, x + y) == pytest.approx((TrainedRun.of(again).predict(run.dataset.inputs[worst])[0], measured[worst]))
    user.qtbot.wait(50)
    user.qtbot.mouseClick(plot.viewport(), LEFT, pos=pixel(plot, x, y))
    user.settle()
    assert (row.values.headerItem().text(0), listed(user)["used for"]) == (f"Row {worst + 1}", "nothing")
    row.exclude.click()
    user.settle()
    assert user.sidebar.fields["exclude"].get() == ""
    assert "excluded" not in plot.items_drawn
    assert "brought back" in plot.items_drawn


def test_a_drag_with_shift_excludes_the_rows_in_the_box(user):
    train(user)
    user.show_tab("Fit")
    user.results.fit.against.setCurrentText("the row number")
    user.settle()
    user.qtbot.wait(50)
    plot, shift = user.results.plots["Fit"][1], Qt.KeyboardModifier.ShiftModifier
    low, high = plot.plotItem.vb.viewRange()[1]
    margin = 0.03 * (high - low)
    start, end = pixel(plot, 20.5, low + margin), pixel(plot, 30.5, high - margin)
    user.qtbot.mousePress(plot.viewport(), LEFT, shift, start)
    for point in ((start + end) / 2, end):
        user.qtbot.wait(20)
        move = QMouseEvent(QEvent.Type.MouseMove, QPointF(point), QPointF(point), Qt.MouseButton.NoButton, LEFT, shift)
        QApplication.sendEvent(plot.viewport(), move)
    user.qtbot.mouseRelease(plot.viewport(), LEFT, shift, end)
    assert user.sidebar.fields["exclude"].get() == "21-30"
    user.results.fit.restore.click()
    assert user.sidebar.fields["exclude"].get() == ""


def test_a_half_typed_list_and_another_tables_list_are_left_alone(user, make_table, tmp_path):
    run, row = train(user), user.results.row
    user.results.fit.next.click()
    user.set(exclude="7-")
    assert not row.exclude.isEnabled()
    write_csv(make_table(a=np.arange(200.0) % 7, y=np.arange(200.0) % 11), tmp_path / "other.csv")
    user.open(tmp_path / "other.csv")
    row.show_row(run, 0)
    assert not row.exclude.isEnabled()
