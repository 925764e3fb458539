"""Five jobs from start to finish, by the controls that a person would use, with a count of their actions."""

import csv
import ctypes
import re
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QFileDialog, QMessageBox

from wdgui.data.examples import RESOURCES

pytestmark = pytest.mark.qt_log_ignore(r"This plugin does not support (raise|grabbing)", extend=True)

LEFT = Qt.MouseButton.LeftButton


class Hands:
    """A click, a key, a typed value and a drop count one each. Accepting a file dialog is one more."""

    def __init__(self, user, actions=0):
        self.user, self.window, self.qtbot, self.actions = user, user.window, user.qtbot, actions

    def did(self, actions=1, wait=True):
        self.actions += actions
        if wait:
            self.user.settle()

    def drop(self, path, on=None):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path)])
        event = QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier)
        (on or self.window).dropEvent(event)
        self.did()

    def click(self, button, file=None, wait=True):
        assert button.isVisible()
        assert button.isEnabled()
        self.user.file = file
        self.user.take_dialogs()
        self.qtbot.mouseClick(button, LEFT)
        self.did(1 + bool(file), wait)

    def press(self, action, file=None, wait=True):
        self.click(self.window.commands.toolbar.widgetForAction(action), file, wait)

    def train(self, wait=True):
        self.press(self.window.commands.train, wait=wait)
        return self.user.workspace.runs.focus

    def choose_in_menu(self, action, file=None):
        self.user.file = file
        self.user.take_dialogs()
        action.trigger()
        self.did(2 + bool(file))

    def choose_method(self, method):
        self.user.set(method=method)
        self.did(2)

    def type(self, setting, text):
        field = self.user.sidebar.fields[setting].widget
        assert field.isVisible()
        self.qtbot.keyClicks(field, text)
        self.did(2)

    def show_tab(self, title):
        self.user.show_tab(title)
        self.did()

    def predict(self):
        self.press(self.window.output_commands.predict)
        return self.window.output_commands.dialogs[self.user.workspace.runs.focus]


@pytest.fixture
def hands(new_user):
    return Hands(new_user())


def write(path, names, rows):
    np.savetxt(path, rows, delimiter=",", header=",".join(names), comments="")
    return path


def test_calibrate_a_thermistor_and_export_c(hands, tmp_path):
    def kilohms(celsius):
        return 10 * np.exp(3950 * (1 / (celsius + 273.15) - 1 / 298.15))

    rng = np.random.default_rng(0)
    bath = rng.uniform(0, 60, 200)
    lines = [f"{r:.4f};{t:.3f}".replace(".", ",") for r, t in zip(kilohms(bath), rng.normal(bath, 0.05), strict=True)]
    file = tmp_path / "bath.txt"
    file.write_text("\n".join(["Logger 7", "Serial no. 0815", "", "R;T", "[kOhm];[°C]", *lines]), encoding="cp1252")

    hands.drop(file)
    hands.train()
    assert re.match(r"test error: 0\.0\d+ ± [\d.]+ °C", hands.user.results.summary.text())
    assert hands.user.results.plots["Fit"][0].isVisible()
    assert len(hands.user.plot("Fit", 0)["auto/test"][0]) >= 40
    assert hands.actions == 2

    hands.choose_in_menu(hands.window.output_commands.menu.formats["c"], tmp_path / "sensor.c")
    assert hands.actions == 5
    assert "sensor.c" in hands.window.output_commands.job_bar.message.text()
    hands.drop(file)
    assert not hands.window.output_commands.job_bar.isVisible()
    if not (compiler := shutil.which("cc")):
        pytest.skip("there is no C compiler")
    subprocess.run(
        [compiler, "-std=c99", "-shared", "-fPIC", "sensor.c", "-o", "s.so", "-lm"], cwd=tmp_path, check=True
    )
    predict, found = ctypes.CDLL(str(tmp_path / "s.so")).wdgui_predict, ctypes.c_double()
    for celsius in (5, 25, 50):
        predict(ctypes.byref(ctypes.c_double(kilohms(celsius))), ctypes.byref(found))
        assert found.value == pytest.approx(celsius, abs=0.06)


def test_forecast_a_river(hands):
    hands.choose_in_menu(hands.window.commands.examples["rivers"])
    columns = hands.user.sidebar.dataset.columns.model
    assert "jokulsa (its past is an input)" in map(columns.label, columns.entries)
    run = hands.train()
    (score,) = run.evaluation.scores
    assert run.model.features.inputs == ("jokulsa", "precipitation", "temperature")
    assert score.rmse < score.last_value
    assert "networks of 12-" in hands.user.results.pages["λ"].details.text()

    page = hands.predict().files
    with (RESOURCES / "examples" / "rivers.csv").open() as file:
        last = list(csv.DictReader(file))[-1]
    low, value, high = (
        page.prediction.table.column(f"jokulsa_{end}").values[-1] for end in ("low", "predicted", "high")
    )
    assert low < value < high
    assert value == pytest.approx(float(last["jokulsa"]), rel=0.2)  # a frozen river changes slowly
    assert "1975-01-01" in page.notes.toPlainText()
    assert hands.actions == 4


