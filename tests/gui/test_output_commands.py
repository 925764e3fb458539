import csv
import runpy
from threading import Event, current_thread, main_thread

import numpy as np
import openpyxl
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QLabel

import wdgui
from wdgui import report
from wdgui.api.run import TrainedRun
from wdgui.data.synthetic.bilinear import bilinear
from wdgui.gui.dialogs.predict import files_page
from wdgui.tables.writers.csv_file import write_csv

pytestmark = pytest.mark.qt_log_ignore(r"This plugin does not support raise\(\)", extend=True)

HOSTILE = ('<b>a</b> & "b" */', "温度\nλ", "<script>y</script>")


def with_run(user, run, path):
    TrainedRun.of(run).save(path)
    user.open(path)
    return user


@pytest.fixture
def trained(new_user, fixed_run, tmp_path):
    return with_run(new_user(), fixed_run, tmp_path / "session.h5")


def predict_dialog(user):
    user.window.commands.toolbar.widgetForAction(user.window.output_commands.predict).click()
    user.settle()
    return user.window.output_commands.dialogs[user.workspace.runs.focus]


def choose(user, act, file):
    user.file = file
    user.take_dialogs()
    act()
    user.settle()


def column(path, name):
    with path.open(encoding="utf-8", newline="") as file:
        return [row[name] for row in csv.DictReader(file)]


def test_without_a_run_the_actions_say_why(user):
    using = user.window.output_commands
    actions = (using.predict, using.export, using.report)
    assert all(not action.isEnabled() and "no run" in action.toolTip() for action in actions)
    user.train(method="fixed", epochs=100)
    assert all(action.isEnabled() and "no run" not in action.toolTip() for action in actions)


def test_pause_and_predict_each_have_a_key(trained, qtbot):
    def press(key):
        trained.window.activateWindow()
        trained.wait_until(trained.window.isActiveWindow)
        qtbot.keyClick(trained.window, key, Qt.KeyboardModifier.ControlModifier)

    trained.start_long_run()
    press(Qt.Key.Key_P)
    assert trained.workspace.workers.paused
    assert not trained.window.output_commands.dialogs
    trained.click("stop")
    trained.settle()
    press(Qt.Key.Key_P)
    assert not trained.window.output_commands.dialogs
    press(Qt.Key.Key_D)
    assert list(trained.window.output_commands.dialogs) == [trained.workspace.runs.focus]


def test_a_file_is_shown_with_its_predictions_in_view_and_saved(trained, fixed_run, bilinear_file, tmp_path):
    page = predict_dialog(trained).files
    page.window().resize(500, 400)
    assert not page.save.isEnabled()
    choose(trained, page.files.click, bilinear_file)
    trained.qtbot.wait(20)
    expected, model = TrainedRun.of(fixed_run).predict(bilinear()), page.view.grid.model()
    half = page.prediction.table.column("y_high").values[3] - expected[3]
    assert model.headerData(0, Qt.Orientation.Horizontal) == "y_predicted"
    assert float(model.index(3, 0).data()) == pytest.approx(expected[3], abs=half / 20)
    assert [view.description.title for view in page.view.plots] == ["Histogram of the predictions", "Residuals"]
    assert "160" in page.notes.toPlainText()  # the rows trained on
    choose(trained, page.save.click, tmp_path / "out")
    assert np.array(column(tmp_path / "out.csv", "y_predicted"), float) == pytest.approx(expected)
    choose(trained, page.report.click, tmp_path / "out")
    assert f"<tr><td>4</td><td>{model.index(3, 0).data()}</td>" in (tmp_path / "out.html").read_text("utf-8")


