"""Auto's wide networks. All tables have 256 rows of one input, so that they share compiled loops."""

from dataclasses import asdict, replace
from threading import Event

import numpy as np
import pytest

import wdgui
from wdgui.data.dataset import prepare
from wdgui.engine import population
from wdgui.methods.auto.entrants import warp_for
from wdgui.methods.auto.plan import SearchPlan, plan_for
from wdgui.methods.auto.wide import STAGE, extended
from wdgui.model.members import WideCommittee
from wdgui.settings import Settings
from wdgui.tables.readers import as_table
from wdgui.text.choice import choice_of, why_stopped
from wdgui.text.paragraph import methods
from wdgui.training.job import finish, train

RNG = np.random.default_rng(0)
X, NOISE, NEW = RNG.random(256), 0.05 * RNG.normal(size=256), np.linspace(0.02, 0.98, 200)


def ringing(x):
    return np.exp(-x) * np.cos(20 * np.pi * x)


TABLE = {"x": X, "y": ringing(X) + NOISE}


def trained(watch=lambda progress, stop: None):
    settings, stop = Settings.of(target="y", test_share=0), Event()
    return finish(train(prepare(as_table(TABLE), settings.dataset), settings, stop), lambda each: watch(each, stop))


@pytest.fixture(scope="module")
def run():
    return wdgui.fit(TABLE, "y", test_share=0)


def test_they_follow_ten_periods_to_within_the_noise_and_the_result_says_so(run):
    assert np.std(run.predict(NEW) - ringing(NEW)) < 0.05
    assert sum(each.share for each in run.model.members if isinstance(each, WideCommittee)) > 0.7
    assert "Wide networks on periodic features" in choice_of(run)
    assert "AdamW" in methods(run)
    low, high = run.intervals(NEW)
    assert np.mean((low < ringing(NEW)) & (ringing(NEW) < high)) > 0.95
    assert np.median(high - low) < 0.4


def test_a_session_gives_them_back(run, tmp_path):
    run.save(tmp_path / "wide.h5")
    loaded = wdgui.load(tmp_path / "wide.h5")
    np.testing.assert_array_equal(loaded.predict(NEW), run.predict(NEW))
    assert choice_of(loaded) == choice_of(run)


def test_their_curves_stream_and_the_length_of_the_chunks_changes_nothing(run, monkeypatch):
    monkeypatch.setattr(population, "LONGEST_CHUNK_SECONDS", 0.03)
    seen = []
    again = trained(lambda progress, stop: seen.append(progress))
    np.testing.assert_array_equal(again.model.predict_values(NEW[:, None])[:, 0], run.predict(NEW))
    np.testing.assert_equal(asdict(again.history), asdict(run.history))
    assert len({each.history.curves[-1].epochs[-1] for each in seen if each.stage == STAGE}) > 2
    assert (np.diff([each.fraction for each in seen]) >= 0).all()


@pytest.mark.parametrize(("stage", "error"), [(STAGE, 0.4), ("Training on all rows", 0.07)])
def test_stop_keeps_the_best_so_far(stage, error):
    stopped = trained(lambda progress, stop: progress.stage == stage and stop.set())
    assert why_stopped(stopped.training.stops) == "stopped by the user"
    assert np.std(stopped.model.predict_values(NEW[:, None])[:, 0] - ringing(NEW)) < error


def test_classes_get_them_too(monkeypatch):
    monkeypatch.setattr(SearchPlan, "rectified_architectures", lambda *_: [])  # one loop fewer to compile
    run = wdgui.fit({"x": X, "y": np.where(ringing(X) > 0, "up", "down")}, "y", test_share=0)
    clear = NEW[np.abs(np.cos(20 * np.pi * NEW)) > 0.5]
    assert np.mean((run.predict(clear) == "up") == (ringing(clear) > 0)) > 0.95
    assert run.training.choice.wide_share > 0


def test_rows_outside_the_searched_sample_join_the_fold_of_their_group_or_block():
    groups, sample = np.arange(100) // 2, np.arange(1, 100, 6)
    blocks = groups[sample] // 10 == np.arange(5)[:, None]
    folds = extended(blocks, groups[sample], groups)
    np.testing.assert_array_equal(folds[:, sample], blocks)
    np.testing.assert_array_equal(folds[:, ::2], folds[:, 1::2])
    assert (folds.sum(axis=0) == 1).all()
    assert (np.diff(folds.argmax(axis=0)) >= 0).all()


def test_the_warp_evens_out_a_skewed_input_and_hardly_bends_an_even_one():
    inputs = np.column_stack([-np.log(X), X, np.zeros(256)])
    slopes, offsets = warp_for(inputs)
    warped = np.tanh(slopes * inputs + offsets)
    assert np.corrcoef(warped[:, 0], X)[0, 1] < -0.98 < np.corrcoef(inputs[:, 0], X)[0, 1]
    assert np.corrcoef(warped[:, 1], X)[0, 1] > 0.995
    assert not warped[:, 2].any()


def test_on_a_large_table_they_are_shared_out_among_the_candidates(run, monkeypatch):
    monkeypatch.setattr("wdgui.methods.auto.plan_for", lambda *given: replace(plan_for(*given), wide_members=4))
    fewer = wdgui.fit(TABLE, "y", test_share=0)
    wide = [each for each in fewer.model.members if isinstance(each, WideCommittee)]
    assert [each.count for each in wide] == [np.ceil(4 * each.share) for each in wide] != []
    assert [each.share for each in fewer.model.members] == [each.share for each in run.model.members]
    assert np.std(fewer.predict(NEW) - ringing(NEW)) < 0.05
