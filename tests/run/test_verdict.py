"""The figures and the sentence that stand above a result."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import r2_score

from wdgui.model.likelihoods.gaussian import Score
from wdgui.run.ending import BY_USER
from wdgui.text.verdict import Standing, verdict


def scored(run, low=0.9, high=1.1, **baselines):
    """Give a run an error of 1 V, and these baselines."""
    return replace(run, evaluation=replace(run.evaluation, results=(Score("y", "V", 1.0, low, high, **baselines),)))


def by_caption(found):
    return {figure.caption: figure.number for figure in found.figures}


@pytest.mark.parametrize(
    ("baselines", "standing", "words", "gain"),
    [
        ({"linear": 4.0}, Standing.GOOD, "clearly better than a straight line (4.00 V)", "75 less"),
        ({"linear": 1.05}, Standing.FAIR, "beats a straight line (1.05 V), but", "5 less"),
        ({"linear": 4.0, "low": np.nan, "high": np.nan}, Standing.FAIR, "by too little for this test", "75 less"),
        ({"linear": 4.0, "simple": "a cubic", "simple_rmse": 0.95}, Standing.FAIR, "no better than a cubic", "5 more"),
        ({"linear": 0.5}, Standing.POOR, "worse than a straight line", "2.00 the error of"),
        ({"linear": 1e-16}, Standing.POOR, "worse than a straight line", "0.876 R²"),
        ({"linear": 4.0, "last_value": 2.0}, Standing.GOOD, "better than repeating the last value", "50 less"),
        ({"linear": 1e6}, Standing.GOOD, "clearly better", "99 less"),
    ],
)
def test_the_model_is_judged_against_its_best_baseline(fixed_run, baselines, standing, words, gain):
    found = verdict(scored(fixed_run, **baselines))
    assert (found.standing, words in found.sentence) == (standing, True)
    assert f"{found.figures[-1].number} {found.figures[-1].caption}".startswith(gain)


def test_the_figures_are_those_of_the_test_rows(fixed_run):
    test = fixed_run.dataset.test
    measured, predicted = fixed_run.dataset.targets[test], fixed_run.evaluation.predicted[test]
    shown = by_caption(verdict(fixed_run))
    assert float(shown["test error"]) == pytest.approx(np.sqrt(np.mean((measured - predicted) ** 2)), rel=0.005)
    assert float(shown["R²"]) == pytest.approx(r2_score(measured, predicted), abs=0.001)


def test_a_stopped_run_is_never_called_good(fixed_run):
    good = scored(fixed_run, linear=4.0)
    found = verdict(replace(good, training=replace(good.training, stops=BY_USER)))
    assert (verdict(good).standing, found.standing) == (Standing.GOOD, Standing.FAIR)
    assert found.sentence.startswith("Training was stopped")


def test_each_target_has_its_error_and_its_own_verdict(polynomial_run):
    x, noise = np.random.default_rng(0).normal(size=(2, 300))
    run = polynomial_run({"x": x, "a": x + 0.1 * noise[::-1], "b": noise}, ("a", "b"))
    first, second = verdict(run, 0), verdict(run, 1)
    assert list(by_caption(first)) == ["test error of a", "test error of b"]
    assert first.sentence.startswith('For "a", a simple fit wins')
    assert (second.standing, second.sentence[:35]) == (Standing.POOR, 'For "b", the model explains little ')


def test_wild_test_rows_are_not_taken_for_a_poor_fit(fixed_run):
    evaluation, wild = fixed_run.evaluation, np.arange(200) == np.flatnonzero(fixed_run.dataset.test)[0]
    spoiled = replace(evaluation, predicted=evaluation.predicted + 7 * wild[:, None], wild=wild)
    found = verdict(scored(replace(fixed_run, evaluation=spoiled), linear=1.0))
    assert list(by_caption(found)) == ["test error", "without 1 wild reading"]
    assert found.sentence.startswith("Wild readings")


@pytest.mark.parametrize(("edge", "first"), [(0, "test accuracy"), (1.2, 'of "high" found (efficiency)')])
def test_unequal_classes_lead_with_what_is_found(polynomial_run, edge, first):
    x, noise = np.random.default_rng(0).normal(size=(2, 500))
    labels = np.where(x + 0.3 * noise > edge, "high", "low")
    run = polynomial_run({"x": x, "y": labels})
    test = run.dataset.test
    true, said = labels[run.dataset.rows][test], np.array(run.classes)[run.evaluation.predicted[test].argmax(axis=1)]
    right = (said == true)[true == "high"] if edge else said == true
    figure = verdict(run).figures[0]
    assert (figure.caption, float(figure.number)) == (first, pytest.approx(100 * right.mean(), abs=0.51))


@pytest.mark.parametrize(("noise", "first"), [(0.02, "test accuracy"), (1.0, 'of "middle" found (efficiency)')])
def test_of_three_classes_one_is_singled_out_only_if_it_is_often_missed(polynomial_run, noise, first):
    rng = np.random.default_rng(0)
    kinds = rng.choice(3, 500, p=[0.5, 0.1, 0.4])
    run = polynomial_run({"x": kinds + rng.normal(0, noise, 500), "y": np.array(["low", "middle", "high"])[kinds]})
    assert verdict(run).figures[0].caption == first


def test_a_simple_model_that_a_baseline_beats_is_not_called_good(polynomial_run):
    x, noise = np.random.default_rng(0).normal(size=(2, 300))
    run = polynomial_run({"x": x, "y": x + 0.1 * noise})
    assert [verdict(scored(run, linear=error)).standing for error in (1.0, 0.5)] == [Standing.GOOD, Standing.POOR]


def test_classes_that_cannot_be_learned_are_said_to_be_so(polynomial_run):
    x, noise = np.random.default_rng(0).normal(size=(2, 500))
    run = polynomial_run({"x": x, "y": np.where(noise > 0, "high", "low")})
    assert verdict(run).standing == Standing.POOR
