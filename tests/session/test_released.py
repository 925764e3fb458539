"""Sessions that released versions wrote, each with what that version made of it. They are never written anew."""

import csv
import json
import runpy
import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest

import wdgui
from wdgui import session
from wdgui.api import TrainedRun
from wdgui.cli import main
from wdgui.session.edits import Edits
from wdgui.text.notes import table_notes
from wdgui.text.summary import as_json, as_text

RELEASED = Path(__file__).parent / "released"
METHODS = {"auto", "estimate", "trace", "evidence", "fixed", "schedule", "early-stopping"}
FILES = ("format-1", "format-1-more", "format-2")
RECORDED = {file: json.loads((RELEASED / f"{file}.json").read_text(encoding="utf-8")) for file in FILES}
EVERY_RUN = [(file, name) for file in FILES for name in RECORDED[file]]
FIRST = [(file, name) for file, name in EVERY_RUN if file == "format-1"]
SCRIPTED = [(file, name) for file, name in EVERY_RUN if file != "format-1"]  # by released/write.py


def having(key):
    return [(file, name) for file, name in EVERY_RUN if key in RECORDED[file][name]]


def alone(file, name, folder):
    """Copy one run, as it is stored, into a session of its own, which opens far sooner than the whole file."""
    path = folder / f"{file}.h5"
    with h5py.File(RELEASED / path.name) as whole, h5py.File(path, "w") as part:
        part.attrs.update(whole.attrs)
        stored = whole["runs"][name]
        part.create_group("runs").copy(stored, name)
        tables = part.create_group("datasets")
        for key in set(whole["datasets"]) & set(map(str, stored["dataset"].attrs.values())):
            tables.copy(whole["datasets"][key], key)
    for checkpoint in RELEASED.glob(f"{path.name}.*.checkpoint"):
        shutil.copy(checkpoint, folder)
    return str(path)


@pytest.fixture
def path(file, name, tmp_path):
    return alone(file, name, tmp_path)


@pytest.fixture
def run(path):
    return wdgui.load(path)


@pytest.fixture
def expected(file, name):
    return RECORDED[file][name]


def outputs(run):
    rows = run.dataset.inputs
    return np.ravel(run.probabilities(rows) if run.classes else run.predict(rows))


def copied(file, folder):
    for path in RELEASED.glob(f"{file}.h5*"):
        shutil.copy(path, folder)
    return str(folder / f"{file}.h5")


def rows_of(expected):
    return RELEASED / "tables" / expected["table"]


def assert_ends_with(values, expected, atol=0):
    last = np.asarray(values)[-len(expected) :]
    if last.dtype.kind == "f":
        np.testing.assert_allclose(last, expected, rtol=1e-9, atol=atol)
    else:
        assert last.tolist() == expected


def assert_holds(found, expected, key=""):
    """JSON may gain keys at any depth."""
    if isinstance(expected, dict):
        for name, value in expected.items():
            assert_holds(found[name], value, name)
    elif isinstance(expected, list):
        for each, value in zip(found, expected, strict=True):
            assert_holds(each, value, key)
    elif isinstance(expected, float):
        assert found == pytest.approx(expected, rel=1e-9), key
    else:
        assert found == expected, key


@pytest.mark.parametrize("file", FILES)
def test_a_file_opens_with_all_its_runs(file):
    with h5py.File(RELEASED / f"{file}.h5") as stored:
        assert stored.attrs["format_version"] == int(file.split("-")[1])
    runs = session.load(RELEASED / f"{file}.h5")
    assert [run.name for run in runs] == list(RECORDED[file])
    assert file == "format-1-more" or {as_json(run)["method"] for run in runs} == METHODS


@pytest.mark.parametrize(("file", "name"), FIRST)
def test_a_first_run_opens_whole_and_predicts_as_it_did(run, expected):
    assert [score.rmse for score in run.evaluation.scores] == expected["rmse"]
    assert (10**run.log10_lambda if run.log10_lambda else 0) == pytest.approx(expected["lambda"], rel=1e-12)
    assert_ends_with(np.ravel(run.predict(run.dataset.table)), expected["last"])
    assert as_json(run)["choice"] in as_text(run)


@pytest.mark.parametrize(("file", "name"), SCRIPTED)
def test_a_run_opens_whole_and_predicts_as_it_did(run, expected):
    found = json.loads(json.dumps(as_json(run)))
    assert set(found) >= set(expected["json"])
    assert_holds(found, {key: value for key, value in expected["json"].items() if key != "notes"})
    assert sorted(found["notes"]) == sorted(expected["json"]["notes"])
    assert found["choice"] in as_text(run)
    assert table_notes(run.dataset.table) == expected["table_notes"]

    assert_ends_with(run.predict(rows_of(expected)), expected["predicted"])
    if run.classes:
        assert_ends_with(run.probabilities(rows_of(expected)), expected["probabilities"])
    assert "outside_range" in wdgui.predict(run, rows_of(expected)).to_frame()


