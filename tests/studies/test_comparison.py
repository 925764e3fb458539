import json
from dataclasses import replace
from threading import Event

import numpy as np
import pytest
from scipy import stats

import wdgui
from wdgui.cli import main
from wdgui.data.dataset import prepare
from wdgui.errors import UserError
from wdgui.model.statistics import error_blocks
from wdgui.plots.sweeps import method_choices
from wdgui.run.history import Trace
from wdgui.settings import METHODS, RegularizationSettings
from wdgui.studies.sweep import comparison_summary as summary
from wdgui.studies.sweep.comparison import Comparison, paired_ratios
from wdgui.studies.sweep.methods import MethodSweep


def test_limits_are_those_of_a_paired_t_test_where_the_means_agree():
    rng = np.random.default_rng(0)
    errors = rng.chisquare(1, 60) + rng.uniform(0, 0.3, (3, 60))
    errors /= errors.mean(axis=1, keepdims=True)
    found = paired_ratios(errors, np.arange(60), 0.5)[0, 2]
    expected = stats.ttest_rel(errors[0], errors[2]).confidence_interval(1 - 0.05 / 3)
    assert 2 * np.log([found.low, found.high]) == pytest.approx(expected)


@pytest.mark.parametrize("in_blocks", [False, True])
def test_equal_methods_are_seldom_called_different_though_rows_depend(in_blocks):
    """Errors stay alike over ten rows. Taken for independent, those rows give a false finding in most trials."""
    rng, rows = np.random.default_rng(0), np.arange(900)
    blocks = error_blocks(rows if in_blocks else rows // 10, in_blocks, rng)

    def false_findings(blocks):
        trials = (rng.normal(size=90) + rng.normal(0, 0.5, (4, 90)) for _ in range(150))
        found = (paired_ratios(np.repeat(each**2, 10, axis=1), blocks, 0.5) for each in trials)
        return np.mean([any(pair.side for pair in each.values()) for each in found])

    assert false_findings(blocks) <= 0.08
    assert false_findings(rows) > 0.5


@pytest.fixture(scope="module")
def fitted(polynomial_run):
    """Return a function that passes a polynomial off as a method's run."""
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, 400)
    columns = {"x": x, "y": rng.normal(x**3, 0.05), "batch": np.arange(400) // 5}

    def make(method, degree, lambda_=1e-3, **given):
        run = polynomial_run(columns, degree=degree, inputs="x", **given)
        run = replace(run, history=replace(run.history, error_scale=float(run.model.target_transforms[0].scale[0])))
        settings = replace(run.settings, regularization=RegularizationSettings(method))
        members = (replace(run.model.members[0]), replace(run.model.members[1], share=1e-12))
        model, training = replace(run.model, members=members), replace(run.training, lambda_=lambda_)
        return replace(run, name=method, settings=settings, model=model, training=training)

    return make


def test_the_verdict_names_the_real_differences_and_no_others(fitted):
    runs = [fitted("early-stopping", 2), fitted("trace", 4), fitted("auto", 3)]
    found = Comparison.of(runs, {})
    assert found.errors == pytest.approx([run.evaluation.scores[0].rmse for run in runs[::-1]])
    assert found.ratios[2, 0].value == pytest.approx(found.errors[2] / found.errors[0])
    assert summary.verdict(found) == (
        "On the 80 test rows, Auto and Trace beat Early stopping. The other differences may be chance."
    )
    assert summary.verdict(Comparison.of(runs[1:], {})).startswith("No difference")
    assert summary.verdict(Comparison.of(runs[::2], {})) == "On the 80 test rows, Auto beats Early stopping."


def test_validation_errors_are_paired_on_the_training_rows_that_all_methods_held_out(fitted):
    one, other = fitted("auto", 3), fitted("fixed", 2)
    measured = one.model.scaled_targets(one.dataset.targets[one.trained])
    residuals = np.random.default_rng(0).normal(size=measured.shape)

    def predicting(run, residuals):
        return replace(run, training=replace(run.training, predictions=measured + residuals))

    half_held_out = np.where(np.arange(len(measured))[:, None] % 2, np.nan, 2 * residuals)
    found = Comparison.of([predicting(one, residuals), predicting(other, half_held_out)], {})
    headings, _, line = summary.table(found)
    assert headings[3:6] == ["Validation RMSE", "Against Auto", "Test RMSE"]
    assert line[4] == "+100.0% (+100.0% to +100.0%)"  # unpaired, the limits would be wide
    assert summary.records(found)[1]["validation_ratio_low"] == pytest.approx(2)
    assert "on the 160 training rows" in summary.as_text(found)


def test_groups_are_paired_whole(fitted):
    found = Comparison.of([fitted(method, 3, group="batch") for method in ("auto", "fixed")], {})
    assert (found.rows, found.blocks) == (80, 16)
    assert "paired over whole groups" in summary.as_text(found)


def test_runs_without_common_rows_are_listed_but_not_compared(fitted):
    one, other = fitted("auto", 3), fitted("fixed", 3)
    other = replace(other, evaluation=replace(other.evaluation, scored=~other.evaluation.scored))
    text = summary.as_text(Comparison.of([one, other], {}))
    assert ("no rows in common" in text, "Fixed λ" in text, "Against" in text) == (True, True, False)


def test_a_run_is_compared_only_with_those_that_differ_by_their_method(fitted):
    own, rival = fitted("auto", 3), fitted("fixed", 2)
    others = [fitted("fixed", 4), rival, fitted("trace", 3, hidden=3), fitted("schedule", 3, test_share=0.3)]
    assert Comparison.among(own, others).runs == (own, rival)
    assert not Comparison.among(own, others[2:]).runs


def test_the_plot_marks_each_choice_on_the_trace(fitted):
    traced, stopped = fitted("trace", 3, 0.01), fitted("early-stopping", 2, 0)
    errors = np.array([[0.04, 0.04], [np.nan, np.nan], [0.01, 0.01], [1, 1], [2, 2]])
    traced = replace(traced, history=replace(traced.history, trace=Trace(np.arange(-4.0, 1), errors, errors)))
    drawn = {series.key: series for series in method_choices(Comparison.of([stopped, traced], {})).series}
    assert drawn["trace/mean"].x == pytest.approx([0.0001, 0.01, 0.1])  # it ends once far above every choice
    assert drawn["trace/mean"].y == pytest.approx(traced.history.error_scale * np.array([0.2, 0.1, 1]))
    assert (drawn["trace"].x, drawn["trace"].y, drawn["trace"].legend) == (0.01, traced.validation_rmse, "Trace")
    assert list(drawn["early-stopping"].y) == [stopped.validation_rmse] * 2


def test_each_method_gets_the_settings_that_it_takes_and_classes_go_without_the_evidence(make_table, bilinear_columns):
    table = make_table(**bilinear_columns | {"y": np.where(bilinear_columns["y"] > 0, "up", "down")})
    sweep = MethodSweep({"target": "y", "lambda_": 0.1, "effort": "quick", "patience": 7})
    trials, left_out = sweep.trials(prepare(table, sweep.common.dataset), Event())
    own = {trial.values["method"]: trial.settings.regularization for trial in trials}
    assert [*own] == [name for name in METHODS if name != "evidence"]
    assert "Gaussian" in left_out["evidence"]
    assert [name for name in own if own[name].lambda_] == ["fixed"]
    assert (own["auto"].effort, own["auto"].patience, own["trace"].patience) == ("quick", 7, 7)


def test_what_no_method_can_take_is_refused(bilinear_file):
    with pytest.raises(UserError, match="logarithm"):
        wdgui.compare(bilinear_file, "y", target_scale="log")
    with pytest.raises(UserError, match="every method"):
        wdgui.compare(bilinear_file, "y", method="fixed")


def test_the_command_and_python_give_one_answer(two_methods, bilinear_file, tmp_path, capsys):
    out, page = tmp_path / "methods.h5", tmp_path / "methods.html"
    words = ["compare", str(bilinear_file), "--target", "y", "--epochs", "40", "--lambda", "1", "--wild", "keep"]
    assert main([*words, "--out", str(out), "--json", "--report", str(page)]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert [each["beats"] for each in printed["methods"]] == [[], ["fixed"]]
    assert [each["error"] ** 2 for each in printed["methods"]] == pytest.approx(
        [each["test_mse"]["y"] for each in printed["methods"]]
    )
    assert printed["verdict"] in page.read_text(encoding="utf-8")
    assert main(["report", str(out), "--out", str(page)]) == 0
    assert all(words in page.read_text(encoding="utf-8") for words in (printed["verdict"], "each method&#39;s choice"))
    found = wdgui.compare(bilinear_file, "y", epochs=40, lambda_=1, wild="keep", out=out)  # it finds them trained
    assert found.summary == printed
    assert found.runs["fixed"].log10_lambda == 0
    assert found.plot().axes[0].get_xlabel() == "Weight decay λ"