def test_predictions_go_to_a_workbook_but_not_over_the_training_file(user, bilinear_file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = wdgui.fit(bilinear_file.name, "y", method="fixed", epochs=2)
    monkeypatch.chdir(tmp_path.parent)
    write_csv(bilinear(seed=1), tmp_path / "new.csv")
    page, content = predict_dialog(with_run(user, run, tmp_path / "s.h5")).files, bilinear_file.read_bytes()
    choose(user, page.files.click, tmp_path / "new.csv")
    choose(user, page.save.click, bilinear_file)
    assert "holds the data of the run" in page.job_bar.alert.text()
    assert bilinear_file.read_bytes() == content
    choose(user, page.save.click, tmp_path / "out.xlsx")
    assert "y_predicted" in next(openpyxl.load_workbook(tmp_path / "out.xlsx").active.values)


def test_a_dropped_folder_is_stacked(trained, tmp_path):
    (folder := tmp_path / "new").mkdir()
    for name in "ab":
        write_csv(bilinear(), folder / f"{name}.csv")
    dialog, data = predict_dialog(trained), QMimeData()
    data.setUrls([QUrl.fromLocalFile(folder)])
    keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    dialog.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, *keys))
    trained.settle()
    assert dialog.files.view.grid.model().rowCount() == 2 * len(bilinear())
    for name in ("a.csv", "c.csv"):
        choose(trained, dialog.files.save.click, folder / name)
        assert "Choose another" in dialog.files.job_bar.alert.text()
    assert sorted(file.name for file in folder.iterdir()) == ["a.csv", "b.csv"]


def test_a_file_that_cannot_be_predicted_clears_the_last_and_says_why(trained, bilinear_file, tmp_path):
    page = predict_dialog(trained).files
    choose(trained, page.files.click, bilinear_file)
    (tmp_path / "other.csv").write_text("u,v\n1,2\n3,4\n")
    choose(trained, page.files.click, tmp_path / "other.csv")
    assert "other.csv has no column" in page.job_bar.alert.text()
    assert page.job_bar.alert.isVisible()
    assert (page.view.grid.model().rowCount(), page.save.isEnabled()) == (0, False)


def test_a_large_file_streams_and_can_be_cancelled(trained, fixed_run, bilinear_file, tmp_path, monkeypatch):
    monkeypatch.setattr(files_page, "MOST_BYTES_SHOWN", 100)
    page, out = predict_dialog(trained).files, tmp_path / "out.csv"
    choose(trained, lambda: page.predict([bilinear_file]), out)
    assert page.view.grid.model().rowCount() == 0
    assert "160" in page.notes.toPlainText()
    assert np.array(column(out, "y_predicted"), float) == pytest.approx(TrainedRun.of(fixed_run).predict(bilinear()))

    stream, go_on = files_page.predict_files, Event()

    def slowly(*arguments, watch, reference):
        watch(0.5)
        go_on.wait(30)
        return stream(*arguments, watch=watch, reference=reference)

    monkeypatch.setattr(files_page, "predict_files", slowly)
    out.write_text("earlier")
    page.predict([bilinear_file])
    trained.wait_until(lambda: page.job_bar.progress.text() == "50%")
    page.job_bar.cancel.click()
    go_on.set()
    trained.settle()
    assert "Cancelled" in page.job_bar.message.text()
    assert out.read_text() == "earlier"


def test_typed_values_answer_in_plain_text(new_user, make_table, tmp_path):
    a, b, y = (each.values for each in bilinear().columns)
    table = make_table({HOSTILE[2]: "mV"}, **dict(zip(HOSTILE, (a, b, y), strict=True)))
    run = wdgui.fit(table, HOSTILE[2], method="fixed", epochs=100)
    user = with_run(new_user(), run, tmp_path / "session.h5")
    dialog = predict_dialog(user)
    page = dialog.typed

    def enter(text):
        page.controls[HOSTILE[0]].setText(text)
        page.controls[HOSTILE[1]].setText("0.25")
        user.settle()

    enter("0.5")
    value, interval = page.result.text().removeprefix(f"{HOSTILE[2]} = ").split(" mV\n95% interval: ")
    low, high = map(float, interval.removesuffix(" mV").split(" to "))
    places = 1 - int(np.floor(np.log10((high - low) / 2)))
    assert float(value) == round(TrainedRun.of(run).predict([[0.5, 0.25]])[0], places)
    assert low < float(value) < high
    assert not page.warning.text()
    assert page.plots[0].items_drawn["interval"].getData()[0][:2] == pytest.approx([low, high], abs=10**-places)
    enter("500")
    assert "away from the training rows" in page.warning.text()
    enter("<i>much")
    assert '"<i>much" is not a number' in page.alert.text()
    assert not page.result.text()
    labels = [label for label in dialog.findChildren(QLabel) if "<" in label.text()]
    assert len(labels) == 4
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in labels)


