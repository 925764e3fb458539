"""Sessions that released versions wrote, each with what that version made of it. They are never written anew."""

import json
import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest

import wdgui
from wdgui import session
from wdgui.text.summary import as_text
from wdgui.training.job import finish, resume

RELEASED_METHODS = ("auto", "estimate", "trace", "evidence", "fixed", "schedule", "early-stopping")
SESSION = Path(__file__).parent / "released" / "format-1.h5"
EXPECTED = json.loads(SESSION.with_suffix(".json").read_text(encoding="utf-8"))


def last_prediction(run):
    return np.ravel(run.predict(run.dataset.table)[-1])


@pytest.fixture(scope="module")
def runs():
    return {run.name: run for run in session.load(SESSION)}


def test_it_holds_every_method(runs):
    assert {run.settings.regularization.method for run in runs.values()} == set(RELEASED_METHODS)


@pytest.mark.parametrize("name", EXPECTED)
def test_a_run_opens_whole_and_predicts_as_it_did(runs, name):
    run, expected = runs[name], EXPECTED[name]
    assert [score.rmse for score in run.evaluation.scores] == expected["rmse"]
    assert run.training.lambda_ == expected["lambda"]
    assert run.training.choice in as_text(run)
    np.testing.assert_allclose(last_prediction(run), expected["last"], rtol=1e-9)


@pytest.mark.parametrize("name", [name for name in EXPECTED if "last_at_50_epochs" in EXPECTED[name]])
def test_a_run_continues_as_it_would_have(runs, name):
    continued = finish(resume(runs[name], 50))
    np.testing.assert_allclose(last_prediction(continued), EXPECTED[name]["last_at_50_epochs"], atol=2e-3)


def test_it_takes_a_new_run_and_keeps_the_old(fixed_run, tmp_path):
    path = shutil.copy(SESSION, tmp_path)
    fixed_run.save(path)
    assert [run.name for run in session.load(path)] == [*EXPECTED, "fixed-2"]
    np.testing.assert_allclose(last_prediction(wdgui.load(path, "auto")), EXPECTED["auto"]["last"], rtol=1e-9)


def test_a_save_writes_the_newest_format(fixed_run, tmp_path):
    path = shutil.copy(SESSION, tmp_path)
    fixed_run.save(path)
    with h5py.File(path) as file:
        assert file.attrs["format_version"] == 3
