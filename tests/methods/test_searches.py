"""The trace and the evidence, as whole jobs."""

import json
from dataclasses import asdict
from threading import Event

import numpy as np
import pytest

import wdgui
from wdgui import session
from wdgui.data.dataset import prepare
from wdgui.data.synthetic.bilinear import bilinear
from wdgui.engine import population
from wdgui.errors import UserError
from wdgui.methods import trace
from wdgui.methods.sizes import PopulationSize
from wdgui.methods.trainer import Trainer
from wdgui.model.network import Architecture
from wdgui.run.history import Trace
from wdgui.settings import Settings
from wdgui.text.choice import choice_of, why_stopped
from wdgui.text.summary import as_json, ending
from wdgui.training.job import finish, train, train_and_refit

QUICK = {"trace": {"networks": 3, "epochs": 150}, "evidence": {"networks": 5, "epochs": 45}}


def job(method, stop=None, table=None, kind=train, **values):
    settings = Settings.of(target="y", method=method, **QUICK.get(method, {}) | values)
    return kind(prepare(table or bilinear(), settings.dataset), settings, stop)


@pytest.fixture(scope="module")
def runs():
    return {method: finish(job(method)) for method in QUICK}


def test_the_trace_keeps_the_networks_of_the_best_lambda(runs):
    run, found = runs["trace"], runs["trace"].history.trace
    np.testing.assert_array_equal(found.log_lambda, np.arange(-6.5, 1.1, 0.5))
    assert run.log10_lambda == pytest.approx(found.log_lambda[found.validation.mean(axis=1).argmin()])
    model, training = run.model, ~run.dataset.test
    outputs = model.committee.each_output(model.input_scaling.apply(run.dataset.inputs[training]))
    squares = (outputs - model.scaled_targets(run.dataset.targets[training]))[:, :, 0] ** 2
    for errors, rows in ((found.validation, run.training.held_out), (found.training, ~run.training.held_out)):
        np.testing.assert_allclose(errors[found.best], squares.mean(axis=1, where=rows), rtol=1e-4)
    np.testing.assert_array_equal(run.training.state["Networks.point.weights"], model.committee.weights)
    assert run.evaluation.scores[0].rmse < 0.15
    assert "epochs of BFGS" in ending(run)


def test_the_grid_grows_past_an_edge_with_the_same_splits_and_first_weights(monkeypatch):
    made, populate = [], Trainer.populate

    def spy(trainer, held_out, decay, **options):
        made.append((held_out, options.get("weights")))
        return populate(trainer, held_out, decay, **options)

    monkeypatch.setattr(Trainer, "populate", spy)
    monkeypatch.setattr(trace, "GRID", np.arange(-2, 1.1, 0.5))
    found = finish(job("trace", optimizer="rprop")).history.trace
    assert found.log_lambda[0] <= -4
    assert found.best > 0
    assert (np.diff(found.log_lambda) == 0.5).all()
    for arrays in zip(*made[1:], strict=True):
        by_lambda = np.vstack(arrays).reshape(len(found.log_lambda), 3, -1)
        assert (by_lambda == by_lambda[0]).all()
        assert (by_lambda[0, 0] != by_lambda[0, 1]).any()


@pytest.mark.parametrize(
    ("grid", "errors", "more"),
    [
        ([-1, -0.5, 0, 0.5, 1], [1, 2, 3, 4, 5], [-3, -2.5, -2, -1.5]),
        ([-1, -0.5, 0], [2, 1, 3], []),
        ([0, 0.5, 1, 1.5, 2], [5, 4, 3, 2, 1], [2.5, 3]),
        ([-10.5, -10, -9.5, -9, -8.5], [1, 2, 3, 4, 5], []),
    ],
)
def test_the_grid_grows_only_from_an_edge_and_within_bounds(grid, errors, more):
    errors = np.array(errors, float)[:, None]
    assert sorted(trace.beyond_edge(Trace(np.array(grid), errors, errors))) == more


def test_the_evidence_records_gamma_up_to_the_last_epoch(runs):
    run, course = runs["evidence"], runs["evidence"].history.evidence
    assert list(course.epochs) == [20, 30, 40, 45]
    assert course.gamma[-1] == pytest.approx(run.training.state["Reestimation.gamma"].mean())
    assert 5 < course.gamma[-1] < course.weights == 33
    assert run.log10_lambda == pytest.approx(course.log_lambda[-1])
    assert run.model.committee.weights.dtype == np.float64
    assert run.evaluation.scores[0].rmse < 0.15


