import shutil
import sys
import threading

import numpy as np
import pytest
from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication

from benchmarks.many_runs import MIXED, cycle
from wdgui import session
from wdgui.api.run import TrainedRun
from wdgui.gui.dialogs.fault import FaultDialog
from wdgui.session import writing

SHORT = {"method": "fixed", "epochs": 10}


@pytest.fixture
def crash(new_user, data_folder, tmp_path):
    """Return a function that leaves the data folder as a kill of the window would, and opens the next window."""

    def next_user(user):
        left = shutil.copytree(data_folder, tmp_path / "left", ignore=shutil.ignore_patterns("*.lock"))
        user.close()
        assert not list(data_folder.iterdir())
        shutil.move(left, tmp_path / "used")
        shutil.copytree(tmp_path / "used", data_folder, dirs_exist_ok=True)
        shutil.rmtree(tmp_path / "used")
        return new_user()

    return next_user


def recovered(user):
    user.window.commands.recover.trigger()
    user.settle()
    return user.workspace.runs.all


def test_short_runs_of_any_method_outlast_two_crashes_and_share_one_table(user, crash, data_folder):
    user.train(**SHORT)
    (table,) = data_folder.glob("*/*.table")
    written = table.stat()
    user.train(method="estimate", networks=20)
    assert (list(data_folder.glob("*/*.table")), table.stat().st_mtime_ns) == ([table], written.st_mtime_ns)
    runs, second = user.workspace.runs.all, crash(user)
    assert [run.name for run in recovered(second)] == ["fixed", "estimate"]
    runs, third = [*runs, second.train(**SHORT)], crash(second)
    for back, run in zip(recovered(third), runs, strict=True):
        assert back.name == run.name
        np.testing.assert_array_equal(back.model.committee.weights, run.model.committee.weights)
    assert third.workspace.storage.unsaved == 3


def test_unsaved_runs_come_back_after_those_of_their_session(user, crash, tmp_path):
    user.train(**SHORT)
    user.save(tmp_path / "s.h5")
    user.train(**SHORT)
    other = crash(user)
    assert [run.name for run in recovered(other)] == ["fixed", "fixed-2"]
    assert (other.workspace.storage.path, other.workspace.storage.unsaved) == (tmp_path / "s.h5", 1)


@pytest.mark.parametrize("discarded", [False, True])
def test_what_was_saved_or_discarded_is_not_offered(user, crash, tmp_path, fixed_run, discarded):
    user.train(**SHORT)
    TrainedRun.of(fixed_run).save(tmp_path / "s.h5")
    (user.open if discarded else user.save)(tmp_path / "s.h5")
    user.wait_until(lambda: not (discarded and user.workspace.storage.recovery.places))
    assert not crash(user).window.commands.recover.isVisible()


def test_a_damaged_copy_costs_only_its_own_run(user, crash, data_folder):
    user.train(**SHORT)
    user.train(**SHORT)
    min(data_folder.glob("*/*.run")).write_bytes(b"")
    other = crash(user)
    assert [run.name for run in recovered(other)] == ["fixed-2"]
    assert other.window.alert.text().startswith("1 of the runs")


def test_a_session_left_by_the_first_release_is_recovered(new_user, data_folder, fixed_run):
    data_folder.mkdir(parents=True)
    TrainedRun.of(fixed_run).save(data_folder / "2026-01-01-120000-abcdef.h5")
    user = new_user()
    assert [run.identifier for run in recovered(user)] == [fixed_run.identifier]
    user.close()
    assert not list(data_folder.iterdir())


def test_a_run_that_cannot_be_kept_or_saved_stays_in_the_window(user, data_folder, tmp_path, monkeypatch):
    shutil.rmtree(data_folder.parent)
    data_folder.parent.write_text("not a folder")
    run = user.train(**SHORT)
    assert "would not outlast a crash" in user.window.alert.text()
    monkeypatch.setattr(writing, "WAIT_SECONDS", 0.05)
    with writing.locked(tmp_path / "s.h5"):
        user.save(tmp_path / "s.h5")
    assert "another program" in user.window.alert.text()
    assert (user.workspace.runs.all, user.workspace.storage.unsaved) == ([run], 1)
    user.save(tmp_path / "s.h5")
    assert len(session.load(tmp_path / "s.h5")) == 1


def test_opening_a_truncated_session_says_so(user, fixed_run, tmp_path):
    TrainedRun.of(fixed_run).save(path := tmp_path / "s.h5")
    path.write_bytes(path.read_bytes()[:-1])
    user.open(path)
    assert "s.h5 is truncated" in user.window.alert.text()


@pytest.mark.parametrize("where", ["slot", "worker", "thread"])
def test_a_storm_of_faults_is_told_once_and_the_window_goes_on(user, where, tmp_path, monkeypatch):
    monkeypatch.setenv("WDGUI_LOGS", str(tmp_path))
    monkeypatch.setattr("wdgui.gui.dialogs.fault.QUIET_SECONDS", 1000)
    for module in (sys, threading):
        monkeypatch.setattr(module, "excepthook", module.excepthook)  # so that they are put back
    (dialog := FaultDialog(user.window)).listen()
    raised = []

    def fail():
        raised.append(where)
        raise ZeroDivisionError("<b>oops</b>")

    def storm():
        for count in range(len(raised) + 1, len(raised) + 6):
            if where == "slot":
                QTimer.singleShot(0, fail)
            elif where == "worker":
                user.workspace.workers.compute(lambda _: fail(), print)
            else:
                (thread := threading.Thread(target=fail)).start()
                thread.join()
            user.wait_until(lambda count=count: len(raised) == count)
        user.settle()

    storm()
    assert dialog.isVisible()
    assert str(tmp_path / "wdgui.log") in dialog.advice.text()
    dialog.copy.click()
    for text in (QGuiApplication.clipboard().text(), (tmp_path / "wdgui.log").read_text()):
        assert text.count("ZeroDivisionError: <b>oops</b>") == 1
    dialog.close()
    storm()
    assert not dialog.isVisible()
    assert user.train(**SHORT).training.epochs == 10


def test_threads_and_widgets_do_not_pile_up(user):
    _, before, after = (cycle(user.window, MIXED[:2]) for _ in range(3))
    for name in ("threads", "widgets", "qt_objects", "plot_items", "open_files"):
        assert getattr(after, name) <= getattr(before, name), name
