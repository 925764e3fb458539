import json
import signal
from dataclasses import replace
from threading import Event

import numpy as np
import pytest

import wdgui
from wdgui import session
from wdgui.cli import main
from wdgui.data.bragg import CLASSES
from wdgui.errors import UserError
from wdgui.report.published import bragg_report
from wdgui.report.study import write_study_report
from wdgui.run.history import Curve
from wdgui.studies import kept
from wdgui.studies.bragg import job, sizes, summary
from wdgui.studies.bragg.cases import CASES, DECAY, PRESETS, MapPoint, QuickPreset
from wdgui.studies.bragg.results import BraggStudy, Minimum
from wdgui.training.job import finish

PUBLISHED = PRESETS["published"]


def test_published_has_the_slides_settings():
    first, second, third = (PUBLISHED.settings(each) for each in PUBLISHED.experiments)
    assert [each.point.rows for each in PUBLISHED.experiments] == [45_100, 451_000, 45_100]
    for model in (first.model, second.model, third.model):
        assert (model.hidden, model.optimizer, model.batch_size, model.learning_rate) == ((9,) * 5, "sgd", 1, 0.3)
        assert (model.activation, model.output_activation, model.scaling) == ("sigmoid", "sigmoid", "unit")
    assert [each.model.momentum for each in (first, second, third)] == [0.15, 0.15, 0]
    assert (third.regularization.method, third.regularization.stages) == ("schedule", "slides")
    assert all(PUBLISHED.epochs_of(case.at(PUBLISHED.home)) >= case.published.epoch + 10_000 for case in CASES)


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
def test_the_order_is_what_was_found(bragg_study, errors, sentence):
    noise = np.array([[1, -1, 1, -1], [1, 1, -1, -1], [-1, 1, 1, -1]]) / 100
    cases = zip(bragg_study.cases().values(), errors, noise, strict=True)
    results = tuple(replace(result, lowest=error + wobble) for result, error, wobble in cases)
    assert sentence in summary.order_sentence(replace(bragg_study, results=results))


def test_the_map_spans_three_decades_at_two_noises_and_holds_the_three_cases():
    quick = QuickPreset()
    assert set(quick.points) == {MapPoint(451 * 10**power, noise) for power in range(4) for noise in (0.1, 0.03)}
    assert len(set(quick.experiments)) == 16
    assert set(PUBLISHED.experiments) <= set(quick.experiments)


def test_published_at_a_smaller_size_keeps_the_law_and_names_the_stages_that_it_cannot_reach():
    small = PUBLISHED.resized(451, 100_000)
    assert [each.point.rows for each in small.experiments] == [451, 4510, 451]
    for ours, theirs in zip(small.experiments, PUBLISHED.experiments, strict=True):
        assert small.settings(ours).model == replace(PUBLISHED.settings(theirs).model, epochs=100_000)
    assert "Stage 3 begins at epoch 200,000" in small.describe()
    with pytest.raises(UserError, match="from 451 to 150,000"):
        PUBLISHED.resized(450, None)


def test_the_map_says_where_decay_pays_and_what_it_is_worth(bragg_study):
    """Early stopping's error is 0.01 + 45.1 / curves, and decay gives that of three times the curves at 451 alone."""

    def made_up(experiment):
        rows, helped = experiment.point.rows, experiment.method == DECAY and experiment.point == MapPoint(451, 0.1)
        wobble = np.array([1.001, 0.999] if experiment.method == DECAY else [0.999, 1.001])
        model = bragg_study.results[0]
        validation = np.array([2, 1, 1.5 if rows < 45_100 else 1])
        history = replace(model.history, curves=(Curve("", np.arange(3), validation, validation, validation),))
        lowest = (0.01 + 45.1 / (rows * (3 if helped else 1))) * wobble
        return replace(model, experiment=experiment, lowest=lowest, bayes_error=0.01, history=history)

    study = BraggStudy(QuickPreset(), tuple(map(made_up, QuickPreset().experiments)))
    assert sizes.sentences(study)[0] == (
        "At noise 0.1, overtraining sets in at 451 and 4,510 curves, where the error ends 50% and 50% above its "
        "lowest; there is none at 45,100 and 451,000. Decay pays at 451 curves, lowering the error by 61%. It is worth "
        "3.0 times the curves at 451. At 4,510, 45,100 and 451,000 curves decay cannot be told from early stopping."
    )
    assert sizes.sentences(study)[-1].endswith("< early stopping, holds at 451 curves, noise 0.1.")
    assert "at 1 of 8 points and raises it at none" in sizes.headline(study)
    assert sizes.records(study)[0]["worth"] == pytest.approx(3)


@pytest.mark.parametrize("wanted", [0.5, 5])
def test_a_worth_beyond_the_map_is_not_guessed(wanted):
    assert np.isnan(sizes.rows_needed([10, 100], [4, 1], wanted, floor=0))


