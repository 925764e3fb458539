import numpy as np
import pytest

import wdgui
from wdgui.data.bragg import bayes_error, bragg
from wdgui.data.synthetic.bilinear import bilinear


def test_auto_learns_a_large_table_on_batches():
    table = bragg(30_000)
    run = wdgui.fit(table, ["energy", "peak"], effort="quick")
    errors = [(score.rmse / score.linear) ** 2 for score in run.evaluation.scores]
    ours = np.mean([score.rmse**2 for score in run.evaluation.scores] / run.dataset.targets.var(axis=0))
    assert (run.training.optimizer, run.training.epochs) == ("adam", 5)
    assert max(errors) < 0.6
    assert ours > bayes_error(table, rows=run.dataset.rows[run.dataset.test])


def test_a_sigmoid_output_learns_targets_scaled_from_0_to_1():
    run = wdgui.fit(bilinear(), "y", method="fixed", lambda_=1e-6, scaling="unit", output_activation="sigmoid")
    scaled = run.model.scaled_targets(run.dataset.targets[~run.dataset.test])
    assert (scaled.min(), scaled.max()) == (0, 1)
    assert run.evaluation.scores[0].rmse < 0.15
    assert np.abs(run.predict(np.array([[50.0, 50.0], [50.0, -50.0]]))).max() <= np.abs(run.dataset.targets).max()


def test_the_estimate_of_lambda_does_not_depend_on_the_final_batches():
    runs = [wdgui.fit(bilinear(), "y", method="estimate", epochs=200, **more) for more in ({}, {"batch_size": 32})]
    assert runs[0].log10_lambda == runs[1].log10_lambda
    assert runs[1].training.optimizer == "adam"


@pytest.mark.parametrize(
    ("options", "setting"),
    [
        ({"optimizer": "rprop", "batch_size": 8}, "batch_size"),
        ({"optimizer": "adam", "momentum": 0.5}, "momentum"),
        ({"output_activation": "sigmoid"}, "scaling"),
        ({"method": "evidence", "batch_size": 8}, "optimizer"),
    ],
)
def test_what_cannot_work_is_explained(options, setting):
    with pytest.raises(wdgui.UserError) as refusal:
        wdgui.fit(bilinear(), "y", **options)
    assert refusal.value.setting == setting
