"""The Solve dialog, and the profiler with several targets and its contour map."""

import re

import numpy as np
import pytest
from matplotlib.path import Path
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFormLayout, QScrollArea

import wdgui
from wdgui.plots.runs.solutions import solution_plot
from wdgui.prediction.solving import solve


@pytest.fixture
def user(user, process_run):
    user.workspace.runs.add(process_run)
    user.settle()
    return user


def series(plot):
    return {each.key: each for each in plot.series}


def shaded(area, *points):
    return Path(np.column_stack([area.x, area.y])).contains_points(points).tolist()


@pytest.mark.qt_log_ignore("This plugin does not support raise", extend=True)
def test_the_dialog_follows_its_goals_and_the_report_holds_its_answer(user, tmp_path):
    commands = user.window.output_commands
    commands.solve.trigger()
    (dialog,) = commands.solvers.values()

    def ask(name, choice, *texts):
        user.settle()
        dialog.rows[name].choice.setCurrentText(choice)
        for box, text in zip(dialog.rows[name].boxes, texts, strict=False):
            box.setText(text)
        user.wait_until(lambda: not (dialog.pause.isActive() or commands.busy))
        table = dialog.table
        return {table.item(row, 0).text(): table.item(row, 1).text() for row in range(table.rowCount())}

    assert float(ask("impurity", "Within", "", "2")["a"]) == pytest.approx(0.1, abs=0.02)
    assert {"contours", "limit/0", "current"} <= dialog.plot.items_drawn.keys()
    ask("c", "Fixed at", "none at all")
    assert "is not a number" in dialog.alert.text()
    assert not dialog.table.isVisible()
    assert ask("c", "Fixed at", "0.5")["c, fixed"] == "0.5"
    dialog.copy.click()
    assert "c, fixed\t0.5" in QGuiApplication.clipboard().text().splitlines()
    least = dialog.rows["impurity"].boxes[0]
    assert least.width() > least.fontMetrics().horizontalAdvance(least.placeholderText()) + 20
    assert not dialog.findChild(QScrollArea).horizontalScrollBar().maximum()
    dialog.reject()
    user.file = tmp_path / "report.html"
    user.take_dialogs()
    commands.report.trigger()
    user.settle()
    assert "<td>c, fixed</td><td>0.5</td>" in user.file.read_text(encoding="utf-8")


def test_the_profiler_shows_all_targets_keeps_its_settings_and_maps_limits(user):
    tab = user.results.inputs

    def settle():
        user.wait_until(lambda: not (user.working or tab.profiler.undrawn))
        return list(tab.profiler.values), [cell.name.text() for cell in tab.profiler.cells[:3]]

    user.window.resize(1366, 900)
    user.show_tab("Inputs")
    settle()
    cell = tab.profiler.cells[0]
    assert [each.description.y.label for each in cell.plots] == ["Predicted yield", "Predicted impurity"]
    wide, narrow = (series(cell.plot.description)[key].y for key in ("band", "curve band"))
    assert 0 < narrow[-1] - narrow[0] < (wide[-1] - wide[0]) / 2
    cell.slider.setValue(20)
    before = settle()
    user.results.target.setCurrentIndex(1)
    user.settle()
    assert settle() == before

    page = tab.contours
    tab.views.setCurrentWidget(page)
    page.across.setCurrentText("a")
    page.upright.setCurrentText("b")
    page.limited.setCurrentText("impurity")
    user.qtbot.keyClicks(list(page.boxes.values())[1], "2")
    settle()
    assert page.plot.description.title == "Predicted impurity"
    assert shaded(series(page.plot.description)["limit/0"], (0.5, -0.4), (0.5, -0.6)) == [True, False]
    page.plot.clicked.emit(0.25, -0.5)
    assert settle()[0][:2] == [0.25, -0.5]


@pytest.mark.parametrize("across", [("a", "c"), ("c", "a")])
def test_a_limit_that_leaves_a_hole_is_drawn_along_the_true_ellipse(process_run, across):
    answer = solve(process_run, "yield>79.7")
    drawn = series(solution_plot(process_run, answer, across=across))
    edge = dict(zip(across, (drawn["goal/0"].x[:-1], drawn["goal/0"].y[:-1]), strict=True))
    assert 3.125 * (edge["a"] - 0.5) ** 2 + edge["c"] ** 2 == pytest.approx(0.3, abs=0.03)
    assert shaded(drawn["limit/0"], (drawn["current"].x[0], drawn["current"].y[0]), (-0.7, -0.6)) == [False, True]


def test_a_calibration_is_drawn_with_each_solutions_interval(process_run):
    answer = solve(process_run, "yield=79", {"a": 0.5, "c": 0})
    drawn = series(solution_plot(process_run, answer))
    assert drawn["current"].x == pytest.approx(0.3 + np.sqrt(0.32) * np.array([-1, 1]), abs=0.02)
    assert tuple(drawn["intervals"].x[:2]) == answer.solutions[0].input_intervals["b"]


def test_a_series_hour_has_a_bar_but_no_place_in_the_profiler(new_user):
    times = np.arange("2024-01-01T00", "2024-01-09T10", dtype="M8[h]")
    load = 3.0 * (np.arange(len(times)) % 24 > 11) + np.random.default_rng(0).normal(size=len(times))
    run = wdgui.fit({"time": times, "load": load}, "load", lags=1, calendar="try", method="fixed", epochs=20)
    user = new_user()
    user.workspace.runs.add(run)
    user.show_tab("Inputs")
    tab = user.results.inputs
    user.wait_until(lambda: not (user.working or tab.profiler.undrawn))
    user.settle()
    assert tab.ranking.description.y.categories == ("hour", "load")
    tab.ranking.clicked.emit(0.0, 0.0)
    user.settle()
    assert [cell.name.text() for cell in tab.profiler.cells if cell.isVisible()] == ["load, latest"]


@pytest.mark.qt_log_ignore("This plugin does not support raise", extend=True)
def test_the_goals_of_classes_can_be_told_apart(user, polynomial_run):
    target = "outcome of the inspection"
    x = np.random.default_rng(0).normal(size=200)
    labels = np.where(x + np.cos(40 * x) > 0, "passed", "failed")
    user.workspace.runs.add(polynomial_run({"x": x, target: labels}, target, degree=1))
    user.window.output_commands.solve.trigger()
    user.settle()
    (dialog,) = user.window.output_commands.solvers.values()
    form = dialog.findChild(QScrollArea).findChild(QFormLayout)
    titles = [form.labelForField(row).text() for row in dialog.rows.values()]
    assert titles == ["probability of failed", "probability of passed", "x"]
    dialog.rows[f"{target}_p_failed"].choice.setCurrentText("Maximise")
    user.wait_until(dialog.table.isVisible)
    assert re.fullmatch(r"The highest probability of failed is [01]\.\d{3}\.", dialog.headline.text())
