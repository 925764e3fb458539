from dataclasses import replace

import h5py
import numpy as np
import pytest

import wdgui
from wdgui import session
from wdgui.run.checkpoint import advance
from wdgui.session.autosave import Autosave
from wdgui.session.edits import Edits


def copy_of(run, name, source=None):
    """Return another run with that name as its identifier; with `source`, on a table of its own."""
    if source:
        run = replace(run, dataset=replace(run.dataset, table=replace(run.dataset.table, source=source)))
    return replace(run, name=name, identifier=name)


def deleting(*runs):
    return Edits(deleted={run.identifier: advance(run) for run in runs})


def names(path):
    return [run.name for run in session.load(path)]


@pytest.fixture
def runs(fixed_run):
    return [copy_of(fixed_run, "a"), copy_of(fixed_run, "b", "other.csv"), copy_of(fixed_run, "c")]


@pytest.fixture
def path(runs, tmp_path):
    session.save(tmp_path / "s.h5", runs)
    return tmp_path / "s.h5"


def test_renaming_keeps_the_order_the_models_and_what_a_user_added(path, runs):
    with h5py.File(path, "a") as file:
        file["mine"] = [1, 2]
    assert session.save(path, runs, Edits({"a": "b", "b": "a"})) == names(path) == ["b", "a", "c"]
    np.testing.assert_array_equal(wdgui.load(path).predict([[0.1, 0.2]]), runs[2].predict([[0.1, 0.2]]))
    with h5py.File(path) as file:
        assert (list(file["runs"]), list(file["mine"])) == (["b", "a", "c"], [1, 2])


def test_a_run_that_another_program_added_keeps_its_place_and_name(path, runs):
    session.save(path, [copy_of(runs[1], "best")])
    session.save(path, [runs[0], runs[2]], Edits({"a": "best"}, deleting(runs[1]).deleted))
    assert [(run.identifier, run.name) for run in session.load(path)] == [("a", "best-2"), ("c", "c"), ("best", "best")]
    assert session.load(path)[-1].dataset.table.source == "other.csv"


def test_deleting_frees_the_table_that_no_run_uses(path, runs):
    size = path.stat().st_size
    session.save(path, [runs[2]], deleting(*runs[:2]))
    with h5py.File(path) as file:
        assert [table.attrs["source"] for table in file["datasets"].values()] == [runs[2].dataset.table.source]
    assert names(path) == ["c"]
    assert path.stat().st_size < size / 1.5


def test_a_run_that_another_program_continued_is_not_deleted(path, runs):
    session.save(path, [replace(runs[0], seconds=runs[0].seconds + 1)])
    session.save(path, runs[1:], deleting(runs[0]))
    assert names(path) == ["a", "b", "c"]


def test_the_autosave_drops_a_deleted_run_and_its_table_and_keeps_the_order(runs, tmp_path):
    autosave = Autosave(tmp_path)
    autosave.add(runs)
    autosave.edit(edits := deleting(*runs[:2]), (), None)
    assert (len(list(tmp_path.glob("*.table"))), Autosave(tmp_path).edits) == (1, edits)
    autosave.edit(deleting(runs[0]), [runs[1]], None)
    assert [run.name for run in autosave.load()[0]] == ["c", "b"]
