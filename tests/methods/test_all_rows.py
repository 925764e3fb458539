"""Models that are fitted on all rows: with outer folds, or by a refit."""

import json
from threading import Event

import numpy as np
import pytest

import wdgui
from wdgui import session
from wdgui.api.run import TrainedRun
from wdgui.cli import main
from wdgui.data.dataset import prepare
from wdgui.data.synthetic.bilinear import bilinear
from wdgui.settings import METHODS, Settings
from wdgui.text.summary import as_json, as_text
from wdgui.training.job import finish, refit, train, train_and_refit

QUICK = {"method": "fixed", "optimizer": "rprop", "epochs": 100}
SETTINGS = Settings.of(target="y", **QUICK)
SMALL = prepare(bilinear(60), SETTINGS.dataset)


@pytest.fixture(scope="module")
def folded():
    return TrainedRun.of(finish(train(SMALL, SETTINGS)))


def columns_of(dataset, rows):
    return {column.name: column.values[rows] for column in dataset.table.columns}


def test_each_row_is_tested_by_a_model_that_never_saw_it(folded):
    assert len(SMALL.folds) == 5
    for fold in SMALL.folds:
        without = wdgui.fit(columns_of(SMALL, ~fold), "y", test_share=0, **QUICK)
        np.testing.assert_allclose(folded.evaluation.predicted[fold, 0], without.predict(SMALL.inputs[fold]))
    whole = wdgui.fit(SMALL.table, "y", test_share=0, **QUICK)
    np.testing.assert_array_equal(folded.predict(SMALL.table), whole.predict(SMALL.table))


def test_the_folds_are_reported_and_saved(folded, tmp_path):
    result = as_json(folded)
    assert (result["rows"], result["error_basis"]) == ({"train": 60, "test": 60}, "test over outer folds")
    assert result["test_mse"]["y"] == pytest.approx(np.mean((folded.evaluation.predicted - SMALL.targets) ** 2))
    assert "(5 outer folds, at random)" in as_text(folded)
    folded.save(tmp_path / "folded.h5")
    reopened = wdgui.load(tmp_path / "folded.h5")
    np.testing.assert_array_equal(reopened.dataset.folds, SMALL.folds)
    assert (as_json(reopened), reopened.can_refit) == (result, False)


def test_progress_covers_the_folds_and_keeps_the_delivered_model_on_show():
    records = []
    run = finish(train(SMALL, SETTINGS), records.append)
    fractions = [record.fraction for record in records]
    assert (fractions, fractions[-1]) == (sorted(fractions), pytest.approx(1))
    testing = [record for record in records if "outer fold" in record.stage]
    assert len({record.stage for record in testing}) == 5
    assert all(record.history is run.history and record.fraction >= 1 / 6 for record in testing)


@pytest.mark.parametrize("stage", ["fold 1", "fold 5"])
def test_a_stop_among_the_folds_keeps_the_model(folded, stage):
    stop = Event()
    run = finish(train(SMALL, SETTINGS, stop), lambda progress: stage in progress.stage and stop.set())
    np.testing.assert_array_equal(run.model.committee.weights, folded.model.committee.weights)
    assert as_text(run).startswith("Validation error")
    assert "stopped before the outer folds were done" in as_text(run)
    assert (as_json(run)["test_mse"], as_json(run)["rows"]["test"]) == ({}, 0)


@pytest.mark.parametrize("method", METHODS)
def test_a_fold_may_hold_all_that_the_target_varies_by(method):
    columns = columns_of(SMALL, slice(None)) | {"y": np.arange(60) == 7}
    run = wdgui.fit(columns | {"y": 1.0 * columns["y"]}, "y", method=method, epochs=30)
    assert run.evaluation.predicted[7, 0] == 0
    assert np.isfinite(run.evaluation.scores[0].rmse)


def test_a_refit_learns_from_all_rows_and_keeps_the_earlier_error():
    earlier = wdgui.fit(bilinear(), "y", **QUICK)
    run, whole = wdgui.fit(bilinear(), "y", refit=True, **QUICK), wdgui.fit(bilinear(), "y", test_share=0, **QUICK)
    np.testing.assert_array_equal(run.predict(bilinear()), whole.predict(bilinear()))
    assert run.evaluation.scores == earlier.evaluation.scores
    test = run.dataset.test
    np.testing.assert_array_equal(run.evaluation.predicted[test], earlier.evaluation.predicted[test])
    assert "before the refit" in as_text(run).splitlines()[0]
    assert (earlier.can_refit, run.can_refit) == (True, False)


def test_the_command_saves_both_runs_and_a_session_can_be_refitted_alone(bilinear_file, tmp_path, capsys):
    flags = [word for name, value in QUICK.items() for word in (f"--{name}", str(value))]
    path = str(tmp_path / "both.h5")
    assert main(["train", str(bilinear_file), "--target", "y", *flags, "--refit", "--json", "--out", path]) == 0
    result = json.loads(capsys.readouterr().out)
    bilinear_file.unlink()
    first, second = session.load(path)
    assert (result["name"], result["refit"], result["error_basis"]) == ("fixed-refit", True, "test before the refit")
    assert (result["rows"], result["test_mse"]) == ({"train": 200, "test": 40}, as_json(first)["test_mse"])
    assert as_json(second) == result
    np.testing.assert_array_equal(finish(refit(first)).model.committee.weights, second.model.committee.weights)


def test_there_is_no_refit_after_a_stop_or_without_rows_to_gain():
    stop, dataset = Event(), prepare(bilinear(), SETTINGS.dataset)
    stopped = finish(train_and_refit(dataset, SETTINGS, stop), lambda progress: progress.fraction and stop.set())
    assert [run.name for run in (*stopped, *finish(train_and_refit(SMALL, SETTINGS)))] == ["fixed", "fixed"]