def test_a_category_is_a_choice_and_a_class_has_its_chances(new_user, make_table, tmp_path):
    kind = np.resize(["<b>lead", "tin"], 200)
    table = make_table(x=bilinear().columns[0].values, kind=kind, verdict=np.where(kind == "tin", "pass", "fail"))
    run = wdgui.fit(table, "verdict", inputs=("x", "kind"), method="fixed", epochs=100)
    user = with_run(new_user(), run, tmp_path / "session.h5")
    page = predict_dialog(user).typed
    for label, verdict in (("tin", "pass"), ("<b>lead", "fail")):
        page.controls["kind"].setCurrentText(label)
        user.settle()
        assert page.result.text().startswith(f"verdict = {verdict}")
        assert page.notes.text().startswith(f"{verdict}: ")


def test_a_series_opens_with_its_forecast(new_user, make_table, tmp_path):
    level = np.sin(np.arange(202) / 3)
    table = make_table(year=np.arange(1800.0, 2002), level=level)
    run = wdgui.fit(table, "level", lags=2, method="fixed", epochs=100)
    user = with_run(new_user(), run, tmp_path / "session.h5")
    dialog = predict_dialog(user)
    shown, expected = dialog.files.prediction.table, TrainedRun.of(run).predict([level[:-3:-1]])[0]
    assert shown.column("year").values[-1] == 2002
    assert shown.column("level_predicted").values[-1] == pytest.approx(expected)
    view, last = dialog.files.view, len(shown) - 1
    user.qtbot.waitUntil(lambda: view.keys.rowAt(0) == view.grid.rowAt(0) > 0)  # the time stays beside its row
    assert view.keys.model().index(last, 0).data() == "2002"
    text, half = view.grid.model().index(last, 0).data(), shown.column("level_high").values[-1] - expected
    assert len(text.split(".")[1]) == 1 - np.floor(np.log10(half))
    assert float(text) == pytest.approx(expected, abs=half / 20)
    assert view.plots[0].items_drawn["forecast 0"].getData()[1] == pytest.approx([expected])
    dialog.typed.controls["level"].setText(f"{level[-2]}; {level[-1]}")
    user.settle()
    assert dialog.typed.result.text().split()[2] == text


def test_exports_hold_the_committee_or_one_network(trained, fixed_run, tmp_path):
    using, inputs = trained.window.output_commands, np.array([[0.1, 0.2], [0.7, 0.4]])
    choose(trained, using.menu.formats["numpy"].trigger, tmp_path / "all.py")
    assert "all.py" in using.job_bar.message.text()
    using.menu.single.setChecked(True)
    choose(trained, using.menu.formats["numpy"].trigger, tmp_path / "one.py")
    whole, one = (runpy.run_path(tmp_path / name)["predict"](inputs).ravel() for name in ("all.py", "one.py"))
    assert whole == pytest.approx(TrainedRun.of(fixed_run).predict(inputs), abs=1e-9)
    assert one != pytest.approx(whole, abs=1e-9)
    choose(trained, using.menu.rows.trigger, tmp_path / "rows.csv")
    assert column(tmp_path / "rows.csv", "split").count("test") == fixed_run.dataset.test.sum()
    for action, words in ((using.menu.command, "wdgui train"), (using.menu.python, "wdgui.fit(")):
        choose(trained, action.trigger, "")
        assert words in QGuiApplication.clipboard().text()


