"""With no setting touched, the split follows how the rows depend on each other."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wdgui.data.dataset import prepare
from wdgui.data.splits.order import Order
from wdgui.errors import UserError
from wdgui.settings import DatasetSettings
from wdgui.tables.readers import as_table
from wdgui.text.split import description, how_drawn

SEEDS = st.integers(0, 10_000)
few_examples = settings(max_examples=8)


def prepared(x, y, more=None, **chosen):
    columns = (more or {}) | dict(zip("abcdefgh", np.atleast_2d(x.T), strict=False)) | {"y": y}
    return prepare(as_table(columns), DatasetSettings(target="y", **chosen))


def minutes(count):
    return {"time": np.datetime64("2026-01-05T08:00") + np.arange(count) * np.timedelta64(1, "m")}


def held_out_sets(dataset):
    """Return the rows of the test or of each outer fold, and those of each inner fold, as numbered in the table."""
    training = dataset.rows[~dataset.test]
    inner = dataset.grouping.take(~dataset.test).hold_out(5, 0.2, np.random.default_rng(0))
    outer = [dataset.test] if dataset.folds is None else dataset.folds
    return [dataset.rows[fold] for fold in outer] + [training[fold] for fold in inner]


def assert_whole(dataset, groups):
    for rows in held_out_sets(dataset):
        assert len(rows)
        assert np.isin(groups, groups[rows]).sum() == len(rows)


def samples(rng, groups, jitter=0.0):
    x, y = rng.random((groups.max() + 1, 4))[groups], rng.random(groups.max() + 1)[groups]
    return x + rng.normal(0, jitter, x.shape), y + rng.normal(0, 0.02, len(y))


def wander(rng, count, width, memory=0.97):
    values = rng.normal(size=(count, width))
    for row in range(1, count):
        values[row] = memory * values[row - 1] + np.sqrt(1 - memory**2) * values[row]
    return values


def test_triplicates_are_said_in_one_line():
    dataset = prepared(*samples(np.random.default_rng(0), np.arange(240) // 3))
    assert description(dataset).startswith("80 samples × 3 repeats: tested on 16 whole samples")


@few_examples
@given(SEEDS, st.sampled_from([0, 1e-4, 0.01]), st.booleans(), st.booleans())
def test_equal_inputs_and_near_twins_stay_together_in_any_order(seed, jitter, shuffled, timed):
    rng = np.random.default_rng(seed)
    groups = np.repeat(np.arange(70), rng.integers(2, 6, 70))
    groups = rng.permutation(groups) if shuffled else groups
    assert_whole(prepared(*samples(rng, groups, jitter), minutes(len(groups)) if timed else None), groups)


def test_hundreds_of_readings_of_each_sample_stay_together():
    rng = np.random.default_rng(0)
    groups = rng.permutation(np.arange(6000) // 200)
    assert_whole(prepared(*samples(rng, groups, 0.005)), groups)


def test_scans_with_one_reference_value_stay_together_however_they_differ():
    rng = np.random.default_rng(0)
    groups = rng.permutation(np.arange(210) // 3)
    assert_whole(prepared(rng.random((210, 6)), np.round(40 * rng.random(70), 2)[groups]), groups)


@pytest.mark.parametrize(("name", "form"), [("tube", "V{:02}"), ("sample_id", "S{}"), ("Specimen No.", None)])
@pytest.mark.parametrize("chosen", [{}, {"inputs": ("a", "b")}])
def test_a_label_that_comes_a_few_times_is_the_group_and_no_input(name, form, chosen):
    rng = np.random.default_rng(0)
    groups = np.arange(270) // 3
    labels = {name: [form.format(each) for each in groups] if form else groups, "rep": np.arange(270) % 3 + 1}
    dataset = prepared(rng.random((270, 2)), rng.random(270), labels, **chosen)
    assert (dataset.features.inputs, dataset.dependence.label) == (("a", "b"), name)
    assert_whole(dataset, groups)


def test_samples_within_subjects_are_held_out_by_subject_and_blank_labels_are_kept():
    rng, rows = np.random.default_rng(0), np.arange(240)
    labels = {"sample": [f"S{each}" for each in rows // 2], "donor_id": [f"D{each}" for each in rows // 6]}
    assert_whole(prepared(rng.random((240, 2)), rng.random(240), labels), rows // 6)
    labels = {"sample": [f"S{each // 3}" if each > 8 else "" for each in rows]}
    assert len(prepared(rng.random((240, 2)), rng.random(240), labels).rows) == 240


def test_a_category_and_a_label_named_as_an_input_stay_inputs():
    rng, rows = np.random.default_rng(0), np.arange(240)
    solvents = np.array(["water", "ethanol", "acetone", "toluene", "hexane", "ether", "benzene", "pyridine"])[rows % 8]
    labels = {"solvent": solvents, "vial": [f"V{each}" for each in rows // 4]}
    x, y = rng.random((240, 2)), rng.random(240)
    assert prepared(x, y, labels).features.inputs == ("solvent", "a", "b")
    assert prepared(x, y, labels, inputs=("vial", "a")).dependence.label == ""


@few_examples
@given(SEEDS, st.integers(1, 8), st.sampled_from([None, 0, -1]), st.sampled_from([1, 3, 9]))
def test_independent_rows_are_split_at_random_however_they_are_sorted_or_rounded(seed, width, by, digits):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(300, width))
    y = np.round(x.sum(axis=1) + rng.normal(size=300), digits)
    order = np.arange(300) if by is None else np.argsort(np.column_stack([x, y])[:, by])
    dataset = prepared(x[order], y[order])
    lone_and_sorted = width == 1 and dataset.dependence.order == Order.SWEEP
    assert how_drawn(dataset) == "at random" or lone_and_sorted
    assert dataset.grouping.count == 300


def test_rows_that_are_equal_by_chance_and_classes_far_apart_are_no_repeats():
    rng = np.random.default_rng(0)
    assert not prepared(rng.integers(3, size=(600, 3)), rng.random(600)).keeps_samples
    kinds = np.arange(300) // 30
    apart = 30 * rng.normal(size=(10, 3))[kinds] + rng.normal(size=(300, 3))
    assert how_drawn(prepared(apart, [f"kind {'abcdefghij'[each]}" for each in kinds])) == "at random"


@few_examples
@given(SEEDS, st.integers(1, 8), st.booleans())
def test_a_drifting_log_is_split_in_blocks_with_or_without_times(seed, width, timed):
    rng = np.random.default_rng(seed)
    x = wander(rng, 800, width)
    dataset = prepared(np.round(x, 2), np.round(x.sum(axis=1), 1), minutes(800) if timed else None, test_share=0.2)
    test, *inner = held_out_sets(dataset)
    assert test.min() > 600
    assert all(np.quantile(np.diff(rows), 0.9) == 1 for rows in inner)


def test_a_drift_of_the_target_alone_is_found():
    rng = np.random.default_rng(0)
    x = rng.random((400, 3))
    assert how_drawn(prepared(x, np.sin(3 * x[:, 0]) + np.arange(400) / 800 + rng.normal(0, 0.05, 400))) == "the last"


def test_a_log_sorted_by_class_is_tested_on_the_end_of_each():
    rng, kinds = np.random.default_rng(0), np.arange(900) // 300
    dataset = prepared(wander(rng, 900, 4) + kinds[:, None], np.array(["walk", "run", "sit"])[kinds])
    assert dataset.rows[dataset.test].tolist() == [row for row in range(900) if row % 300 >= 240]


def test_a_log_with_a_rising_input_gets_the_cautious_split_and_says_so():
    rng = np.random.default_rng(0)
    x = np.column_stack([np.linspace(3.7, 3.1, 600), wander(rng, 600, 3)])
    dataset = prepared(x, x[:, 1] + x[:, 2] ** 2)
    assert how_drawn(dataset) == "the last"
    assert "cannot tell" in description(dataset)


def test_a_short_series_is_forecast_from_earlier_rows_only():
    dataset = prepare(as_table({"y": wander(np.random.default_rng(0), 102, 1)[:, 0]}), DatasetSettings("y", lags=2))
    assert dataset.folds.sum(axis=1).tolist() == [10] * 5
    for fold in dataset.folds:
        assert np.flatnonzero(dataset.training_rows(fold)).tolist() == list(range(fold.argmax()))


def calibration(rng, temperatures):
    noise = rng.normal(size=(2, len(temperatures)))
    return 1e4 * np.exp(-temperatures / 25 + 1e-3 * noise[0]), temperatures + 0.01 * noise[1]


SWEEPS = {
    "rising": np.linspace(0, 100, 200),
    "there and back": np.concatenate([np.linspace(0, 100, 100), np.linspace(99.5, 0.5, 100)]),
    "set points": np.repeat(np.linspace(100, 0, 21), 5),
    "six standards": np.repeat(np.linspace(0, 100, 6), 3),
    "shuffled set points": np.random.default_rng(0).permutation(np.repeat(np.linspace(0, 100, 21), 12)),
}


@pytest.mark.parametrize("timed", [False, True])
@pytest.mark.parametrize("ambient", [False, True])
@pytest.mark.parametrize("kind", SWEEPS)
def test_a_calibration_is_tested_between_its_points(kind, ambient, timed):
    rng, levels = np.random.default_rng(0), SWEEPS[kind]
    x, y = calibration(rng, levels)
    x = np.column_stack([x, wander(rng, len(x), 1, 0.5 if kind.startswith("shuffled") else 0.97)]) if ambient else x
    dataset = prepared(x, y, minutes(len(y)) if timed else None)
    assert dataset.dependence.axes == ("a",)
    assert_whole(dataset, levels)
    for rows in held_out_sets(dataset):
        assert 0 < levels[rows].min() <= levels[rows].max() < 100


def test_named_set_points_are_held_out_between_trained_ones():
    numbers = np.arange(115) // 5
    dataset = prepared(*calibration(np.random.default_rng(0), 5.0 * numbers), {"step": numbers}, group="step")
    for fold in dataset.folds:
        held = set(numbers[fold].tolist())
        assert all(0 < each < 22 and each + 1 not in held for each in held)


def test_the_axial_points_of_a_design_always_train():
    corners = np.stack(np.meshgrid(*[[-1, 1]] * 4), axis=-1).reshape(-1, 4)
    x = np.random.default_rng(0).permutation(np.vstack([corners, 2 * np.eye(4), -2 * np.eye(4), np.zeros((6, 4))]))
    dataset = prepared(x, np.random.default_rng(1).random(30))
    assert dataset.tested.tolist() == (np.abs(x).max(axis=1) < 2).tolist()


@pytest.fixture
def labelled():
    rng, groups = np.random.default_rng(0), np.arange(48) // 4
    return *samples(rng, groups), {"sample": [f"S{each}" for each in groups]}


def test_the_groups_to_test_on_can_be_named(labelled):
    dataset = prepared(*labelled, test_groups=("s2", "S11"))
    assert dataset.rows[dataset.test].tolist() == [8, 9, 10, 11, 44, 45, 46, 47]
    with pytest.raises(UserError, match=r'no usable row of "S12"; it has "S0"'):
        prepared(*labelled, test_groups="S12")
    with pytest.raises(UserError, match="No column names the groups"):
        prepared(*labelled[:2], test_groups="S1")
    with pytest.raises(UserError, match="one way only"):
        prepared(*labelled, test_groups="S1", test_share=0.3)


def test_each_group_can_be_left_out_in_turn(labelled):
    folds = prepared(*labelled, split="each-group").folds
    assert folds.tolist() == np.repeat(np.eye(12, dtype=bool), 4, axis=1).tolist()


def test_what_was_found_can_be_overruled(labelled):
    assert prepared(*labelled, split="random").grouping.count == 48
    x, y = calibration(np.random.default_rng(0), SWEEPS["rising"])
    assert prepared(x, y, split="last").test.tolist() == [False] * 160 + [True] * 40
    x = wander(np.random.default_rng(0), 400, 2)
    assert how_drawn(prepared(x, x.sum(axis=1), split="between")) == "between trained points"


def test_chosen_test_rows_do_not_shape_the_inner_folds():
    rng = np.random.default_rng(0)
    x, y = rng.random((300, 3)), rng.random(300)
    drifted = y + 50 * np.maximum(np.arange(300) - 239, 0)
    assert prepared(x, y, test_last=60).dependence == prepared(x, drifted, test_last=60).dependence


def test_curves_of_specimens_without_a_label_are_told_by_their_properties():
    rng, groups = np.random.default_rng(0), np.arange(320) // 8
    x = np.column_stack([np.round(rng.random((40, 2)), 3)[groups], np.arange(320) % 8])
    assert_whole(prepared(x, x.sum(axis=1) + rng.normal(size=40)[groups]), groups)


@pytest.mark.parametrize("seed", range(4))
def test_specimens_stay_whole_though_some_of_their_readings_are_nearly_twins(seed):
    rng, groups = np.random.default_rng(seed), np.arange(180) // 6
    x = np.column_stack([rng.random((30, 2))[groups], rng.random(180)]).round(3)
    assert_whole(prepared(x, x.sum(axis=1) + rng.normal(size=30)[groups] + rng.normal(0, 0.05, 180)), groups)


def test_numbered_days_are_groups():
    rng, days = np.random.default_rng(0), np.arange(300) // 25
    assert_whole(prepared(rng.random((300, 2)), rng.random(300), {"day": [f"D{each}" for each in days]}), days)


def test_successive_readings_stay_together_though_they_differ_more():
    rng, groups = np.random.default_rng(0), np.arange(240) // 3
    assert_whole(prepared(*samples(rng, groups, 0.05)), groups)


def test_a_few_regimes_are_no_samples():
    for seed in range(10):
        rng = np.random.default_rng(seed)
        x = 5 * rng.normal(size=(6, 3))[rng.integers(6, size=300)] + 0.3 * rng.normal(size=(300, 3))
        assert not prepared(x, np.sin(x).sum(axis=1)).keeps_samples


@pytest.mark.parametrize(("count", "order"), [(8, Order.SWEEP), (57, Order.NONE)])
def test_inputs_that_follow_the_target_make_a_calibration_of_a_few_samples_only(count, order):
    rng = np.random.default_rng(0)
    y = np.repeat(rng.uniform(1, 2, count), 3)
    x = y[:, None] * [1, 2, 3] + rng.normal(0, 0.003, (len(y), 3))
    assert prepared(x, y, {"sample": np.repeat(np.arange(count), 3)}).dependence.order == order


def test_a_setting_of_two_values_is_no_sweep():
    rng = np.random.default_rng(0)
    x = np.c_[np.repeat(rng.choice([10, 20], 57), 3), rng.random((171, 2))]
    dataset = prepared(x, np.repeat(rng.random(57), 3), {"sample": np.repeat(np.arange(57), 3)})
    assert (dataset.dependence.order, dataset.keeps_samples) == (Order.NONE, True)


@pytest.mark.parametrize(("years", "order"), [(3, Order.NONE), (12, Order.TIME)])
def test_a_few_years_are_a_factor_and_many_a_time(years, order):
    rng, year = np.random.default_rng(0), 1988 + np.arange(360) * years // 360
    x = rng.random((360, 2))
    dataset = prepared(x, x.sum(axis=1) + rng.normal(0, 0.1, 360), {"year": year})
    assert (dataset.dependence.order, len(set(year[dataset.rows[dataset.test]]))) == (order, 3)
