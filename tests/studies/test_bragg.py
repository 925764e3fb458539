import json
import signal
from dataclasses import replace
from threading import Event

import numpy as np
import pytest

from wdgui import session
from wdgui.cli import main
from wdgui.data.bragg import CLASSES
from wdgui.run.history import Curve
from wdgui.studies.bragg import job, summary
from wdgui.studies.bragg.cases import CASES, PRESETS
from wdgui.studies.bragg.results import Minimum
from wdgui.training.job import finish

PUBLISHED = PRESETS["published"]


def test_published_has_the_slides_settings():
    first, second, third = (PUBLISHED.settings(case) for case in CASES)
    assert [PUBLISHED.rows_of(case) for case in CASES] == [45_100, 451_000, 45_100]
    for model in (first.model, second.model, third.model):
        assert (model.hidden, model.optimizer, model.batch_size, model.learning_rate) == ((9,) * 5, "sgd", 1, 0.3)
        assert (model.activation, model.output_activation, model.scaling) == ("sigmoid", "sigmoid", "unit")
    assert [each.model.momentum for each in (first, second, third)] == [0.15, 0.15, 0]
    assert (third.regularization.method, third.regularization.stages) == ("schedule", "slides")
    assert all(PUBLISHED.epochs_of(case) >= case.published.epoch + 10_000 for case in CASES)


@pytest.mark.parametrize(("step", "window"), [(2000, (190_000, 210_000, 11)), (50_000, (100_000, 300_000, 5))])
def test_the_window_is_the_slides_unless_it_holds_too_few_entries(step, window):
    epochs = np.arange(0, 400_001, step)
    found = Minimum.of(Curve("", epochs, epochs, 1 + np.abs(epochs - 200_000) / step, epochs / 1000), PUBLISHED)
    assert (found.epoch, found.weight_norm, (found.first, found.last, found.entries)) == (200_000, 200, window)
    errors = [1, *2 * list(range(2, 2 + window[2] // 2))]
    assert (found.mean, found.spread) == pytest.approx((np.mean(errors), np.std(errors, ddof=1)))


def test_the_forecast_scales_an_epoch_by_curves_and_epochs():
    assert "25.0 ms here, so the whole study takes about 2 days (2.5 h, 25.0 h, 23.2 h" in job.forecast(
        PUBLISHED, 0.025, None
    )


@pytest.mark.parametrize(
    ("errors", "sentence"),
    [
        ((3, 1, 2), "more data < weight decay < early stopping. That is the slides' order."),
        ((2, 3, 1), "weight decay < early stopping < more data. The slides: more data <"),
        ((2.001, 1, 2), "more data < weight decay ≈ early stopping. The slides:"),
    ],
)
def test_the_order_is_what_was_found(bragg_results, errors, sentence):
    noise = np.array([[1, -1, 1, -1], [1, 1, -1, -1], [-1, 1, 1, -1]]) / 100
    results = [replace(r, lowest=error + n) for r, error, n in zip(bragg_results, errors, noise, strict=True)]
    assert sentence in summary.order_sentence(results)


def test_the_command_saves_goes_on_after_ctrl_c_and_ends_as_if_never_stopped(
    tiny_bragg, bragg_results, tmp_path, capsys, monkeypatch
):
    def interrupted(case, *more, measure=job.measure):
        steps = measure(case, *more)
        while case.number == 2 and not next(steps).history.curves:
            pass
        if case.number == 2:
            signal.raise_signal(signal.SIGINT)
        return (yield from steps)

    command = ["study", "bragg", "--json", "--out", str(path := tmp_path / "bragg.h5")]
    with monkeypatch.context() as patch:
        patch.setattr(job, "measure", interrupted)
        assert main(command) == 130
    assert [case["name"] for case in json.loads(capsys.readouterr().out)["cases"]] == ["early stopping"]
    first, second = session.load(path)
    assert 0 < second.training.epochs < tiny_bragg.epochs[1]

    assert main(command) == 0
    found, runs = json.loads(capsys.readouterr().out), session.load(path)
    assert [run.identifier for run in runs[:2]] == [first.identifier, second.identifier]
    for case, run, result in zip(found["cases"], runs, bragg_results, strict=True):
        assert (case["validation_error"], case["best_epoch"]) == (result.minimum.mean, result.minimum.epoch)
        assert set(run.training.held_out.sum(axis=1)) == set((~run.training.held_out).sum(axis=1)) == {case["rows"]}
        assert 0 < case["bayes_error"] < min(case["lowest"]) < 0.5
    assert ([case["rows"] for case in found["cases"]], found["complete"]) == ([451, 4510, 451], True)


def test_errors_are_over_the_variances_whatever_the_scaling(tmp_path):
    preset, path = replace(PUBLISHED, rows=451, epochs=(20, 2, 20)), tmp_path / "bragg.h5"
    assert finish(job.epoch_seconds(preset, Event())) > 0
    result, (run,) = finish(job.measure(CASES[0], preset, path, Event())), session.load(path)
    rows = run.training.held_out[0]
    squares = (run.model.predict_values(run.dataset.inputs[rows]) - run.dataset.targets[rows]) ** 2
    expected = np.mean(squares.mean(axis=0) / CLASSES.var(axis=0))
    assert (result.lowest[0], result.history.curves[0].validation.min()) == pytest.approx(
        (expected, expected), rel=1e-4
    )


def test_the_text_sets_our_ratios_beside_the_slides(bragg_results, tiny_bragg):
    text = summary.as_text(bragg_results, tiny_bragg)
    ours = bragg_results[1].minimum.mean / bragg_results[0].minimum.mean
    for part in (f"{ours:.3f}", "0.717 ± 0.031", "0.903 ± 0.028", "3,330,000", "398.3", "95% limits over 2 seeds"):
        assert part in text
