"""The window's state, without a window: jobs wait in a list until the test does them."""

import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from wdgui import session
from wdgui.errors import Cancelled, UserError
from wdgui.gui.state.columns import INPUT, TARGET
from wdgui.gui.state.notifier import Notifier
from wdgui.gui.state.origin import Origin
from wdgui.gui.state.runs import RunList
from wdgui.gui.state.source import Source
from wdgui.gui.state.workers import BackgroundJob
from wdgui.gui.state.workspace import Workspace


class ManualWorker:
    def __init__(self):
        self.pending = []

    def submit(self, work, done):
        self.pending.append(BackgroundJob(work, done))
        return self.pending[-1]

    def do_next(self):
        job = self.pending.pop(0)
        try:
            result = Cancelled() if job.stop.is_set() else job.work(job)
        except UserError as error:
            result = error
        job.done(job, result)


@pytest.fixture
def workers():
    return []


@pytest.fixture
def settle(workers):
    def do_all():
        while worker := next((worker for worker in workers if worker.pending), None):
            worker.do_next()

    return do_all


@pytest.fixture
def workspace(workers, settle, bilinear_file):
    def new_worker():
        workers.append(ManualWorker())
        return workers[-1]

    workspace = Workspace(new_worker, lambda _: SimpleNamespace(unlock=lambda: None))
    workspace.open_table(Origin((bilinear_file,)))
    settle()
    return workspace


def test_the_state_loads_no_qt():
    code = "import sys, wdgui.gui.state.workspace; sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_the_edited_settings_reach_a_run_and_come_back_from_its_session(workspace, settle, tmp_path):
    workspace.settings.enter(method="fixed", epochs="5", exclude="3, 2", hidden="3 2")
    workspace.settings.columns.tick(["x2"], INPUT, False)
    workspace.train(workspace.settings.complete())
    assert workspace.storage.unsaved == 1
    settle()
    run = workspace.runs.focus
    assert (run.settings.model.hidden, run.model.features.inputs) == ((3, 2), ("x1",))
    assert set(range(200)) - set(run.dataset.rows) == {1, 2}
    workspace.storage.save(tmp_path / "s.h5")
    settle()
    assert (workspace.storage.unsaved, len(session.load(tmp_path / "s.h5"))) == (0, 1)
    workspace.settings.enter(method="trace", exclude="")
    workspace.open_session(tmp_path / "s.h5")
    settle()
    assert workspace.settings.complete() == run.settings


def test_a_setting_that_does_not_apply_is_kept_but_not_used(workspace):
    settings = workspace.settings
    settings.enter(method="fixed", lambda_="0.5", test_share="0.3")
    settings.enter(method="estimate", test_last="40")
    assert (settings.complete().regularization.lambda_, settings.dataset().test_share) == (None, None)
    settings.enter(method="fixed", test_last="")
    assert (settings.complete().regularization.lambda_, settings.dataset().test_share) == (0.5, 0.3)


def test_rows_are_excluded_only_from_the_open_table_and_never_over_a_half_typed_entry(workspace, settle, make_table):
    settings, table, shown = workspace.settings, workspace.source.table, []
    settings.assigned.connect(shown.append)
    settings.enter(exclude="7")
    settings.exclude(table, np.array([7, 8, 500]), True)
    settings.exclude(make_table(x=np.arange(200)), np.array([0]), True)
    assert shown == [{"exclude": "7-9"}]
    settings.enter(exclude="7-")
    settings.exclude(table, np.array([0]), True)
    assert settings.entries["exclude"] == "7-"
    workspace.prepare()
    assert '"7-" names no rows' in workspace.obstacle
    settings.enter(exclude="7-9")
    workspace.prepare()
    settle()
    assert (workspace.obstacle, len(workspace.dataset.rows)) == ("", 197)


def test_roles_follow_the_target_the_lags_and_the_group(workspace, make_table):
    a, b, y = np.random.default_rng(0).normal(size=(3, 200))
    workspace.open_source(Source.of(make_table(time=np.arange(200) / 4, a=a, b=b, y=y)))
    settings = workspace.settings
    settings.columns.tick(["a"], TARGET, True)
    settings.columns.tick(["y"], TARGET, False)
    assert (settings.dataset().target, settings.dataset().inputs) == (("a",), ("time", "b", "y"))
    settings.enter(lags=2, group="b")
    assert settings.dataset().inputs == ("y",)


def test_another_reading_keeps_the_choices_and_a_later_opening_replaces_an_earlier(workspace, settle):
    workspace.reading.show(workspace.source.origin)
    workspace.settings.enter(test_share="0.3")
    workspace.open_example("rivers")
    workspace.reading.enter(header_row="3")
    workspace.read_again()
    settle()
    assert (len(workspace.source.table), workspace.settings.dataset().test_share) == (198, 0.3)
    workspace.reading.enter(header_row="x")
    with pytest.raises(UserError, match="whole number"):
        workspace.read_again()


def test_a_deleted_run_comes_back_in_its_place_under_a_free_name(fixed_run):
    runs = RunList()
    for identifier in "abc":
        runs.add(replace(fixed_run, name="run", identifier=identifier))
    runs.show(runs.all[0], [runs.all[0]])
    runs.delete()
    assert (runs.focus.identifier, runs.overlaid) == ("b", [])
    with pytest.raises(UserError, match="Another run"):
        runs.rename("b", "run-3")
    runs.rename("b", "run")
    runs.undo_delete()
    assert [(run.identifier, run.name) for run in runs.all] == [("a", "run-2"), ("b", "run"), ("c", "run-3")]


def test_a_faulty_listener_is_reported_and_the_others_are_still_called(monkeypatch):
    notifier, heard, faults = Notifier(), [], []
    monkeypatch.setattr(sys, "excepthook", lambda kind, *_: faults.append(kind))
    notifier.connect(lambda number: 1 / number)
    notifier.connect(heard.append)
    notifier.emit(0)
    assert (faults, heard) == ([ZeroDivisionError], [0])