def test_json_has_the_trace_and_gamma_where_they_were_computed(runs):
    traced, weighed = (json.loads(json.dumps(as_json(runs[method]), allow_nan=False)) for method in QUICK)
    found, errors = traced["trace"], traced["trace"]["errors"]
    assert found["range"][0] <= found["best"] == pytest.approx(traced["log10_lambda"])
    assert found["range"][1] >= found["best"] == errors["log10_lambda"][np.argmin(errors["validation"])]
    assert min(errors["validation"]) == pytest.approx(runs["trace"].validation_rmse ** 2, rel=1e-5)
    assert (weighed["gamma"], weighed["optimizer"]) == (runs["evidence"].history.evidence.gamma[-1], "lm")
    assert "gamma" not in traced
    assert "trace" not in weighed


@pytest.mark.parametrize("method", QUICK)
def test_the_chunks_change_nothing(runs, method, monkeypatch):
    monkeypatch.setattr(population, "LONGEST_CHUNK_SECONDS", 0)
    again = finish(job(method))
    np.testing.assert_equal(asdict(again.history), asdict(runs[method].history))
    np.testing.assert_array_equal(again.model.committee.weights, runs[method].model.committee.weights)


@pytest.mark.parametrize("method", QUICK)
def test_a_session_keeps_the_search(runs, method, tmp_path):
    session.save(tmp_path / "search.h5", [runs[method]])
    reopened = wdgui.load(tmp_path / "search.h5")
    np.testing.assert_equal(asdict(reopened.history), asdict(runs[method].history))
    assert as_json(reopened) == as_json(runs[method])


@pytest.mark.parametrize(
    ("method", "stage", "epoch", "choice"),
    [
        ("trace", "Early stopping", 40, "early-stopped networks"),
        ("trace", "Tracing λ", 1, "early-stopped networks"),
        ("trace", "Tracing λ", 60, "of the 16 tried"),
        ("evidence", "Evidence", 15, "before the evidence"),
        ("evidence", "Evidence", 27, "γ = "),
    ],
)
def test_a_stop_in_any_stage_keeps_a_useful_model(method, stage, epoch, choice, monkeypatch, tmp_path):
    monkeypatch.setattr(population, "LONGEST_CHUNK_SECONDS", 0)
    stop = Event()

    def report(progress):
        if progress.stage == stage and progress.history.curves[-1].epochs[-1] >= epoch:
            stop.set()

    run = finish(job(method, stop), report)
    assert why_stopped(run.training.stops) == "stopped by the user"
    assert choice in choice_of(run)
    assert run.evaluation.scores[0].rmse < 0.6 * run.evaluation.scores[0].linear
    session.save(tmp_path / "stopped.h5", [run])
    assert as_json(wdgui.load(tmp_path / "stopped.h5")) == as_json(run)


def test_a_stop_while_the_grid_grows_keeps_the_best_so_far(monkeypatch):
    monkeypatch.setattr(trace, "GRID", np.arange(-2, 1.1, 0.5))
    stop = Event()

    def report(progress):
        if progress.history.trace and len(progress.history.trace.log_lambda) > 7:
            stop.set()

    run = finish(job("trace", stop, optimizer="rprop"), report)
    assert (run.log10_lambda, why_stopped(run.training.stops)) == (pytest.approx(-2), "stopped by the user")


@pytest.mark.parametrize(
    ("method", "values", "setting"),
    [
        ("trace", {"optimizer": "lbfgs", "networks": 10_000}, "hidden"),
        ("trace", {"hidden": (600, 600), "networks": 10}, "hidden"),
        ("estimate", {"optimizer": "lm", "hidden": 600}, "optimizer"),
        ("evidence", {"hidden": 600}, "optimizer"),
        ("evidence", {"optimizer": "rprop"}, "optimizer"),
        ("evidence", {"hidden": 490, "table": bilinear(28_000), "kind": train_and_refit}, "optimizer"),
    ],
)
def test_what_cannot_work_is_refused_before_anything_trains(method, values, setting, monkeypatch):
    monkeypatch.delattr(Trainer, "train")
    with pytest.raises(UserError, match=r"limit|needs the curvature") as refusal:
        finish(job(method, **values))
    assert refusal.value.setting == setting


@pytest.mark.parametrize(
    ("shape", "networks", "rows", "optimizer"),
    [
        ((2, (8,), 1), 10, 160, "lm"),
        ((2, (8,), 1), 160, 160, "lbfgs"),
        ((2, (8,), 1), 10, 10_000, "bfgs"),
        ((2, (8,), 1), 10, 100_000, "adam"),
        ((100, (8,), 1), 10, 1000, "lbfgs"),
        ((2, (8,), 1, "relu"), 10, 160, "rprop"),
        ((1000, (1000,), 1), 10, 160, "rprop"),
    ],
)
def test_the_default_optimizer_follows_the_size_and_can_run(shape, networks, rows, optimizer):
    size = PopulationSize(Architecture(*shape), networks, rows)
    assert size.best_optimizer().name == optimizer
    size.check(size.best_optimizer())
