from dataclasses import replace

import numpy as np
import pytest

import wdgui
from wdgui.errors import UserError
from wdgui.model.members import Linear
from wdgui.model.uncertainty.intervals import _conformal_quantile
from wdgui.prediction.predictor import Predictor
from wdgui.text import summary

QUICK = {"method": "fixed", "lambda_": 1e-4, "epochs": 200}


def sample(rows, seed=0):
    """The noise grows with `a`, from 0.05 to 0.55."""
    rng = np.random.default_rng(seed)
    a, b = rng.random((2, rows))
    return {"a": a, "b": b, "y": np.sin(4 * b) + a + (0.05 + 0.5 * a) * rng.normal(size=rows)}


def covered(run, rows, target="y"):
    low, high = run.intervals(rows)
    return np.mean((low <= rows[target]) & (rows[target] <= high))


@pytest.fixture(scope="module")
def run():
    return wdgui.fit(sample(1500), "y", **QUICK)


def test_intervals_cover_95_per_cent_and_follow_the_noise(run):
    assert 0.93 < covered(run, sample(20_000, 1)) < 0.97
    low, high = run.intervals([[0.1, 0.5], [0.9, 0.5]])
    np.testing.assert_allclose((high - low) / 2, [1.96 * 0.1, 1.96 * 0.5], rtol=0.35)


def test_the_predictor_agrees_with_the_run_and_leaves_incomplete_rows_blank(run):
    rows = np.array([[0.5, 0.5], [np.nan, 0.5], [3, 0.5]])
    result = Predictor(run).values(rows)
    np.testing.assert_array_equal(result.values[:, 0], run.predict(rows))
    np.testing.assert_array_equal([result.low[:, 0], result.high[:, 0]], run.intervals(rows))
    assert np.isnan(result.low[:, 0]).tolist() == [False, True, False]
    assert result.outside.tolist() == run.outside_range(rows).tolist() == [False, False, True]
    assert Predictor(run).values(rows[:0]).low.shape == (0, 1)


def test_the_summary_gives_the_coverage_of_the_test_rows(run, tmp_path):
    rows = {name: values[run.dataset.rows[run.dataset.test]] for name, values in sample(1500).items()}
    share = covered(run, rows)
    run.save(tmp_path / "run.h5")
    loaded = wdgui.load(tmp_path / "run.h5")
    assert loaded.calibration.coverage() == (share,)
    assert summary.as_json(loaded)["coverage"] == {"y": share}
    assert f"cover {share:.1%} of these rows" in summary.as_text(loaded)


def test_test_rows_take_no_part(run):
    other = replace(run, dataset=replace(run.dataset, rows=np.where(run.dataset.test, 0, run.dataset.rows)))
    rows = 1.2 * np.random.default_rng(0).random((500, 2))
    np.testing.assert_array_equal(other.intervals(rows), run.intervals(rows))
    np.testing.assert_array_equal(other.outside_range(rows), run.outside_range(rows))


@pytest.mark.parametrize("count", [2, 3, 18, 19])
def test_19_residuals_are_the_fewest_to_calibrate_on_and_3_for_students_limits(run, count):
    predictions = run.training.predictions.copy()
    predictions[np.flatnonzero(np.isfinite(predictions[:, 0]))[count:]] = np.nan
    few = replace(run, training=replace(run.training, predictions=predictions))
    predictor = Predictor(few)
    result = predictor.values(np.array([[0.5, 0.5]]))
    assert np.isfinite(result.values).all()
    assert ("cannot be calibrated" in predictor.note) == (count < 19)
    assert ("Student's" in predictor.note) == (3 <= count < 19)
    assert np.isnan(result.low).all() == (count == 2)
    if count == 2:
        with pytest.raises(UserError, match="has 2"):
            few.intervals([[0.5, 0.5]])


def test_a_line_has_intervals(run):
    line = Linear(np.array([[0.3, -0.5, 0.0]]))
    low, high = replace(run, model=replace(run.model, members=(line,))).intervals([[0.5, 0.5]])
    assert 0.5 < (high - low)[0] < 2.5


def test_a_refit_of_one_network_is_calibrated_and_keeps_the_earlier_coverage():
    refit = wdgui.fit(sample(1500), "y", networks=1, refit=True, **QUICK)
    assert 0.9 < covered(refit, sample(5000, 1)) < 0.99
    assert refit.calibration.coverage() == refit.evaluation.coverage != ()


@pytest.mark.parametrize(("networks", "measured"), [(1, False), (10, True)])
def test_a_small_table_has_intervals(networks, measured):
    small = wdgui.fit(sample(80), "y", networks=networks, **QUICK)
    assert small.dataset.folds is not None
    assert covered(small, sample(2000, 1)) > 0.85
    assert bool(small.evaluation.coverage) == measured  # not where the outer folds had to calibrate


def test_each_target_has_its_own_width():
    def both(seed):
        rows = sample(1500, seed)
        return rows | {"z": 1000 * rows["b"] + 50 * np.random.default_rng(seed + 9).normal(size=1500)}

    rows = both(1)
    low, high = wdgui.fit(both(0), ["y", "z"], **QUICK).intervals(rows)
    measured = np.column_stack([rows["y"], rows["z"]])
    np.testing.assert_allclose(np.mean((low <= measured) & (measured <= high), axis=0), 0.95, atol=0.025)


def test_classes_have_flags_and_no_intervals():
    rows = sample(1500)
    classes = wdgui.fit(rows | {"y": np.where(rows["y"] > 1, "high", "low")}, "y", **QUICK)
    result = Predictor(classes).values(np.array([[0.5, 0.5], [5, 5]]))
    assert np.isnan([result.low, result.high]).all()
    assert result.outside.tolist() == [False, True]
    with pytest.raises(UserError, match="no intervals"):
        classes.intervals([[0.5, 0.5]])


def test_intervals_count_a_few_large_groups_as_few():
    rng, covered = np.random.default_rng(0), []
    groups = np.arange(400) // 50
    for _ in range(300):
        factor = _conformal_quantile(rng.normal(size=8)[groups] + 0.2 * rng.normal(size=400), groups)
        covered.append(np.mean(np.abs(np.hypot(1, 0.2) * rng.normal(size=200)) <= factor))
    assert 0.93 < np.mean(covered) < 0.98  # the plain quantile of all rows covers 87%
