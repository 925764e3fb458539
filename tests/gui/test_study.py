from dataclasses import replace

import pytest
from PySide6.QtCore import Qt, QThread

from wdgui.errors import UserError
from wdgui.studies.lambda_ import protocol
from wdgui.studies.lambda_.results import PRESETS, LambdaPreset
from wdgui.studies.lambda_.setups import SETUPS

pytestmark = pytest.mark.qt_log_ignore(r"This plugin does not support raise\(\)", extend=True)  # offscreen

TINY = LambdaPreset("quick", 60, 60, 2, 20, ("A.4", "A.5", "A.6", "D.2"))


class Student:
    def __init__(self, user):
        self.user = user
        user.window.studies.actions()[0].trigger()
        (self.window,) = user.window.studies.windows.values()

    def click(self, button):
        self.user.qtbot.mouseClick(getattr(self.window, button), Qt.MouseButton.LeftButton)

    def choose(self, name):
        self.window.table_1.setCurrentItem(self.window.table_1.lines[list(SETUPS).index(name)])

    def filled(self):
        return [line.text(0)[:3] for line in self.window.table_1.lines if line.text(1)]

    def show_tab(self, index):
        self.window.tabs.setCurrentIndex(index)
        self.user.wait_until(lambda: not self.window.tabs.stale)

    def wait_for_end(self):
        self.user.wait_until(self.window.start.isEnabled)


@pytest.fixture
def student(new_user, monkeypatch):
    monkeypatch.setitem(PRESETS, "quick", TINY)
    return Student(new_user())


@pytest.fixture
def under_way(student, monkeypatch):
    """A study that has finished A.4, and whose trace of A.5 ends only when it is stopped."""

    def endless(setup, preset, stop, measure=protocol.measure):
        result = yield from measure(setup, preset, stop)
        while setup.name == "A.5":
            yield from measure(setup, replace(preset, trace_epochs=10**9), stop)
        return result

    monkeypatch.setattr(protocol, "measure", endless)
    student.click("start")
    student.user.wait_until(student.filled)
    return student


def test_it_opens_on_the_published_values(student):
    line = student.window.table_1.currentItem()
    assert [line.text(column) for column in (0, 3, 4)] == ["B.2 sunspots, 8 hidden", "", "−2.43 ± 0.45"]
    assert "60 epochs" in student.window.description.text()
    student.window.preset.setCurrentText("published")
    assert "may train for the paper's 100,000" in student.window.description.text()


def test_start_fills_in_the_tables_and_the_figures(student):
    window = student.window
    student.click("start")
    student.wait_for_end()
    assert student.filled() == list(TINY.setups)
    assert "Over 3 public set-ups" in window.headline.text()
    assert "times as fast" in window.details.text()
    assert "on 3 public set-ups" in window.caption_2.text()

    student.choose("A.5")
    student.show_tab(2)
    trace, test, first, second = (plot.items_drawn for plot in window.setup_plots)
    cells = [float(window.table_1.currentItem().text(n).split()[0].replace("−", "-")) for n in (1, 7, 3, 5)]
    marks = [trace["A.5/best"], test["A.5/best"], first["A.5/lambda1/mean"], second["A.5/lambda2/mean"]]
    assert [mark.getData()[0][0] for mark in marks] == pytest.approx(cells, abs=0.005)
    assert (trace["A.5/validation"].getData()[1] != test["A.5/validation"].getData()[1]).all()

    student.show_tab(3)
    points = list(window.comparisons)[1].items_drawn
    assert [len(points[key].getData()[0]) for key in ("paper", "ours", "ours, stand-in engine")] == [16, 3, 1]
    assert [axis[1] for axis in points["ours"].getData()] == pytest.approx(cells[1:3], abs=0.005)


def test_the_trace_is_drawn_live_and_stop_keeps_what_is_finished(under_way):
    window = under_way.window
    under_way.choose("A.5")
    window.tabs.setCurrentIndex(2)
    under_way.user.wait_until(lambda: "A.5/validation" in next(iter(window.setup_plots)).items_drawn)
    under_way.click("stop")
    under_way.wait_for_end()
    assert under_way.filled() == ["A.4"]
    assert "1 of 4 set-ups finished" in window.details.text()


def test_a_session_of_its_own_takes_the_study_and_opens_in_the_main_window(student, tmp_path):
    user, window = student.user, student.window
    student.click("start")
    student.wait_for_end()
    user.file = tmp_path / "study.h5"
    user.take_dialogs()
    student.click("session")
    user.wait_until(lambda: window.path)
    user.window.studies.shut_down()
    user.workspace.start_anew()
    assert not user.workspace.storage.studies
    user.window.open(user.file)
    user.wait_until(lambda: user.window.studies.windows)
    (student.window,) = user.window.studies.windows.values()
    assert student.filled() == list(TINY.setups)


def test_closing_the_main_window_ends_the_study(under_way):
    threads = under_way.window.findChildren(QThread)
    assert any(thread.isRunning() for thread in threads)
    assert under_way.user.close()
    assert not any(thread.isRunning() for thread in threads)
    assert not under_way.window.isVisible()


def test_a_failure_is_shown_and_the_finished_setups_stay(student, monkeypatch):
    def failing(setup, *more, measure=protocol.measure):
        if setup.name == "A.5":
            raise UserError("Every network diverged.")
        return measure(setup, *more)

    monkeypatch.setattr(protocol, "measure", failing)
    student.click("start")
    student.wait_for_end()
    assert (student.window.alert.text(), student.filled()) == ("Every network diverged.", ["A.4"])


@pytest.mark.parametrize(("name", "source"), [("A.4", "bilinear"), ("D.2", "stand-in engine"), ("B.2", "sunspots.csv")])
def test_a_setup_opens_as_an_ordinary_run(student, name, source):
    student.choose(name)
    student.click("open_run")
    student.user.wait_until(lambda: student.user.workspace.runs.all)
    run, setup = student.user.workspace.runs.focus, SETUPS[name]
    assert (run.dataset.table.source, run.settings.model) == (source, setup.settings().model)
    assert run.dataset.test.tolist() == setup.dataset().test.tolist()
    assert set(run.training.held_out.sum(axis=1)) == {setup.validation}
