import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import wdgui
from wdgui import session
from wdgui.analysis.threshold import threshold_for
from wdgui.api.run import TrainedRun
from wdgui.cli import main
from wdgui.errors import UserError
from wdgui.model.classification import Rate
from wdgui.model.likelihoods import likelihood_for
from wdgui.model.working_point import WorkingPoint, votes
from wdgui.run.checkpoint import Checkpoint
from wdgui.run.working_point import with_working_point
from wdgui.settings import Settings
from wdgui.text.notes import run_warnings
from wdgui.text.rates import per_cent
from wdgui.text.reproduce import Reproduction
from wdgui.text.summary import as_json, as_text


@pytest.mark.parametrize(("count", "rows"), [(0, 40), (16, 28), (7, 7)])
def test_limits_are_the_exact_binomial_ones(count, rows):
    assert Rate(count, rows).limits == pytest.approx(tuple(stats.binomtest(count, rows).proportion_ci()))


def test_shares_keep_two_digits_of_their_distance_from_none_or_all():
    shares = 0, 1e-200, 0.00012, 0.571, 0.99988, 1
    assert list(map(per_cent, shares)) == ["0%", "1.0e-198%", "0.012%", "57.1%", "99.988%", "100%"]


def test_a_row_under_the_threshold_goes_to_the_likeliest_other_class():
    chances = np.array([[0.1, 0.7, 0.2], [0.05, 0.9, 0.05], [0.15, 0.8, 0.05], [np.nan] * 3])
    given = votes(chances, WorkingPoint(1, 0.8))
    assert given[:3].argmax(axis=1).tolist() == [2, 1, 0]
    assert np.isnan(given[3]).all()


def test_on_average_new_rows_pass_at_the_rate_that_was_asked_for():
    draws = np.random.default_rng(0).random((2000, 199))
    assert np.mean([1 - threshold_for(0.02, each, each) for each in draws]) == pytest.approx(0.02, rel=0.04)


def test_a_final_model_that_is_sharper_raises_the_threshold_and_one_that_overfits_does_not_lower_it():
    held_out = np.linspace(0, 0.9, 999)
    plain = threshold_for(0.01, held_out, held_out)
    assert threshold_for(0.01, held_out, held_out**0.5) == pytest.approx(plain**0.5)
    assert threshold_for(0.01, held_out, held_out / 10) == plain


def test_unequal_classes_lead_with_efficiency_and_leakage(rare_run):
    test = rare_run.dataset.test
    neutron, passed = rare_run.dataset.targets[test, 1] > 0, rare_run.evaluation.predicted[test, 1] > 0.5
    assert as_text(rare_run).startswith(f"Test efficiency for neutron {passed[neutron].mean():.1%}, leakage 0.")
    leakage = as_json(rare_run)["rates"]["neutron"]["leakage"]
    assert (leakage["count"], leakage["rows"]) == (passed[~neutron].sum(), (~neutron).sum())


def test_a_false_rate_holds_against_the_closed_form_and_labels_follow_it(rare_run):
    run = TrainedRun.of(with_working_point(rare_run, "Neutron", 0.05))
    x = np.linspace(0, 4, 4001)
    labels = run.predict({"x": x, "energy": np.ones_like(x)})
    assert stats.norm.sf(x[labels == "neutron"].min()) == pytest.approx(0.05, abs=0.01)
    test = run.dataset.test
    assert (
        run.evaluation.classification.confusion[:, 1].sum()
        == (run.predict(run.dataset.inputs[test]) == "neutron").sum()
    )
    assert not run_warnings(run)
    assert "--positive Neutron --false-rate 0.05" in " ".join(Reproduction.of(run).command().replace("\\", "").split())
    assert as_json(with_working_point(run)) == as_json(rare_run)


def test_the_test_rows_take_no_part_in_the_threshold_but_show_when_it_fails(rare_run):
    evaluation = rare_run.evaluation
    spoiled = np.where(evaluation.scored[:, None], [0.1, 0.9], evaluation.predicted)
    run = with_working_point(replace(rare_run, evaluation=replace(evaluation, predicted=spoiled)), "neutron", 0.01)
    assert run.model.working_point == with_working_point(rare_run, "neutron", 0.01).model.working_point
    assert [warning.code for warning in run_warnings(run)] == ["false_rate_missed"]


def test_too_few_rows_for_a_tiny_rate_are_told(rare_run):
    assert "false_rate_unsupported" in [
        each.code for each in run_warnings(with_working_point(rare_run, "neutron", 1e-5))
    ]


def test_a_run_that_ends_takes_the_working_point_of_its_settings(rare_run):
    asked = with_working_point(rare_run, "neutron", 0.01)
    parts = {name: value for name, value in vars(rare_run).items() if name in Checkpoint.__annotations__}
    ended = Checkpoint(**parts | {"settings": asked.settings}).run(rare_run.dataset)
    assert ended.model.working_point == asked.model.working_point


def test_the_command_changes_a_saved_run_and_predict_follows(rare_run, tmp_path, capsys):
    path, rows, out = (str(tmp_path / name) for name in ("session.h5", "rows.csv", "out.csv"))
    session.save(path, [rare_run])
    (tmp_path / "rows.csv").write_text("x,energy\n2,1\n1,1\n")  # chances of 16% and 0.9%
    assert main(["threshold", path, "--positive", "neutron", "--threshold", "0.1", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["working_point"]["threshold"] == 0.1
    assert main(["predict", path, rows, "--out", out]) == 0
    assert wdgui.read(out).column("y_predicted").values.tolist() == ["neutron", "gamma"]
    assert main(["threshold", path, "--clear"]) == 0
    assert [run.model.working_point for run in session.load(path)] == [None]


def test_what_makes_no_sense_is_refused(rare_run, lines_run):
    with pytest.raises(UserError, match='no class "muon"; it has "gamma", "neutron"'):
        likelihood_for(rare_run.model.features, Settings.of(positive="muon"))
    with pytest.raises(UserError, match="holds numbers"):
        likelihood_for(lines_run.model.features, Settings.of(positive="1"))
    with pytest.raises(UserError, match="needs the Positive class"):
        Settings.of(false_rate=0.01)
    with pytest.raises(UserError, match="only one of them"):
        Settings.of(positive="a", false_rate=0.01, threshold=0.5)
