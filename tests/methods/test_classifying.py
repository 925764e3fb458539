import json

import numpy as np
import pytest
from sklearn import datasets, metrics

import wdgui
from wdgui import session
from wdgui.data.synthetic.bilinear import bilinear
from wdgui.errors import UserError
from wdgui.studies.size.job import study
from wdgui.text.choice import choice_of
from wdgui.text.summary import as_json, as_text
from wdgui.training.job import finish, resume

X1, X2, Y = (column.values for column in bilinear(noise=0.01).columns)
INPUTS, LABELS = {"x1": X1, "x2": X2}, np.where(Y > 0, "same", "other")
SIGNS = INPUTS | {"sign": LABELS}


@pytest.fixture(scope="module")
def run():
    return wdgui.fit(SIGNS, "sign", method="fixed", epochs=100, optimizer="rprop")


@pytest.mark.parametrize(
    "settings",
    [
        {"method": "auto", "effort": "quick"},
        {"method": "estimate", "networks": 10, "epochs": 200, "optimizer": "rprop"},
        {"method": "trace", "networks": 2, "epochs": 150, "optimizer": "rprop"},
        {"method": "schedule", "lambda_": 0.002, "epochs": 200, "optimizer": "rprop"},
        {"method": "early-stopping", "epochs": 200, "test_share": 0},
        {"method": "fixed", "optimizer": "lm", "networks": 2, "epochs": 40},
        {"method": "fixed", "batch_size": 16, "networks": 2, "epochs": 100, "refit": True},
    ],
    ids=str,
)
def test_each_method_learns_a_border_that_no_line_can(settings):
    result = wdgui.fit(SIGNS, "sign", **settings).evaluation.classification
    assert result.model.accuracy >= 0.85
    assert result.model.log_loss < 0.35 < 0.6 < result.logistic.log_loss


def test_auto_keeps_its_decay_where_the_classes_can_be_separated():
    run = wdgui.fit(
        {"x1": X1 + np.sign(X1), "x2": X2, "side": np.where(X1 > 0, "right", "left")}, "side", effort="quick"
    )
    assert run.history.estimates.log1.mean < -6 < run.history.trace.log_lambda.min()
    assert run.evaluation.classification.model.accuracy == 1


def test_auto_takes_relu_units_where_many_inputs_each_tell_a_little():
    pixels, digits = datasets.load_digits(return_X_y=True)
    table = {f"pixel{2 * n}": column[:200] for n, column in enumerate(pixels.T)} | {"odd": digits[:200] % 2}
    run = wdgui.fit(table, "odd", target_kind="classes", effort="quick", test_share=0)
    assert "32 ReLU units" in choice_of(run)
    assert run.settings_at(0.01).model.activation == "relu"
    assert run.evaluation.classification.model.accuracy > 0.95


def test_the_results_are_those_of_the_probabilities(run):
    result, test = json.loads(json.dumps(as_json(run))), run.dataset.test
    probabilities, true = run.probabilities(INPUTS)[test], LABELS[test]
    assert result["classes"] == ["other", "same"]
    assert result["accuracy"] == np.mean(run.predict(INPUTS)[test] == true)
    assert result["auc"] == pytest.approx(metrics.roc_auc_score(true, probabilities[:, 1]))
    assert result["log_loss"] == pytest.approx(metrics.log_loss(true, probabilities))
    assert result["baselines"]["commonest"]["accuracy"] == max(np.mean(true == label) for label in run.classes)
    assert as_text(run).startswith(f"Test accuracy {100 * result['accuracy']:.1f} ± ")


def test_the_validation_error_is_the_cross_entropy_of_each_network(run):
    rows, committee = ~run.dataset.test, run.model.committee
    outputs = committee.each_output(run.model.scaled(run.dataset.inputs[rows]))
    own = zip(outputs, run.training.held_out, strict=True)
    expected = np.mean([metrics.log_loss(LABELS[rows][held], each[held]) for each, held in own])
    assert run.training.validation_error == pytest.approx(expected, rel=1e-4)
    np.testing.assert_allclose(run.probabilities(INPUTS)[rows], outputs.mean(axis=0), atol=1e-6)


def test_predict_adds_the_label_and_each_probability(run):
    table = wdgui.predict(run, {"x2": [0.8, 0.8, np.nan], "x1": [0.7, -0.7, 0.1]}).table
    assert table.names[2:5] == ("sign_predicted", "sign_p_other", "sign_p_same")
    assert table.column("sign_predicted").values.tolist() == ["same", "other", ""]
    np.testing.assert_allclose(table.column("sign_p_same").values, [1, 0, np.nan], atol=0.05)


def test_labels_that_are_numbers_come_back_as_numbers_from_outer_folds():
    few = {"x1": X1[:100], "x2": X2[:100], "code": np.digitize(X1[:100], [-0.3, 0.3]) * 5}
    run = wdgui.fit(few, "code", target_kind="classes", method="fixed", epochs=50, optimizer="rprop")
    np.testing.assert_array_equal(run.predict([[-0.9, 0], [0, 0], [0.9, 0], [np.nan, 0]]), [0, 5, 10, np.nan])
    assert run.evaluation.classification.confusion.sum() == 100


def test_a_saved_classifier_goes_on_as_if_it_had_never_stopped(run, tmp_path):
    wdgui.fit(SIGNS, "sign", method="fixed", epochs=30, optimizer="rprop").save(tmp_path / "session.h5")
    session.save(tmp_path / "later.h5", [finish(resume(wdgui.load(tmp_path / "session.h5"), 100))])
    later = wdgui.load(tmp_path / "later.h5")
    np.testing.assert_array_equal(later.probabilities(INPUTS), run.probabilities(INPUTS))
    assert as_text(later).splitlines()[:2] == as_text(run).splitlines()[:2]


def test_what_does_not_apply_is_refused(run, fixed_run):
    with pytest.raises(UserError, match="evidence assumes"):
        wdgui.fit(SIGNS, "sign", method="evidence")
    with pytest.raises(UserError, match="softmax"):
        wdgui.fit(SIGNS, "sign", method="fixed", scaling="unit", output_activation="sigmoid")
    with pytest.raises(UserError, match="not classes"):
        finish(study(run.dataset, run.settings, None))
    with pytest.raises(UserError, match="no probabilities"):
        fixed_run.probabilities(INPUTS)
