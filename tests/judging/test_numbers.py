import numpy as np
import pytest
from sklearn.metrics import r2_score

from wdgui.analysis.levels import level_spans
from wdgui.text.summary import as_json, as_text


def test_r_squared_bias_and_relative_error_are_of_the_test_rows(lines_run):
    test = lines_run.dataset.test
    measured, predicted = lines_run.dataset.targets[test, 0], lines_run.evaluation.predicted[test, 0]
    found = as_json(lines_run)["diagnostics"]["y"]
    assert found["r_squared"] == pytest.approx(r2_score(measured, predicted))
    assert found["bias"] == pytest.approx(np.mean(predicted - measured))
    assert found["of_spread"] == pytest.approx(lines_run.evaluation.scores[0].rmse / measured.std())
    assert f"R² {found['r_squared']:.4f}" in as_text(lines_run)


def test_each_line_gets_its_true_bias_and_width(lines_run):
    levels = as_json(lines_run)["levels"]["y"]
    assert [level["value"] for level in levels] == [511, 662, 1275]
    for level in levels:
        sigma = 0.02 * level["value"]
        assert level["bias"] == pytest.approx(5, abs=3 * sigma / level["rows"] ** 0.5)
        assert (level["sigma"], level["fwhm"]) == pytest.approx((sigma, 2.355 * sigma), rel=0.15)
    assert "y = 662 keV" in as_text(lines_run)


def test_levels_are_found_as_narrow_clusters_or_on_a_continuum_and_nowhere_else():
    rng = np.random.default_rng(0)
    lines = rng.choice([10.0, 20.0, 50.0], 600)
    assert level_spans(lines + rng.normal(0, 0.1, 600)).mean(axis=1) == pytest.approx([10, 20, 50], abs=0.2)
    assert level_spans(np.append(lines, rng.uniform(0, 60, 2000)))[:, 0].tolist() == [10, 20, 50]
    for size in (20, 100, 5000):
        for values in (rng.normal(size=size), rng.lognormal(0, 2, size), rng.normal(0, 30, size).round()):
            assert not len(level_spans(values))
