import json
from dataclasses import asdict

import numpy as np
import pytest

import wdgui
from wdgui.cli import main
from wdgui.data.synthetic.bilinear import bilinear
from wdgui.engine import population
from wdgui.methods import estimate
from wdgui.methods.trainer import Trainer
from wdgui.text.choice import choice_of, why_stopped

OPTIONS = {"method": "schedule", "epochs": 120, "optimizer": "rprop"}


@pytest.fixture(scope="module")
def run():
    return wdgui.fit(bilinear(), "y", **OPTIONS)


def test_by_default_it_falls_from_the_estimate_and_trains_to_the_ceiling(run):
    course, first = run.history.curves[-1].lambda_, np.exp(np.log(run.history.estimates.lambda1).mean())
    assert course[0] == pytest.approx(first, rel=1e-6)
    assert (np.diff(course) <= 0).all()
    assert first / 1001 < course[-1] < first / 3
    assert (run.training.epochs, why_stopped(run.training.stops)) == (120, "reached the epoch ceiling")
    assert "(λ̂₁)" in choice_of(run)


@pytest.mark.parametrize("method", ["schedule", "early-stopping"])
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
    wdgui.fit(bilinear(), "y", **OPTIONS)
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
