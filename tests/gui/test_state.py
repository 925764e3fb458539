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
from wdgui.settings import Settings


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


@pytest.fixture
def trains_at_once(monkeypatch, fixed_run):
    """Stand in for the training, of which only the settings and the dataset matter here."""

    def train(dataset, settings, stop, saver, name):
        yield from ()
        return replace(fixed_run, name=name, identifier=name, settings=settings, dataset=dataset)

    monkeypatch.setattr("wdgui.gui.state.trainings.train", train)
    monkeypatch.setattr("wdgui.training.recording.Autosaver.keep", lambda _, run: run)


def trained(workspace, settle, **entries):
    workspace.settings.enter(**entries)
    workspace.train(workspace.settings.complete())
    settle()
    return workspace.runs.all[-1]


@pytest.mark.usefixtures("trains_at_once")
def test_the_settings_follow_the_selected_run_and_tell_what_has_changed_since(workspace, settle):
    first = trained(workspace, settle, method="fixed", lambda_="0.5")
    second = trained(workspace, settle, method="estimate", hidden="3")
    workspace.settings.columns.tick(["x2"], INPUT, False)
    third = trained(workspace, settle, test_share="0.3")
    for run in (first, third, second, first):
        workspace.runs.show(run, [])
        settle()
        assert (workspace.settings.complete(), workspace.following.changes()) == (run.settings, [])
    assert workspace.source.origin.paths[0].name == "bilinear.csv"
    workspace.settings.enter(lambda_=".50", seed="3", epochs="many", patience="7")  # Fixed λ has no patience
    workspace.runs.rename(first.identifier, "best")
    assert workspace.following.changes() == ["epochs", "seed"]
    workspace.following.revert()
    settle()
    assert (workspace.settings.complete(), workspace.following.changes()) == (first.settings, [])
    workspace.runs.delete()
    settle()
    assert workspace.settings.complete() == second.settings


@pytest.mark.usefixtures("trains_at_once")
def test_what_is_entered_or_opened_during_a_training_is_kept(workspace, settle, make_table):
    workspace.train(workspace.settings.complete())
    workspace.settings.enter(hidden="5")
    settle()
    assert (workspace.settings.entries["hidden"], workspace.following.changes()) == ("5", ["hidden"])
    workspace.train(workspace.settings.complete())
    a, b, y = np.random.default_rng(0).normal(size=(3, 50))
    workspace.open_source(Source.of(other := make_table(a=a, b=b, y=y)))
    workspace.settings.columns.tick(["a"], INPUT, False)
    settle()
    assert (workspace.runs.focus, len(workspace.runs.all), workspace.source.table) == (None, 2, other)
    workspace.runs.show(run := workspace.runs.all[0], [])
    settle()
    assert (workspace.source.table, workspace.settings.complete()) == (run.dataset.table, run.settings)
    workspace.following.go_back()
    assert (workspace.runs.focus, workspace.source.table, workspace.settings.dataset().inputs) == (None, other, ("b",))


@pytest.mark.usefixtures("trains_at_once")
def test_changes_that_are_not_yet_trained_outlast_a_look_at_other_runs(workspace, settle):
    runs, following = [trained(workspace, settle, hidden=str(units)) for units in (2, 3, 4)], workspace.following
    workspace.settings.enter(hidden="7", seed="5")
    workspace.settings.columns.tick(["x2"], INPUT, False)
    edited, changes = workspace.settings.complete(), following.changes()
    for run in runs[:2]:
        workspace.runs.show(run, [])
        settle()
        assert (workspace.settings.complete(), [each.changes for each in following.drafts]) == (run.settings, [changes])
    following.go_back()
    settle()
    assert (workspace.runs.focus, workspace.settings.complete(), following.changes()) == (runs[2], edited, changes)
    following.revert()
    settle()
    assert (workspace.settings.complete(), following.drafts) == (runs[2].settings, [])


@pytest.mark.usefixtures("trains_at_once")
def test_what_is_being_trained_is_not_set_aside(workspace, settle):
    first, _ = (trained(workspace, settle, hidden=str(units)) for units in (2, 3))
    workspace.settings.enter(hidden="7")
    workspace.train(workspace.settings.complete())
    workspace.runs.show(first, [])
    settle()
    assert (workspace.settings.complete().model.hidden, workspace.following.drafts) == ((7,), [])


@pytest.mark.usefixtures("trains_at_once")
def test_a_revised_working_point_comes_into_the_settings_beside_the_users_changes(workspace, settle, make_table):
    a, b = np.random.default_rng(0).normal(size=(2, 50))
    workspace.open_source(Source.of(make_table(a=a, b=b, y=np.where(a > b, "up", "down"))))
    run = trained(workspace, settle, method="fixed")
    workspace.settings.enter(seed=2)
    model = replace(run.settings.model, positive="up", false_rate=0.1)
    workspace.runs.revise(run, replace(run, settings=replace(run.settings, model=model)))
    assert (workspace.settings.complete().model, workspace.following.changes()) == (replace(model, seed=2), ["seed"])


@pytest.mark.usefixtures("trains_at_once")
def test_starting_anew_leaves_nothing_not_even_of_the_jobs_under_way(workspace, settle):
    trained(workspace, settle, method="fixed", exclude="3", hidden="4")
    workspace.train(workspace.settings.complete())
    workspace.prepare()
    workspace.open_example("rivers")
    workspace.start_anew()
    settle()
    assert (workspace.source, workspace.dataset, workspace.runs.all, workspace.storage.unsaved) == (None, None, [], 0)
    assert (workspace.settings.complete(), workspace.storage.recovery.places) == (Settings(), [])
