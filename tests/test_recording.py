import shutil
from dataclasses import replace
from threading import Event

import h5py
import numpy as np
import pytest

import wdgui
from wdgui import session
from wdgui.data.dataset import prepare
from wdgui.data.synthetic.bilinear import bilinear
from wdgui.engine import population
from wdgui.errors import UserError
from wdgui.session import checkpoints
from wdgui.settings import Settings
from wdgui.text.choice import why_stopped
from wdgui.training import recording
from wdgui.training.job import finish, resume, train

SETTINGS = Settings.of(target="y", method="fixed", epochs=30, tolerance=0)
DATASET = prepare(bilinear(), SETTINGS.dataset)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "s.h5"


@pytest.fixture
def crash(path, monkeypatch):
    """Return a function that abandons a run at an epoch, with a checkpoint after each, and gives that file."""
    monkeypatch.setattr(population, "LONGEST_CHUNK_SECONDS", 0)
    monkeypatch.setattr(recording, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(recording, "TIME_SHARE", np.inf)

    def run(epoch, name="long"):
        for progress in recording.train_or_resume(path, name, DATASET, SETTINGS):
            if progress.history.curves and progress.history.curves[-1].epochs[-1] >= epoch:
                break
        return checkpoints.place(path, wdgui.load(path, name).identifier)

    return run


def weights(run):
    return run.model.committee.weights


def test_a_session_opens_at_its_checkpoint_as_if_it_had_been_stopped_there(crash, path):
    file = crash(6)
    run, expected = wdgui.load(path), wdgui.fit(bilinear(), "y", method="fixed", epochs=6, tolerance=0)
    np.testing.assert_array_equal(weights(run), weights(expected))
    np.testing.assert_allclose(run.training.predictions, expected.training.predictions, atol=1e-12)
    assert run.evaluation.scores == expected.evaluation.scores
    assert why_stopped(run.training.stops).startswith("interrupted")
    with h5py.File(file) as checkpoint:
        assert not {"dataset", "datasets", "evaluation"} & set(checkpoint)


def test_a_continued_run_takes_its_own_place_and_its_checkpoint_goes(crash, path, fixed_run, estimated_run):
    fixed_run.save(path)
    file = crash(4)
    estimated_run.save(path)
    earlier = wdgui.load(path, "long")
    file.with_name(f".{file.name}.123.tmp").write_text("half written")
    crash(8)
    earlier.save(path)
    assert wdgui.load(path, "long").training.epochs == 8
    done = finish(recording.train_or_resume(path, "long", DATASET, SETTINGS))
    earlier.save(path)
    runs = session.load(path)
    assert [run.name for run in runs] == ["fixed", "long", "estimate"]
    np.testing.assert_array_equal(weights(runs[0]), weights(fixed_run))
    np.testing.assert_array_equal(weights(runs[1]), weights(finish(train(DATASET, SETTINGS))))
    assert list(path.parent.iterdir()) == [path]
    assert finish(recording.train_or_resume(path, "long", DATASET, SETTINGS)).seconds == done.seconds
    with pytest.raises(UserError, match="other settings or data"):
        finish(recording.train_or_resume(path, "long", prepare(bilinear(seed=5), SETTINGS.dataset), SETTINGS))


@pytest.mark.parametrize("fault", ["empty", "truncated", "flipped", "foreign", "stale"])
def test_a_bad_checkpoint_never_harms_the_session(crash, path, fault):
    file = crash(5)
    content, (expected,) = file.read_bytes(), session.check_target(path)
    if fault == "foreign":
        shutil.copyfile(crash(7, "other"), file)
    elif fault == "stale":
        expected = finish(recording.resume_in_session(path, wdgui.load(path), 9))
        file.write_bytes(content)
    elif fault == "flipped":
        file.write_bytes(content.replace(weights(wdgui.load(path)).tobytes()[:16], bytes(16)))
    else:
        file.write_bytes(content[: len(content) // 2 if fault == "truncated" else 0])
    run = wdgui.load(path, "long")
    np.testing.assert_array_equal(weights(run), weights(expected))
    session.save(path, [finish(resume(run, 12))])
    assert not file.exists()


def test_a_place_that_cannot_be_written_costs_neither_the_run_nor_its_result(crash, path):
    stages, short = set(), replace(SETTINGS, model=replace(SETTINGS.model, epochs=4))
    job = recording.train_in_session(path.parent / "gone" / "s.h5", DATASET, short, Event())
    with pytest.raises(recording.NotSaved) as caught:
        finish(job, lambda progress: stages.add(progress.stage))
    assert caught.value.run.training.epochs == 4
    assert any("no checkpoint" in stage for stage in stages)


def test_a_short_run_writes_once(path, monkeypatch):
    saves, save = [], session.save
    monkeypatch.setattr(recording, "CHECKPOINT_SECONDS", 1000)
    monkeypatch.setattr(session, "save", lambda *arguments: saves.append(arguments) or save(*arguments))
    finish(recording.train_in_session(path, DATASET, SETTINGS))
    assert len(saves) == 1
