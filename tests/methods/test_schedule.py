import json
from dataclasses import asdict
from threading import Event

import numpy as np
import pytest

import wdgui
from wdgui.cli import main
from wdgui.data.dataset import prepare
from wdgui.data.samples import Samples
from wdgui.data.splits.grouping import Grouping
from wdgui.data.synthetic.bilinear import bilinear
from wdgui.engine import population
from wdgui.methods import estimate
from wdgui.methods.trainer import Monitor, Trainer
from wdgui.run.history import History
from wdgui.settings import Settings
from wdgui.text.choice import choice_of, why_stopped
from wdgui.training.job import train

OPTIONS = {"method": "schedule", "epochs": 120, "optimizer": "rprop"}
METHODS = ("schedule", "early-stopping")


@pytest.fixture(scope="module")
def run():
    return wdgui.fit(bilinear(), "y", **OPTIONS)


def test_by_default_lambda_is_a_falling_multiple_of_the_ridge_estimate():
    run = wdgui.fit(bilinear(noise=0.5), "y", networks=1, **OPTIONS)
    curve, rows, weights = run.history.curves[-1], (~run.training.held_out).sum(), run.model.committee.weights.size
    falls = [np.log(errors[:31].min() / errors[:61].min()) for errors in (curve.validation, curve.training)]
    assert falls[0] < falls[1] / 3
    expected = [0.002 / rows]
    for epoch in range(1, 121):
        best = curve.validation[: epoch + 1].argmin()
        estimate = weights * curve.validation[best] / (2 * rows * curve.weight_norm[[best, epoch]].max() ** 2)
        checked = epoch >= 60 and epoch % 2 == 0
        expected.append(2 * 0.01 ** ((epoch / 120) ** 8) * estimate if checked else expected[-1])
    np.testing.assert_allclose(curve.lambda_, expected, rtol=1e-5)
    assert run.training.lambda_ == pytest.approx(expected[curve.validation.argmin() - 1], rel=1e-5)
    assert "followed the noise" in choice_of(run)


def test_the_default_adds_no_decay_while_the_validation_error_follows_the_training_error():
    curve = wdgui.fit(bilinear(noise=0), "y", networks=1, **OPTIONS).history.curves[-1]
    falls = [np.log(errors[:31].min() / errors[:61].min()) for errors in (curve.validation, curve.training)]
    assert falls[0] > falls[1] / 3
    assert (np.diff(curve.lambda_[:120]) <= 0).all()


def test_the_default_keeps_to_a_floor_and_beats_early_stopping_on_a_small_noisy_table():
    table, clean = bilinear(100, noise=0.2), bilinear(1000, noise=0, seed=1)
    decayed, stopped = (wdgui.fit(table, "y", test_share=0, **OPTIONS | {"method": each}) for each in METHODS)
    errors = [np.mean((run.predict(clean) - clean.column("y").values) ** 2) for run in (decayed, stopped)]
    assert errors[0] < errors[1]
    floored = wdgui.fit(table, "y", test_share=0, floor=0.001, **OPTIONS)
    assert decayed.history.curves[-1].lambda_[-1] < floored.history.curves[-1].lambda_.min() == pytest.approx(0.001)


def test_a_stage_past_the_ceiling_is_said_before_training(caplog):
    settings = Settings.of(target="y", stages="5,1,0.5; 120,1,0.5", **OPTIONS)
    next(train(prepare(bilinear(), settings.dataset), settings))
    assert "Stage 2 begins at epoch 120, but training ends at epoch 120, so it will not run" in caplog.text