@pytest.mark.parametrize(("file", "name"), having("intervals"))
def test_a_run_keeps_its_intervals(run, expected):
    low, high = run.intervals(rows_of(expected))
    released_low, released_high = expected["intervals"]
    if run.name in ("lags-folds", "groups-folds"):  # dependent rows count for less in today's calibration
        assert (low[-len(released_low) :] <= released_low).all()
        assert (high[-len(released_high) :] >= released_high).all()
    else:
        assert_ends_with(low, released_low)
        assert_ends_with(high, released_high)


@pytest.mark.parametrize(("file", "name"), EVERY_RUN)
def test_a_run_exports_and_is_reported(path, run, tmp_path):
    assert main(["export", path, "--format", "numpy", "--out", str(tmp_path / "model.py")]) == 0
    program = runpy.run_path(str(tmp_path / "model.py"))
    np.testing.assert_allclose(program["predict"](run.dataset.inputs).ravel(), outputs(run), atol=1e-8)
    for kind in ("c", "onnx"):
        status = main(["export", path, "--format", kind, "--out", str(tmp_path / f"model.{kind}")])
        assert status == (2 if (run.name, kind) == ("waveform-aligned", "onnx") else 0)

    assert main(["report", path, "--out", str(tmp_path / "report.html")]) == 0
    assert "data:image/svg+xml" in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("file", ["format-2"])
@pytest.mark.parametrize("name", ["blend", "classes-fixed", "categories", "fills", "waveform"])
def test_a_run_exports_to_keras(path, run, tmp_path):
    import keras

    assert main(["export", path, "--format", "keras", "--out", str(tmp_path / "model.keras")]) == 0
    exported = keras.saving.load_model(tmp_path / "model.keras").predict_on_batch(run.dataset.inputs)
    np.testing.assert_allclose(exported.ravel(), outputs(run), atol=1e-8)


@pytest.mark.parametrize("file", ["format-2"])
@pytest.mark.parametrize("name", ["excluded", "lags-folds", "test-file"])
def test_the_rows_keep_their_split(path, expected, tmp_path):
    assert main(["report", path, "--rows", str(tmp_path / "rows.csv")]) == 0
    with (tmp_path / "rows.csv").open(encoding="utf-8-sig") as rows:
        parts = [row["split"] for row in csv.DictReader(rows)]
    tested = [part for part in parts if part not in ("train", "excluded", "unused")]
    assert len(tested) == expected["json"]["rows"]["test"]


@pytest.mark.parametrize(("file", "name"), having("last_at_50_epochs"))
def test_a_first_run_continues_as_it_would_have(path, expected):
    assert main(["resume", path, "--epochs", "50"]) == 0
    run = wdgui.load(path)
    assert_ends_with(run.predict(run.dataset.table), expected["last_at_50_epochs"], atol=2e-3)


@pytest.mark.parametrize(("file", "name"), having("resumed"))
def test_a_run_continues_as_it_would_have(path, expected):
    assert main(["resume", path, "--epochs", "60"]) == 0
    assert_ends_with(wdgui.load(path).predict(rows_of(expected)), expected["resumed"], atol=2e-3)


@pytest.mark.parametrize("file", ["format-1-more", "format-2"])
def test_a_session_takes_a_new_run_a_new_name_and_more_epochs_and_keeps_the_rest(file, fixed_run, tmp_path):
    path, recorded = copied(file, tmp_path), RECORDED[file]
    session.save(path, [fixed_run], Edits(names={wdgui.load(path, "blend").identifier: "renamed"}))
    assert main(["resume", path, "--run", "checkpoint", "--epochs", "60"]) == 0

    *old, new = map(TrainedRun.of, session.load(path))
    assert new.identifier == fixed_run.identifier
    assert [run.name for run in old] == ["renamed", *list(recorded)[1:]]
    for run, expected in zip(old, recorded.values(), strict=True):
        if run.name == "checkpoint":
            assert_ends_with(run.predict(rows_of(expected)), expected["resumed"], atol=2e-3)
        else:
            assert_ends_with(run.predict(rows_of(expected)), expected["predicted"])
    assert not list(tmp_path.glob("*.checkpoint"))
    with h5py.File(path) as stored:
        assert stored.attrs["format_version"] == 3
