import os
import shutil
import subprocess
import sys
from threading import Event

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMessageBox

import wdgui
from wdgui import session
from wdgui.api.run import TrainedRun
from wdgui.data.examples import EXAMPLES
from wdgui.gui.state.workers import BackgroundJob
from wdgui.text.choice import why_stopped

Button = QMessageBox.StandardButton


def longest_curve(user):
    return max((len(x) for x, _ in user.plot("Training", 0).values()), default=0)


def test_open_train_watch_save_and_reopen(user, new_user, bilinear_file, tmp_path, monkeypatch):
    lengths, counted, norms, bars = set(), set(), set(), set()
    report, held, looked, enough = BackgroundJob.report, Event(), Event(), Event()

    def seen_live():
        return len(lengths - {0}) >= 2 and len(norms) >= 2 and any(0 < n < 400 for n in counted) and max(bars) > 0

    def report_and_wait(job, progress):
        """The window skips records that it has no time for, so on a busy machine it could miss a whole stage."""
        report(job, progress)
        if len(lengths) > 3 and len(norms) > 3 and not progress.history.estimates:
            return  # nothing new can be seen before the first network stops
        held.set()
        while not (enough.is_set() or job.stop.is_set() or looked.wait(0.01)):
            pass
        looked.clear()

    def watch():
        job = user.workspace.workers.training
        if job and held.is_set() and user.results._drawn_progress is job.progress and not user.results.stale:
            lengths.add(longest_curve(user))
            counted.add(sum(y.sum() for key, (_, y) in user.plot("Training", 1).items() if key.endswith("lambda1")))
            norms.update(len(x) for x, _ in user.plot("Training", 2).values())
            bars.add(user.window.commands.progress.value())
            if seen_live():
                enough.set()
            held.clear()
            looked.set()
        return not job

    monkeypatch.setattr(BackgroundJob, "report", report_and_wait)
    user.set(method="estimate", networks=400, patience=1500, epochs=4000)
    user.click("train")
    user.wait_until(watch)
    assert seen_live()
    user.settle()
    run = user.workspace.runs.focus
    assert user.results.summary.text().startswith("test error: 0.1")
    assert "straight line" in user.results.summary.figures[0].toolTip()
    assert user.results.tabs.currentWidget() is user.results.pages["Fit"]
    drawn, predicted = user.everything_drawn(), TrainedRun.of(run).predict(bilinear_file)
    assert drawn["Training", 1, "estimate/lambda1"][1][1::2].sum() == 400  # the outline has two corners a bin
    np.testing.assert_array_equal(drawn["Fit", 0, "estimate/test"][0], run.dataset.targets[run.dataset.test, 0])

    user.save(tmp_path / "work")
    assert not user.window.isWindowModified()
    rows = wdgui.read(bilinear_file)
    bilinear_file.unlink()
    other = new_user()
    other.open(tmp_path / "work.h5")
    np.testing.assert_equal(other.everything_drawn(), drawn)
    np.testing.assert_array_equal(TrainedRun.of(other.workspace.runs.focus).predict(rows), predicted)
    assert other.results.summary.text() == user.results.summary.text()
    assert other.workspace.settings.complete() == run.settings
    assert other.train().evaluation.scores == run.evaluation.scores


def test_the_window_gives_what_python_gives(user, bilinear_file):
    assert user.train().evaluation.scores == wdgui.fit(bilinear_file, "y").evaluation.scores


def test_stop_keeps_what_was_learned_and_another_run_can_start_at_once(user):
    user.start_long_run()
    user.wait_until(lambda: user.workspace.workers.training.progress.history.curves[0].epochs[-1] > 200)
    user.click("stop")
    user.train(method="early-stopping", epochs=None)
    stopped, second = user.workspace.runs.all
    assert why_stopped(stopped.training.stops) == "stopped by the user"
    assert stopped.evaluation.scores[0].rmse < stopped.evaluation.scores[0].linear / 2
    assert "stopped early" in why_stopped(second.training.stops)
    assert user.workspace.runs.focus is second
    user.show_tab("Training")
    assert user.plot("Training", 0)
    assert all(key.startswith("early-stopping/") for key in user.plot("Training", 0))


def test_closing_during_a_run_asks_and_then_ends_it(user):
    user.start_long_run()
    user.answer = Button.Cancel
    assert not user.close()
    assert user.workspace.workers.training
    user.answer = Button.Discard
    assert user.close()
    question = "One run is not saved. Save it?\nThe training under way is stopped, and saved as far as it has come."
    assert user.questions == [question] * 2


def test_closing_during_a_run_can_save_it(user, tmp_path):
    user.start_long_run()
    user.answer, user.file = Button.Save, tmp_path / "kept.h5"
    user.close()
    user.wait_until(lambda: not user.window.isVisible())
    assert why_stopped(wdgui.load(user.file).training.stops) == "stopped by the user"


def test_a_failed_save_keeps_the_window_open_and_the_file_whole(user, bilinear_file):
    user.train(method="fixed")
    before = bilinear_file.read_bytes()
    user.answer, user.file = Button.Save, bilinear_file
    user.close()
    user.settle()
    assert user.window.isVisible()
    assert "not a wdgui session" in user.window.alert.text()
    assert bilinear_file.read_bytes() == before


def test_saved_runs_close_without_a_question_and_keep_what_others_added(user, bilinear_file, tmp_path):
    path = tmp_path / "shared.h5"
    user.train(method="fixed")
    user.save(path)
    wdgui.fit(bilinear_file, "y", method="early-stopping").save(path)
    user.train(lambda_=0.1)
    user.save(path)
    assert [run.name for run in session.load(path)] == ["fixed", "early-stopping", "fixed-2"]
    assert user.close()
    assert not user.questions


