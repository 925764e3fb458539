"""The stated error, and the warnings beside it, on rows that depend on each other."""

import json
from dataclasses import replace

import numpy as np
import pytest

import wdgui
from wdgui.cli import main
from wdgui.notes import Note
from wdgui.report.contents import gather
from wdgui.report.page import page
from wdgui.tables.writers.csv_file import write_csv
from wdgui.text.paragraph import methods
from wdgui.text.summary import as_json, as_text

GROUPS = np.arange(200) // 4


def table(rng, groups, own=0.3):
    """Each sample has an error of its own, which a network can learn by heart."""
    a, b, errors = rng.uniform(-1, 1, (3, groups.max() + 1))[:, groups]
    return {"a": a, "b": b, "y": a * b + a + own * np.sqrt(3) * errors + rng.normal(0, 0.01, len(groups))}


def codes(run):
    return [warning["code"] for warning in as_json(run)["warnings"]]


@pytest.fixture(scope="module")
def repeats_run():
    return wdgui.fit(table(np.random.default_rng(0), GROUPS), "y", effort="quick")


def test_the_error_and_the_intervals_hold_on_new_samples(repeats_run):
    fresh = table(np.random.default_rng(1), np.arange(2000))
    true, (low, high) = np.sqrt(np.mean((repeats_run.predict(fresh) - fresh["y"]) ** 2)), repeats_run.intervals(fresh)
    assert 0.67 < repeats_run.evaluation.scores[0].rmse / true < 1.5
    assert np.mean((low <= fresh["y"]) & (fresh["y"] <= high)) > 0.85
    assert repeats_run.outside_range(fresh).mean() < 0.15
    assert "50 samples × 4 repeats: tested on 10 whole samples" in as_text(repeats_run)
    assert codes(repeats_run) == []


def test_a_calibration_with_time_stamps_states_the_error_between_its_points():
    def readings(rng, temperatures):
        return {"R": np.exp(-temperatures / 60), "y": temperatures + rng.normal(0, 0.05, len(temperatures))}

    rng, times = np.random.default_rng(0), np.datetime64("2026-01-05T08:00") + np.arange(200).astype("m8[m]")
    run = wdgui.fit({"time": times} | readings(rng, np.linspace(0, 100, 200)), "y")
    fresh = readings(rng, rng.uniform(0, 100, 1000))
    assert np.sqrt(np.mean((run.predict(fresh) - fresh["y"]) ** 2)) == pytest.approx(0.05, rel=0.25)
    assert run.evaluation.scores[0].rmse == pytest.approx(0.05, rel=0.33)
    assert run.outside_range(np.exp(-np.array([-4, 0.2, 99.8, 104]) / 60)).tolist() == [True, False, False, True]


def test_a_wrong_reference_value_among_the_training_rows_has_the_largest_residual(repeats_run):
    columns = table(np.random.default_rng(0), GROUPS, own=0.02)
    wrong = GROUPS[np.flatnonzero(~repeats_run.dataset.test)[0]] == GROUPS
    run = wdgui.fit(
        columns | {"y": columns["y"] + wrong}, "y", method="fixed", lambda_=1e-9, hidden=24, epochs=1500, wild="keep"
    )
    residuals = (run.dataset.targets - run.evaluation.predicted)[:, 0]
    assert residuals[wrong].min() > 0.8
    assert (columns["y"] + wrong - run.predict(columns))[wrong].max() < 0.4  # the model has learned it


def test_a_model_of_noise_is_warned_of_everywhere(make_table, tmp_path, capsys):
    noise = make_table(**dict(zip("aby", np.random.default_rng(0).random((3, 200)), strict=True)))
    write_csv(noise, tmp_path / "noise.csv")
    main(["train", str(tmp_path / "noise.csv"), "--target", "y", "--method", "fixed", "--epochs", "100", "--json"])
    (warning,) = json.loads(capsys.readouterr().out)["warnings"]
    assert warning["code"] == "no_better_than_baseline"
    run = wdgui.fit(noise, "y", method="fixed", epochs=100)
    assert f"Warning: {warning['text']}" in as_text(run).splitlines()[:3]
    assert "not clearly better than the target" in page(gather(run), [])


def test_random_rows_of_repeats_are_warned_of():
    run = wdgui.fit(table(np.random.default_rng(0), GROUPS), "y", split="random", method="fixed", epochs=100)
    assert "dependent_rows" in codes(run)


def test_intervals_that_cover_too_little_are_warned_of():
    columns = table(np.random.default_rng(0), np.arange(200), own=0.02)
    columns["y"][160:] += 0.2
    run = wdgui.fit(columns, "y", test_last=40, method="fixed", lambda_=1e-5, epochs=300)
    assert run.evaluation.coverage[0] < 0.5
    assert "low_coverage" in codes(run)
    assert "The last 40 rows formed the test set" in methods(run)


def test_a_worse_model_than_a_baseline_is_warned_of(repeats_run):
    def with_baselines(**baselines):
        score = replace(repeats_run.evaluation.scores[0], **baselines)
        return replace(repeats_run, evaluation=replace(repeats_run.evaluation, results=(score,)))

    assert "worse than a straight line" in with_baselines(linear=0.01).warnings[0].text
    assert "repeating the last value" in with_baselines(last_value=0.01).warnings[0].text


def test_a_doubt_about_the_file_reaches_the_result(repeats_run):
    doubt = Note.warning("last_row_may_be_cut", source="run.csv", cell="1")
    dataset = replace(repeats_run.dataset, table=replace(repeats_run.dataset.table, notes=(doubt,)))
    assert codes(replace(repeats_run, dataset=dataset)) == ["last_row_may_be_cut"]


def test_precise_set_points_over_decades_state_the_error_between_them():
    def readings(rng, temperatures):
        resistance = 1e4 * np.exp(3950 / (temperatures + 273.15) - 3950 / 298.15)
        return {"R": resistance, "y": temperatures + rng.normal(0, 0.015, len(temperatures))}

    rng = np.random.default_rng(0)
    run = wdgui.fit(readings(rng, np.repeat(np.linspace(-40, 125, 23), 5)), "y")
    fresh = readings(rng, rng.uniform(-40, 125, 1000))
    true = np.sqrt(np.mean((run.predict(fresh) - fresh["y"]) ** 2))
    assert true < 0.02
    assert 0.67 < run.evaluation.scores[0].rmse / true < 1.5
    assert np.isfinite(run.predict([0.0, -1.0])).all()


def test_a_linear_response_to_a_dilution_series_stays_linear():
    x = np.repeat(2.0 ** np.arange(10), 3)
    run = wdgui.fit({"x": x, "y": 3 * x + np.random.default_rng(0).normal(size=30)}, "y", method="fixed", epochs=5)
    assert np.ptp(np.diff(run.model.scaled(np.array([[1.0], [2], [3]]))[:, 0])) < 1e-12