def test_the_command_saves_goes_on_after_ctrl_c_and_ends_as_if_never_stopped(
    tiny_bragg, bragg_study, tmp_path, capsys, monkeypatch
):
    begun, second_case = [], CASES[1].at(tiny_bragg.home)

    def interrupted(experiment, *more, measure=job.measure):
        begun.append(experiment)
        steps = measure(experiment, *more)
        if begun.count(second_case) == 1:
            while not next(steps).history.curves:
                pass
            signal.raise_signal(signal.SIGINT)
        return (yield from steps)

    monkeypatch.setattr(job, "measure", interrupted)
    command = ["study", "bragg", "--json", "--out", str(path := tmp_path / "bragg.h5")]
    assert main(command) == 130
    assert [case["name"] for case in json.loads(capsys.readouterr().out)["cases"]] == ["early stopping", "weight decay"]
    earlier = session.load(path)
    assert 0 < earlier[-1].training.epochs < tiny_bragg.most_epochs

    assert main([*command, "--tables", str(tmp_path / "tables")]) == 0
    assert begun == [*tiny_bragg.experiments, second_case]
    found, runs = json.loads(capsys.readouterr().out), sorted(session.load(path), key=lambda run: run.name)
    assert {run.identifier for run in runs} == {run.identifier for run in earlier}
    for case, run, result in zip(found["cases"], runs, bragg_study.cases().values(), strict=True):
        assert (case["validation_error"], case["best_epoch"]) == (result.minimum.mean, result.minimum.epoch)
        assert set(run.training.held_out.sum(axis=1)) == set((~run.training.held_out).sum(axis=1)) == {case["rows"]}
        assert 0 < case["bayes_error"] < min(case["lowest"]) < 0.5
    assert ([case["rows"] for case in found["cases"]], found["complete"]) == ([451, 4510, 451], True)

    size, errors = found["sizes"][0], runs[0].history.curves[-1].validation
    assert found["sizes"] == summary.as_json(bragg_study)["sizes"]
    assert (size["rows"], size["noise"], size["overtraining"]) == (451, 0.1, pytest.approx(errors[-1] / errors.min()))
    assert [size["early_stopping"], size["weight_decay"]] == [found["cases"][n]["validation_error"] for n in (0, 2)]
    written = wdgui.read(tmp_path / "tables" / "map.csv").column("weight_decay").values
    assert written == pytest.approx([each["weight_decay"] for each in found["sizes"]])
    assert summary.as_json(kept.load(path)[bragg_study.name]) == found


def test_the_report_draws_the_figures_at_any_point(bragg_study, tmp_path):
    report = bragg_report(bragg_study, [MapPoint(4510, 0.03)])
    captions = [picture.caption for picture in report.pictures if picture.plot.series]
    assert [caption[7:9] for caption in captions[2:]] == ["1a", "1c", "2a", "2c", "3a", "3c", "4a", "4c"]
    assert all("4,510 curves" in caption and "noise 0.03" in caption for caption in captions[2:])
    write_study_report(replace(report, title="<b>", pictures=report.pictures[:1]), tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert ("<b>" in page, page.count("<img"), page.count("<table")) == (False, 1, 3)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--at 500,0.1 --report r.html", "Its sizes are 451, 4510, 45100, 451000, at noise 0.1 and 0.03"),
        ("--at 451,0.1", "say where to write"),
        ("--report r.pdf", ".html"),
        ("--tables no/such", "does not exist"),
        ("--epochs 0", "Epoch ceiling"),
    ],
)
def test_what_cannot_be_done_is_refused_before_training(flags, words, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delattr(job, "study")
    assert main(["study", "bragg", *flags.split()]) == 2
    assert words in capsys.readouterr().err


def test_a_session_with_another_presets_cases_is_refused_at_once(fixed_run, tmp_path):
    session.save(path := tmp_path / "s.h5", [replace(fixed_run, name="Bragg case 2 (more data)")])
    with pytest.raises(UserError, match="other settings or data"):
        next(job.study(BraggStudy(QuickPreset()), path, Event()))


def test_errors_are_over_the_variances_whatever_the_scaling(tmp_path):
    preset, path = PUBLISHED.resized(451, 20), tmp_path / "bragg.h5"
    assert finish(job.epoch_seconds(preset, Event())) > 0
    result = finish(job.measure(preset.experiments[0], job.CurveSource(preset), path, Event()))
    (run,) = session.load(path)
    rows = run.training.held_out[0]
    squares = (run.model.predict_values(run.dataset.inputs[rows]) - run.dataset.targets[rows]) ** 2
    expected = np.mean(squares.mean(axis=0) / CLASSES.var(axis=0))
    assert (result.lowest[0], result.history.curves[0].validation.min()) == pytest.approx(
        (expected, expected), rel=1e-4
    )


def test_the_text_sets_our_ratios_beside_the_slides(bragg_study):
    text, (first, second, _) = summary.as_text(bragg_study), bragg_study.cases().values()
    ours = second.minimum.mean / first.minimum.mean
    for part in (f"{ours:.3f}", "0.717 ± 0.031", "0.903 ± 0.028", "3,330,000", "398.3", "95% limits over 2 seeds"):
        assert part in text