def test_the_slides_shrinkage_of_a_billionth_has_its_effect():
    """An input that is always 0 gives its weights no gradient, so each update only multiplies them by 1 − 2ηλ."""
    law = {"optimizer": "sgd", "batch_size": 1, "learning_rate": 0.3, "epochs": 50, "tolerance": 0}
    inputs = np.column_stack([np.linspace(-1, 1, 40), np.zeros(40)])
    samples = Samples(inputs, inputs[:, :1] ** 2, Grouping(np.arange(40)))
    trainer = Trainer(samples, Settings.of(**law), Monitor(Event(), History()), np.random.default_rng(0))
    networks = trainer.populate(np.arange(40)[None] < 10, 1e-9 / (2 * 0.3))
    before = networks.architecture.layers(np, networks.point.weights.astype(float))[0][..., 1]
    list(networks.train(50))
    after = networks.architecture.layers(np, networks.point.weights.astype(float))[0][..., 1]
    np.testing.assert_allclose(1 - after / before, 1 - (1 - 1e-9) ** (50 * 30), rtol=1e-5)


def test_on_a_stall_it_falls_from_the_estimate_and_trains_to_the_ceiling():
    run = wdgui.fit(bilinear(), "y", trigger="stall", **OPTIONS)
    course, first = run.history.curves[-1].lambda_, np.exp(np.log(run.history.estimates.lambda1).mean())
    assert course[0] == pytest.approx(first, rel=1e-6)
    assert (np.diff(course) <= 0).all()
    assert first / 1001 < course[-1] < first / 3
    assert (run.training.epochs, why_stopped(run.training.stops)) == (120, "reached the epoch ceiling")
    assert "(λ̂₁)" in choice_of(run)


@pytest.mark.parametrize("method", METHODS)
def test_the_marked_minimum_is_the_curves_and_its_weights_are_kept(method):
    more = {"lambda_": 1e-3, "trigger": "always", "stages": "1,1,0.9", "floor": 0} if method == "schedule" else {}
    run = wdgui.fit(bilinear(noise=0.5), "y", networks=1, **OPTIONS | {"method": method} | more)
    curve, minima = run.history.curves[-1], run.history.minima
    best = curve.validation.argmin()
    assert minima.epochs == [best]
    assert 0 < best < run.training.epochs
    assert minima.weight_norm == pytest.approx([curve.weight_norm[best]], rel=1e-6)
    assert np.linalg.norm(run.model.committee.weights) == pytest.approx(curve.weight_norm[best], rel=1e-6)
    assert run.training.lambda_ == pytest.approx(1e-3 * 0.9 ** (best - 1) if more else 0)


def test_the_length_of_the_chunks_changes_nothing(run, monkeypatch):
    monkeypatch.setattr(population, "LONGEST_CHUNK_SECONDS", 0.002)
    again = wdgui.fit(bilinear(), "y", **OPTIONS)
    np.testing.assert_equal(asdict(again.history), asdict(run.history))
    np.testing.assert_equal(again.training.state, run.training.state)


def test_a_large_table_is_sampled_for_the_estimate_alone(monkeypatch):
    rows, populate = [], Trainer.populate

    def spy(trainer, *arguments, **options):
        rows.append(len(trainer.samples))
        return populate(trainer, *arguments, **options)

    monkeypatch.setattr(Trainer, "populate", spy)
    monkeypatch.setattr(estimate, "MOST_SEARCH_ROWS", 150)
    wdgui.fit(bilinear(), "y", trigger="stall", **OPTIONS)
    assert 150 <= rows[0] <= 152
    assert rows[1:] == [160]


def test_the_command_takes_the_settings_and_the_session_keeps_them(bilinear_file, tmp_path, capsys):
    flags = "--target y --method schedule --optimizer rprop --epochs 30 --lambda 0.08 --trigger always --floor 0.005"
    out = tmp_path / "s.h5"
    arguments = ["train", str(bilinear_file), *flags.split(), "--stages", "10,5,0.5; 20,1,0.1", "--out", str(out)]
    assert main([*arguments, "--json"]) == 0
    assert "estimates" not in json.loads(capsys.readouterr().out)
    loaded = wdgui.load(out)
    expected = np.repeat([0.08, 0.04, 0.02, 0.005], [10, 5, 5, 11])
    np.testing.assert_allclose(loaded.history.curves[-1].lambda_, expected, rtol=1e-6)
    assert loaded.settings.regularization.stages == "10,5,0.5; 20,1,0.1"
    assert len(loaded.history.minima.epochs) == 10
