import numpy as np
import pytest

from wdgui.data.dataset import prepare
from wdgui.data.splits.grouping import Grouping, Sampling
from wdgui.data.synthetic.scintillator import SAMPLES, scintillator
from wdgui.errors import UserError
from wdgui.settings import DatasetSettings
from wdgui.tables.readers import as_table
from wdgui.text.notes import sentences

X = np.random.default_rng(0).normal(size=200)
SORTED = np.repeat(["rock", "metal", "wood"], [140, 50, 10])


def prepared(labels=SORTED, test_table=None, more=(), **settings):
    table = as_table({"x": X[: len(labels)], **dict(more), "kind": labels})
    return prepare(table, DatasetSettings(**{"target": "kind", "inputs": "x"} | settings), test_table)


def test_labels_are_folded_for_case_and_outer_spaces_and_a_row_without_one_is_left_out():
    dataset = prepared(["Neutron", "gamma", " neutron ", "Neutron", "GAMMA", "gamma", ""] * 10)
    assert dataset.features.classes == ("gamma", "Neutron")
    np.testing.assert_array_equal(dataset.targets, np.eye(2)[[1, 0, 1, 1, 0, 0] * 10])


def test_numbers_are_classes_only_when_marked():
    assert "--target-kind classes" in sentences(prepared(X > 0).notes)[-1]
    assert prepared(X > 0, target_kind="classes").features.classes == ("0", "1")
    codes = np.resize([10, 2, 0.5, -9999], 200)
    assert prepared(codes).features.classes == ()
    assert prepared(codes, target_kind="classes", missing=-9999).features.classes == ("0.5", "2", "10")


def test_every_split_keeps_the_shares():
    dataset = prepared()
    assert dataset.targets[dataset.test].sum(axis=0).tolist() == [10, 28, 2]
    small = prepared(SORTED[::2])
    assert (small.folds @ small.targets).tolist() == [[5, 14, 1]] * 5
    for ordered in (False, True):
        held = Grouping(dataset.grouping.groups, Sampling.BLOCKS if ordered else Sampling.RANDOM).hold_out(
            20, 0.1, np.random.default_rng(0), dataset.targets.argmax(axis=1)
        )
        assert (held @ dataset.targets).tolist() == [[5, 14, 1]] * 20


def test_groups_stay_whole_and_even_a_rare_class_is_tested():
    groups = np.arange(200) // 5
    dataset = prepared(more={"day": groups}, group="day")
    assert not set(groups[dataset.test]) & set(groups[~dataset.test])
    assert dataset.targets[dataset.test].sum(axis=0).tolist() == [10, 30, 5]


def test_a_mistyped_label_is_named_and_can_be_excluded():
    labels = [*SORTED[:-1], "wod"]
    with pytest.raises(UserError, match=r'class "wod".* only one'):
        prepared(labels)
    assert prepared(labels, exclude="200").features.classes == ("metal", "rock", "wood")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"test_last": 20}, 'training rows lack the class "wood"'),
        ({"test_last": 5}, 'test rows lack the class "metal"'),
        ({"split": "last"}, 'lack the class "wood".*--split random'),
        ({"more": {"file": np.char.add(SORTED, ".csv")}, "group": "file"}, '"metal".* single group'),
        ({"labels": ["rock"] * 200}, 'only the class "rock"'),
        ({"labels": X, "target_kind": "classes"}, "200 different labels"),
        ({"target_kind": "numbers"}, "text"),
        ({"more": {"y": X**2}, "target": ("y", "kind")}, "only target"),
    ],
)
def test_refusals(settings, message):
    with pytest.raises(UserError, match=message):
        prepared(**settings)


@pytest.mark.parametrize(("last", "message"), [("glass", 'row 3: .*class "glass"'), ("rock", 'lack the class "wood"')])
def test_a_test_file_must_have_the_same_classes(last, message):
    with pytest.raises(UserError, match=message):
        prepared(test_table=as_table({"x": [0.1, 0.2, 0.4], "kind": ["ROCK", "metal", last]}))


def test_lags_leave_the_labels_out():
    assert prepared(np.resize(["a", "b"], 200), lags=2).features.inputs == ("x",)


def test_neutrons_have_longer_tails_which_tell_large_pulses_apart_but_not_small_ones():
    table = scintillator(2000)
    pulses = np.array([table.column(name).values for name in SAMPLES]).T
    pulses -= pulses[:, :9].mean(axis=1, keepdims=True)
    neutron, tail = table.column("particle").values == "neutron", pulses[:, 19:].sum(axis=1) / pulses.sum(axis=1)
    right, height = (tail > (np.median(tail[neutron]) + np.median(tail[~neutron])) / 2) == neutron, pulses.max(axis=1)
    assert neutron.sum() == 1000
    assert right[height > np.quantile(height, 0.8)].mean() > 0.98
    assert 0.55 < right[height < np.quantile(height, 0.2)].mean() < 0.85