def test_opening_a_session_asks_about_unsaved_runs(user, bilinear_file, tmp_path):
    wdgui.fit(bilinear_file, "y", method="early-stopping").save(tmp_path / "other.h5")
    mine = user.train(method="fixed")
    user.answer = Button.Cancel
    user.open(tmp_path / "other.h5")
    assert user.workspace.runs.all == [mine]
    user.answer = Button.Discard
    user.open(tmp_path / "other.h5")
    assert [run.name for run in user.workspace.runs.all] == ["early-stopping"]


@pytest.mark.parametrize("content", [b"", b"\x00\x01\x02\xff" * 50, b"\x89HDF\r\n\x1a\n cut short"])
def test_a_bad_file_gets_a_message_and_changes_nothing(user, tmp_path, content):
    run = user.train(method="fixed")
    source = user.workspace.source
    (tmp_path / "bad.csv").write_bytes(content)
    user.open(tmp_path / "bad.csv")
    assert user.window.alert.isVisible()
    assert "bad.csv" in user.window.alert.text()
    assert (user.workspace.source, user.workspace.runs.all, user.workspace.runs.focus) == (source, [run], run)


def test_a_dropped_file_is_ready_to_train(new_user, bilinear_file):
    user, data = new_user(), QMimeData()
    assert not user.window.commands.train.isEnabled()
    data.setUrls([QUrl.fromLocalFile(bilinear_file)])
    how = (Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(user.window, QDragEnterEvent(QPointF(9, 9), *how))
    QApplication.sendEvent(user.window, QDropEvent(QPointF(9, 9), *how))
    user.settle()
    assert user.sidebar.dataset.testing.text().endswith("tested on 40 rows (at random); 160 rows train.")
    features = user.train(method="fixed").model.features
    assert (features.targets, features.inputs) == (("y",), ("x1", "x2"))


@pytest.mark.parametrize("key", EXAMPLES)
def test_each_example_opens_ready_to_train(new_user, key):
    user = new_user()
    user.window.commands.examples[key].trigger()
    user.settle()
    assert "rows" in user.sidebar.dataset.testing.text()
    assert user.workspace.settings.complete().dataset.target == EXAMPLES[key].settings.target
    assert not user.sidebar.dataset.alert.isVisible()


def test_runs_are_ranked_marked_and_overlaid(user):
    user.train(method="fixed", lambda_=0.001, test_share=0.21)
    user.train(lambda_=1.0, test_share=0.2)
    user.train(lambda_=0.002)
    listing = user.window.runs
    assert [listing.topLevelItem(n).text(0) for n in range(3)] == ["fixed-3", "fixed-2", "fixed"]
    assert [listing.topLevelItem(n).text(6).startswith("≠") for n in range(3)] == [False, False, True]
    listing.topLevelItem(1).setCheckState(0, Qt.CheckState.Checked)
    user.settle()
    assert set(user.plot("Fit", 0)) == {"fixed-3/test", "fixed-2/test"}
    listing.setCurrentItem(listing.topLevelItem(1))
    user.settle()
    assert set(user.plot("Fit", 0)) == {"fixed-2/test", "fixed-2/training"}
    assert "λ = 1, fixed" in user.results.pages["λ"].details.text()


def test_clicking_a_point_shows_its_row(user):
    run = user.train(method="fixed")
    plot = user.results.plots["Fit"][0]
    user.qtbot.wait(50)
    place = int(run.dataset.targets.argmax())
    spot = plot.plotItem.vb.mapViewToScene(QPointF(run.dataset.targets[place, 0], run.evaluation.predicted[place, 0]))
    user.qtbot.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=plot.mapFromScene(spot))
    assert user.results.row.isVisible()
    assert user.results.row.values.headerItem().text(0) == f"Row {place + 1}"


REAL_WINDOW = """
import sys
from wdgui.gui.application import application, open_window
window = open_window()
assert window.isVisible() and not {"pyqtgraph", "tensorflow"} & set(sys.modules)
window.commands.examples["sunspots"].trigger()
app, workspace = application(), window.workspace
workspace.source_opened.connect(lambda *_: workspace.train(window.workspace.settings.complete()))
workspace.runs.changed.connect(lambda: workspace.runs.all and app.exit())
workspace.workers.failed.connect(lambda _: app.exit())
app.exec()
window.shut_down()
print(app.platformName(), window.results.summary.text(), window.minimumSizeHint().width() <= 1366)
"""


@pytest.mark.skipif(not shutil.which("xvfb-run"), reason="needs Xvfb")
def test_a_real_window_is_up_before_tensorflow_and_trains():
    command = ["xvfb-run", "-a", "-s", "-screen 0 1366x768x24", sys.executable, "-c", REAL_WINDOW]
    environment = os.environ | {"QT_QPA_PLATFORM": "xcb"}
    result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stderr
    assert result.stdout.startswith("xcb test error")
    assert result.stdout.split()[-1] == "True"


def test_settings_that_leave_nothing_to_train_on_are_not_called_ready(user):
    user.set(test_last=199)
    user.settle()
    assert user.results.summary.title.text() == "Cannot train yet"
    assert "too few rows" in user.results.summary.sentence.text()
    user.set(test_last=40)
    user.settle()
    assert user.results.summary.title.text() == "Ready to train"


def test_a_warning_stands_beside_the_headline_of_its_run_only(user):
    user.train(method="fixed", lambda_=10, epochs=50)
    assert user.results.summary.warnings[0].isVisible()
    assert "not clearly better than the target's mean" in user.results.summary.warnings[0].message.text()
    user.train(method="fixed", lambda_=1e-4, epochs=100)
    assert not user.results.summary.warnings[0].isVisible()
