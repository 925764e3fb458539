from dataclasses import replace
from threading import Event

import numpy as np
import pytest

import wdgui
from wdgui import session
from wdgui.data.dataset import prepare
from wdgui.data.synthetic.bilinear import bilinear
from wdgui.engine import population
from wdgui.errors import UserError
from wdgui.settings import Settings
from wdgui.settings.offers import RPROP
from wdgui.text.choice import why_stopped
from wdgui.training.job import finish, refit, resume, train


@pytest.fixture(autouse=True)
def short_chunks(monkeypatch):
    """Let a Stop fall within an epoch or two of where a test wants it."""
    monkeypatch.setattr(population, "LONGEST_CHUNK_SECONDS", 0)


def stopped(make_job, epoch, stage=""):
    stop = Event()

    def watch(progress):
        if stage in progress.stage and progress.history.curves and progress.history.curves[-1].epochs[-1] >= epoch:
            stop.set()

    return finish(make_job(stop), watch)


def job_of(table=None, **values):
    settings = Settings.of(target="y", **values)
    return lambda stop=None: train(prepare(table or bilinear(), settings.dataset), settings, stop)


def assert_same(run, whole):
    np.testing.assert_array_equal(run.model.committee.weights, whole.model.committee.weights)
    np.testing.assert_array_equal(run.training.predictions, whole.training.predictions)
    assert run.evaluation.scores == whole.evaluation.scores
    for name in ("epochs", "stops", "choice", "optimizer"):
        assert getattr(run.training, name) == getattr(whole.training, name)
    for curve, expected in zip(run.history.curves, whole.history.curves, strict=True):
        np.testing.assert_array_equal(curve.epochs, expected.epochs)
        np.testing.assert_array_equal(curve.validation, expected.validation)
        np.testing.assert_allclose(curve.weight_norm, expected.weight_norm, rtol=1e-6)


@pytest.mark.parametrize(
    "values",
    [
        {"method": "fixed", "tolerance": 0},
        {"method": "fixed", "optimizer": "adam", "batch_size": 32},
        {"method": "early-stopping", "optimizer": "sgd", "batch_size": 32},
        {"method": "schedule", "optimizer": "rprop"},
        {"method": "schedule", "optimizer": "rprop", "trigger": "stall"},
    ],
    ids=lambda values: f"{values['method']}-{values.get('optimizer', 'auto')}",
)
def test_a_run_that_is_stopped_saved_and_resumed_twice_equals_one_that_is_not(values, tmp_path):
    job, stage = job_of(epochs=60, **values), "Scheduled" if values["method"] == "schedule" else ""
    whole, first = finish(job()), stopped(job, 17, stage)
    session.save(tmp_path / "s.h5", [first])
    second = stopped(lambda stop: resume(wdgui.load(tmp_path / "s.h5"), stop=stop), 41)
    last = finish(resume(second))
    assert first.training.epochs < second.training.epochs < last.training.epochs
    assert (last.name, last.identifier, last.created) == (first.name, first.identifier, first.created)
    assert last.seconds > second.seconds > first.seconds
    assert_same(last, whole)


@pytest.mark.parametrize("epoch", [256, 300])
def test_a_higher_total_with_networks_that_have_already_stopped(epoch, monkeypatch):
    tiles, advance = [], population.Population._advance

    def spy(self, packed, epochs):
        tiles.extend([[tile.tolist() for tile in packed]] * (self.epoch + epochs == 400))
        advance(self, packed, epochs)

    monkeypatch.setattr(population.Population, "_advance", spy)
    values = {"method": "early-stopping", "networks": 60, "patience": 60}
    short = finish(job_of(epochs=epoch, **values)())
    assert "stopped early" in why_stopped(short.training.stops)
    assert_same(finish(resume(short, 400)), finish(job_of(epochs=400, **values)()))
    assert tiles[0] == tiles[1]


def test_the_ceiling_and_the_optimizer_are_the_stored_ones(monkeypatch):
    monkeypatch.setattr("wdgui.methods.sizes.PopulationSize.ceiling", lambda *_: 40)
    job = job_of(method="fixed", tolerance=0)
    whole, first = finish(job()), stopped(job, 10)
    monkeypatch.setattr("wdgui.methods.sizes.PopulationSize.ceiling", lambda *_: 20)
    monkeypatch.setattr("wdgui.methods.sizes.PopulationSize.best_optimizer", lambda _: RPROP)
    assert_same(finish(resume(first)), whole)


def test_a_new_total_outlasts_a_stop_and_leaves_the_horizon():
    short = finish(job_of(method="fixed", optimizer="adam", batch_size=32, epochs=20)())
    last = finish(resume(stopped(lambda stop: resume(short, 50, stop), 30)))
    assert last.training.epochs == 50
    assert set(last.training.state["Adam.horizon"]) == {20}
    assert_same(last, finish(resume(short, 50)))


@pytest.mark.parametrize("stage", ["Fixed", "outer fold 2", "ceiling"])
def test_a_small_table_gets_its_outer_folds_anew(stage):
    values = {"table": bilinear(60), "method": "fixed", "optimizer": "rprop", "tolerance": 0}
    job = job_of(epochs=20, **values)
    if stage == "ceiling":
        last = finish(resume(finish(job_of(epochs=10, **values)()), 20))
    else:
        first = stopped(job, 5, stage)
        assert first.evaluation.basis == "validation"
        last = finish(resume(first))
    assert last.evaluation.basis == "test"
    assert_same(last, finish(job()))


def test_what_cannot_be_continued_says_why(estimated_run):
    short = finish(job_of(method="fixed", epochs=20, tolerance=0)())
    state = short.training.state | {"Networks.decay": np.zeros(3)}
    for run, total, words in [
        (estimated_run, 5000, "used the method estimate"),
        (finish(refit(short)), 50, "is a refit"),
        (finish(job_of(method="early-stopping", networks=20, patience=1)()), 5000, "has finished"),
        (short, None, "reached its ceiling of 20 epochs"),
        (short, 20, "must be higher"),
        (replace(short, training=replace(short.training, ceiling=0)), 50, "older wdgui"),
        (replace(short, training=replace(short.training, state=state)), 50, "does not suit"),
    ]:
        with pytest.raises(UserError, match=words):
            finish(resume(run, total))
