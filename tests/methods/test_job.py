from dataclasses import replace
from threading import Event

import numpy as np
import pytest

import wdgui
from wdgui import session
from wdgui import settings as declared
from wdgui.data.dataset import prepare
from wdgui.data.samples import Samples
from wdgui.data.splits.grouping import Grouping
from wdgui.data.synthetic.bilinear import bilinear
from wdgui.engine import population
from wdgui.errors import Cancelled, UserError
from wdgui.methods import trainer as task
from wdgui.methods.trainer import Monitor, Trainer
from wdgui.run.history import History
from wdgui.settings import Settings
from wdgui.text.choice import choice_of, why_stopped
from wdgui.training.job import finish, train

QUICK = {"method": "estimate", "networks": 20, "epochs": 600}


def job(stop=None, **values):
    settings = declared.Settings.of(target="y", **values)
    return train(prepare(bilinear(), settings.dataset), settings, stop)


@pytest.mark.parametrize("method", ["estimate", "fixed", "early-stopping"])
def test_a_method_learns_reports_progress_and_says_why_it_stopped(method):
    records = []
    run = finish(job(method=method), records.append)
    assert run.evaluation.scores[0].rmse < 0.15 < run.evaluation.scores[0].linear
    assert ("stopped early" if method == "early-stopping" else "converged") in why_stopped(run.training.stops)
    assert run.training.networks == (100 if method == "estimate" else 10)
    fractions = [record.fraction for record in records]
    assert fractions == sorted(fractions)
    assert (fractions[0], fractions[-1]) == pytest.approx((0, 1))


def test_the_model_is_trained_at_the_mean_logarithm_of_the_first_estimate(estimated_run):
    estimates, training = estimated_run.history.estimates, estimated_run.training
    assert len(estimates.lambda1) == 20
    assert (estimates.lambda1 >= estimates.lambda2).all()
    assert estimated_run.log10_lambda == pytest.approx(np.log10(estimates.lambda1).mean())
    np.testing.assert_allclose(training.state["Networks.decay"], training.lambda_, rtol=1e-6)


@pytest.mark.parametrize(("method", "keeps_best"), [("fixed", False), ("early-stopping", True)])
def test_which_weights_a_method_keeps(method, keeps_best):
    run = finish(job(method=method, epochs=300))
    state, weights = run.training.state, run.model.committee.weights
    assert np.array_equal(weights, state["EarlyStopping.best.weights"]) == keeps_best
    assert np.array_equal(weights, state["Networks.point.weights"]) != keeps_best


def test_more_decay_gives_smaller_weights():
    runs = [finish(job(method="fixed", lambda_=decay, epochs=200)) for decay in (0, 1e-3, 1e-1)]
    norms = [np.linalg.norm(run.model.committee.weights) for run in runs]
    assert norms[0] > norms[1] > norms[2]
    assert runs[0].log10_lambda is None


def test_a_seed_gives_one_result_whatever_the_chunks(estimated_run, monkeypatch):
    monkeypatch.setattr(population, "LONGEST_CHUNK_SECONDS", 0)
    again = finish(job(**QUICK))
    np.testing.assert_array_equal(again.model.committee.weights, estimated_run.model.committee.weights)
    np.testing.assert_equal(*([vars(curve) for curve in run.history.curves] for run in (again, estimated_run)))


def test_another_seed_gives_other_networks_but_the_same_test(estimated_run):
    other = finish(job(seed=1, **QUICK))
    assert other.log10_lambda != estimated_run.log10_lambda
    np.testing.assert_array_equal(other.evaluation.scored, estimated_run.evaluation.scored)


@pytest.mark.parametrize("unit", [1000, 1e-180, 1e180])
def test_units_do_not_change_the_estimate(estimated_run, bilinear_columns, unit):
    x1, x2, y = bilinear_columns.values()
    run = wdgui.fit({"x1": x1 / unit, "x2": 1.8 * x2 + 32, "y": y * unit}, "y", **QUICK)
    assert run.log10_lambda == pytest.approx(estimated_run.log10_lambda, abs=1e-6)
    assert run.evaluation.scores[0].rmse / unit == pytest.approx(estimated_run.evaluation.scores[0].rmse)


def test_the_test_rows_change_nothing_but_the_test(estimated_run, bilinear_columns):
    for values in bilinear_columns.values():
        values[estimated_run.dataset.test] *= -1000
    run = wdgui.fit(bilinear_columns, "y", **QUICK)
    np.testing.assert_equal(vars(run.history.estimates), vars(estimated_run.history.estimates))
    np.testing.assert_array_equal(run.predict([0.3, 0.4]), estimated_run.predict([0.3, 0.4]))
    assert run.evaluation.scores[0].rmse > 10


