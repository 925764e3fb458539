import numpy as np
import pytest

from wdgui.data.choosing.patterns import ColumnFinder
from wdgui.data.choosing.roles import choose_features
from wdgui.data.dataset import prepare
from wdgui.errors import UserError
from wdgui.settings import DatasetSettings
from wdgui.tables.readers import as_table

SAMPLES = [f"trace_{number}" for number in range(20)]
NAMES = ["a", "b", "a:b", "U[V]", "u*", "7", "9", "ua", *SAMPLES, "y"]


@pytest.fixture
def table(make_table):
    return make_table(**dict(zip(NAMES, np.random.default_rng(0).normal(size=(len(NAMES), 30)), strict=True)))


@pytest.mark.parametrize(
    ("word", "names"),
    [
        ("a:b", ["a:b"]),
        ("u*", ["u*"]),
        ("B : u[v]", ["b", "a:b", "U[V]"]),
        ("a:b:u*", ["a:b", "U[V]", "u*"]),
        ("1:2", ["a", "b"]),
        ("7:9", ["7", "9"]),
        ("*[V]", ["U[V]"]),
        ("U?", ["u*", "ua"]),
        ("trace_1?", SAMPLES[10:]),
        ("Trace", SAMPLES),
    ],
)
def test_a_word_names_columns(table, word, names):
    assert list(ColumnFinder(table).matching(word)) == names


@pytest.mark.parametrize("word", ["z*", "b:a", "0:3", "1:30", "7:12", "a:z", "z", ":"])
def test_no_match_is_refused_by_name(table, word):
    with pytest.raises(UserError) as refusal:
        choose_features(table, DatasetSettings(target="y", ignore=[word]))
    assert f'"{word}"' in str(refusal.value)
    assert refusal.value.setting == "ignore"


def test_a_pattern_of_inputs_passes_over_the_targets(table):
    features, _ = choose_features(table, DatasetSettings(target="1:2", inputs="?", ignore=["trace", "7:9"]))
    assert (features.targets, features.inputs) == (("a", "b"), ("y",))


@pytest.mark.parametrize("word", ["T_ref", "t_ref", "T_ref [degC]", "T_ref/degC"])
def test_a_name_needs_no_unit(word):
    values = np.random.default_rng(0).normal(size=(5, 60))
    names = ("t", "T (K)", "R, ohm", "T_ref (degC)", "day [d]")
    table = as_table(dict(zip(names, [*values[:4], np.arange(60) % 10], strict=True)))
    features = prepare(table, DatasetSettings(target=word, inputs="T:R", group="day")).features
    assert (features.targets, features.inputs, features.group) == (names[3:4], names[1:3], names[4])
    assert prepare(table, DatasetSettings(target=word, ignore=("R", "T", "day"))).features.inputs == ("t",)


def test_a_name_that_comes_in_two_units_needs_one():
    with pytest.raises(UserError, match=r'no column "T"; it has "T \(K\)", "T \(degC\)"'):
        ColumnFinder(as_table({"T (K)": [1], "T (degC)": [2], "Tx": [3]})).matching("T")