def test_the_smallest_model_is_exported_in_float32(trained, tmp_path, monkeypatch):
    monkeypatch.setattr("wdgui.gui.dialogs.export_menu.QInputDialog.getDouble", lambda *_: (12.0, True))
    menu = trained.window.output_commands.menu
    monkeypatch.setattr(menu, "popup", lambda place: None)  # the offscreen platform cannot show one
    menu.single.trigger()
    menu.smallest.trigger()
    assert "12% more error" in menu.smallest.text()
    assert not menu.single.isChecked()
    choose(trained, menu.float32.trigger, tmp_path / "small.c")
    text = (tmp_path / "small.c").read_text("utf-8")
    assert "where 12% was allowed" in text
    assert "void wdgui_predict(const float *inputs" in text


def test_a_format_that_cannot_hold_the_run_says_why(trained, tmp_path, monkeypatch):
    monkeypatch.setattr("wdgui.gui.dialogs.export_menu.refusal", lambda run, key: "No step." * (key == "c"))
    using = trained.window.output_commands
    using.menu.aboutToShow.emit()
    assert [key for key, action in using.menu.formats.items() if "cannot hold" in action.text()] == ["c"]
    choose(trained, using.menu.formats["c"].trigger, tmp_path / "model.c")
    assert using.job_bar.alert.text() == "No step."
    assert not (tmp_path / "model.c").exists()


def test_no_output_replaces_data_or_a_session_or_a_file_not_asked_about(user, bilinear_file, tmp_path):
    user.train(method="fixed", epochs=100)
    user.save(session := tmp_path / "session.h5")
    using, page = user.window.output_commands, predict_dialog(user).files
    write_csv(bilinear(), new := tmp_path / "new.csv")
    choose(user, page.files.click, new)
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    writers = [(action.trigger, using.job_bar) for action in (using.report, using.menu.rows, using.menu.formats["c"])]
    tries = [
        (*writer, file) for writer in [*writers, (page.save.click, page.job_bar)] for file in (bilinear_file, session)
    ]
    for act, job_bar, file in [*tries, (page.save.click, page.job_bar, new), (*writers[1], tmp_path / "new")]:
        choose(user, act, file)
        assert file.name in job_bar.alert.text()
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_the_report_is_written_off_the_window_thread_and_offered(trained, tmp_path, monkeypatch):
    using, out, opened, threads = trained.window.output_commands, tmp_path / "report.html", [], []
    for name in ("gather", "write_page"):
        real = getattr(report, name)
        monkeypatch.setattr(report, name, lambda *given, real=real: threads.append(current_thread()) or real(*given))
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: not opened.append(url.toLocalFile()))
    choose(trained, using.report.trigger, out)
    assert "<img" in out.read_text() or "<svg" in out.read_text()
    assert len(threads) == 2
    assert main_thread() not in threads
    using.job_bar.open.click()
    assert opened == [str(out)]


def test_a_report_is_cancelled_between_its_figures(trained, tmp_path, monkeypatch):
    using, drawn, cancelled = trained.window.output_commands, [], Event()

    def pictures(contents):
        for number in range(5):
            drawn.append(number)
            if number == 1:
                assert cancelled.wait(120)
            yield number

    monkeypatch.setattr(report, "pictures", pictures)
    trained.file = tmp_path / "report.html"
    trained.take_dialogs()
    using.report.trigger()
    trained.wait_until(lambda: len(drawn) == 2)
    using.job_bar.cancel.click()
    cancelled.set()
    trained.settle()
    assert drawn == [0, 1]
    assert "Cancelled" in using.job_bar.message.text()
    assert using.report.isEnabled()
    assert not (tmp_path / "report.html").exists()