def test_validation_respects_groups_and_time(bilinear_columns):
    rows = np.arange(200)
    grouped = wdgui.fit(bilinear_columns | {"g": rows % 20}, "y", group="g", **QUICK)
    groups = grouped.dataset.rows[~grouped.dataset.test] % 20
    assert all(not set(groups[held]) & set(groups[~held]) for held in grouped.training.held_out)
    held = wdgui.fit(bilinear_columns | {"time": rows}, "y", ignore="time", **QUICK).training.held_out
    assert ((held != np.roll(held, 1, axis=1)).sum(axis=1) == 2).all()


def test_without_a_test_each_row_is_predicted_by_the_network_that_held_it_out():
    run = wdgui.fit(bilinear(160), "y", method="fixed", epochs=100, test_share=0)
    assert run.evaluation.basis == "validation"
    assert run.evaluation.scored.all()
    assert run.evaluation.scores[0].rmse == pytest.approx(run.validation_rmse, rel=1e-4)


def test_several_targets_and_layers(bilinear_columns):
    columns = bilinear_columns | {"z": 500 + 100 * bilinear_columns["x1"] ** 2}
    run = wdgui.fit(columns, ["y", "z"], method="fixed", lambda_=1e-4, hidden=(6, 5), activation="relu", epochs=300)
    assert run.predict(columns).shape == (200, 2)
    assert all(score.rmse < 0.6 * score.linear for score in run.evaluation.scores)


def test_a_stop_before_training_cancels():
    stop = Event()
    stop.set()
    with pytest.raises(Cancelled):
        finish(job(stop, method="estimate"))


@pytest.mark.parametrize(
    ("method", "stage", "decayed"),
    [("estimate", 1, False), ("estimate", 2, True), ("fixed", 1, True), ("early-stopping", 1, False)],
)
def test_a_stop_keeps_what_was_learned(method, stage, decayed, monkeypatch, tmp_path):
    monkeypatch.setattr(population, "LONGEST_CHUNK_SECONDS", 0)
    stop = Event()

    def report(progress):
        curves = progress.history.curves
        if len(curves) == stage and curves[-1].epochs[-1] >= 40:
            stop.set()

    run = finish(job(stop, method=method, networks=10), report)
    assert "stopped by the user" in why_stopped(run.training.stops)
    assert (len(run.history.curves), run.training.epochs, run.training.lambda_ > 0) == (stage, 40, decayed)
    assert run.evaluation.scores[0].rmse < 0.6 * run.evaluation.scores[0].linear
    session.save(tmp_path / "stopped.h5", [run])
    assert why_stopped(wdgui.load(tmp_path / "stopped.h5").training.stops) == why_stopped(run.training.stops)


@pytest.fixture
def spoil(monkeypatch):
    def spoil(networks):
        def first_weights(*arguments):
            weights = population.first_weights(*arguments)
            weights[networks] = 1e30
            return weights

        monkeypatch.setattr(task, "first_weights", first_weights)

    return spoil


@pytest.mark.parametrize("method", ["estimate", "fixed", "early-stopping"])
def test_a_diverged_network_is_named_and_left_out(spoil, method):
    spoil(3)
    run = finish(job(method=method, optimizer="rprop", networks=11, epochs=200))
    assert "1 diverged" in why_stopped(run.training.stops) + choice_of(run)
    assert len(run.model.committee.weights) == 10
    assert run.evaluation.scores[0].rmse < 0.15


def test_a_job_whose_networks_all_diverge_says_so(spoil):
    spoil(slice(None))
    with pytest.raises(UserError, match="Every network diverged"):
        finish(job(method="estimate", networks=10))


def test_a_population_that_would_not_fit_is_refused():
    with pytest.raises(UserError, match="fewer networks or units"):
        finish(job(method="estimate", hidden=(1024, 1024)))


def test_a_row_weight_of_two_is_the_row_twice():
    x, y = np.random.default_rng(0).normal(size=(2, 60, 1))
    counts, settings = 1 + np.arange(60) % 2, Settings.of(optimizer="rprop", epochs=30, tolerance=0)
    weighted = Samples(x, y + x, Grouping(np.arange(60)), counts.astype(float))
    doubled = replace(weighted, weights=None).take(np.repeat(np.arange(60), counts))
    found = []
    for samples in (weighted, doubled):
        trainer = Trainer(samples, settings, Monitor(Event(), History()), np.random.default_rng(0))
        population = trainer.populate(np.zeros((1, len(samples)), bool), 1e-3, precise=True)
        finish(trainer.train(population, ""))
        found.append([*population.point.weights[0], trainer.error_of(samples.inputs)])
    np.testing.assert_allclose(*found, atol=1e-8)