def test_energy_from_pulses_the_worst_pulse_and_a_second_file(hands, tmp_path):
    rng, time = np.random.default_rng(1), np.arange(32)
    shape = np.exp(-time / 9) - np.exp(-time / 2)
    energy = rng.uniform(100, 2000, 450)
    pulses = energy[:, None] * shape + rng.normal(500, 5, (450, 32))
    pulses[76] += 1500 * np.pad(shape, (10, 0))[:32]  # a second pulse piles up
    names = [f"s{sample:02}" for sample in time]
    first = write(tmp_path / "first.csv", [*names, "energy"], np.c_[pulses, energy][:400])
    second = write(tmp_path / "second.csv", names, pulses[400:])

    hands.drop(first)
    hands.train()
    hands.show_tab("Fit")
    hands.click(hands.user.results.fit.next)
    row = hands.user.results.row
    worst = 76
    assert row.values.headerItem().text(0) == f"Row {worst + 1}"
    drawn = [item.getData()[1] for item in row.pulse.items_drawn.values()]
    assert any(np.allclose(samples, pulses[worst]) for samples in drawn)

    dialog = hands.predict()
    hands.drop(second, on=dialog)
    hands.click(dialog.files.save, tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8") as file:
        assert [float(line["energy_predicted"]) for line in csv.DictReader(file)] == pytest.approx(energy[400:], abs=30)
    assert hands.actions == 8


def test_compare_four_methods_and_report_with_a_figure(hands, bilinear_file, tmp_path, monkeypatch):
    hands.drop(bilinear_file)
    runs = [hands.train()]
    for method in ("early-stopping", "estimate", "trace"):
        hands.choose_method(method)
        runs.append(hands.train())
    listed, ranked = hands.window.runs, [run.name for run in sorted(runs, key=lambda run: run.validation_rmse)]
    assert [listed.topLevelItem(place).text(0) for place in range(4)] == ranked
    for place in (place for place, name in enumerate(ranked) if name != "trace"):
        listed.topLevelItem(place).setCheckState(0, Qt.CheckState.Checked)
        hands.did()

    hands.press(hands.window.output_commands.report, tmp_path / "report.html")
    table = (tmp_path / "report.html").read_text(encoding="utf-8").split("Methods compared")[1].split("</table>")[0]
    assert sorted(re.findall(r"<tr><td>([^<]+)", table)) == ["Auto", "Early stopping", "Quick estimate of λ", "Trace"]

    figure, offered = tmp_path / "figure.svg", []
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *given: offered.append(given[2]) or (str(figure), ""))
    menu = hands.user.results.plots["Fit"][0].menu()
    next(action for action in menu.actions() if "SVG" in action.text()).trigger()
    hands.did(3)
    hands.user.wait_until(figure.exists)
    assert {*ranked, "Measured y"} <= {text.strip() for text in ElementTree.parse(figure).getroot().itertext()}
    assert offered == ["predicted_against_measured"]
    assert hands.actions == 19


def test_quit_a_long_scheduled_run_and_continue_it(hands, new_user, bilinear_file, tmp_path):
    def epoch(user):
        counted = re.search(r"Scheduled decay, epoch ([\d,]+)", user.results.summary.sentence.text())
        return int(counted[1].replace(",", "")) if counted else 0

    user = hands.user
    hands.drop(bilinear_file)
    hands.choose_method("schedule")
    user.sidebar.model.advanced.click()
    hands.did()
    hands.type("epochs", "100000000")
    hands.train(wait=False)
    user.wait_until(lambda: epoch(user))
    user.answer, user.file, reached = QMessageBox.StandardButton.Save, tmp_path / "long.h5", epoch(user)
    user.close()
    hands.did(3, wait=False)
    user.wait_until(lambda: not user.window.isVisible())
    assert "training under way" in user.questions[0]

    hands = Hands(user := new_user(), hands.actions)
    hands.click(next(b for b in user.window.welcome.recent.children() if "long.h5" in (b.property("text") or "")))
    stopped = user.workspace.runs.focus
    assert stopped.training.epochs >= reached
    assert "Training was stopped" in user.results.summary.text()
    assert user.results.summary.buttons[user.window.commands.resume].isVisible()
    hands.press(user.window.commands.resume, wait=False)
    user.wait_until(lambda: epoch(user) > stopped.training.epochs)
    assert hands.actions == 12
    user.click("stop")
    user.settle()
    (run,) = user.workspace.runs.all
    assert run.identifier == stopped.identifier
    assert run.training.epochs > stopped.training.epochs


def test_the_window_says_when_the_compiler_does_not_work(user, monkeypatch):
    monkeypatch.setattr("wdgui.engine.loop.xla_works", lambda: False)
    user.workspace.workers.warm_up()
    user.wait_until(user.window.alert.isVisible)
    assert "compiler (XLA) does not work" in user.window.alert.text()
