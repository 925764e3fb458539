import shutil

import numpy as np
import pytest
from PySide6.QtWidgets import QInputDialog

import wdgui
from wdgui import session
from wdgui.text.choice import why_stopped
from wdgui.training import recording

VALUES = {"method": "fixed", "optimizer": "rprop", "tolerance": 0}


@pytest.fixture
def hasty(monkeypatch):
    monkeypatch.setattr(recording, "CHECKPOINT_SECONDS", 0.05)


def epoch(user):
    curves = user.workspace.workers.training.progress.history.curves
    return curves[-1].epochs[-1] if curves else 0


def test_pause_holds_the_training_and_stop_ends_it_even_then(user):
    user.start_long_run()
    bar, job = user.window.commands.progress, user.workspace.workers.training
    user.wait_until(lambda: bar.text().endswith(" left"))
    user.click("pause")
    user.qtbot.wait(500)
    held = job.progress
    user.qtbot.wait(200)
    assert job.progress is held
    assert (user.results.summary.title.text(), bar.text()) == ("Paused", "0% · paused")
    user.click("pause")
    user.wait_until(lambda: job.progress is not held)
    user.click("pause")
    user.click("stop")
    user.settle()
    assert "stopped by the user" in why_stopped(user.workspace.runs.focus.training.stops)
    assert not user.window.commands.pause.isChecked()


def test_continue_asks_for_a_total_and_replaces_the_run(user, bilinear_file, tmp_path, monkeypatch):
    first, second = user.train(epochs=40, **VALUES), user.train(epochs=10)
    user.save(tmp_path / "s.h5")
    user.workspace.runs.show(first, [first])
    for answer in ((90, False), (90, True)):
        assert user.workspace.runs.focus is first
        monkeypatch.setattr(QInputDialog, "getInt", lambda *_, answer=answer: answer)
        user.click("resume")
        user.settle()
    run = user.workspace.runs.focus
    assert (user.workspace.runs.all, user.workspace.runs.overlaid, user.workspace.storage.unsaved) == (
        [run, second],
        [run],
        1,
    )
    whole = wdgui.fit(bilinear_file, "y", epochs=90, **VALUES)
    np.testing.assert_array_equal(run.model.committee.weights, whole.model.committee.weights)
    user.save(tmp_path / "s.h5")
    saved = [(run.name, run.training.epochs) for run in session.load(tmp_path / "s.h5")]
    assert saved == [("fixed", 90), ("fixed-2", 10)]
    user.train(method="estimate", networks=20)
    assert not user.window.commands.resume.isEnabled()
    assert "used the method estimate" in user.window.commands.resume.toolTip()


def test_a_long_run_leaves_the_windows_session_alone_until_it_is_saved(user, hasty, tmp_path, data_folder):
    user.train(epochs=10, **VALUES)
    user.save(tmp_path / "s.h5")
    content = (tmp_path / "s.h5").read_bytes()
    user.start_long_run()
    user.wait_until(lambda: list(data_folder.glob("*/*.checkpoint")))
    user.click("stop")
    user.settle()
    assert user.window.isWindowModified()
    user.close()
    assert (tmp_path / "s.h5").read_bytes() == content
    assert not [*tmp_path.glob("*.checkpoint"), *data_folder.iterdir()]


def test_the_run_of_a_window_without_a_file_comes_back_after_a_crash(user, new_user, hasty, tmp_path, data_folder):
    user.start_long_run()
    user.wait_until(lambda: list(data_folder.glob("*/*.checkpoint")))
    assert not new_user().window.commands.recover.isVisible()
    left = shutil.copytree(data_folder, tmp_path / "left", ignore=shutil.ignore_patterns("*.lock", "*.tmp"))
    user.close()
    assert not list(data_folder.iterdir())
    shutil.copytree(left, data_folder, dirs_exist_ok=True)

    other = new_user()
    other.window.commands.recover.trigger()
    other.settle()
    recovered = other.workspace.runs.focus
    assert why_stopped(recovered.training.stops).startswith("interrupted")
    assert (other.workspace.storage.path, other.workspace.storage.unsaved) == (None, 1)
    other.click("resume")
    other.wait_until(lambda: epoch(other) > recovered.training.epochs)
    other.click("stop")
    other.save(tmp_path / "s.h5")
    other.wait_until(lambda: not other.workspace.storage.unsaved)
    (saved,) = session.load(tmp_path / "s.h5")
    assert saved.training.epochs > recovered.training.epochs
    assert [file.suffix for file in data_folder.glob("*/*")] == [".table"]
