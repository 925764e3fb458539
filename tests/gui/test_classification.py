import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication
from sklearn.metrics import confusion_matrix

from wdgui.tables.table import Column, Table
from wdgui.tables.writers.csv_file import write_csv

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def signs_file(tmp_path, bilinear_columns):
    x1, x2, y = bilinear_columns.values()
    labels = np.where(y > 0, "<b>same</b>", "other").astype(object)
    write_csv(Table("signs", (Column("x1", x1), Column("x2", x2), Column("sign", labels))), tmp_path / "signs.csv")
    return tmp_path / "signs.csv"


def set_working_points(user, run):
    """Drag the threshold, ask for a false rate and for a wrong one, and go back to the likeliest class."""
    controls, view, runs = user.results.working_point, user.results.plots["Fit"][2], user.workspace.runs
    user.qtbot.wait(50)
    height = np.mean(view.viewRange()[1])
    start, end = (view.mapFromScene(view.zoom.mapViewToScene(QPointF(x, height))) for x in (0, 0.6))
    user.qtbot.mouseMove(view.viewport(), start)
    QApplication.sendEvent(view.viewport(), moved(start, Qt.MouseButton.NoButton))
    user.qtbot.mousePress(view.viewport(), LEFT, pos=start)
    for point in ((start + end) / 2, end):
        user.qtbot.wait(20)
        QApplication.sendEvent(view.viewport(), moved(point, LEFT))
    user.qtbot.mouseRelease(view.viewport(), LEFT, pos=end)
    user.settle()
    assert runs.focus.model.working_point.threshold == pytest.approx(0.8, abs=0.02)  # odds of 4
    assert user.results.summary.text().startswith('of "other" found')

    for typed in ("0.1", "7"):
        controls.false_rate.clear()
        user.qtbot.keyClicks(controls.false_rate, typed + "\r")
        user.settle()
        assert runs.focus.model.working_point.false_rate == 0.1
    assert "must be a number" in controls.alert.text()
    assert [each.identifier for each in runs.all] == [run.identifier]
    controls.positive.setCurrentIndex(0)
    controls.positive.activated.emit(0)
    user.settle()
    assert runs.focus.model.working_point is None


def moved(point, buttons):
    place, plain = QPointF(point), Qt.KeyboardModifier.NoModifier
    return QMouseEvent(QEvent.Type.MouseMove, place, place, Qt.MouseButton.NoButton, buttons, plain)


def test_a_classifier_gets_its_own_plots_and_words_and_regression_gets_its_back(new_user, signs_file, bilinear_file):
    user = new_user()
    user.open(signs_file)
    run = user.train(method="fixed", epochs=100)
    assert user.results.summary.text().startswith("test accuracy")
    user.show_tab("Training")
    assert user.results.plots["Training"][0].getAxis("left").labelText == "Cross-entropy"
    validation = user.plot("Training", 0)["fixed/Fixed λ/validation"][1]
    assert 10 ** validation[-1] == pytest.approx(run.training.validation_error, rel=1e-5)

    user.show_tab("Fit")
    test = run.dataset.test
    true, predicted = run.dataset.targets[test].argmax(axis=1), run.evaluation.predicted[test]
    cells = user.results.plots["Fit"][0].items_drawn
    written = [[int(cells[f"{row}/{column}"].toPlainText()) for column in (0, 1)] for row in (0, 1)]
    assert written == confusion_matrix(true, predicted.argmax(axis=1)).tolist()
    curves, result = user.plot("Fit", 1), run.evaluation.results[0]
    for key, measures in (("fixed", result.model), ("/logistic", result.logistic)):
        assert np.trapezoid(*curves[key][::-1]) == pytest.approx(measures.auc, abs=0.01)
    set_working_points(user, run)

    user.open(bilinear_file)
    user.train(method="fixed", epochs=100)
    user.show_tab("Fit")
    assert user.results.plots["Fit"][1].description.title == "Residuals"
    assert "zero" in user.results.plots["Fit"][1].items_drawn
