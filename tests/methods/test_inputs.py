"""Categories, gaps, excluded rows and waveforms, from the table to the prediction."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import wdgui
from wdgui.data.columns.categories import folded
from wdgui.data.dataset import prepare
from wdgui.errors import UserError
from wdgui.model.transforms import Encoding, Filling, applied, fit_transforms
from wdgui.plots.columns import natural_axis
from wdgui.prediction.typed import predict_typed
from wdgui.settings import DatasetSettings, Settings
from wdgui.tables.readers import as_table
from wdgui.text.choice import choice_of
from wdgui.text.notes import sentences
from wdgui.text.summary import as_json, as_text

QUICK = {"method": "fixed", "lambda_": 1e-4, "networks": 5, "epochs": 60, "optimizer": "lbfgs"}
OFFSETS = {"steel": 0, "Brass": 5, "": -3}


@pytest.fixture
def frame():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(300, 5)), columns=list("abcde"))
    frame["metal"] = rng.choice(list(OFFSETS), 300)
    return frame.assign(y=frame.a + frame.metal.map(OFFSETS) + rng.normal(0, 0.05, 300))


def pulses(samples=32):
    """Their decay time shows only once the baseline, the height and the arrival are out of the way."""
    rng = np.random.default_rng(0)
    decay, height, offset, arrival = rng.uniform([2, 1, -500, 9], [6, 200, 500, 13], (300, 4)).T[:, :, None]
    since = np.maximum(np.arange(samples) - arrival, 0)
    curves = offset + height * (1 - np.exp(-since / 2)) * np.exp(-since / decay) + rng.normal(0, 1e-3, (300, samples))
    return pd.DataFrame(curves).add_prefix("adc_").assign(y=decay[:, 0])


def test_categories_are_learned_and_matched_in_any_spelling(frame, tmp_path):
    wdgui.fit(frame, "y", **QUICK).save(tmp_path / "s.h5")
    run = wdgui.load(tmp_path / "s.h5")
    new = pd.DataFrame(0.0, range(4), list("abcde")).assign(metal=[" BRASS", "steel", "", "wood"])
    np.testing.assert_allclose(run.predict(new), [5, 0, -3, np.nan], atol=0.1)
    assert run.evaluation.scores[0].linear == pytest.approx(0.05, rel=0.3)


def test_labels_that_a_second_file_holds_as_numbers_still_match(frame):
    frame["metal"] = frame.metal.map({"steel": "01", "Brass": "B", "": "A"})
    run = wdgui.fit(frame, "y", **QUICK)
    np.testing.assert_array_equal(
        run.predict(frame[:2].assign(metal=[1, 1.0])), run.predict(frame[:2].assign(metal=["01", "01"]))
    )


def test_classes_that_a_test_file_holds_as_numbers_still_match(frame):
    frame["metal"] = frame.metal.map({"steel": "01", "Brass": "02", "": "B"})
    run = wdgui.fit(frame, "metal", target_kind="classes", **QUICK)
    numbered = frame[frame.metal != "B"].astype({"metal": int})
    assert "accuracy 100.0%" in wdgui.predict(run, numbered).notes[0]


def test_rows_lie_along_their_numbers_where_the_only_input_is_a_category(frame, fixed_run):
    dataset = prepare(as_table(frame), DatasetSettings("y", inputs="metal"))
    axis, values = natural_axis(replace(fixed_run, dataset=dataset))
    assert (axis.label, values.tolist()) == ("Row", list(range(1, 301)))


@pytest.mark.parametrize("filled", [False, True])
def test_sentinels_are_missing_in_an_array_and_in_typed_values_as_in_a_table(frame, filled):
    frame.loc[: 99 * filled, "c"] = 999.9
    run = wdgui.fit(frame, "y", missing=[999.9, 1], **QUICK)
    rounded = float(np.float32(999.9))
    new = pd.DataFrame(0.0, range(3), list("abcde")).assign(c=[0, rounded, np.inf], metal="Brass")
    array = new.assign(metal=1.0).to_numpy()  # Brass is label 1, which must not pass for the sentinel
    expected = run.predict(new)
    assert np.isfinite(expected).tolist() == [True, filled, filled]
    np.testing.assert_array_equal(run.predict(array), expected)
    np.testing.assert_array_equal(run.intervals(array), run.intervals(new))
    assert array[1, 2] == rounded
    for row in range(1 + filled):
        typed = predict_typed(run, {name: str(value) for name, value in new.iloc[row].items()})
        assert typed.table.column("y_predicted").values[0] == pytest.approx(expected[row])


def test_too_many_categories_are_refused(frame):
    with pytest.raises(UserError, match="limit of 200 categories"):
        wdgui.fit(frame.assign(metal=[f"m{n}" for n in range(300)]), "y", inputs=["a", "metal"], **QUICK)


def test_a_few_gaps_cost_their_rows_and_many_are_filled(frame):
    frame.loc[:4, "b"] = np.nan
    few = prepare(as_table(frame), DatasetSettings("y"))
    frame.loc[5:99, "c"] = -9999
    many = prepare(as_table(frame), DatasetSettings("y", missing=-9999))
    assert (len(few.rows), len(many.rows)) == (295, 300)
    assert any(note.startswith("100 missing inputs in 100 rows") for note in sentences(many.notes))


def test_test_rows_have_no_say_in_fills_categories_or_components(frame):
    frame = frame.join(pulses().drop(columns="y"))
    frame.loc[::3, "b"] = np.nan
    run = wdgui.fit(frame, "y", components=3, baseline=4, align="peak", **QUICK)
    tested = run.dataset.rows[run.dataset.test]
    frame.loc[tested, ["b", "adc_12"]] *= 50
    frame.loc[tested, "metal"] = "gold"
    other = wdgui.fit(frame, "y", components=3, baseline=4, align="peak", **QUICK)
    np.testing.assert_array_equal(other.model.committee.weights, run.model.committee.weights)
    assert np.isfinite(other.evaluation.predicted).all()


def test_excluding_keeps_the_split_and_gives_the_error_both_ways(frame):
    plain = prepare(as_table(frame), DatasetSettings("y"))
    tested, trained = plain.rows[plain.test], plain.rows[~plain.test]
    frame.loc[[tested[0], trained[0]], "y"] += 100
    run = wdgui.fit(frame, "y", exclude=[tested[0] + 1, trained[0] + 1], **QUICK)
    np.testing.assert_array_equal(run.dataset.rows[run.dataset.test], tested[1:])
    both = np.sqrt(np.mean((run.predict(frame) - frame.y)[tested] ** 2))
    assert run.evaluation.scores[0].rmse < 0.2
    assert as_json(run)["with_excluded"] == {"y": pytest.approx(both)}
    assert f"With the 1 row excluded from them it is {both:.1f}." in as_text(run)


def test_an_excluded_value_is_no_lag(frame):
    dataset = prepare(as_table(frame[["y"]]), DatasetSettings("y", lags=3, exclude="11"))
    assert sorted(set(range(3, 300)) - set(dataset.rows)) == [10, 11, 12, 13]


@pytest.mark.parametrize(
    ("exclude", "words"), [("301", "has 300 rows"), ("5-2", "names no rows"), ("1-300", "Every test")]
)
def test_rows_that_cannot_be_excluded(frame, exclude, words):
    with pytest.raises(UserError, match=words):
        prepare(as_table(frame), DatasetSettings("y", exclude=exclude))


def test_two_stacked_series_are_tested_on_their_last_rows(frame, tmp_path):
    paths = [tmp_path / "a.csv", tmp_path / "b.csv"]
    for path, part in zip(paths, (frame[:150], frame[150:]), strict=True):
        part[["a", "y"]].to_csv(path, index=False)
    dataset = prepare(wdgui.read(paths), DatasetSettings("y", lags=2))
    assert (len(dataset.rows), dataset.rows[dataset.test].min(), dataset.in_blocks) == (296, 241, True)


def test_auto_finds_the_steps_and_prediction_repeats_them(tmp_path):
    table = pulses()
    run = wdgui.fit(table, "y", effort="quick")
    assert run.model.waveforms[0].steps.settings.normalise == "area"
    assert "normalising by the area" in choice_of(run)
    assert run.settings_at(1e-3).waveform == run.model.waveforms[0].steps.settings
    assert run.evaluation.scores[0].rmse < 0.05 * run.evaluation.scores[0].linear
    run.save(tmp_path / "s.h5")
    shuffled = table[sorted(table.columns)].drop(columns="y")
    test = run.dataset.test
    np.testing.assert_allclose(wdgui.load(tmp_path / "s.h5").predict(shuffled)[test], run.evaluation.predicted[test, 0])
    for samples in (31, 40):
        with pytest.raises(UserError, match=f"has {samples} samples, but that of the training data has 32"):
            run.predict(pulses(samples))


def test_a_gap_that_is_half_a_row_once_constants_are_gone_costs_the_row(frame):
    frame = frame[["a", "b", "y"]].assign(heater=1.0)
    frame.loc[::10, "a"] = np.nan
    dataset = prepare(as_table(frame), DatasetSettings("y", inputs=("a", "b", "heater")))
    assert (dataset.inputs.shape, np.isnan(dataset.inputs).any()) == ((270, 2), False)


def test_labels_that_only_look_like_one_number_stay_apart():
    assert len({folded(label) for label in ("1_11", "11_1", "1.1", "1.10", "01", "1.0")}) == 5


def test_with_fills_an_unknown_category_is_not_taken_for_a_known_one(frame):
    frame = frame.assign(metal=["Al", "Cu", "Fe"] * 100, b=frame.b.where(frame.index % 5 > 0))
    dataset = prepare(as_table(frame), DatasetSettings("y", test_share=0))
    steps, _ = fit_transforms([Filling, Encoding], dataset.inputs, dataset.features, Settings())
    np.testing.assert_allclose(applied(steps, np.array([[0, 0, 0, 0, 0, np.nan]]))[0, -3:], 1 / 3)


def test_an_uneven_stack_of_series_is_tested_on_its_last_rows_and_no_lag_crosses_files(frame, tmp_path):
    paths = [tmp_path / f"{name}.csv" for name in "abc"]
    for path, part in zip(paths, (frame[:15], frame[15:30], frame[30:]), strict=True):
        part[["a", "y"]].to_csv(path, index=False)
    stack = wdgui.read(paths)
    assert prepare(stack, DatasetSettings("y", lags=2)).test.mean() == pytest.approx(0.2, abs=0.01)
    single = prepare(wdgui.read(paths[2]), DatasetSettings("y", lags=2)).features
    assert np.flatnonzero(single.past(stack)[:, 0] < 0).tolist() == [0, 1, 15, 16, 30, 31]
